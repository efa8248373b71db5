package value

import (
	"reflect"
	"unsafe"
)

// Move copies n values shallowly: the source must not be used again.
func (p *Plan) Move(dst, src unsafe.Pointer, n int) {
	if p.Flat {
		copy(p.bytes(dst, n), p.bytes(src, n))
		return
	}
	copyTyped(p.runtimeType(), sliceHeader{dst, n, n}, sliceHeader{src, n, n})
}

// Copy copies n values so that they share nothing mutable with the source.
func (p *Plan) Copy(dst, src unsafe.Pointer, n int) {
	p.Move(dst, src, n)
	if p.Deep {
		for i := range n {
			p.Detach(p.Index(dst, i))
		}
	}
}

// Zero clears n values.
func (p *Plan) Zero(dst unsafe.Pointer, n int) {
	if p.Flat {
		clear(p.bytes(dst, n))
		return
	}
	for i := range n {
		p.At(p.Index(dst, i)).SetZero()
	}
}

// Detach replaces the slices and maps in a value by copies.
func (p *Plan) Detach(ptr unsafe.Pointer) {
	if !p.Deep {
		return
	}
	switch p.Kind {
	case Struct:
		for _, f := range p.Fields {
			if f.Plan.Deep {
				f.Plan.Detach(unsafe.Add(ptr, f.Offset))
			}
		}
	case Array:
		for i := range p.Len {
			p.Elem.Detach(p.Elem.Index(ptr, i))
		}
	case Slice:
		if s := (*sliceHeader)(ptr); s.data != nil {
			data := p.Elem.NewArray(s.len)
			p.Elem.Copy(data, s.data, s.len)
			*s = sliceHeader{data, s.len, s.len}
		}
	case Map:
		m := p.At(ptr)
		if m.IsNil() {
			return
		}
		clone, elem := reflect.MakeMapWithSize(p.Type, m.Len()), p.Elem.New()
		for it := m.MapRange(); it.Next(); {
			p.Elem.At(elem).SetIterValue(it)
			p.Elem.Detach(elem)
			clone.SetMapIndex(it.Key(), p.Elem.At(elem))
		}
		m.Set(clone)
	}
}
