package codec

import (
	"reflect"
	"slices"

	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/core/store"
)

// Parts is the components of the entity being read. They lie in the reader's
// scratch memory, so a file of any size is read without garbage.
type Parts struct{ List []store.Component }

// Part returns the entity's T, or nil.
func Part[T any](p *Parts) *T {
	typ := store.TypeOf[T]()
	for _, c := range p.List {
		if c.Type == typ {
			return (*T)(c.Value)
		}
	}
	return nil
}

// scratchValue is where a reader puts each component of one type, and what that starts as.
type scratchValue struct{ value, defaults reflect.Value }

// Add returns the entity's component of a type, with its defaults if it is new.
func (r *Reader) Add(p *Parts, typ *store.Type) reflect.Value {
	if missing := typ.ID + 1 - len(r.scratch); missing > 0 {
		r.scratch = append(r.scratch, make([]scratchValue, missing)...)
	}
	s := &r.scratch[typ.ID]
	if !s.value.IsValid() {
		s.value, s.defaults = reflect.New(typ.Type).Elem(), reflect.New(typ.Type).Elem()
		SetDefaults(s.defaults)
	}
	v := s.value
	if !slices.ContainsFunc(p.List, func(c store.Component) bool { return c.Type == typ }) {
		v.SetZero()
		typ.Copy(v.Addr().UnsafePointer(), s.defaults.Addr().UnsafePointer(), 1)
		p.List = append(p.List, store.Component{Type: typ, Value: v.Addr().UnsafePointer()})
	}
	return v
}

var entityChecks []func(*Reader, *Parts)

// Check adds a test that refuses components that do not go together. Call it from an init function.
func Check(check func(*Reader, *Parts)) { entityChecks = append(entityChecks, check) }

// CheckEntity runs the tests on the entity that has been read from a position.
func (r *Reader) CheckEntity(at jsonc.Position, p *Parts) {
	for _, c := range p.List {
		if c.Type.Relation && c.Type.Key(c.Value) == 0 {
			r.FailAt(at, "%s needs the name of its target", lowerCamel(c.Type.Type.Name()))
		}
	}
	for _, check := range entityChecks {
		if r.Err == nil {
			r.MoveTo(at)
			check(r, p)
		}
	}
}
