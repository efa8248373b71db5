// Package paged has a slice that knows which of its chunks were written, so
// that saving and hashing it cost what changed, and the pages in which snapshots
// share the chunks that did not.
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

// Slice is a slice of pointer-free items. The zero value is empty. A snapshot of
// one is a [Saved].
type Slice[T any] struct {
	// Items is for reading. After writing to it, call Touch or TouchRange; change
	// its length only through the methods.
	Items []T

	chunks  []chunk
	version uint64 // of the whole; 0 once written
	hash    uint64 // 0 if unknown
	plan    *value.Plan
	hasher  value.Hasher
	pager   *Pager
}

type chunk struct {
	version uint64 // 0 once written
	hash    uint64 // 0 if unknown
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
	s.version, s.hash = first, 0
	for c := range s.chunks {
		if s.chunks[c].version == 0 {
			s.chunks[c] = chunk{version: first + 1 + uint64(c)}
		}
	}
}

// Saved is a snapshot of a [Slice]. The zero value is that of an empty one.
type Saved[T any] struct {
	copy   Copy
	plan   *value.Plan
	hasher value.Hasher
}

// Save makes to a snapshot of s. It copies only chunks that no other snapshot holds.
func (s *Slice[T]) Save(to *Saved[T]) {
	s.seal()
	if to.copy.Version == s.version {
		return
	}
	s.fitPager(&to.copy)
	to.plan = s.layout()
	for c, chunk := range s.chunks {
		if to.copy.VersionOf(c) != chunk.version {
			items := s.chunkItems(c)
			s.pager.Save(&to.copy, to.plan, Chunk{c, chunk.version, chunk.hash, unsafe.Pointer(&items[0]), len(items)})
		}
	}
	to.copy.Len, to.copy.Version, to.copy.Hash = len(s.Items), s.version, s.hash
}

// Restore returns s to a snapshot, copying only the chunks that differ.
func (s *Slice[T]) Restore(from *Saved[T]) {
	if s.version != 0 && s.version == from.copy.Version {
		return
	}
	s.Resize(from.copy.Len)
	s.fitPager(nil)
	for c, page := range from.copy.Pages {
		if s.chunks[c].version != page.Version {
			copy(s.chunkItems(c), unsafe.Slice((*T)(page.Data), page.Len))
			s.chunks[c] = chunk{page.Version, page.KnownHash()}
			s.pager.Adopt(c, page)
		}
	}
	s.version, s.hash = from.copy.Version, from.copy.Hash
}

func (s *Slice[T]) fitPager(to *Copy) {
	if s.pager == nil {
		s.pager = new(Pager)
	}
	s.pager.Fit(to, len(s.chunks))
}

func (s *Slice[T]) chunkItems(c int) []T {
	return s.Items[c*ChunkLen : min((c+1)*ChunkLen, len(s.Items))]
}

// Hash returns what the slice's was.
func (s *Saved[T]) Hash() uint64 {
	if s.copy.Hash == 0 {
		hash := uint64(s.copy.Len)
		for _, page := range s.copy.Pages {
			hash = value.Mix(hash, page.Hash(&s.hasher, s.plan))
		}
		s.copy.Hash = hash
	}
	return s.copy.Hash
}

func (s *Slice[T]) layout() *value.Plan {
	if s.plan == nil {
		s.plan = value.For[T]()
		if !s.plan.Flat {
			panic("paged: " + s.plan.Type.String() + " holds pointers; join items by index")
		}
	}
	return s.plan
}

// Hash returns the hash of the items' values, without padding and with one
// pattern for NaN. Free slots count, so keep them in a repeatable state.
func (s *Slice[T]) Hash() uint64 {
	s.seal()
	if s.hash != 0 {
		return s.hash
	}
	plan, hash := s.layout(), uint64(len(s.Items))
	for c := range s.chunks {
		ch := &s.chunks[c]
		if ch.hash == 0 {
			items := s.chunkItems(c)
			ch.hash = s.hasher.Hash(plan, unsafe.Pointer(&items[0]), len(items))
		}
		hash = value.Mix(hash, ch.hash)
	}
	s.hash = hash
	return hash
}

// EncodedSize returns at least the number of bytes that AppendTo appends.
func (s *Slice[T]) EncodedSize() int {
	return binary.MaxVarintLen64 + len(s.Items)*s.layout().MinEncodedSize()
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
