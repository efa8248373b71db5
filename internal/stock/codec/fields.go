package codec

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/takt3d/takt/ecs"
)

// lowerCamel turns "MaxHP" into "maxHP", and "FOVLimit" into "fovLimit".
func lowerCamel(name string) string {
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]); i++ {
		if i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
			break
		}
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}

// Field is a key of a struct. Those of embedded structs are its own.
type Field struct {
	Key               string
	former            []string
	Index             []int
	Path, short, keep bool
}

var fieldCache sync.Map // reflect.Type to []Field

// FieldsOf returns the keys of a struct.
func FieldsOf(t reflect.Type) []Field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]Field)
	}
	var fields []Field
	for f := range t.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		_, hasCodec := codecs[f.Type]
		switch {
		case key == "-" || !f.IsExported() || !expressible(f.Type):
		case f.Type == reflect.TypeFor[ecs.Relation]():
			fields = append(fields, Field{Key: "target", Index: f.Index, short: true, keep: true})
		case f.Anonymous && f.Type.Kind() == reflect.Struct && !hasCodec && key == "":
			for _, inner := range FieldsOf(f.Type) {
				inner.Index = slices.Concat(f.Index, inner.Index)
				fields = append(fields, inner)
			}
		default:
			tags := strings.Split(f.Tag.Get("scene"), ",")
			fields = append(fields, Field{
				cmp.Or(key, lowerCamel(f.Name)), strings.FieldsFunc(f.Tag.Get("was"), func(r rune) bool { return r == ',' }), f.Index,
				slices.Contains(tags, "path"), slices.Contains(tags, "short"), slices.Contains(tags, "keep"),
			})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// expressible is false for the pointers and functions that presentation types may hold.
func expressible(t reflect.Type) bool {
	if _, ok := codecs[t]; ok {
		return true
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Func, reflect.Chan, reflect.Interface, reflect.UnsafePointer, reflect.Uintptr,
		reflect.Complex64, reflect.Complex128:
		return false
	case reflect.Slice, reflect.Array, reflect.Map:
		return t.Elem() == t || expressible(t.Elem())
	}
	return true
}

// SetDefaults gives a zero value what its SetDefaults method says.
func SetDefaults(v reflect.Value) {
	if d, ok := v.Addr().Interface().(interface{ SetDefaults() }); ok {
		d.SetDefaults()
	} else if v.Kind() == reflect.Struct {
		for _, f := range FieldsOf(v.Type()) {
			SetDefaults(v.FieldByIndex(f.Index))
		}
	}
}
