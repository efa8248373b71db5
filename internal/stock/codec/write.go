package codec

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

// Writer writes the values of one world. A write error stays in the bufio.Writer.
type Writer struct {
	*bufio.Writer
	World *ecs.World
	Names map[ecs.Entity]string // of the entities that others refer to
	// RelPath turns a path from the asset root into one from the file.
	RelPath func(assetPath string) string
	Err     error
	hasher  value.Hasher
}

// Write writes any type that a scene can hold.
func Write[T any](w *Writer, src *T) { w.Value(reflect.ValueOf(src).Elem()) }

// Raw writes JSON as it is.
func (w *Writer) Raw(text string) { _, _ = w.WriteString(text) }

// Text writes a string.
func (w *Writer) Text(s string) {
	quoted, _ := json.Marshal(s) // a string always marshals
	w.Raw(string(quoted))
}

// Members writes the keys of an object or the items of a list, with their commas.
type Members struct {
	Writer  *Writer
	started bool
}

func (m *Members) next() {
	if m.started {
		m.Writer.Raw(", ")
	}
	m.started = true
}

// Key starts a member.
func (m *Members) Key(key string) {
	m.next()
	m.Writer.Text(key)
	m.Writer.Raw(": ")
}

// Number writes a float of so many bits.
func (w *Writer) Number(x float64, bits int) {
	switch magnitude := math.Abs(x); {
	case math.IsNaN(x):
		w.Failf("a value is NaN, which a scene file cannot hold")
	case math.IsInf(x, 1):
		w.Raw(`"inf"`)
	case math.IsInf(x, -1):
		w.Raw(`"-inf"`)
	case magnitude != 0 && (magnitude < 1e-6 || magnitude >= 1e21):
		w.Raw(strconv.FormatFloat(x, 'e', -1, bits))
	default:
		w.Raw(strconv.FormatFloat(x, 'f', -1, bits))
	}
}

// List writes n items.
func (w *Writer) List(n int, item func(i int)) {
	w.Raw("[")
	for i, m := 0, (Members{Writer: w}); i < n; i++ {
		m.next()
		item(i)
	}
	w.Raw("]")
}

func (w *Writer) numbers(values ...float64) {
	w.List(len(values), func(i int) { w.Number(values[i], 64) })
}

// Value writes an Addressable value.
func (w *Writer) Value(v reflect.Value) {
	if c, ok := codecs[v.Type()]; ok {
		c.write(w, v)
		return
	}
	if marshaler, ok := v.Addr().Interface().(encoding.TextMarshaler); ok {
		text, err := marshaler.MarshalText()
		w.Err = cmp.Or(w.Err, err)
		w.Text(string(text))
		return
	}
	switch {
	case v.Kind() == reflect.Bool:
		w.Raw(strconv.FormatBool(v.Bool()))
	case v.CanInt():
		w.Raw(strconv.FormatInt(v.Int(), 10))
	case v.CanUint():
		w.Raw(strconv.FormatUint(v.Uint(), 10))
	case v.CanFloat():
		w.Number(v.Float(), v.Type().Bits())
	case v.Kind() == reflect.String:
		w.Text(v.String())
	case v.Kind() == reflect.Struct:
		w.Object(v, nil)
	case v.Kind() == reflect.Map:
		w.mapOf(v)
	default:
		w.List(v.Len(), func(i int) { w.Value(v.Index(i)) })
	}
}

func (w *Writer) equal(a, b reflect.Value) bool {
	plan := value.Of(a.Type())
	return w.hasher.Hash(plan, a.Addr().UnsafePointer(), 1) == w.hasher.Hash(plan, b.Addr().UnsafePointer(), 1)
}

// Object writes the fields of a struct that differ from their defaults. If first
// is not nil, it writes keys of its own before them.
func (w *Writer) Object(v reflect.Value, first func(*Members)) {
	defaults := reflect.New(v.Type()).Elem()
	SetDefaults(defaults)
	w.ObjectOver(v, defaults, first)
}

// ObjectOver is Object with other defaults.
func (w *Writer) ObjectOver(v, defaults reflect.Value, first func(*Members)) {
	fields := slices.DeleteFunc(slices.Clone(FieldsOf(v.Type())), func(f Field) bool {
		return !f.keep && w.equal(v.FieldByIndex(f.Index), defaults.FieldByIndex(f.Index))
	})
	if len(fields) == 1 && fields[0].short && first == nil {
		w.field(v, defaults, fields[0])
		return
	}
	w.Raw("{")
	m := Members{Writer: w}
	if first != nil {
		first(&m)
	}
	for _, f := range fields {
		m.Key(f.Key)
		w.field(v, defaults, f)
	}
	w.Raw("}")
}

func (w *Writer) field(v, defaults reflect.Value, f Field) {
	src := v.FieldByIndex(f.Index)
	_, hasCodec := codecs[src.Type()]
	_, isText := src.Addr().Interface().(encoding.TextMarshaler)
	switch {
	case f.Path && src.Kind() == reflect.String:
		w.Text(w.RelPath(src.String()))
	case src.Kind() == reflect.Struct && !hasCodec && !isText:
		// It is read over the outer struct's defaults, which may differ from its own.
		w.ObjectOver(src, defaults.FieldByIndex(f.Index), nil)
	default:
		w.Value(src)
	}
}

// Addressable returns a copy that has an address.
func Addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func (w *Writer) mapOf(v reflect.Value) {
	keys := v.MapKeys() //takt:allow they are sorted next
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	if v.Type().Key().Kind() != reflect.String {
		w.List(len(keys), func(i int) {
			pair := [2]reflect.Value{keys[i], v.MapIndex(keys[i])}
			w.List(2, func(j int) { w.Value(Addressable(pair[j])) })
		})
		return
	}
	w.Raw("{")
	m := Members{Writer: w}
	for _, key := range keys {
		m.Key(key.String())
		w.Value(Addressable(v.MapIndex(key)))
	}
	w.Raw("}")
}

// Failf notes an error, unless there is one.
func (w *Writer) Failf(format string, args ...any) {
	w.Err = cmp.Or(w.Err, fmt.Errorf(format, args...))
}
