package ecs

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/profile"
)

// Entity identifies something in a world. It stays unique after a despawn, and
// survives snapshots and saves. The zero value is no entity.
type Entity uint64

// IsVisual reports whether e came from [World.SpawnVisual].
func (e Entity) IsVisual() bool { return store.Entity(e).Visual() }

// String gives the entity's slot and generation, as in "entity 7v2".
func (e Entity) String() string { return store.Entity(e).String() }

// World holds entities, resources and events. One goroutine uses it at a time.
type World struct {
	s     store.World
	parts []store.Component // scratch for spawns
}

// NewWorld returns an empty world that ticks 60 times a second.
func NewWorld() *World {
	w := new(World)
	w.s.Init()
	return w
}

// Alive reports whether e exists.
func (w *World) Alive(e Entity) bool { return w.s.Alive(store.Entity(e)) }

// Len returns the number of simulation entities.
func (w *World) Len() int { return w.s.Len(0) }

// Despawn removes an entity and its descendants, and takes relations to them off their sources.
func (w *World) Despawn(e Entity) { w.s.Despawn(store.Entity(e)) }

// Tick returns the number of ticks completed: 0 during the first.
func (w *World) Tick() uint64 { return w.s.Tick }

// TickRate returns the number of ticks in a second.
func (w *World) TickRate() int { return w.s.Rate }

// SetTickRate sets the number of ticks in a second, from 1 to [MaxTickRate].
// Call it before the first tick.
func (w *World) SetTickRate(rate int) {
	mustBeTickRate(rate)
	if w.s.Tick > 0 || w.s.Phase == store.Tick {
		w.s.Fail("the tick rate is fixed once ticks have run; use the clock's SetScale to change speed")
	}
	w.s.Rate = rate
}

// Dt returns the seconds that the running system should advance by: the length
// of a tick in fixedUpdate, and the real length of the frame in update and render.
func (w *World) Dt() float64 {
	if w.s.Phase == store.Frame {
		return w.s.FrameTime
	}
	return 1 / float64(w.s.Rate)
}

// Time returns simulated seconds: at the start of the tick in fixedUpdate, and
// at the moment being drawn in update and render. It stands still during a pause.
func (w *World) Time() float64 {
	ticks := float64(w.s.Tick)
	if w.s.Phase == store.Frame {
		ticks = max(ticks-1+w.s.Alpha, 0)
	}
	return ticks / float64(w.s.Rate)
}

// Alpha returns how far the frame is between the last two ticks, from 0 to 1.
func (w *World) Alpha() float64 {
	if w.s.Phase == store.Tick {
		w.s.Fail("Alpha depends on the frame rate; read it in update")
	}
	return w.s.Alpha
}

// Rand returns the simulation's generator, or a separate one in update and
// render. Seed it in setup: *w.Rand() = geom.NewRand(seed).
func (w *World) Rand() *geom.Rand {
	w.s.MustBeSerial("w.Rand")
	if w.s.Phase == store.Frame {
		return &w.s.FrameRand
	}
	return &w.s.Rand
}

// Workers returns how many threads the simulation may use, the main one included.
func (w *World) Workers() int { return w.s.Workers }

// SetWorkers sets how many threads the simulation may use. Results never depend on it.
func (w *World) SetWorkers(n int) { w.s.Workers = max(n, 1) }

// Profiler returns the recorder that times the world's systems. It may be nil,
// and is safe to use all the same: defer w.Profiler().Begin(label).End().
func (w *World) Profiler() *profile.Recorder { return w.s.Recorder }

// SetProfiler sets the recorder that times the world's systems.
func (w *World) SetProfiler(r *profile.Recorder) { w.s.Recorder = r }
