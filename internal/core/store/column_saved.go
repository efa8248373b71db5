package store

import (
	"unsafe"

	"github.com/takt3d/takt/internal/core/paged"
	"github.com/takt3d/takt/internal/core/value"
)

// savedColumn is a column in a snapshot. The zero value is an empty one.
type savedColumn struct {
	paged.Copy
	typ    *Type
	recent []int32 // the chunks written in the snapshot's last tick
}

// noColumn stands for a column that a snapshot lacks.
var noColumn savedColumn

// at returns a row, or nil past the end.
func (s *savedColumn) at(row int) unsafe.Pointer {
	if row >= s.Len {
		return nil
	}
	return s.typ.Index(s.Pages[row/ChunkLen].Data, row%ChunkLen)
}

// savedRow returns a row, or the zero value past the end.
func savedRow[T any](s *savedColumn, row int) (v T) {
	if p := s.at(row); p != nil {
		return *(*T)(p)
	}
	return v
}

func (s *savedColumn) hash(h *value.Hasher) uint64 {
	if s.Hash == 0 {
		sum := s.typ.nameHash
		for _, page := range s.Pages {
			sum = value.Mix(sum, page.Hash(h, s.typ.Plan))
		}
		s.Hash = sum
	}
	return s.Hash
}

// differs reports whether a chunk of a sealed column may differ from a snapshot's.
func (c *Column) differs(saved *savedColumn, chunk int) bool {
	return at(c.chunks, chunk).version != saved.VersionOf(chunk)
}

func (c *Column) fitPager(to *paged.Copy) {
	if c.pager == nil {
		c.pager = new(paged.Pager)
	}
	c.pager.Fit(to, len(c.chunks))
}

// save makes dst a snapshot of src.
func (w *World) save(dst *savedColumn, src *Column, mark uint64) {
	src.seal(mark)
	if dst.typ == nil || dst.Version != src.whole.version {
		src.fitPager(&dst.Copy)
		for i, chunk := range src.chunks {
			if dst.VersionOf(i) != chunk.version {
				lo, hi := src.chunkRows(i)
				src.pager.Save(&dst.Copy, src.Type.Plan,
					paged.Chunk{Index: i, Version: chunk.version, Hash: chunk.hash, Data: src.At(lo), Len: hi - lo})
			}
		}
		dst.typ, dst.Len, dst.Version, dst.Hash = src.Type, src.n, src.whole.version, src.whole.hash
	}
	dst.recent = dst.recent[:0]
	if src.latest >= w.tickMark {
		for chunk, stamp := range src.stamps[:len(src.chunks)] {
			if stamp >= w.tickMark {
				dst.recent = append(dst.recent, int32(chunk))
			}
		}
	}
}

// load copies a saved column back, and stamps the chunks that it copies. The
// caller takes a mark before the next write.
func (w *World) load(dst *Column, saved *savedColumn, mark uint64) {
	dst.seal(mark)
	if dst.whole.version != saved.Version || dst.n != saved.Len {
		dst.resize(saved.Len)
		dst.fitChunks()
		dst.fitPager(nil)
		for i, page := range saved.Pages {
			if dst.chunks[i].version != page.Version {
				dst.Type.Copy(dst.At(i*ChunkLen), page.Data, int(page.Len))
				dst.chunks[i], dst.stamps[i] = content{page.Version, page.KnownHash()}, mark
				dst.pager.Adopt(i, page)
			}
		}
		dst.whole, dst.latest = content{saved.Version, saved.Hash}, mark
	}
	for _, chunk := range saved.recent {
		dst.stamps[chunk], dst.latest = mark, mark
	}
	dst.sealed = mark + 1
}
