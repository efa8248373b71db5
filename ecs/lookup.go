package ecs

import (
	"unsafe"

	"github.com/takt3d/takt/internal/core/store"
)

// Lookup is [Get] with the type worked out beforehand, for a loop that reads one
// component of many simulation entities. It stays good for the life of its world.
// In a parallel query it must not be of a type that the query writes.
type Lookup[T any] struct{ l *store.Lookup }

// NewLookup returns a world's lookup of T. It allocates only the first time.
func NewLookup[T any](w *World) Lookup[T] { return Lookup[T]{w.s.Lookup(store.TypeOf[T]())} }

// Get returns a copy of e's component. It panics if there is none.
func (l Lookup[T]) Get(e Entity) (component T) {
	inline(func() {
		p := l.l.Find(store.Entity(e), unsafe.Sizeof(component))
		if p == nil {
			panic(l.l.Missing(store.Entity(e)))
		}
		component = *(*T)(p)
	})
	return component
}

// A game's instances of generic code can inline the store's functions only if
// this package has inlined them too, since the game does not import the store.
var _ = []any{Lookup[Name].Get, Get[Name], Spawn1[Name], Set[Name], Query1[Name].Slices}
