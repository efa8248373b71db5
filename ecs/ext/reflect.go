package ext

import (
	"iter"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// Type is a Go type that is used as a component, a resource or an event. Types can be compared with ==.
type Type struct{ t *store.Type }

// TypeOf returns the Type of T.
func TypeOf[T any]() Type { return Type{store.TypeOf[T]()} }

// TypeNamed returns the type that files know by a name, such as "systems.Transform".
func TypeNamed(name string) (Type, bool) {
	t := store.Named(name)
	return Type{t}, t != nil
}

// Types returns the named types that the program has used or registered, and that an entity could hold, by name.
func Types() []Type {
	var all []Type
	for _, t := range store.Types() {
		if (t.Storable() || t.Visual) && t.Type.PkgPath() != "" {
			all = append(all, Type{t})
		}
	}
	slices.SortFunc(all, func(a, b Type) int { return strings.Compare(a.Name(), b.Name()) })
	return all
}

// Name returns the name under which saves hold the type.
func (t Type) Name() string { return t.t.UniqueName() }

// Reflect returns the Go type, and so its fields.
func (t Type) Reflect() reflect.Type { return t.t.Type }

// IsPresentation reports whether the type embeds ecs.Presentation.
func (t Type) IsPresentation() bool { return t.t.Visual }

// Get returns a copy of an entity's component, which can be edited and given to [Type.Set].
func (t Type) Get(w *ecs.World, e ecs.Entity) (component reflect.Value, ok bool) {
	s := store.Of(w)
	s.MustBeVisible(t.t)
	p := s.Raw(store.Entity(e), t.t)
	if p == nil {
		return reflect.Value{}, false
	}
	return copyOf(t.t, p), true
}

func copyOf(t *store.Type, p unsafe.Pointer) reflect.Value {
	copied := t.New()
	t.Copy(copied, p, 1)
	return t.At(copied)
}

func (t Type) pointerTo(w *ecs.World, v reflect.Value) unsafe.Pointer {
	if !v.IsValid() || v.Type() != t.t.Type {
		Panicf(w, "a value for %s has another type; start from Get, or from reflect.New(t.Reflect())", t.t.Name)
	}
	p := t.t.New()
	t.t.At(p).Set(v)
	return p
}

// Set is ecs.Set.
func (t Type) Set(w *ecs.World, e ecs.Entity, component reflect.Value) {
	s, from := store.Of(w), t.pointerTo(w, component)
	if t.t.Relation {
		s.CheckTarget(e.IsVisual(), store.Entity(e), store.Component{Type: t.t, Value: from})
	}
	to, added, commit := s.Slot(store.Entity(e), t.t)
	t.t.Move(to, from, 1)
	if commit {
		s.Commit(store.Entity(e), t.t, to, added)
	}
}

// Remove is ecs.Remove.
func (t Type) Remove(w *ecs.World, e ecs.Entity) { store.Of(w).Remove(store.Entity(e), t.t) }

// SetResource is ecs.SetResource.
func (t Type) SetResource(w *ecs.World, resource reflect.Value) {
	from := t.pointerTo(w, resource)
	t.t.Copy(store.Of(w).AddResource(t.t, false), from, 1)
}

// Components yields a copy of each of an entity's components, by name and with presentation last. A tick is given no presentation.
func Components(w *ecs.World, e ecs.Entity) iter.Seq2[Type, reflect.Value] {
	return copies(w, func(visit func(*store.Type, unsafe.Pointer)) { store.Of(w).Components(store.Entity(e), visit) })
}

// Resources yields a copy of each plain resource of the simulation, by name.
func Resources(w *ecs.World) iter.Seq2[Type, reflect.Value] { return copies(w, store.Of(w).Resources) }

// copies copies everything first, so that the loop's body may change the world.
func copies(w *ecs.World, each func(visit func(*store.Type, unsafe.Pointer))) iter.Seq2[Type, reflect.Value] {
	return func(yield func(Type, reflect.Value) bool) {
		var types []Type
		var values []reflect.Value
		each(func(t *store.Type, p unsafe.Pointer) {
			if !t.Visual || !InTick(w) {
				types, values = append(types, Type{t}), append(values, copyOf(t, p))
			}
		})
		for i := range types {
			if !yield(types[i], values[i]) {
				return
			}
		}
	}
}
