package store

import (
	"fmt"
	"unsafe"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/paged"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/profile"
)

// Phase is the kind of code that is running.
type Phase uint8

// The phases.
const (
	Outside Phase = iota // setup, tests and the main loop: may touch everything
	Tick                 // fixedUpdate: sees only the simulation
	Frame                // update and render
)

// Core is the simulation state that is neither entity nor resource.
type Core struct {
	Tick uint64 // ticks completed
	Rate int    // ticks a second
	Rand geom.Rand
}

// World holds entities, resources and events.
type World struct {
	ranges [2]entityRange
	tables []*Table // by Table.id
	now    uint64   // the write clock
	turn   uint64   // counts the systems that have run
	locks  int      // running queries and hooks
	Phase  Phase
	// parallel is the query now running on several workers, if any.
	parallel *Query

	Core
	Pass
	Workers  int
	Recorder *profile.Recorder
	// Probe, if set, is told as each system starts and ends.
	Probe interface {
		Enter(profile.Label)
		Exit(profile.Label)
	}
	// Warn, if set, is told of a fault that the game can run on with. Fatal, once
	// set, ends the game after this frame.
	Warn  func(error)
	Fatal error
	// Corrector, if set, runs a rollback and smooths over what it changes: see [World.Correct].
	Corrector func(rollback func())
	// AfterSystem, if set, runs after each system.
	AfterSystem func()
	// BeforeTick and AfterTick run around each tick, as no part of it: they must
	// not write the simulation.
	BeforeTick, AfterTick []func()

	roots         [2]*Table
	lookups       []*Lookup // by Type.ID
	recentLookups [256]recentLookup
	routes        [64]Route        // a cache, by the hash of their types
	created       []*Table         // in the order of creation
	ordered       []*Table         // the first so many of those, in query order
	named         map[string]*Type // by qualified name
	matches       []*match         // by Query.id
	observers     []*observer      // by Type.ID
	relations     []*observer      // by type name
	watched       []*observer
	mergedIndex   []Entity     // scratch
	unsettled     []*index     // those with edits pending
	sideTables    []*sideTable // by Type.ID
	sideTableList []*sideTable
	newSideTables []*sideTable // of the entity being spawned
	serial        uint64       // numbers authored values
	resources     []*resource  // by Type.ID
	stateful      []*resource  // simulation resources, by type name
	events        events
	deferred      Commands
	flushing      bool
	blocks        blocks
	hasher        value.Hasher
	tickMark      uint64 // the mark at the start of the latest tick

	foundingTypes int // the IDs below it; 0 until setup has ended
	foundingSlots int
	warnedOf      []*Type

	jump                 jump
	restores, rehearsals uint64

	// Where to go back to after a tick, which a frame system may run.
	resume      Pass
	resumePhase Phase
}

// Pass is where the scheduler has got to.
type Pass struct {
	System    string
	Position  int // of the system in its tick or frame, from 1; 0 between them
	Period    int // the system runs every this many ticks
	MaxPeriod int
	Frames    uint64  // frames completed
	FrameTime float64 // seconds that this frame lasts
	Alpha     float64
	FrameRand geom.Rand
}

// Of returns the store behind an *ecs.World. Package ecs sets it.
var Of func(world any) *World

// Init makes w an empty world.
func (w *World) Init() {
	*w = World{now: 1, turn: 1, Workers: 1, named: map[string]*Type{}, serial: paged.NewVersions(1) << 32}
	w.Rate, w.Period, w.MaxPeriod, w.Alpha = 60, 1, 1, 1
	w.FrameRand = geom.NewRand(0x7a6b74)
	w.ranges = [2]entityRange{newEntityRange(), newEntityRange()}
	w.roots = [2]*Table{w.table(archetypeOf(nil), false), w.table(archetypeOf(nil), true)}
	w.deferred.world = w
}

// Mark returns a stamp that all later writes reach and no earlier one does.
// Restoring a snapshot counts as writing what it changes, and also what was
// written in the snapshot's last tick. So a system that keeps its mark outside
// the state stays deterministic, provided that it compares values and does not
// act on the stamp alone.
func (w *World) Mark() uint64 {
	w.now++
	return w.now
}

