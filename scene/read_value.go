package scene

import (
	"encoding"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/stock/shapecache"
)

// reader reads the values of one scene. It runs once to check the file, with no
// entities, and again for each spawn.
type reader struct {
	*jsonc.Reader
	scene    *Scene
	entities []ecs.Entity // by place in the file; nil while checking
	tick     uint64       // on which they are spawned
	inPrefab bool
	scratch  []reflect.Value // by Type.ID: where a component is read into
	scaled   shapecache.Scaled
}

// cached returns what build made for the value here when the file was checked, so
// that costly values such as meshes are made once and shared.
func cached[T any](r *reader, build func() T) T {
	at := r.Position()
	if made, ok := r.scene.built[at]; ok {
		r.Skip()
		return made.(T)
	}
	made := build()
	if r.entities == nil {
		r.scene.built[at] = made
	}
	return made
}

// read reads any type that a scene can hold, over what dst has.
func read[T any](r *reader, dst *T) { r.value(reflect.ValueOf(dst).Elem()) }

// component reads a whole component or setting, and validates it.
func (r *reader) component(v reflect.Value) {
	at := r.Position()
	r.value(v)
	if valid, ok := v.Addr().Interface().(interface{ Validate() error }); ok && r.Err == nil {
		if err := valid.Validate(); err != nil {
			r.FailAt(at, "%v", err)
		}
	}
}

func (r *reader) value(v reflect.Value) {
	if r.Null() {
		return
	}
	if c, ok := codecs[v.Type()]; ok {
		c.read(r, v)
		return
	}
	if text, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok {
		if err := text.UnmarshalText([]byte(r.Text())); err != nil {
			r.Failf("%v", err)
		}
		return
	}
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(r.Bool())
	case v.CanInt():
		limit := int64(math.MaxInt64) >> (64 - v.Type().Bits())
		v.SetInt(r.Int(-limit-1, limit))
	case v.CanUint():
		v.SetUint(r.Uint(uint64(math.MaxUint64) >> (64 - v.Type().Bits())))
	case v.CanFloat():
		r.float(v)
	case v.Kind() == reflect.String:
		v.SetString(r.Text())
	case v.Kind() == reflect.Struct:
		r.object(v, nil)
	case v.Kind() == reflect.Map:
		r.mapOf(v)
	default:
		r.list(v)
	}
}

// float also takes "inf" and "-inf", which stand for no limit.
func (r *reader) float(v reflect.Value) {
	if at := r.Position(); r.Peek() == '"' {
		text := r.Text()
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || !math.IsInf(x, 0) {
			r.FailAt(at, "expected a number, found the text %.40q; leave out the quotes", text)
		}
		v.SetFloat(x)
	} else if x := r.Number(); v.OverflowFloat(x) {
		r.Failf("%v is too large", x)
	} else {
		v.SetFloat(x)
	}
}

// object reads a struct field by field. If other is not nil it is offered each
// key first, and otherKeys are those that it takes.
func (r *reader) object(v reflect.Value, other func(key string) bool, otherKeys ...string) {
	fields := fieldsOf(v.Type())
	if i := slices.IndexFunc(fields, func(f field) bool { return f.short }); i >= 0 && r.Peek() != '{' {
		r.field(v, &fields[i])
		return
	}
	if len(fields) == 0 && r.Peek() == 't' && r.Bool() { // a tag: "pickup": true
		return
	}
	for key := range r.Object() {
		if other != nil && other(key) {
			continue
		}
		i := slices.IndexFunc(fields, func(f field) bool {
			return jsonc.Is(key, f.key) || slices.ContainsFunc(f.former, func(name string) bool { return jsonc.Is(key, name) })
		})
		if i >= 0 {
			r.field(v, &fields[i])
			continue
		}
		known := slices.Clone(otherKeys)
		for _, f := range fields {
			known = append(known, f.key)
		}
		r.UnknownKey(key, known...)
	}
}

func (r *reader) field(v reflect.Value, f *field) {
	if dst := v.FieldByIndex(f.index); f.path && dst.Kind() == reflect.String {
		dst.SetString(r.path())
	} else {
		r.value(dst)
	}
}

func (r *reader) list(v reflect.Value) {
	at, n := r.Position(), 0
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	}
	for i := range r.Array() {
		if v.Kind() == reflect.Slice {
			v.Grow(1)
			v.SetLen(i + 1)
			setDefaults(v.Index(i))
		}
		if n++; i < v.Len() {
			r.value(v.Index(i))
		} else {
			r.Skip()
		}
	}
	if n != v.Len() {
		r.FailAt(at, "expected %d values, found %d", v.Len(), n)
	}
}

// mapOf reads an object if the keys are text, and otherwise a list of [key, value] pairs.
func (r *reader) mapOf(v reflect.Value) {
	t := v.Type()
	v.Set(reflect.MakeMap(t))
	entry := func() (key, elem reflect.Value) {
		key, elem = reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		setDefaults(elem)
		return key, elem
	}
	if t.Key().Kind() == reflect.String {
		for name := range r.Map() {
			key, elem := entry()
			key.SetString(name)
			r.value(elem)
			v.SetMapIndex(key, elem)
		}
		return
	}
	for range r.Array() {
		key, elem := entry()
		n := 0
		for range r.Array() {
			if n++; n == 1 {
				r.value(key)
			} else {
				r.value(elem)
			}
		}
		if n != 2 {
			r.Failf("expected a [key, value] pair")
		}
		v.SetMapIndex(key, elem)
	}
}

// numbers reads a list of exactly so many numbers.
func (r *reader) numbers(layout string, dst ...*float64) {
	at, n := r.Position(), 0
	if r.Peek() != '[' {
		r.Expected(layout)
	}
	for i := range r.Array() {
		if x := r.Number(); i < len(dst) {
			*dst[i] = x
		}
		n++
	}
	if n != len(dst) {
		r.FailAt(at, "expected %s, found %d numbers", layout, n)
	}
}
