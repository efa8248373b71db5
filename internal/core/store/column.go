package store

import (
	"unsafe"

	"github.com/takt3d/takt/internal/core/paged"
	"github.com/takt3d/takt/internal/core/value"
)

// ChunkLen is how many rows share a write stamp.
const ChunkLen = 64

// Column is a growable array of one type that stamps its writes by chunk. The
// stamp is the world's write clock: see [World.Mark].
type Column struct {
	Data   unsafe.Pointer
	size   uintptr
	n, cap int
	stamps []uint64
	latest uint64 // the greatest stamp
	flat   bool
	Type   *Type

	// Versions name contents across the process, so that a copy can skip what is
	// equal. They are brought up to date from the stamps by seal.
	whole  content
	chunks []content
	sealed uint64 // the mark at the last seal
	pager  *paged.Pager

	// While an indexed column is restored: the versions that it had.
	replaced []content
	reloaded bool
}

type content struct {
	version uint64
	hash    uint64 // 0 if unknown
}

func newColumn(t *Type) Column { return Column{Type: t, size: t.Size, flat: t.Flat} }

// Len returns the number of rows.
func (c *Column) Len() int { return c.n }

// At returns a row without stamping it.
func (c *Column) At(row int) unsafe.Pointer { return unsafe.Add(c.Data, uintptr(row)*c.size) }

// Rows returns a column of T as a slice, without stamping it; nil for a nil column.
func Rows[T any](c *Column) []T {
	if c == nil {
		return nil
	}
	return unsafe.Slice((*T)(c.Data), c.n)
}

// WrittenSince reports whether any row may have been written since a mark.
func (c *Column) WrittenSince(mark uint64) bool { return c != nil && c.latest >= mark }

// ChunkWrittenSince reports whether the chunk that holds a row may have been written since a mark.
func (c *Column) ChunkWrittenSince(row int, mark uint64) bool {
	return c != nil && c.stamps[uint(row)/ChunkLen] >= mark
}

// Touch stamps a row as written now, which is [World.Now].
func (c *Column) Touch(row int, now uint64) {
	// Mostly it is stamped already, and a load is cheaper than two stores.
	if stamp := &c.stamps[uint(row)/ChunkLen]; *stamp != now {
		*stamp, c.latest = now, now
	}
}

func (c *Column) touchRange(lo, hi int, now uint64) {
	stamps := c.stamps[lo/ChunkLen : chunkCount(hi)]
	for i := range stamps {
		stamps[i] = now
	}
	c.latest = now
}

func chunkCount(rows int) int { return (rows + ChunkLen - 1) / ChunkLen }

func (c *Column) reserve(n int) {
	if n <= c.cap {
		return
	}
	// Large columns grow by a quarter, since doubling them wastes megabytes.
	n = max(n, 8, c.cap+min(c.cap, 4096+c.cap/4))
	data := c.Type.NewArray(n + 1) // a spare row keeps an iterator's final pointer inside the array
	c.Type.Move(data, c.Data, c.n)
	c.Data, c.cap = data, n
	c.stamps = append(c.stamps, make([]uint64, chunkCount(n)-len(c.stamps))...)
}

// push adds a row, which the caller must fill.
func (c *Column) push(now uint64) unsafe.Pointer {
	if c.n == c.cap {
		c.reserve(c.n + 1)
	}
	return c.pushReserved(now)
}

// pushReserved is push where there is known to be room.
func (c *Column) pushReserved(now uint64) unsafe.Pointer {
	row := c.n
	c.n = row + 1
	c.Touch(row, now)
	return c.At(row)
}

// resize sets the length. New rows of a flat type hold leftovers.
func (c *Column) resize(n int) {
	c.reserve(n)
	if n < c.n && !c.flat {
		c.Type.Zero(c.At(n), c.n-n)
	}
	c.n = n
}

// extend grows the column to n rows, the new ones zero.
func (c *Column) extend(n int, now uint64) {
	if old := c.n; n > old {
		c.resize(n)
		c.Type.Zero(c.At(old), n-old)
		c.touchRange(old, n, now)
	}
}

func (c *Column) move(dst, src unsafe.Pointer) {
	if c.flat {
		copyBytes(dst, src, c.size)
	} else {
		c.Type.Move(dst, src, 1)
	}
}

// copyBytes saves a call for the small values that most components are.
func copyBytes(dst, src unsafe.Pointer, size uintptr) {
	if size-8 <= 8 {
		head, tail := *(*[8]byte)(src), *(*[8]byte)(unsafe.Add(src, size-8))
		*(*[8]byte)(dst), *(*[8]byte)(unsafe.Add(dst, size-8)) = head, tail
	} else {
		copy(unsafe.Slice((*byte)(dst), size), unsafe.Slice((*byte)(src), size))
	}
}

// swapRemove fills a row with the last one.
func (c *Column) swapRemove(row int, now uint64) {
	c.move(c.At(row), c.At(c.n-1))
	c.Touch(row, now)
	c.Touch(c.n-1, now)
	c.resize(c.n - 1)
}

// seal gives a new version to what was written since the last seal.
func (c *Column) seal(mark uint64) {
	if c.latest >= c.sealed {
		count := chunkCount(c.n)
		first := paged.NewVersions(count + 1)
		c.whole = content{version: first}
		c.fitChunks()
		for i := range c.chunks {
			if c.stamps[i] >= c.sealed {
				c.chunks[i] = content{version: first + 1 + uint64(i)}
			}
		}
	}
	c.sealed = mark
}

func (c *Column) fitChunks() {
	count := chunkCount(c.n)
	c.chunks = append(c.chunks[:min(count, len(c.chunks))], make([]content, max(count-len(c.chunks), 0))...)
}

func (c *Column) chunkRows(chunk int) (lo, hi int) {
	return chunk * ChunkLen, min((chunk+1)*ChunkLen, c.n)
}

// hash returns the hash of a sealed column.
func (c *Column) hash(h *value.Hasher) uint64 {
	if c.whole.hash == 0 {
		sum := c.Type.nameHash
		for i := range c.chunks {
			chunk := &c.chunks[i]
			if chunk.hash == 0 {
				chunk.hash = c.hashChunk(h, i)
			}
			sum = value.Mix(sum, chunk.hash)
		}
		c.whole.hash = sum
	}
	return c.whole.hash
}

func (c *Column) hashChunk(h *value.Hasher, chunk int) uint64 {
	lo, hi := c.chunkRows(chunk)
	return h.Hash(c.Type.Plan, c.At(lo), hi-lo)
}
