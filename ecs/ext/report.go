package ext

import (
	"fmt"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// InTick reports whether the running system is part of the simulation.
func InTick(w *ecs.World) bool { return store.Of(w).Phase == store.Tick }

// Label describes an entity for a message, by its name if it has one.
func Label(w *ecs.World, e ecs.Entity) string { return store.Of(w).Label(store.Entity(e)) }

// warnings holds the texts that have been reported.
type warnings struct{ told map[string]bool }

// maxWarnings bounds the memory of a game whose every warning differs. Past it, one may be repeated.
const maxWarnings = 1024

// Warnf reports a fault that the game can run on with. Each text is reported once,
// since every frame, and every run of a tick, may find the fault again.
func Warnf(w *ecs.World, format string, args ...any) {
	s := store.Of(w)
	s.MustBeSerial("Warnf")
	err, seen := fmt.Errorf(format, args...), store.Local[warnings](s)
	if s.Warn == nil || seen.told[err.Error()] {
		return
	}
	if seen.told == nil || len(seen.told) >= maxWarnings {
		seen.told = map[string]bool{}
	}
	seen.told[err.Error()] = true
	s.Warn(err)
}

// Fail ends the game after this frame, for bad data that it cannot do without. The first error is the one reported.
func Fail(w *ecs.World, err error) {
	if s := store.Of(w); s.Fatal == nil {
		s.Fatal = err
	}
}

// Panicf panics over a misuse of an API, and names the running system. Say what to do instead.
func Panicf(w *ecs.World, format string, args ...any) { store.Of(w).Fail(format, args...) }
