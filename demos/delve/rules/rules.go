// Package rules is Delve's simulation: its components, and the systems that run on every tick.
// It reads only input and state, and tells the rest of the game what happened by a [Cue].
package rules

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/systems"
)

// The controls that a tick reads, besides the engine's LookYaw and LookPitch.
var (
	Strafe  = input.NewAxis("delve.strafe", input.KeyD, input.KeyA.Times(-1), input.PadLeftX)
	Advance = input.NewAxis("delve.advance", input.KeyW, input.KeyS.Times(-1), input.PadLeftY)
	Attack  = input.NewAction("delve.attack", input.MouseLeft, input.PadX)
	Throw   = input.NewAction("delve.throw", input.MouseRight, input.PadRightTrigger)
	Dodge   = input.NewAction("delve.dodge", input.KeySpace, input.PadB)
	Use     = input.NewAction("delve.use", input.KeyE, input.PadA)
	Drink   = input.NewAction("delve.drink", input.KeyQ, input.PadY)
)

// Collision layers.
const (
	sceneryLayer = 1 << iota
	heroLayer
	foeLayer
	debrisLayer
	// Walls holds the scenery that is tall, which the camera sees through.
	Walls
)

// Actors holds the layers of all that moves, which a camera looks through.
const Actors = heroLayer | foeLayer | debrisLayer

// CueKind is what a [Cue] reports.
type CueKind uint8

// The kinds of cue.
const (
	Swung CueKind = iota
	Rolled
	Shot
	Missed
	Warned
	Slammed
	Roared
	Wounded
	Fell
	Broke
	Sprang
	Opened
	Collected
	Healed
	Descended
	Triumphed
	Perished
	CueKinds // how many there are
)

// Cue is the event for something that should be seen and heard.
type Cue struct {
	Kind   CueKind
	Who    ecs.Entity
	At     geom.Vec3
	Amount int // of damage or healing
}

// EffectKey makes a cue that a rollback only moves count as the same one.
func (c Cue) EffectKey() uint64 { return uint64(c.Who)<<8 | uint64(c.Kind) }

func cue(w *ecs.World, kind CueKind, who ecs.Entity) {
	ecs.Send(w, Cue{Kind: kind, Who: who, At: PlaceOf(w, who)})
}

func init() {
	ecs.Register[Run]()
	ecs.Register[Weapon]()
	ecs.Register[Drop]()
}

// Plugin adds the rules to a game, which calls [Begin] in setup.
func Plugin(app *takt.App) {
	app.Use(nav.Plugin)
	app.FixedUpdate(startRuns, ecs.Early(), ecs.Before("levels"))
	app.FixedUpdate(seatPlayers)
	app.FixedUpdate(muster)
	for _, system := range []func(*ecs.World){
		controlHeroes, useBags, revive, hunt, landAttacks, strike, flyMissiles, springTraps, takeBlows, collect, openGates, descend, perish,
	} {
		app.FixedUpdate(system, ecs.RunIf(underway))
	}
}

var up = geom.V(0, 1, 0)

// PlaceOf returns where an entity's feet are.
func PlaceOf(w *ecs.World, e ecs.Entity) geom.Vec3 { return systems.WorldTransform(w, e).Position }

// Sees reports whether no scenery lies between the chests of two figures, given their feet.
func Sees(w *ecs.World, from, to geom.Vec3) bool {
	ray := geom.Ray{Origin: from.AddScaled(up, 1.2), Direction: to.Sub(from).Normalize()}
	_, blocked := systems.RayCast(w, ray, from.Dist(to), systems.Filter{SkipLayers: Actors, SkipDynamic: true})
	return !blocked
}

// turn brings a figure so much of the way round to a direction, of which only the level part counts.
func turn(t *systems.Transform, direction geom.Vec3, share float64) {
	direction.Y = 0
	if direction.LenSq() > 1e-6 {
		t.Rotation = t.Rotation.Slerp(geom.LookRotation(direction, up), share)
	}
}
