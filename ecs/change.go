package ecs

import (
	"iter"

	"github.com/takt3d/takt/internal/core/store"
)

// OnAdd calls hook just after an entity gains a T, by a spawn or by [Set].
// Register hooks in setup. They make structural changes through w.Defer(), and do
// not run for simulation components when a snapshot is restored.
func OnAdd[T any](w *World, hook func(w *World, e Entity)) {
	w.s.OnAdd(store.TypeOf[T](), func(e store.Entity) { hook(w, Entity(e)) })
}

// OnRemove calls hook just before an entity loses its T, by [Remove] or by a
// despawn, so the hook can still read it. The rules of [OnAdd] apply.
func OnRemove[T any](w *World, hook func(w *World, e Entity)) {
	w.s.OnRemove(store.TypeOf[T](), func(e store.Entity) { hook(w, Entity(e)) })
}

// Watch starts the logs behind [Added], [Changed] and [Removed]. Call it in
// setup. Entities that have a T already count as added. It costs a hash of each T that a system asks to write. After a restore, a
// load or a rollback, frames are given the difference from what they last saw.
func Watch[T any](w *World) { w.s.Watch(store.TypeOf[T]()) }

// Added yields the entities that gained a T since the running system's previous turn, and still have it.
func Added[T any](w *World) iter.Seq[Entity] { return changes(w, store.TypeOf[T](), store.Added) }

// Changed yields the entities whose T took another value since the running
// system's previous turn. Writing the same value again is no change.
func Changed[T any](w *World) iter.Seq[Entity] { return changes(w, store.TypeOf[T](), store.Changed) }

// Removed yields the entities that lost a T since the running system's previous turn. They may be gone.
func Removed[T any](w *World) iter.Seq[Entity] { return changes(w, store.TypeOf[T](), store.Removed) }

func changes(w *World, typ *store.Type, topic store.Topic) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		w.s.Changes(typ, topic, func(e store.Entity) bool { return yield(Entity(e)) })
	}
}
