// Package codec reads and writes Go values as a scene file spells them, and knows the keys of components.
// Package scene/form is its public face.
package codec

import (
	"reflect"
	"slices"
	"strings"

	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/base/suggest"
)

// codec reads and writes a Go type that does not go field by field.
type codec struct {
	read  func(*Reader, reflect.Value)
	write func(*Writer, reflect.Value)
}

// These are filled by init functions, and only read after that.
var (
	codecs = map[reflect.Type]codec{}
	enums  = map[reflect.Type][]string{}
)

// Define gives a type a spelling of its own. Call it from an init function.
func Define[T any](read func(*Reader, *T), write func(*Writer, *T)) {
	codecs[reflect.TypeFor[T]()] = codec{
		func(r *Reader, v reflect.Value) { read(r, v.Addr().Interface().(*T)) },
		func(w *Writer, v reflect.Value) { write(w, v.Addr().Interface().(*T)) },
	}
}

// Enum gives names to the values 0, 1, 2... of a type.
func Enum[T ~uint8 | ~int](names ...string) {
	enums[reflect.TypeFor[T]()] = names
	Define(func(r *Reader, v *T) { *v = T(r.Choice(names)) }, func(w *Writer, v *T) {
		if int(*v) < 0 || int(*v) >= len(names) {
			w.Failf("%d is no %s", *v, reflect.TypeFor[T]())
			return
		}
		w.Text(names[*v])
	})
}

// EnumNames returns what Enum was given for a type.
func EnumNames(t reflect.Type) []string { return enums[t] }

// Choice reads one of some names, and returns its index.
func (r *Reader) Choice(names []string) int {
	at, name := r.Position(), r.Text()
	i := slices.IndexFunc(names, func(known string) bool { return jsonc.Is(strings.TrimSpace(name), known) })
	if i < 0 {
		r.FailAt(at, "unknown value %.40q; the nearest of %s is %q", name, strings.Join(names, ", "), suggest.Nearest(name, names))
	}
	return max(i, 0)
}
