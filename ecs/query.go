package ecs

import (
	"iter"
	"unsafe"

	"github.com/takt3d/takt/internal/core/store"
)

// Term is a component that a query hands to its callback: see [Read] and [Write].
type Term[T any] struct{ access store.Access }

// Read is a term that the callback must not write through. Such a write would be
// missing from snapshots; --check reports it.
func Read[T any]() Term[T] { return Term[T]{} }

// Write is a term that the callback may change.
func Write[T any]() Term[T] { return Term[T]{store.Write} }

// Optional also matches entities without the component, for which the callback gets nil.
func (t Term[T]) Optional() Term[T] { return Term[T]{t.access | store.Optional} }

func (t Term[T]) term() store.Term { return store.Term{Type: store.TypeOf[T](), Access: t.access} }

// Filter narrows a query: see [With] and [Without].
type Filter struct{ term store.Term }

// With matches only entities that have a T.
func With[T any]() Filter { return Filter{store.Term{Type: store.TypeOf[T](), Access: store.With}} }

// Without matches only entities that have no T.
func Without[T any]() Filter {
	return Filter{store.Term{Type: store.TypeOf[T](), Access: store.Without}}
}

// Query is a set of entities, and the part of [Query1] to [Query8] that needs no
// components. A query belongs to no world: keep it in a package-level variable.
//
// Its order is the same on every machine and after a restore. In fixedUpdate it
// skips visual entities.
type Query struct{ q *store.Query }

// NewQuery returns the entities that pass some filters.
func NewQuery(filters ...Filter) Query { return newQuery(filters) }

func newQuery(filters []Filter, terms ...store.Term) Query {
	all := append(make([]store.Term, 0, 16), terms...)
	for _, f := range filters {
		all = append(all, f.term)
	}
	return Query{store.NewQuery(all)}
}

// Entities yields each entity of the query.
func (q Query) Entities(w *World) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		c := store.Cursor{Dry: true}
		for c.Start(&w.s, q.q); c.Next(); {
			for _, e := range c.Entities {
				if !yield(Entity(e)) {
					w.s.Unlock()
					return
				}
			}
		}
	}
}

// First returns the first entity of the query, and false if there is none.
func (q Query) First(w *World) (Entity, bool) {
	for e := range q.Entities(w) {
		return e, true
	}
	return 0, false
}

// Contains reports whether an entity is in the query.
func (q Query) Contains(w *World, e Entity) bool {
	c := store.Cursor{Dry: true}
	return c.Seek(&w.s, q.q, store.Entity(e))
}

// Count returns the number of entities in the query.
func (q Query) Count(w *World) int {
	n, c := 0, store.Cursor{Dry: true}
	for c.Start(&w.s, q.q); c.Next(); {
		n += len(c.Entities)
	}
	return n
}

// DespawnAll despawns every entity of the query.
func (q Query) DespawnAll(w *World) {
	c, later := store.Cursor{Dry: true}, w.Defer()
	for c.Start(&w.s, q.q); c.Next(); {
		// Last first, so that no row has to move.
		for i := len(c.Entities) - 1; i >= 0; i-- {
			later.Despawn(Entity(c.Entities[i]))
		}
	}
}

// inline calls f. A function literal that is called once has a far larger
// inlining budget than a method, so wrapping a loop in one lets the compiler
// inline both it and the caller's callback, which then runs as a plain loop.
func inline(f func()) { f() }

func entities(r *store.Run) []Entity {
	return unsafe.Slice((*Entity)(unsafe.SliceData(r.Entities)), len(r.Entities))
}
