package ecs

import "github.com/takt3d/takt/internal/core/store"

// SetResource gives the world its one value of type T, or replaces it. Unless T
// embeds [Presentation], it is simulation state.
func SetResource[T any](w *World, resource T) {
	typ := store.TypeOf[T]()
	p := w.s.AddResource(typ, false)
	*(*T)(p) = resource
	typ.Detach(p)
}

// Resource returns the world's T, for reading and writing. It panics if there is none.
func Resource[T any](w *World) *T {
	typ := store.TypeOf[T]()
	p := w.s.Resource(typ)
	if p == nil {
		w.s.Fail("the world has no resource %s; call ecs.SetResource in setup, or ask with ecs.HasResource", typ.Name)
	}
	return (*T)(p)
}

// HasResource reports whether the world has a T.
func HasResource[T any](w *World) bool { return w.s.Resource(store.TypeOf[T]()) != nil }

// RemoveResource removes the world's T, if it has one.
func RemoveResource[T any](w *World) { w.s.RemoveResource(store.TypeOf[T]()) }
