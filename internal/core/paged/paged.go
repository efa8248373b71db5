// Package paged has a slice that knows which of its chunks were written, so
// that copying and hashing it cost what changed.
package paged

import (
	"encoding/binary"
	"errors"
	"sync/atomic"
	"unsafe"

	"github.com/takt3d/takt/internal/core/value"
)

// ChunkLen is how many items share a stamp.
const ChunkLen = 64

// versions numbers chunk contents across the whole process, so that equal
// versions mean equal contents in any two slices.
var versions atomic.Uint64

// NewVersions reserves n consecutive versions and returns the first, never 0.
func NewVersions(n int) uint64 { return versions.Add(uint64(n)) - uint64(n) + 1 }

// Slice is a slice of pointer-free items. The zero value is empty. A snapshot is
// another Slice: see [Slice.CopyFrom].
type Slice[T any] struct {
	// Items is for reading. After writing to it, call Touch or TouchRange; change
	// its length only through the methods.
	Items []T

	chunks  []chunk
	version uint64 // of the whole; 0 once written
	hash    uint64
	hashed  bool
	plan    *value.Plan
	hasher  value.Hasher
}

type chunk struct {
	version uint64 // 0 once written
	hash    uint64
	hashed  bool
}

// Len returns the number of items.
func (s *Slice[T]) Len() int { return len(s.Items) }

// Touch marks item i as written. Workers may call it at the same time.
func (s *Slice[T]) Touch(i int) {
	if v := &s.chunks[uint(i)/ChunkLen].version; atomic.LoadUint64(v) != 0 {
		atomic.StoreUint64(v, 0)
		atomic.StoreUint64(&s.version, 0)
	}
}

// TouchRange marks items lo to hi-1 as written.
func (s *Slice[T]) TouchRange(lo, hi int) {
	for i := lo &^ (ChunkLen - 1); i < hi; i += ChunkLen {
		s.Touch(i)
	}
}

// Mut marks item i as written and returns it.
func (s *Slice[T]) Mut(i int) *T {
	s.Touch(i)
	return &s.Items[i]
}

// Append adds an item and returns its index.
func (s *Slice[T]) Append(item T) int {
	i := len(s.Items)
	s.Items = append(s.Items, item)
	if i%ChunkLen == 0 {
		s.chunks, s.version = append(s.chunks, chunk{}), 0
	}
	s.Touch(i)
	return i
}

// Pop removes the last item and returns it.
func (s *Slice[T]) Pop() T {
	item := s.Items[len(s.Items)-1]
	s.Resize(len(s.Items) - 1)
	return item
}

// Resize sets the length. New items are zero.
func (s *Slice[T]) Resize(n int) {
	old := len(s.Items)
	if n == old {
		return
	}
	s.Items, s.chunks, s.version = resized(s.Items, n), resized(s.chunks, (n+ChunkLen-1)/ChunkLen), 0
	if edge := min(old, n); edge%ChunkLen != 0 {
		s.Touch(edge - 1)
	}
}

func resized[T any](s []T, n int) []T {
	if n <= len(s) {
		return s[:n]
	}
	if n > cap(s) {
		// Doubling leaves least garbage, and make leaves spare pages that are new from the system untouched.
		return append(make([]T, 0, max(n, 2*cap(s))), s...)[:n]
	}
	grown := s[:n]
	clear(grown[len(s):])
	return grown
}

// seal gives each written chunk a new version.
func (s *Slice[T]) seal() {
	if s.version != 0 {
		return
	}
	first := NewVersions(len(s.chunks) + 1)
	s.version, s.hashed = first, false
	for c := range s.chunks {
		if s.chunks[c].version == 0 {
			s.chunks[c] = chunk{version: first + 1 + uint64(c)}
		}
	}
}

// CopyFrom makes s equal to src, copying only the chunks that differ. It serves
// both to take a snapshot and to restore one.
func (s *Slice[T]) CopyFrom(src *Slice[T]) {
	src.seal()
	if s.version == src.version {
		return
	}
	s.Resize(len(src.Items))
	for c := 0; c < len(src.chunks); c++ {
		start := c
		for ; c < len(src.chunks) && s.chunks[c].version != src.chunks[c].version; c++ {
			s.chunks[c] = src.chunks[c]
		}
		if c > start {
			copy(s.Items[start*ChunkLen:], src.Items[start*ChunkLen:min(c*ChunkLen, len(src.Items))])
		}
	}
	s.version, s.hash, s.hashed = src.version, src.hash, src.hashed
}

func (s *Slice[T]) layout() *value.Plan {
	if s.plan == nil {
		if s.plan = value.For[T](); !s.plan.Flat {
			panic("paged: " + s.plan.Type.String() + " holds pointers; join items by index")
		}
	}
	return s.plan
}

// Hash returns the hash of the items' values, without padding and with one
// pattern for NaN. Free slots count, so keep them in a repeatable state.
func (s *Slice[T]) Hash() uint64 {
	s.seal()
	if s.hashed {
		return s.hash
	}
	plan, hash := s.layout(), uint64(len(s.Items))
	for c := range s.chunks {
		ch := &s.chunks[c]
		if !ch.hashed {
			items := s.Items[c*ChunkLen:]
			ch.hash, ch.hashed = s.hasher.Hash(plan, unsafe.Pointer(&items[0]), min(len(items), ChunkLen)), true
		}
		hash = value.Mix(hash, ch.hash)
	}
	s.hash, s.hashed = hash, true
	return hash
}

// AppendTo appends the items in a form that is the same on every CPU.
func (s *Slice[T]) AppendTo(b []byte) []byte {
	e := value.Encoder{Bytes: binary.AppendUvarint(b, uint64(len(s.Items)))}
	e.Values(s.layout(), unsafe.Pointer(unsafe.SliceData(s.Items)), len(s.Items))
	return e.Bytes
}

// Decode replaces the items by what AppendTo wrote, and returns the bytes after
// them. It does not know which items are indices: the caller checks those.
func (s *Slice[T]) Decode(b []byte) (rest []byte, err error) {
	d, plan := value.Decoder{Bytes: b}, s.layout()
	n := d.Count(plan.MinEncodedSize())
	if d.Err != nil {
		return nil, errors.New("a list is longer than the data that holds it")
	}
	s.Resize(0)
	s.Resize(n)
	d.Values(plan, unsafe.Pointer(unsafe.SliceData(s.Items)), n)
	return d.Bytes, d.Err
}
