// Package form says how a plugin's components are spelled in a scene file. Call it from an init function
// beside the component. A game's own components need none of it: they go by their names.
//
// A struct is read field by field, over what its SetDefaults method gives, and then checked by its Validate
// method. docs/scene-file.md lists the tags that a field may have.
package form

import (
	"reflect"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/internal/stock/codec"
)

// Component registers T, and gives it a key. The key has its package as a prefix, as in "nav.agent",
// so that adding the plugin never takes a key from a game.
func Component[T any](key string) { codec.DeclareComponent(key, store.TypeOf[T]()) }

// Setting is [Component] for a resource, whose key stands at the top of the file.
func Setting[T any](key string) { codec.DeclareSetting(key, store.TypeOf[T]()) }

// Enum spells the values 0, 1, 2... of T by name.
func Enum[T ~uint8 | ~int](names ...string) { codec.Enum[T](names...) }

// As spells T as another type, such as a string or a struct with friendlier fields.
// An error from parse is reported with the file, the line and the entity. An ext.Shared is
// parsed once for all the entities of a prefab, so it must not name an entity.
func As[T, Spelled any](parse func(Spelled) (T, error), spell func(T) Spelled) {
	read := func(r *codec.Reader) (parsed T) {
		var spelled Spelled
		at := r.Position()
		codec.SetDefaults(reflect.ValueOf(&spelled).Elem())
		codec.Read(r, &spelled)
		if r.Err != nil {
			return parsed
		}
		parsed, err := parse(spelled)
		if err != nil {
			r.FailAt(at, "%v", err)
		}
		return parsed
	}
	codec.SpelledAs[T, Spelled]()
	shared := value.For[T]().Kind == value.Shared
	codec.Define(func(r *codec.Reader, dst *T) {
		if shared {
			*dst = codec.Cached(r, func() T { return read(r) })
		} else {
			*dst = read(r)
		}
	}, func(w *codec.Writer, src *T) { codec.Write(w, new(spell(*src))) })
}

// Place is spelled as a point, [x, y, z], or as the name of an entity.
type Place struct {
	Point  geom.Vec3
	Entity ecs.Entity
}

func init() {
	codec.Describe[Place](func() *codec.Schema { return &codec.Schema{Kind: codec.PlaceKind} })
	codec.Define(func(r *codec.Reader, p *Place) {
		*p = Place{}
		if r.Peek() == '"' {
			codec.Read(r, &p.Entity)
		} else {
			codec.Read(r, &p.Point)
		}
	}, func(w *codec.Writer, p *Place) {
		if p.Entity != 0 {
			codec.Write(w, &p.Entity)
		} else {
			codec.Write(w, &p.Point)
		}
	})
}

// Entity is the components of an entity in a file, for [Check].
type Entity struct{ parts *codec.Parts }

// Get returns an entity's T, or nil.
func Get[T any](e Entity) *T { return codec.Part[T](e.parts) }

// Check refuses a file in which a T does not go with the rest of its entity.
func Check[T any](check func(e Entity, component *T) error) {
	codec.Check(func(r *codec.Reader, p *codec.Parts) {
		if c := codec.Part[T](p); c != nil && r.Entities == nil {
			if err := check(Entity{p}, c); err != nil {
				r.Failf("%v", err)
			}
		}
	})
}
