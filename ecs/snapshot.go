package ecs

import "github.com/takt3d/takt/internal/core/store"

// Snapshot is a copy of a simulation, in memory. The zero value is empty. Reuse
// one: filling it again copies only what has changed, and allocates nothing.
type Snapshot struct{ s store.Snapshot }

// Tick returns the number of ticks that had completed when s was taken.
func (s *Snapshot) Tick() uint64 { return s.s.Tick }

// Hash returns what [World.Hash] was when s was taken.
func (s *Snapshot) Hash() uint64 { return s.s.Hash() }

// Snapshot copies everything that affects the next tick into s.
func (w *World) Snapshot(s *Snapshot) {
	w.s.MustBeIdle("Snapshot")
	w.s.Save(&s.s)
}

// Restore returns the simulation to s, which may come from another world with
// the same systems. Ids, their order and the ids to come are as they were.
// Visual entities stay, except the children of entities that go.
func (w *World) Restore(s *Snapshot) { w.s.Restore(&s.s) }

// Hash returns a digest of all simulation state, the same on every CPU.
func (w *World) Hash() uint64 { return w.s.Hash() }
