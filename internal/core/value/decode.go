package value

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

// MaxDepth is how deeply slices and maps may nest in encoded data. It bounds the stack that a file can ask for.
const MaxDepth = 1000

// ErrMalformed reports data that no [Encoder] wrote.
var ErrMalformed = errors.New("the data is cut short or malformed")

// Decoder reads what an [Encoder] wrote, and trusts none of it: it allocates in
// proportion to the data. After the first failure it reads only zeros.
type Decoder struct {
	Bytes []byte // what is left
	Err   error

	depth         int
	spent, budget int // bytes of memory
	shared        []sharedValue
}

type sharedValue struct {
	data   []byte
	digest uint64 // of data, once it has been printed
	plan   *Plan  // nil until it is first decoded
	ptr    unsafe.Pointer
}

// Fail records an error, unless one came before.
func (d *Decoder) Fail(err error) {
	if d.Err == nil {
		d.Err = err
	}
	d.Bytes = nil
}

// Take reads n bytes; nil if there are fewer.
func (d *Decoder) Take(n int) []byte {
	if n > len(d.Bytes) {
		d.Fail(ErrMalformed)
		return nil
	}
	taken := d.Bytes[:n:n]
	d.Bytes = d.Bytes[n:]
	return taken
}

// Uint reads a varint.
func (d *Decoder) Uint() uint64 {
	n, size := binary.Uvarint(d.Bytes)
	if size <= 0 {
		d.Fail(ErrMalformed)
		return 0
	}
	d.Bytes = d.Bytes[size:]
	return n
}

// Count reads the length of a list whose items take at least itemSize bytes each.
func (d *Decoder) Count(itemSize int) int { return d.bounded(d.Uint(), itemSize) }

// maxEmptyItems bounds lists of items that take no bytes, such as []struct{}.
const maxEmptyItems = 1 << 16

func (d *Decoder) bounded(n uint64, itemSize int) int {
	limit := maxEmptyItems
	if itemSize > 0 {
		limit = len(d.Bytes) / itemSize
	}
	if n > uint64(limit) {
		d.Fail(ErrMalformed)
		return 0
	}
	return int(n)
}

// A decoder may allocate this many times its input, and this much besides.
const (
	maxExpansion = 64
	baseBudget   = 16 << 20
)

// Spend accounts for n values of a size that are about to be allocated, and fails
// past the budget, which follows from the bytes that are left at the first call.
func (d *Decoder) Spend(n, size int) {
	d.budget = max(d.budget, baseBudget+maxExpansion*len(d.Bytes))
	d.spent += n * size
	if d.spent > d.budget {
		d.Fail(errors.New("the data asks for far more memory than its size can justify"))
	}
}

// Blob reads bytes that follow their length. They alias the input.
func (d *Decoder) Blob() []byte { return d.Take(d.Count(1)) }

// Text reads a string.
func (d *Decoder) Text() string { return string(d.Blob()) }

// MinEncodedSize returns the fewest bytes that a value encodes to.
func (p *Plan) MinEncodedSize() int {
	switch p.Kind {
	case Bool, Int, Uint, Float:
		return int(p.Size)
	case Struct:
		size := 0
		for _, f := range p.Fields {
			size += f.Plan.MinEncodedSize()
		}
		return size
	case Array:
		return p.Len * p.Elem.MinEncodedSize()
	case Opaque:
		return 0
	}
	return 1
}

// itemSize returns the fewest bytes that an item of a slice or a map encodes to.
func (p *Plan) itemSize() int {
	if p.Key != nil {
		return p.Key.MinEncodedSize() + p.Elem.MinEncodedSize()
	}
	return p.Elem.MinEncodedSize()
}

// itemCost returns the memory that an item of a slice or a map is charged.
func (p *Plan) itemCost() int {
	if p.Key != nil {
		return int(p.Key.Size+p.Elem.Size) + 1
	}
	return int(p.Elem.Size) + 1
}

