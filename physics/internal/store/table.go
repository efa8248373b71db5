// Package store has the tables that hold a physics world's state.
//
// Their items have no pointers, no padding and no NaN, so, unlike those of
// internal/core/paged, they are hashed and encoded as plain memory: several times
// faster, which matters because most of this state changes on every tick. Every
// CPU that Takt runs on is little-endian.
package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/internal/core/paged"
	"github.com/takt3d/takt/internal/core/value"
)

// Table is a slice that knows which of its chunks were written, so that copying
// and hashing it cost what changed. The zero value is empty.
type Table[T any] struct {
	// Items may be written in place, given a Touch before the next copy or hash.
	Items []T

	// Stamps at three scales, so that finding what changed does not cost the table's size either.
	chunks, books []stamp
	stamp
	pager *paged.Pager
	plan  *value.Plan
}

// bookLen is the number of chunks in a book.
const bookLen = 32

type stamp struct {
	version uint64 // 0 once written; equal versions mean equal contents, in any two tables
	hash    uint64 // 0 if unknown
}

// Any is a Table of any item type.
type Any interface {
	Seal()
	// BeginSave and BeginRestore report whether the table and the snapshot may differ.
	// If so, call SavePart or RestorePart for every part.
	BeginSave(to *Saved) bool
	SavePart(to *Saved, part, parts int)
	BeginRestore(from *Saved) bool
	RestorePart(from *Saved, part, parts int)
	// HashPart does a share of the work of the next Hash. The table must be sealed.
	HashPart(part, parts int)
	Hash() uint64
	EncodedSize() int
	Append(b []byte) []byte
	Decode(b []byte) (rest []byte, err error)
	Item() reflect.Type
}

func size[T any]() int {
	var item T
	return int(unsafe.Sizeof(item))
}

// shift is log2 of the items in a chunk, which is 8 to 16 KiB.
func shift[T any]() int { return 14 - bits.Len(uint(size[T]()-1)) }

func bytesOf[T any](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*size[T]())
}

// Item returns the type of the items.
func (t *Table[T]) Item() reflect.Type { return reflect.TypeFor[T]() }

// Len returns the number of items.
func (t *Table[T]) Len() int { return len(t.Items) }

// Touch marks item i as written. Workers may call it at the same time.
func (t *Table[T]) Touch(i int32) {
	if v := &t.chunks[i>>shift[T]()].version; atomic.LoadUint64(v) != 0 {
		atomic.StoreUint64(v, 0)
		atomic.StoreUint64(&t.books[i>>shift[T]()/bookLen].version, 0)
		atomic.StoreUint64(&t.version, 0)
	}
}

// TouchAll marks every item as written.
func (t *Table[T]) TouchAll() {
	if len(t.chunks) > 0 {
		clear(t.chunks)
		clear(t.books)
		t.version = 0
	}
}

// Mut marks item i as written and returns it.
func (t *Table[T]) Mut(i int32) *T {
	t.Touch(i)
	return &t.Items[i]
}

// Push adds an item and returns its index.
func (t *Table[T]) Push(item T) int32 {
	i := len(t.Items)
	t.Reserve(1)
	t.Items = append(t.Items, item)
	if i>>shift[T]() == len(t.chunks) {
		t.restamp(i)
	}
	t.Touch(int32(i))
	return int32(i)
}

// Truncate keeps the first n items.
func (t *Table[T]) Truncate(n int) {
	if n != len(t.Items) {
		t.resize(n)
	}
}

// SwapRemove replaces item i by the last.
func (t *Table[T]) SwapRemove(i int32) {
	*t.Mut(i) = t.Items[len(t.Items)-1]
	t.resize(len(t.Items) - 1)
}

// Reserve makes room for n more items.
func (t *Table[T]) Reserve(n int) {
	if length := len(t.Items); length+n > cap(t.Items) {
		// Unlike append, make leaves pages that are new from the system untouched until they are used.
		t.Items = append(make([]T, 0, max(length+n+n/16, 2*length, 8)), t.Items...)
	}
}

// resize leaves new items unspecified.
func (t *Table[T]) resize(n int) {
	old := len(t.Items)
	t.Reserve(n - old)
	t.Items = t.Items[:n]
	t.restamp(min(old, n))
}

// restamp fits the stamps to a new length, and marks all from the first item that may differ.
func (t *Table[T]) restamp(first int) {
	fit := func(stamps []stamp, span int) []stamp {
		n := (len(t.Items) + span - 1) / span
		stamps = slices.Grow(stamps, max(n-len(stamps), 0))[:n]
		clear(stamps[min(first/span, n):])
		return stamps
	}
	t.chunks, t.books, t.version = fit(t.chunks, 1<<shift[T]()), fit(t.books, bookLen<<shift[T]()), 0
}

