package ext

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// Jumper is a [Cache] that wants to know when the world has moved through time.
type Jumper interface {
	// Jumped is called on the first use of the cache after a rollback, a rewind or a load.
	// No OnAdd or OnRemove hook has run for what that changed.
	Jumped(w *ecs.World)
}

type cached[T any] struct {
	value   T
	reloads uint64
}

// Cache returns the world's own T, zero at first. It is no part of the state, may hold anything, and
// a tick may use it, for scratch memory or for what it has derived from the state. So the tick's
// results must be the same if it is dropped at any moment. See also [Jumper].
func Cache[T any](w *ecs.World) *T {
	s := store.Of(w)
	c := store.Local[cached[T]](s)
	if c.reloads != s.Reloads() {
		c.reloads = s.Reloads()
		if jumper, ok := any(&c.value).(Jumper); ok {
			jumper.Jumped(w)
		}
	}
	return &c.value
}

// Slot returns a small number that no other living entity of the simulation has, for a cache to index a slice by.
// It is used again after a despawn, and visual entities are numbered apart.
func Slot(e ecs.Entity) int { return store.Entity(e).Index() }
