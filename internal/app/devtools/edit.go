package devtools

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/recording"
)

const (
	maxElements  = 16 // of an array that is shown
	maxMagnitude = 1e9
)

// edit sets one field of a component from its text.
type edit struct {
	Entity                 ecs.Entity
	Component, Field, Text string
}

// editCommand carries edits to the simulation with the input, so that they are recorded.
var editCommand = input.NewCommand[edit]("takt.edit")

// applyEdits ignores what is not valid, and everything in a network match.
func applyEdits(w *ecs.World) {
	for _, e := range editCommand.Read(w) {
		if recording.IsManual(w) || !e.simulated() {
			continue
		}
		if changed, err := e.result(store.Of(w)); err == nil {
			store.Of(w).Set(store.Entity(e.Entity), changed)
		}
	}
}

func (e edit) simulated() bool {
	typ := store.Named(e.Component)
	return typ != nil && !typ.Visual && !store.Entity(e.Entity).Visual()
}

// result returns a copy of the component with the edit made.
func (e edit) result(s *store.World) (store.Component, error) {
	typ := store.Named(e.Component)
	if typ == nil || s.Raw(store.Entity(e.Entity), typ) == nil {
		return store.Component{}, errors.New("the entity no longer has it")
	}
	changed, err := store.Component{Type: typ, Value: typ.New()}, errors.New("there is no such field")
	typ.Copy(changed.Value, s.Raw(store.Entity(e.Entity), typ), 1)
	leaves(reflect.NewAt(typ.Type, changed.Value).Elem(), "", func(path string, field reflect.Value) {
		if path == e.Field && editable(field.Type()) {
			err = parse(field, e.Text)
		}
	})
	return changed, err
}

// leaves visits the exported fields that are not themselves structs or short arrays.
func leaves(v reflect.Value, path string, visit func(path string, field reflect.Value)) {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.IsExported() {
				leaves(v.Field(i), strings.TrimPrefix(path+"."+f.Name, "."), visit)
			}
		}
	case v.Kind() == reflect.Array && v.Len() <= maxElements:
		for i := range v.Len() {
			leaves(v.Index(i), fmt.Sprintf("%s[%d]", path, i), visit)
		}
	default:
		visit(path, v)
	}
}

// editable leaves out named integer types: entities and enumerations, of which most values mean nothing.
func editable(t reflect.Type) bool {
	switch k := t.Kind(); {
	case k == reflect.Bool || k == reflect.String || k == reflect.Float32 || k == reflect.Float64:
		return true
	case k >= reflect.Int && k <= reflect.Uint64:
		return t.PkgPath() == ""
	}
	return false
}

// parse gives the same result on every CPU, where an int may have 32 bits.
func parse(field reflect.Value, text string) error {
	if field.Kind() == reflect.String {
		if !utf8.ValidString(text) {
			return errors.New("expected text")
		}
		field.SetString(text)
		return nil
	}
	if field.Kind() == reflect.Bool {
		field.SetBool(text == "true")
		return nil
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil || !(math.Abs(n) <= maxMagnitude):
		return errors.New("expected a number from -1e9 to 1e9")
	case field.CanFloat():
		field.SetFloat(n)
	case field.CanInt() && n == math.Trunc(n) && !field.OverflowInt(int64(n)):
		field.SetInt(int64(n))
	case field.CanUint() && n == math.Trunc(n) && n >= 0 && !field.OverflowUint(uint64(n)):
		field.SetUint(uint64(n))
	default:
		return fmt.Errorf("expected a whole number that fits %s", field.Kind())
	}
	return nil
}

// describe returns a field as text.
func describe(field reflect.Value) string {
	switch field.Kind() {
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(field.Float(), 'g', 6, 64)
	case reflect.Slice, reflect.Map, reflect.Array:
		return fmt.Sprintf("%d items", field.Len())
	case reflect.Pointer, reflect.Func, reflect.Interface, reflect.Chan, reflect.UnsafePointer:
		if field.IsNil() {
			return "none"
		}
		return field.Type().String()
	}
	return fmt.Sprint(field.Interface())
}
