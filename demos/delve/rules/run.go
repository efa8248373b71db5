package rules

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// Floors lists the dungeon from the top. On each, the party starts at the origin and faces -Z.
var Floors = [...]struct{ Name, File string }{
	{"The Undercroft", "undercroft.json"},
	{"The Cistern", "cistern.json"},
	{"The Ember Hall", "emberhall.json"},
}

// Start begins afresh on the floor with this index, or goes back to the title for [Title].
var Start = input.NewCommand[int]("delve.start")

// Title is what [Start] sends to show the first floor with nothing stirring.
const Title = -1

// Phase is how far a run has got.
type Phase uint8

// The phases.
const (
	Waiting Phase = iota // behind the title
	Playing
	Won
	Lost
)

// Run is the resource that holds what the party shares.
type Run struct {
	Phase       Phase
	Floor       int
	Since       uint64 // the tick on which the phase or the floor began
	Keys, Slain int
	Stage       ecs.Entity // holds the floor's entities
}

// Age returns the seconds since the phase or the floor began.
func (r *Run) Age(w *ecs.World) float64 { return float64(w.Tick()-r.Since) / float64(w.TickRate()) }

// RunOf returns the run.
func RunOf(w *ecs.World) *Run { return ecs.Resource[Run](w) }

func underway(w *ecs.World) bool { return RunOf(w).Phase != Waiting }

// onFloor ties what is spawned in play to the floor, so that it goes when that does.
func onFloor(w *ecs.World) scene.InLevel { return scene.InLevel{Relation: ecs.To(RunOf(w).Stage)} }

// Begin is for setup. It starts on a floor, or on the [Title].
func Begin(w *ecs.World, floor int) {
	ecs.Resource[systems.PhysicsSettings](w).Substeps = 2 // Nothing is stacked.
	ecs.SetResource(w, Run{Stage: w.Spawn(systems.At(0, 0, 0), scene.Level{})})
	start(w, floor)
}

func startRuns(w *ecs.World) {
	for player := range input.Players(w) {
		for _, floor := range Start.Of(player).Read(w) {
			if floor >= Title && floor < len(Floors) {
				start(w, floor)
			}
		}
	}
}

func start(w *ecs.World, floor int) {
	run := RunOf(w)
	*run = Run{Phase: Playing, Stage: run.Stage}
	if floor == Title {
		run.Phase = Waiting
	}
	Heroes.DespawnAll(w)
	run.enter(w, max(floor, 0))
}

func (r *Run) enter(w *ecs.World, floor int) {
	r.Floor, r.Since, r.Keys = floor, w.Tick(), 0
	ecs.Set(w, r.Stage, scene.Level{Path: Floors[floor].File})
}

func finish(w *ecs.World, phase Phase, kind CueKind) {
	if run := RunOf(w); run.Phase == Playing {
		run.Phase, run.Since = phase, w.Tick()
		cue(w, kind, run.Stage)
	}
}

// perish ends the run once nobody is left standing.
func perish(w *ecs.World) {
	standing := false
	Heroes.Each(w, func(_ ecs.Entity, _ *Hero, health *Health, _ *systems.Transform) {
		standing = standing || health.Points > 0
	})
	if !standing && Heroes.Count(w) > 0 {
		finish(w, Lost, Perished)
	}
}
