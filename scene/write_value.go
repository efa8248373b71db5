package scene

import (
	"bufio"
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/value"
)

// writer writes the values of one world. A write error stays in the bufio.Writer.
type writer struct {
	*bufio.Writer
	world   *ecs.World
	names   map[ecs.Entity]string // of the entities that others refer to
	relPath func(assetPath string) string
	hasher  value.Hasher
	err     error
}

// write writes any type that a scene can hold.
func write[T any](w *writer, src *T) { w.value(reflect.ValueOf(src).Elem()) }

func (w *writer) raw(text string) { _, _ = w.WriteString(text) }

func (w *writer) text(s string) {
	quoted, _ := json.Marshal(s) // a string always marshals
	w.raw(string(quoted))
}

// members writes the keys of an object or the items of a list, with their commas.
type members struct {
	w       *writer
	started bool
}

func (m *members) next() {
	if m.started {
		m.w.raw(", ")
	}
	m.started = true
}

func (m *members) key(key string) {
	m.next()
	m.w.text(key)
	m.w.raw(": ")
}

func (w *writer) number(x float64, bits int) {
	switch magnitude := math.Abs(x); {
	case math.IsNaN(x):
		w.failf("a value is NaN, which a scene file cannot hold")
	case math.IsInf(x, 1):
		w.raw(`"inf"`)
	case math.IsInf(x, -1):
		w.raw(`"-inf"`)
	case magnitude != 0 && (magnitude < 1e-6 || magnitude >= 1e21):
		w.raw(strconv.FormatFloat(x, 'e', -1, bits))
	default:
		w.raw(strconv.FormatFloat(x, 'f', -1, bits))
	}
}

func (w *writer) list(n int, item func(i int)) {
	w.raw("[")
	for i, m := 0, (members{w: w}); i < n; i++ {
		m.next()
		item(i)
	}
	w.raw("]")
}

func (w *writer) numbers(values ...float64) {
	w.list(len(values), func(i int) { w.number(values[i], 64) })
}

func (w *writer) value(v reflect.Value) {
	if c, ok := codecs[v.Type()]; ok {
		c.write(w, v)
		return
	}
	if marshaler, ok := v.Addr().Interface().(encoding.TextMarshaler); ok {
		text, err := marshaler.MarshalText()
		w.err = cmp.Or(w.err, err)
		w.text(string(text))
		return
	}
	switch {
	case v.Kind() == reflect.Bool:
		w.raw(strconv.FormatBool(v.Bool()))
	case v.CanInt():
		w.raw(strconv.FormatInt(v.Int(), 10))
	case v.CanUint():
		w.raw(strconv.FormatUint(v.Uint(), 10))
	case v.CanFloat():
		w.number(v.Float(), v.Type().Bits())
	case v.Kind() == reflect.String:
		w.text(v.String())
	case v.Kind() == reflect.Struct:
		w.object(v, nil)
	case v.Kind() == reflect.Map:
		w.mapOf(v)
	default:
		w.list(v.Len(), func(i int) { w.value(v.Index(i)) })
	}
}

func (w *writer) equal(a, b reflect.Value) bool {
	plan := value.Of(a.Type())
	return w.hasher.Hash(plan, a.Addr().UnsafePointer(), 1) == w.hasher.Hash(plan, b.Addr().UnsafePointer(), 1)
}

// object writes the fields of a struct that differ from their defaults. If first
// is not nil, it writes keys of its own before them.
func (w *writer) object(v reflect.Value, first func(*members)) {
	defaults := reflect.New(v.Type()).Elem()
	setDefaults(defaults)
	w.objectOver(v, defaults, first)
}

func (w *writer) objectOver(v, defaults reflect.Value, first func(*members)) {
	fields := slices.DeleteFunc(slices.Clone(fieldsOf(v.Type())), func(f field) bool {
		return !f.keep && w.equal(v.FieldByIndex(f.index), defaults.FieldByIndex(f.index))
	})
	if len(fields) == 1 && fields[0].short && first == nil {
		w.field(v, defaults, fields[0])
		return
	}
	w.raw("{")
	m := members{w: w}
	if first != nil {
		first(&m)
	}
	for _, f := range fields {
		m.key(f.key)
		w.field(v, defaults, f)
	}
	w.raw("}")
}

func (w *writer) field(v, defaults reflect.Value, f field) {
	src := v.FieldByIndex(f.index)
	_, hasCodec := codecs[src.Type()]
	_, isText := src.Addr().Interface().(encoding.TextMarshaler)
	switch {
	case f.path && src.Kind() == reflect.String:
		w.text(w.relPath(src.String()))
	case src.Kind() == reflect.Struct && !hasCodec && !isText:
		// It is read over the outer struct's defaults, which may differ from its own.
		w.objectOver(src, defaults.FieldByIndex(f.index), nil)
	default:
		w.value(src)
	}
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func (w *writer) mapOf(v reflect.Value) {
	keys := v.MapKeys() //takt:allow they are sorted next
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	if v.Type().Key().Kind() != reflect.String {
		w.list(len(keys), func(i int) {
			pair := [2]reflect.Value{keys[i], v.MapIndex(keys[i])}
			w.list(2, func(j int) { w.value(addressable(pair[j])) })
		})
		return
	}
	w.raw("{")
	m := members{w: w}
	for _, key := range keys {
		m.key(key.String())
		w.value(addressable(v.MapIndex(key)))
	}
	w.raw("}")
}

func (w *writer) failf(format string, args ...any) {
	w.err = cmp.Or(w.err, fmt.Errorf(format, args...))
}