// Now returns the stamp for a write made now.
func (w *World) Now() uint64 { return w.now }

// Restores counts the snapshots restored, so that what follows the course of play can tell.
func (w *World) Restores() uint64 { return w.restores - w.rehearsals }

// Reloads also counts the restores that end rehearsals, for caches that ticks write.
func (w *World) Reloads() uint64 { return w.restores }

// Fail panics with a message that names the running system.
func (w *World) Fail(format string, args ...any) {
	where := "ecs: "
	if w.System != "" {
		where = fmt.Sprintf("ecs: in system %q: ", w.System)
	}
	panic(where + fmt.Sprintf(format, args...))
}

// Lock forbids structural changes until [World.Unlock].
func (w *World) Lock() { w.locks++ }

// Unlock ends a [World.Lock]. The last one applies what was deferred.
func (w *World) Unlock() {
	w.locks--
	if w.locks == 0 && len(w.deferred.ops) > 0 {
		w.Flush()
	}
}

func (w *World) mustBeUnlocked(action string) {
	if w.locks > 0 {
		w.Fail("%s would move rows under a running query or hook; use w.Defer(), which applies it when that ends", action)
	}
}

// MustBeSerial panics inside a parallel query.
func (w *World) MustBeSerial(action string) {
	if w.parallel != nil {
		w.Fail("%s inside a parallel query would depend on the order of the workers;"+
			" use the query's own terms and its *ecs.Commands, or do it before the query", action)
	}
}

// MustBeIdle panics inside a tick, a query or a hook.
func (w *World) MustBeIdle(action string) {
	if w.locks > 0 || w.Phase == Tick {
		w.Fail("%s needs a world at rest; call it from update, outside any query", action)
	}
}

// BeginTick starts a tick.
func (w *World) BeginTick() {
	w.MustBeIdle("running a tick")
	w.settle()
	for _, hook := range w.BeforeTick {
		hook()
	}
	w.resume = w.Pass
	w.resumePhase, w.Phase, w.tickMark = w.Phase, Tick, w.Mark()
}

// EndTick finishes a tick and hands its events to the frame.
func (w *World) EndTick() {
	w.publishEvents()
	w.Tick++
	w.Phase, w.Pass = w.resumePhase, w.resume
	for _, hook := range w.AfterTick {
		hook()
	}
}

// BeginFrame starts the update stage, or resumes the frame for the render stage.
func (w *World) BeginFrame() {
	w.settle()
	w.publishEarly()
	w.Phase = Frame
}

// EndFrame finishes a frame.
func (w *World) EndFrame() {
	w.expireFrameEvents()
	w.Frames++
	w.Phase = Outside
}

// EndSystem applies what the system deferred and notes what it changed.
func (w *World) EndSystem() {
	w.settle()
	w.turn++
	if w.AfterSystem != nil {
		w.AfterSystem()
	}
}

// Recover puts the world at rest after a system has panicked.
func (w *World) Recover() {
	w.locks, w.parallel, w.flushing, w.Phase = 0, nil, false, Outside
	w.System, w.Position, w.Period = "", 0, 1
	w.deferred.reset()
}

func (w *World) settle() {
	w.Flush()
	w.settleIndexes()
	for _, o := range w.watched {
		w.scan(o, true)
	}
}

// NameType is the component that names an entity, a string. Package ecs sets it.
var NameType *Type

// Label describes an entity for a message, by name if it has one.
func (w *World) Label(e Entity) string {
	if name := w.Raw(e, NameType); name != nil {
		return fmt.Sprintf("entity %q", *(*string)(name))
	}
	return e.String()
}

// Components calls visit with each component of an entity, presentation last.
func (w *World) Components(e Entity, visit func(*Type, unsafe.Pointer)) {
	t, row := w.Locate(e)
	if t == nil {
		return
	}
	for i := range t.Columns {
		visit(t.Columns[i].Type, t.Columns[i].At(row))
	}
	for _, l := range w.sideTableList {
		if row := l.row(e); row >= 0 {
			visit(l.values.Type, l.values.At(row))
		}
	}
}
