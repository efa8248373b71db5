package value

import (
	"fmt"
	"unsafe"
)

// Diff returns the path of the first field in which two values differ, such as
// ".Items[2].Count", and what each holds there.
func (p *Plan) Diff(a, b unsafe.Pointer) (path, inA, inB string, differs bool) {
	var h Hasher
	if h.Hash(p, a, 1) == h.Hash(p, b, 1) {
		return "", "", "", false
	}
	switch p.Kind {
	case Struct:
		for _, f := range p.Fields {
			if path, inA, inB, differs = f.Plan.Diff(unsafe.Add(a, f.Offset), unsafe.Add(b, f.Offset)); differs {
				return "." + f.Name + path, inA, inB, true
			}
		}
	case Array:
		return p.Elem.diffElements(a, b, p.Len)
	case Slice:
		if x, y := (*sliceHeader)(a), (*sliceHeader)(b); x.len == y.len && x.len > 0 {
			return p.Elem.diffElements(x.data, y.data, x.len)
		}
	}
	return "", p.Format(a), p.Format(b), true
}

func (p *Plan) diffElements(a, b unsafe.Pointer, n int) (path, inA, inB string, differs bool) {
	for i := range n {
		if path, inA, inB, differs = p.Diff(p.Index(a, i), p.Index(b, i)); differs {
			return fmt.Sprintf("[%d]%s", i, path), inA, inB, true
		}
	}
	return "", "", "", false
}

// Format prints a value for a message, cut to a line's length.
func (p *Plan) Format(ptr unsafe.Pointer) string {
	switch p.Kind {
	case Shared:
		return fmt.Sprintf("%s #%016x", p.Type, p.immutable(ptr).ContentHash())
	case String:
		return fmt.Sprintf("%.120q", *(*string)(ptr))
	}
	text := []rune(fmt.Sprintf("%+v", p.At(ptr)))
	if len(text) > 120 {
		return string(text[:120]) + "…"
	}
	return string(text)
}
