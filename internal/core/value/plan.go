// Package value copies, hashes, compares and encodes Go values by what they
// hold, not by how memory lays them out: padding is skipped, every NaN is one
// pattern, and maps are taken in key order.
package value

import (
	"encoding"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unsafe"
)

// Kind is how a type is treated.
type Kind uint8

// The kinds. Their numbers are stored in files.
const (
	Bool Kind = iota + 1
	Int
	Uint
	Float
	String
	Struct
	Array
	Slice
	Map
	// Shared is an immutable value that copies share: see [Immutable].
	Shared
	// Opaque is a pointer, function, channel or interface: it can only be copied shallowly.
	Opaque
)

// Immutable is a value that never changes once made, such as a collision mesh.
type Immutable interface {
	ContentHash() uint64
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// Plan describes one type.
type Plan struct {
	Type   reflect.Type
	Kind   Kind
	Size   uintptr
	Fields []Field // of a Struct
	Elem   *Plan   // of an Array, Slice or Map
	Key    *Plan   // of a Map
	Len    int     // of an Array
	Flat   bool    // holds no pointers, so its bytes can be copied
	Deep   bool    // holds slices or maps, which a copy must not share

	words  *wordMasks // set if Flat
	schema encodedSchema
}

// Field is one field of a struct.
type Field struct {
	Name   string
	Former []string // earlier names, from a `was:"Old,Older"` tag
	Offset uintptr
	Plan   *Plan
}

var (
	plansMu sync.Mutex
	plans   = map[reflect.Type]*Plan{}
)

// For returns the plan of T.
func For[T any]() *Plan { return Of(reflect.TypeFor[T]()) }

// Of returns the plan of a type.
func Of(t reflect.Type) *Plan {
	plansMu.Lock()
	defer plansMu.Unlock()
	return build(t)
}

func build(t reflect.Type) *Plan {
	if p := plans[t]; p != nil {
		return p
	}
	p := &Plan{Type: t, Size: t.Size(), Kind: kindOf(t)}
	// A type can refer to itself only through a slice or a map, so an unfinished
	// plan that is met again is deep.
	p.Deep = true
	plans[t] = p
	flat, deep := p.Kind <= Float, p.Kind == Slice || p.Kind == Map
	switch p.Kind {
	case Struct:
		flat = true
		for f := range t.Fields() {
			field := Field{Name: f.Name, Offset: f.Offset, Plan: build(f.Type)}
			if was := f.Tag.Get("was"); was != "" {
				field.Former = strings.Split(was, ",")
			}
			flat, deep = flat && field.Plan.Flat, deep || field.Plan.Deep
			if f.Name != "_" && f.Type.Size() > 0 {
				p.Fields = append(p.Fields, field)
			}
		}
	case Array:
		p.Elem, p.Len = build(t.Elem()), t.Len()
		flat, deep = p.Elem.Flat, p.Elem.Deep
	case Slice:
		p.Elem = build(t.Elem())
	case Map:
		p.Key, p.Elem = build(t.Key()), build(t.Elem())
	}
	p.Flat, p.Deep = flat, deep
	if flat && p.Size > 0 {
		p.words = &wordMasks{plan: p}
	}
	return p
}

func kindOf(t reflect.Type) Kind {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[Immutable]()) && !embedsImmutable(t) {
		return Shared
	}
	switch t.Kind() {
	case reflect.Bool:
		return Bool
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return Int
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return Uint
	case reflect.Float32, reflect.Float64:
		return Float
	case reflect.String:
		return String
	case reflect.Struct:
		return Struct
	case reflect.Array:
		return Array
	case reflect.Slice:
		return Slice
	case reflect.Map:
		return Map
	}
	return Opaque
}

// embedsImmutable tells a struct that merely inherits the methods, and so has other fields to mind.
func embedsImmutable(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for f := range t.Fields() {
		if f.Anonymous && reflect.PointerTo(f.Type).Implements(reflect.TypeFor[Immutable]()) {
			return true
		}
	}
	return false
}

// Check returns an error naming the first field that cannot be hashed or encoded.
func (p *Plan) Check() error { return p.check(p.Type.String(), map[*Plan]bool{}) }

func (p *Plan) check(path string, seen map[*Plan]bool) error {
	if seen[p] {
		return nil
	}
	seen[p] = true
	if p.Kind == Opaque {
		return fmt.Errorf("%s is a %s (%s), which a snapshot cannot copy", path, p.Type.Kind(), p.Type)
	}
	for _, f := range p.Fields {
		if err := f.Plan.check(path+"."+f.Name, seen); err != nil {
			return err
		}
	}
	if p.Key != nil {
		if err := p.Key.check(path+"[key]", seen); err != nil {
			return err
		}
	}
	if p.Elem != nil {
		return p.Elem.check(path+"[]", seen)
	}
	return nil
}

// At returns the value at ptr, settable even if it came from an unexported field.
func (p *Plan) At(ptr unsafe.Pointer) reflect.Value { return reflect.NewAt(p.Type, ptr).Elem() }

// New allocates a zero value.
func (p *Plan) New() unsafe.Pointer { return reflect.New(p.Type).UnsafePointer() }

// NewArray allocates n zero values in a row.
func (p *Plan) NewArray(n int) unsafe.Pointer {
	if p.Flat {
		// Whole words keep every element aligned.
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (uintptr(n)*p.Size+7)/8)))
	}
	return newTyped(p.runtimeType(), n)
}

// Index returns element i of the array at base.
func (p *Plan) Index(base unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(base, uintptr(i)*p.Size)
}

func (p *Plan) bytes(base unsafe.Pointer, n int) []byte {
	return unsafe.Slice((*byte)(base), uintptr(n)*p.Size)
}

func (p *Plan) immutable(ptr unsafe.Pointer) Immutable {
	return reflect.NewAt(p.Type, ptr).Interface().(Immutable)
}

// sliceHeader is the layout of any slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}
