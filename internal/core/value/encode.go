package value

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// The one pattern that every NaN is hashed and stored as.
const (
	nan32 = 0x7fc00000
	nan64 = 0x7ff8000000000000
)

// Encoder appends values in a form that is the same on every CPU: fixed-width
// little-endian numbers, and lengths as varints. An immutable value is written
// whole the first time, and as a back reference after that.
type Encoder struct {
	Bytes []byte
	// Err is the first value that failed to marshal, or that a [Decoder] would refuse.
	Err error

	depth   int
	spent   int  // bytes of memory that decoding will take
	hashing bool // write content hashes in place of immutable values
	shared  map[sharedKey]int
}

type sharedKey struct {
	plan *Plan
	hash uint64
}

// Reset empties the encoder and keeps its memory.
func (e *Encoder) Reset() {
	e.Bytes, e.Err, e.spent = e.Bytes[:0], nil, 0
	clear(e.shared)
}

// Fail records an error, unless one came before.
func (e *Encoder) Fail(err error) {
	if e.Err == nil {
		e.Err = err
	}
}

// Spend accounts for memory that decoding will take, as [Decoder.Spend] does.
func (e *Encoder) Spend(n, size int) { e.spent += n * size }

// Justify appends as many zeros as a decoder needs to allow the memory that was spent.
// Few encodings need any: only those of values that are far larger in memory.
func (e *Encoder) Justify() {
	if lack := (e.spent-baseBudget)/maxExpansion + 1 - len(e.Bytes); lack > 0 {
		e.Bytes = append(e.Bytes, make([]byte, lack)...)
	}
}

// Reserve returns b with room for n more bytes. Unlike slices.Grow it leaves the
// room untouched, so that what is not used takes no physical memory.
func Reserve(b []byte, n int) []byte {
	if len(b)+n <= cap(b) {
		return b
	}
	return append(make([]byte, 0, max(len(b)+n, 2*len(b))), b...)
}

// Uint appends a varint.
func (e *Encoder) Uint(n uint64) { e.Bytes = binary.AppendUvarint(e.Bytes, n) }

// Blob appends bytes after their length.
func (e *Encoder) Blob(b []byte) {
	e.Uint(uint64(len(b)))
	e.Bytes = append(e.Bytes, b...)
}

// AppendedBlob is [Encoder.Blob] for bytes that a function appends, with no copy of them.
func (e *Encoder) AppendedBlob(appendTo func([]byte) []byte) {
	const width = 6 // bytes of the length, a varint that is padded to hold any size
	at := len(e.Bytes)
	e.Bytes = appendTo(append(e.Bytes, make([]byte, width)...))
	n := uint64(len(e.Bytes) - at - width)
	for i := range width {
		e.Bytes[at+i] = byte(n>>(7*i)) | 0x80
	}
	e.Bytes[at+width-1] &^= 0x80
}

// Text appends a string after its length.
func (e *Encoder) Text(s string) {
	e.Uint(uint64(len(s)))
	e.Bytes = append(e.Bytes, s...)
}

// Value appends the value at ptr. Opaque fields take no space.
func (e *Encoder) Value(p *Plan, ptr unsafe.Pointer) {
	switch p.Kind {
	case Bool, Int, Uint:
		e.Bytes = append(e.Bytes, p.bytes(ptr, 1)...)
	case Float:
		e.Bytes = append(e.Bytes, p.bytes(ptr, 1)...)
		canonicalFloat(e.Bytes[len(e.Bytes)-int(p.Size):])
	case String:
		e.Text(*(*string)(ptr))
	case Struct:
		for i := range p.Fields {
			e.Value(p.Fields[i].Plan, unsafe.Add(ptr, p.Fields[i].Offset))
		}
	case Array:
		e.Values(p.Elem, ptr, p.Len)
	case Slice:
		s := (*sliceHeader)(ptr)
		e.enter(p, s.len, s.data == nil)
		e.Values(p.Elem, s.data, s.len)
		e.depth--
	case Map:
		entries := sortedEntries(p, ptr)
		e.enter(p, len(entries), p.At(ptr).IsNil())
		for _, entry := range entries {
			e.Value(p.Key, entry.key)
			e.Value(p.Elem, entry.elem)
		}
		e.depth--
	case Shared:
		e.immutable(p, p.immutable(ptr))
	}
}

