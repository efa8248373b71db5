package ecs

import (
	"unsafe"

	"github.com/takt3d/takt/internal/core/store"
)

// Get returns a copy of e's component. It panics if there is none.
func Get[T any](w *World, e Entity) (component T) {
	inline(func() {
		key := store.KeyOf[T]()
		p := w.s.Quick(store.Entity(e), key, unsafe.Sizeof(component))
		if p == nil {
			p = w.s.Peek(store.Entity(e), key, true)
		}
		component = *(*T)(p)
	})
	return component
}

// Try returns a copy of e's component, and false if e lacks it or is gone.
func Try[T any](w *World, e Entity) (component T, ok bool) {
	if p := w.s.Peek(store.Entity(e), store.KeyOf[T](), false); p != nil {
		return *(*T)(p), true
	}
	return component, false
}

// Has reports whether e exists and has a T.
func Has[T any](w *World, e Entity) bool {
	return w.s.Peek(store.Entity(e), store.KeyOf[T](), false) != nil
}

// Mut returns e's component for writing. It panics if there is none. The pointer
// is good until the system ends, or anything is spawned, despawned, added or removed.
func Mut[T any](w *World, e Entity) *T { return (*T)(w.s.Mut(store.Entity(e), store.TypeOf[T]())) }

// Set gives e a component, or replaces the one it has. Slices and maps in it are copied.
func Set[T any](to Writer, e Entity, component T) {
	typ := store.TypeOf[T]()
	w, ok := to.(*World)
	if !ok {
		record(to.(*Commands), store.OpSet, e, typ, component)
		return
	}
	if typ.Relation {
		checkTarget(w, e.IsVisual(), e, typ, component)
	}
	p, added, commit := w.s.Slot(store.Entity(e), typ)
	*(*T)(p) = component
	if commit {
		w.s.Commit(store.Entity(e), typ, p, added)
	}
}

// checkTarget goes through scratch memory so that the caller's value stays on its stack.
func checkTarget[T any](w *World, visual bool, source Entity, typ *store.Type, component T) {
	scratch := store.Local[boxed[T]](&w.s)
	scratch.value = component
	w.s.CheckTarget(visual, store.Entity(source), store.Component{Type: typ, Value: unsafe.Pointer(&scratch.value)})
}

type boxed[T any] struct{ value T }

// Remove takes a component off e, if it has one.
func Remove[T any](from Writer, e Entity) {
	if w, ok := from.(*World); ok {
		w.s.Remove(store.Entity(e), store.TypeOf[T]())
	} else {
		from.(*Commands).buffer.Add(store.OpRemove, store.Entity(e), store.TypeOf[T]())
	}
}
