package ecs

import (
	"unsafe"

	"github.com/takt3d/takt/internal/core/store"
)

// SetResource gives the world its one value of type T, or replaces it. Unless T
// embeds [Presentation], it is simulation state.
func SetResource[T any](w *World, resource T) {
	typ := store.TypeOf[T]()
	p := w.s.AddResource(typ, false)
	*(*T)(p) = resource
	typ.Detach(p)
}

// Resource returns the world's T, for reading and writing. It panics if there is none.
// Ask for it in each system that uses it. A resource of over 4 KiB is hashed
// again after each such turn, which [ReadResource] avoids.
func Resource[T any](w *World) *T { return (*T)(mustHave[T](w, w.s.Resource(store.TypeOf[T]()))) }

// ReadResource returns the world's T, which the caller must not write. Such a write
// could be missing from snapshots; --check reports it. It panics if there is none.
func ReadResource[T any](w *World) *T {
	return (*T)(mustHave[T](w, w.s.PeekResource(store.TypeOf[T]())))
}

func mustHave[T any](w *World, resource unsafe.Pointer) unsafe.Pointer {
	if resource == nil {
		w.s.Fail("the world has no resource %s; call ecs.SetResource in setup, or ask with ecs.HasResource", store.TypeOf[T]().Name)
	}
	return resource
}

// HasResource reports whether the world has a T.
func HasResource[T any](w *World) bool { return w.s.PeekResource(store.TypeOf[T]()) != nil }

// RemoveResource removes the world's T, if it has one.
func RemoveResource[T any](w *World) { w.s.RemoveResource(store.TypeOf[T]()) }
