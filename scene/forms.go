package scene

import (
	"cmp"
	"go/token"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/core/store"
)

// codec reads and writes a Go type that does not go field by field.
type codec struct {
	read  func(*reader, reflect.Value)
	write func(*writer, reflect.Value)
}

// These are filled by init functions, and only read after that.
var (
	codecs = map[reflect.Type]codec{}
	// stock are the engine's components that a file may name, in the order they are written.
	stock []form
	// settings are the engine's resources, which are keys of the file itself.
	settings []form
	// entityChecks refuse components that do not go together.
	entityChecks []func(r *reader, parts *parts)
)

// form ties a key to a type.
type form struct {
	key string
	typ *store.Type
}

func defineCodec[T any](read func(*reader, *T), write func(*writer, *T)) {
	codecs[reflect.TypeFor[T]()] = codec{
		func(r *reader, v reflect.Value) { read(r, v.Addr().Interface().(*T)) },
		func(w *writer, v reflect.Value) { write(w, v.Addr().Interface().(*T)) },
	}
}

func defineComponent[T any](key string) { stock = append(stock, form{key, store.TypeOf[T]()}) }

func defineSetting[T any](key string) { settings = append(settings, form{key, store.TypeOf[T]()}) }

var enginePath = strings.TrimSuffix(reflect.TypeFor[ecs.Entity]().PkgPath(), "ecs")

// isGameType tells a game's types from the engine's, of which only the stock ones have keys.
func isGameType(t *store.Type) bool {
	rest, inModule := strings.CutPrefix(t.Type.PkgPath(), enginePath)
	isDemo := strings.HasPrefix(rest, "demos") && !store.DemosHidden.Load()
	if inModule && !isDemo && !strings.HasSuffix(rest, "_test") && !strings.HasPrefix(rest, "examples") {
		return false
	}
	return t.Type.PkgPath() != "" && !strings.Contains(t.Name, "[") && (t.Storable() || t.Visual)
}

// forms returns the stock forms, then the game's. A game's type goes by its bare
// name where that is free, and by its full name otherwise. An exported type keeps its bare name from
// unexported ones, so that linking another package's private types breaks no file.
func forms() []form {
	game := slices.DeleteFunc(store.Types(), func(t *store.Type) bool { return !isGameType(t) })
	slices.SortFunc(game, func(a, b *store.Type) int { return cmp.Compare(a.Name, b.Name) })
	uses := map[string]int{"prefab": 1}
	for _, f := range stock {
		uses[strings.ToLower(f.key)]++
	}
	exportedUses := maps.Clone(uses)
	for _, t := range game {
		name := strings.ToLower(t.Type.Name())
		if uses[name]++; token.IsExported(t.Type.Name()) {
			exportedUses[name]++
		}
	}
	all := slices.Clone(stock)
	for _, t := range game {
		key, rivals := lowerCamel(t.Type.Name()), uses
		if token.IsExported(t.Type.Name()) {
			rivals = exportedUses
		}
		if rivals[strings.ToLower(key)] > 1 {
			key = t.Name
		}
		all = append(all, form{key, t})
	}
	return all
}

func findForm(list []form, key string) *store.Type {
	for _, f := range list {
		if jsonc.Is(key, f.key) || key == f.typ.Name {
			return f.typ
		}
	}
	return nil
}

func formKeys(list []form, more ...string) []string {
	for _, f := range list {
		more = append(more, f.key)
	}
	return more
}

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

// field is a key of a struct. Those of embedded structs are its own.
type field struct {
	key               string
	former            []string
	index             []int
	path, short, keep bool
}

var fieldCache sync.Map // reflect.Type to []field

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for f := range t.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		_, hasCodec := codecs[f.Type]
		switch {
		case key == "-" || !f.IsExported() || !expressible(f.Type):
		case f.Type == reflect.TypeFor[ecs.Relation]():
			fields = append(fields, field{key: "target", index: f.Index, short: true, keep: true})
		case f.Anonymous && f.Type.Kind() == reflect.Struct && !hasCodec && key == "":
			for _, inner := range fieldsOf(f.Type) {
				inner.index = slices.Concat(f.Index, inner.index)
				fields = append(fields, inner)
			}
		default:
			tags := strings.Split(f.Tag.Get("scene"), ",")
			fields = append(fields, field{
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

// setDefaults gives a zero value what its SetDefaults method says.
func setDefaults(v reflect.Value) {
	if d, ok := v.Addr().Interface().(interface{ SetDefaults() }); ok {
		d.SetDefaults()
	} else if v.Kind() == reflect.Struct {
		for _, f := range fieldsOf(v.Type()) {
			setDefaults(v.FieldByIndex(f.index))
		}
	}
}