// Values appends n values that lie in a row.
func (e *Encoder) Values(p *Plan, base unsafe.Pointer, n int) {
	switch {
	case p.Size == 0 || n == 0:
	case p.Kind <= Uint:
		e.Bytes = append(e.Bytes, p.bytes(base, n)...)
	case p.Flat:
		e.Bytes = p.words.ready().appendPacked(e.Bytes, p.bytes(base, n))
	default:
		for i := range n {
			e.Value(p, p.Index(base, i))
		}
	}
}

// enter starts a slice or a map of n items. It tells nil from empty, since a game can.
// The caller lowers e.depth.
func (e *Encoder) enter(p *Plan, n int, isNil bool) {
	if isNil {
		e.Uint(0)
	} else {
		e.Uint(uint64(n) + 1)
	}
	e.depth++
	if e.hashing {
		return
	}
	e.Spend(n, p.itemCost())
	if e.depth > MaxDepth && e.Err == nil {
		e.Fail(fmt.Errorf("a %s is nested more than %d deep; keep its parts in one slice, linked by index", p.Type, MaxDepth))
	}
	if n > maxEmptyItems && p.itemSize() == 0 {
		e.Fail(fmt.Errorf("a %s has over %d items that hold nothing; keep a count instead", p.Type, maxEmptyItems))
	}
}

func (e *Encoder) immutable(p *Plan, v Immutable) {
	key := sharedKey{p, v.ContentHash()}
	if e.hashing {
		e.Bytes = binary.LittleEndian.AppendUint64(e.Bytes, key.hash)
		return
	}
	if index, ok := e.shared[key]; ok {
		e.Uint(uint64(index) + 1)
		return
	}
	if e.shared == nil {
		e.shared = map[sharedKey]int{}
	}
	e.shared[key] = len(e.shared)
	data, err := v.MarshalBinary()
	e.Fail(err)
	e.Uint(0)
	e.Blob(data)
}

// canonicalFloat rewrites b, a float of 4 or 8 bytes, if it is a NaN.
func canonicalFloat(b []byte) {
	if len(b) == 4 {
		if f := math.Float32frombits(binary.LittleEndian.Uint32(b)); f != f {
			binary.LittleEndian.PutUint32(b, nan32)
		}
	} else if f := math.Float64frombits(binary.LittleEndian.Uint64(b)); f != f {
		binary.LittleEndian.PutUint64(b, nan64)
	}
}

type mapEntry struct {
	order     []byte
	key, elem unsafe.Pointer
}

// sortedEntries copies a map's entries out, ordered by their encoded keys.
func sortedEntries(p *Plan, ptr unsafe.Pointer) []mapEntry {
	m := p.At(ptr)
	entries := make([]mapEntry, 0, m.Len())
	keys, elems := p.Key.NewArray(m.Len()), p.Elem.NewArray(m.Len())
	order := Encoder{hashing: true}
	for it := m.MapRange(); it.Next(); {
		entry := mapEntry{key: p.Key.Index(keys, len(entries)), elem: p.Elem.Index(elems, len(entries))}
		p.Key.At(entry.key).SetIterKey(it)
		p.Elem.At(entry.elem).SetIterValue(it)
		start := len(order.Bytes)
		order.Value(p.Key, entry.key)
		order.Value(p.Elem, entry.elem) // breaks ties between NaN keys
		entry.order = order.Bytes[start:]
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b mapEntry) int { return bytes.Compare(a.order, b.order) })
	return entries
}
