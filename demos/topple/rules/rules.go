// Package rules is Topple's simulation: its components, and the systems that run on every tick.
// It reads only input and state, and tells the rest of the game what happened by a [Cue].
package rules

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
)

// The controls that a tick reads, besides the engine's LookYaw and LookPitch.
var (
	Strafe  = input.NewAxis("topple.strafe", input.KeyD, input.KeyA.Times(-1), input.PadLeftX)
	Advance = input.NewAxis("topple.advance", input.KeyW, input.KeyS.Times(-1), input.PadLeftY)
	Jump    = input.NewAction("topple.jump", input.KeySpace, input.PadA)
	Throw   = input.NewAction("topple.throw", input.MouseLeft, input.PadRightTrigger)
	Use     = input.NewAction("topple.use", input.KeyE, input.PadX)

	// Start begins the level with this index, or goes back to the title for [Title].
	Start = input.NewCommand[int]("topple.start")
)

// Title is what [Start] sends to show the first level with its clock stopped.
const Title = -1

// Gravity is stronger than Earth's, which makes towers fall briskly. It is in m/s².
const Gravity = 14

// SeaLevel is the height of the water, in metres.
const SeaLevel = -7

var up = geom.V(0, 1, 0)

// CueKind is what a [Cue] reports.
type CueKind uint8

// The kinds of cue.
const (
	Threw CueKind = iota
	Jumped
	Knocked
	Shattered
	Exploded
	Splashed
	Collected
	Toppled
	Cleared
	TimedOut
	CueKinds // how many there are
)

// Cue is the event for something that should be seen and heard.
type Cue struct {
	Kind     CueKind
	At       geom.Vec3
	Strength float64 // from 0 to 1
}

// EffectKey makes a cue that a rollback moves only a little count as the same one.
func (c Cue) EffectKey() uint64 {
	cell := func(x float64) uint64 { return uint64(uint16(geom.ToInt(x / 2))) }
	return uint64(c.Kind)<<48 | cell(c.At.X)<<32 | cell(c.At.Y)<<16 | cell(c.At.Z)
}

func cue(w *ecs.World, kind CueKind, at geom.Vec3) { ecs.Send(w, Cue{kind, at, 1}) }

func init() {
	ecs.Register[Round]()
	ecs.Register[Cue]()
	ecs.Register[Fragile]()
	ecs.Register[Ball]()
}

// Plugin adds the rules to a game, which calls [Begin] in setup.
func Plugin(app *takt.App) {
	app.FixedUpdate(startLevels, ecs.Early(), ecs.Before("levels"))
	app.FixedUpdate(seatPlayers)
	app.FixedUpdate(useCarts)
	app.FixedUpdate(walk)
	app.FixedUpdate(drive)
	app.FixedUpdate(throwBalls)
	app.FixedUpdate(moveShuttles)
	for _, system := range []func(*ecs.World){carryDrivers, takeHits, burnFuses, collect, countFallen, sink, keepTime} {
		app.FixedUpdate(system, ecs.After("physics"))
	}
}
