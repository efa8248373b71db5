package ecs

import (
	"iter"

	"github.com/takt3d/takt/internal/core/store"
)

// Send sends an event. From fixedUpdate or setup it reaches systems of every
// stage. From update it reaches only update and render: the way into the
// simulation is an input command.
func Send[E any](to Writer, event E) {
	typ := store.TypeOf[E]()
	w, ok := to.(*World)
	if !ok {
		record(to.(*Commands), store.OpSend, 0, typ, event)
		return
	}
	p := w.s.SendSlot(typ)
	*(*E)(p) = event
	typ.Detach(p)
}

// Events yields, in order, the events sent since the running system's previous
// turn. So each system sees each event once, whether it runs before or after the
// sender. Those sent while a run condition held it back are not kept for it.
//
// When netplay runs a tick again, update is given only the events that are new.
// Two are the same if all their fields are, or if E has a method EffectKey()
// uint64 and that agrees.
func Events[E any](w *World) iter.Seq[E] {
	return func(yield func(E) bool) {
		for q, i, end := w.s.Unread(store.TypeOf[E](), store.Sent); i < end && yield(*(*E)(q.Values.At(i))); {
			i++
		}
	}
}

// Canceled yields, in update, events that [Events] gave earlier and that a
// rollback then showed never happened, so that their sounds and effects can stop.
func Canceled[E any](w *World) iter.Seq[E] {
	return func(yield func(E) bool) {
		for q, i, end := w.s.Canceled(store.TypeOf[E]()); i < end && yield(*(*E)(q.Values.At(i))); {
			i++
		}
	}
}