// Value reads one value into ptr.
func (d *Decoder) Value(p *Plan, ptr unsafe.Pointer) {
	switch p.Kind {
	case Bool:
		b := d.Take(1)
		*(*bool)(ptr) = b != nil && b[0] != 0
	case Int, Uint, Float:
		copy(p.bytes(ptr, 1), d.Take(int(p.Size)))
	case String:
		*(*string)(ptr) = d.Text()
	case Struct:
		for i := range p.Fields {
			d.Value(p.Fields[i].Plan, unsafe.Add(ptr, p.Fields[i].Offset))
		}
	case Array:
		d.Values(p.Elem, ptr, p.Len)
	case Slice:
		d.slice(p, ptr, p.itemSize(), func(elem unsafe.Pointer) { d.Value(p.Elem, elem) })
	case Map:
		d.mapOf(p, ptr, p.itemSize(), func(key, elem unsafe.Pointer) {
			d.Value(p.Key, key)
			d.Value(p.Elem, elem)
		})
	case Shared:
		d.immutable(p, ptr)
	}
}

// Values reads n values into the array at base.
func (d *Decoder) Values(p *Plan, base unsafe.Pointer, n int) {
	for i := 0; i < n && d.Err == nil; i++ {
		d.Value(p, p.Index(base, i))
	}
}

// enter reads a container's length, and is false if it is nil. The caller lowers d.depth.
func (d *Decoder) enter(itemSize int) (n int, ok bool) {
	d.depth++
	if d.depth > MaxDepth {
		d.Fail(fmt.Errorf("the data nests more than %d deep", MaxDepth))
	}
	stored := d.Uint()
	if stored == 0 {
		return 0, false
	}
	return d.bounded(stored-1, itemSize), d.Err == nil
}

func (d *Decoder) slice(p *Plan, ptr unsafe.Pointer, itemSize int, read func(elem unsafe.Pointer)) {
	*(*sliceHeader)(ptr) = sliceHeader{}
	if n, ok := d.enter(itemSize); ok {
		d.fill(p, ptr, n, read)
	}
	d.depth--
}

// fill makes the slice at ptr, of n elements.
func (d *Decoder) fill(p *Plan, ptr unsafe.Pointer, n int, read func(elem unsafe.Pointer)) {
	d.Spend(n, p.itemCost())
	if d.Err != nil {
		return
	}
	s := sliceHeader{p.Elem.NewArray(n), n, n}
	for i := 0; i < n && d.Err == nil; i++ {
		read(p.Elem.Index(s.data, i))
	}
	*(*sliceHeader)(ptr) = s
}

// mapOf reads a map, and reports whether an entry replaced an earlier one.
func (d *Decoder) mapOf(p *Plan, ptr unsafe.Pointer, itemSize int, read func(key, elem unsafe.Pointer)) (merged bool) {
	m := reflect.Zero(p.Type)
	if n, ok := d.enter(itemSize); ok {
		m = reflect.MakeMap(p.Type)
		d.Spend(n, p.itemCost())
		for i := 0; i < n && d.Err == nil; i++ {
			key, elem := p.Key.New(), p.Elem.New()
			read(key, elem)
			m.SetMapIndex(p.Key.At(key), p.Elem.At(elem))
		}
		merged = m.Len() < n
	}
	p.At(ptr).Set(m)
	d.depth--
	return merged
}

// sharedEntry reads an immutable value's bytes, or a reference to earlier ones.
func (d *Decoder) sharedEntry() *sharedValue {
	ref := d.Uint()
	if ref == 0 {
		d.shared = append(d.shared, sharedValue{data: d.Blob()})
		ref = uint64(len(d.shared))
	}
	if ref > uint64(len(d.shared)) {
		d.Fail(ErrMalformed)
	}
	if d.Err != nil {
		return nil
	}
	return &d.shared[ref-1]
}

func (d *Decoder) immutable(p *Plan, ptr unsafe.Pointer) {
	entry := d.sharedEntry()
	if entry == nil {
		return
	}
	if entry.plan != p {
		entry.plan, entry.ptr = p, p.New()
		if err := p.immutable(entry.ptr).UnmarshalBinary(entry.data); err != nil {
			d.Fail(err)
			return
		}
	}
	p.Move(ptr, entry.ptr, 1)
}
