package value

import (
	"fmt"
	"slices"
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
			path, inA, inB, differs = f.Plan.Diff(unsafe.Add(a, f.Offset), unsafe.Add(b, f.Offset))
			if differs {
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
		path, inA, inB, differs = p.Diff(p.Index(a, i), p.Index(b, i))
		if differs {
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

// Leaves visits each field of a value with its path and its whole text. A struct
// of a few numbers, such as a vector, counts as one field.
func (p *Plan) Leaves(ptr unsafe.Pointer, path string, visit func(path, text string)) {
	elements := func(base unsafe.Pointer, n int) {
		for i := range n {
			p.Elem.Leaves(p.Elem.Index(base, i), fmt.Sprintf("%s[%d]", path, i), visit)
		}
	}
	switch {
	case p.Kind == Shared:
		visit(path, p.Format(ptr))
	case p.Kind == String:
		visit(path, fmt.Sprintf("%q", *(*string)(ptr)))
	case p.Kind == Struct && !p.isVector():
		for _, f := range p.Fields {
			f.Plan.Leaves(unsafe.Add(ptr, f.Offset), path+"."+f.Name, visit)
		}
	case p.Kind == Array && p.Elem.Kind > Float:
		elements(ptr, p.Len)
	case p.Kind == Slice && p.Elem.Kind > Float && (*sliceHeader)(ptr).len > 0:
		elements((*sliceHeader)(ptr).data, (*sliceHeader)(ptr).len)
	case p.Kind == Map && p.At(ptr).Len() > 0:
		for _, entry := range sortedEntries(p, ptr) {
			p.Elem.Leaves(entry.elem, path+"["+p.Key.Format(entry.key)+"]", visit)
		}
	default:
		visit(path, fmt.Sprintf("%v", p.At(ptr)))
	}
}

func (p *Plan) isVector() bool {
	return !slices.ContainsFunc(p.Fields, func(f Field) bool { return f.Plan.Kind != Float || len(f.Name) > 1 })
}