// book returns the numbers of a book's chunks.
func (t *Table[T]) book(b int) (first, end int) {
	return b * bookLen, min((b+1)*bookLen, len(t.chunks))
}

// Seal gives whatever was written a new version.
func (t *Table[T]) Seal() {
	if t.version != 0 {
		return
	}
	next := paged.NewVersions(1 + len(t.books) + len(t.chunks))
	renew := func(s *stamp) bool {
		if s.version != 0 {
			return false
		}
		*s, next = stamp{version: next}, next+1
		return true
	}
	renew(&t.stamp)
	for b := range t.books {
		if renew(&t.books[b]) {
			for c, end := t.book(b); c < end; c++ {
				renew(&t.chunks[c])
			}
		}
	}
}

func (t *Table[T]) span(firstChunk, endChunk int) []T {
	return t.Items[firstChunk<<shift[T]() : min(endChunk<<shift[T](), len(t.Items))]
}

func hashChunk(items []byte) uint64 { return xxh3.Hash(items) | 1 }

// HashPart implements Any.
func (t *Table[T]) HashPart(part, parts int) {
	for b := part; b < len(t.books) && t.hash == 0; b += parts {
		if t.books[b].hash != 0 {
			continue
		}
		hash := uint64(0)
		for c, end := t.book(b); c < end; c++ {
			if t.chunks[c].hash == 0 {
				t.chunks[c].hash = hashChunk(bytesOf(t.span(c, c+1)))
			}
			hash = value.Mix(hash, t.chunks[c].hash)
		}
		t.books[b].hash = hash | 1
	}
}

// Hash returns the hash of the items.
func (t *Table[T]) Hash() uint64 {
	if t.Seal(); t.hash == 0 {
		t.HashPart(0, 1)
		hash := uint64(len(t.Items))
		for _, book := range t.books {
			hash = value.Mix(hash, book.hash)
		}
		t.hash = hash | 1
	}
	return t.hash
}

// EncodedSize returns the number of bytes that Append appends.
func (t *Table[T]) EncodedSize() int { return 4 + len(t.Items)*size[T]() }

// Append appends the table's encoding to b.
func (t *Table[T]) Append(b []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(b, uint32(len(t.Items))), bytesOf(t.Items)...)
}

// Decode replaces the items by what Append wrote, and returns the bytes after
// them. It refuses floats that are not finite; the caller checks indices.
func (t *Table[T]) Decode(b []byte) (rest []byte, err error) {
	if len(b) < 4 || uint64(binary.LittleEndian.Uint32(b)) > uint64((len(b)-4)/size[T]()) {
		return nil, errors.New("a table is longer than the data that holds it")
	}
	t.resize(int(binary.LittleEndian.Uint32(b)))
	t.TouchAll()
	raw := bytesOf(t.Items)
	rest = b[4+copy(raw, b[4:]):]
	for _, f := range floatFields(t.Item(), 0) {
		for at := f.highWord; at < len(raw); at += size[T]() {
			if binary.LittleEndian.Uint32(raw[at:])&f.exponent == f.exponent {
				return nil, fmt.Errorf("%s %d holds a number that is not finite", t.Item().Name(), at/size[T]())
			}
		}
	}
	return rest, nil
}

type floatField struct {
	highWord int // offset of the four bytes that hold the exponent
	exponent uint32
}

func floatFields(t reflect.Type, offset int) (fields []floatField) {
	switch t.Kind() {
	case reflect.Float32:
		return []floatField{{offset, 0x7f800000}}
	case reflect.Float64:
		return []floatField{{offset + 4, 0x7ff00000}}
	case reflect.Array:
		for i := range t.Len() {
			fields = append(fields, floatFields(t.Elem(), offset+i*int(t.Elem().Size()))...)
		}
	case reflect.Struct:
		for f := range t.Fields() {
			fields = append(fields, floatFields(f.Type, offset+int(f.Offset))...)
		}
	}
	return fields
}

// A Slab is a table whose slots are reused. Slot 0 is never handed out, so it can mean none.
type Slab[T any] struct {
	Table[T]
	Free Table[int32]
}

// Take returns a slot, as Release left it or zero.
func (s *Slab[T]) Take() int32 {
	n := s.Free.Len()
	if n == 0 {
		var zero T
		return s.Push(zero)
	}
	i := s.Free.Items[n-1]
	s.Free.Truncate(n - 1)
	return i
}

// Release frees a slot, and leaves remains in it.
func (s *Slab[T]) Release(i int32, remains T) {
	*s.Mut(i) = remains
	s.Free.Push(i)
}

// Live is the number of slots in use.
func (s *Slab[T]) Live() int { return s.Len() - 1 - s.Free.Len() }
