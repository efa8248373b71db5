package store

import (
	"slices"
	"unsafe"

	"github.com/takt3d/takt/internal/core/paged"
	"github.com/takt3d/takt/internal/core/value"
)

// Saved is a snapshot of a [Table]. Snapshots share the chunks that are the same in them.
type Saved struct {
	paged.Copy
	books    []stamp
	itemSize int
}

// BeginSave implements Any.
func (t *Table[T]) BeginSave(to *Saved) bool {
	t.Seal()
	if to.Version == t.version {
		return false
	}
	t.fitPager(&to.Copy)
	kept := min(len(to.books), len(t.books))
	to.books = slices.Grow(to.books[:kept], len(t.books)-kept)[:len(t.books)]
	clear(to.books[kept:])
	to.Len, to.Version, to.Copy.Hash, to.itemSize = len(t.Items), t.version, t.hash, size[T]()
	return true
}

func (t *Table[T]) fitPager(to *paged.Copy) {
	if t.pager == nil {
		t.pager, t.plan = new(paged.Pager), value.For[T]()
	}
	t.pager.Fit(to, len(t.chunks))
}

// SavePart implements Any.
func (t *Table[T]) SavePart(to *Saved, part, parts int) {
	for b := part; b < len(t.books); b += parts {
		if to.books[b].version == t.books[b].version {
			continue
		}
		to.books[b] = t.books[b]
		for c, end := t.book(b); c < end; c++ {
			if chunk := t.chunks[c]; to.VersionOf(c) != chunk.version {
				items := t.span(c, c+1)
				t.pager.Save(&to.Copy, t.plan, paged.Chunk{
					Index: c, Version: chunk.version, Hash: chunk.hash, Data: unsafe.Pointer(&items[0]), Len: len(items),
				})
			}
		}
	}
}

// BeginRestore implements Any.
func (t *Table[T]) BeginRestore(from *Saved) bool {
	if t.version != 0 && t.version == from.Version {
		return false
	}
	if len(t.Items) != from.Len {
		t.resize(from.Len)
	}
	t.fitPager(nil)
	t.stamp = stamp{from.Version, from.Copy.Hash}
	return true
}

// RestorePart implements Any.
func (t *Table[T]) RestorePart(from *Saved, part, parts int) {
	for b := part; b < len(t.books); b += parts {
		if t.books[b].version == from.books[b].version {
			continue
		}
		t.books[b] = from.books[b]
		for c, end := t.book(b); c < end; c++ {
			if page := from.Pages[c]; t.chunks[c].version != page.Version {
				copy(t.span(c, c+1), unsafe.Slice((*T)(page.Data), page.Len))
				t.chunks[c] = stamp{page.Version, page.KnownHash()}
				t.pager.Adopt(c, page)
			}
		}
	}
}

// Hash returns what the table's was.
func (s *Saved) Hash() uint64 {
	if s.Copy.Hash == 0 {
		hash := uint64(s.Len)
		for b := range s.books {
			hash = value.Mix(hash, s.hashBook(b))
		}
		s.Copy.Hash = hash | 1
	}
	return s.Copy.Hash
}

func (s *Saved) hashBook(b int) uint64 {
	if s.books[b].hash == 0 {
		hash := uint64(0)
		for _, page := range s.Pages[b*bookLen : min((b+1)*bookLen, len(s.Pages))] {
			if page.KnownHash() == 0 {
				page.SetHash(hashChunk(unsafe.Slice((*byte)(page.Data), int(page.Len)*s.itemSize)))
			}
			hash = value.Mix(hash, page.KnownHash())
		}
		s.books[b].hash = hash | 1
	}
	return s.books[b].hash
}
