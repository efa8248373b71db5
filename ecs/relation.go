package ecs

import (
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/internal/core/store"
)

// Relation is embedded in a component to link its entity to a target:
//
//	type Follows struct{ ecs.Relation }
//	ecs.Set(w, dog, Follows{ecs.To(player)})
//
// The component is removed when the target is despawned. Change it with [Set],
// not in place.
type Relation struct{ target Entity }

// To returns a relation to a target.
func To(target Entity) Relation { return Relation{target} }

// Target returns the entity that the relation points at.
func (r Relation) Target() Entity { return r.target }

func (Relation) relation() {}

// Relater is any component that embeds [Relation].
type Relater interface {
	Target() Entity
	relation()
}

// Related returns the entities whose R points at target, in a repeatable order.
// The slice is the world's own: do not keep it, or change the world while ranging over it.
func Related[R Relater](w *World, target Entity) []Entity {
	list := w.s.Indexed(store.TypeOf[R](), uint64(target))
	return unsafe.Slice((*Entity)(unsafe.SliceData(list)), len(list))
}

// Parent is the relation of a child to its parent. A child is despawned with it.
type Parent struct{ Relation }

// ChildOf returns the component that makes an entity a child of parent.
func ChildOf(parent Entity) Parent { return Parent{To(parent)} }

// Children is [Related] for [Parent].
func (w *World) Children(parent Entity) []Entity { return Related[Parent](w, parent) }

// Name is a component that names an entity, for [World.Find], scene files and
// messages. Change it with [Set], not in place.
type Name string

// Find returns the entity with a name. Of several it picks the same one on every machine.
func (w *World) Find(name string) (Entity, bool) {
	for _, e := range w.s.Indexed(store.NameType, xxh3.HashString(name)) {
		if *(*string)(w.s.Raw(e, store.NameType)) == name {
			return Entity(e), true
		}
	}
	return 0, false
}

// FindIn returns the descendant of root with a name, searching depth first.
func (w *World) FindIn(root Entity, name string) (Entity, bool) {
	for _, child := range w.Children(root) {
		if own, ok := Try[Name](w, child); ok && string(own) == name {
			return child, true
		}
		if e, ok := w.FindIn(child, name); ok {
			return e, true
		}
	}
	return 0, false
}
