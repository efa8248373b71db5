package rules

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// Level describes one of the game's levels.
type Level struct {
	Name, File, Hint string
	Seconds          float64
}

// Levels lists the levels in the order of play.
var Levels = [...]Level{
	{"Orchard", "orchard.json", "Knock the gem off every tower. Red kegs explode.", 60},
	{"Quarry", "quarry.json", "Stone is too heavy for a ball. Try the cart.", 75},
	{"Skyway", "skyway.json", "Ride the ferry, and mind the windmill.", 90},
}

// Phase is how far a round has got.
type Phase uint8

// The phases.
const (
	Waiting Phase = iota // behind the title
	Playing
	Won
	Lost
)

// Round is the resource that holds the play of one level. The players share its clock and score.
type Round struct {
	Number       int // counts the rounds, so that a restart can be told from a rewind
	Level        int
	Phase        Phase
	Began, Since uint64  // the ticks on which the round and its phase began
	Seconds      float64 // left on the clock
	Score        int
	Gems, Taken  int // in the level, and brought down
	Chain        int // blocks that fell in quick succession, which multiply the score
	ChainEnds    ecs.Timer
	Stage        ecs.Entity // holds the level's entities
}

// Age returns the seconds since the phase began.
func (r *Round) Age(w *ecs.World) float64 {
	return float64(w.Tick()-r.Since) / float64(w.TickRate())
}

// Multiplier returns what a falling block's points are multiplied by.
func (r *Round) Multiplier() int { return min(1+r.Chain/8, 5) }

// Points for each thing.
const (
	blockPoints  = 10
	coinPoints   = 100
	gemPoints    = 500
	secondPoints = 50
)

// Block is part of a tower. It scores once, when it has dropped from where it was built.
type Block struct {
	Height float64 // where it was built
}

// Gem crowns a tower, which is down once the gem is below a height.
type Gem struct {
	Below  float64
	Height float64 // of its tower
}

// Gems are the gems that still stand.
var Gems = ecs.NewQuery2(ecs.Read[Gem](), ecs.Read[systems.Transform]())

var blocks = ecs.NewQuery2(ecs.Read[Block](), ecs.Read[systems.Transform]())

// Begin is for setup. It starts a level, or the [Title].
func Begin(w *ecs.World, level int) {
	ecs.Resource[systems.PhysicsSettings](w).Gravity = geom.V(0, -Gravity, 0)
	ecs.SetResource(w, Round{Stage: w.Spawn(systems.At(0, 0, 0), scene.Level{})})
	start(w, level)
}

func startLevels(w *ecs.World) {
	for _, level := range Start.Read(w) {
		if level >= Title && level < len(Levels) {
			start(w, level)
		}
	}
}

func start(w *ecs.World, level int) {
	round, phase := ecs.Resource[Round](w), Playing
	if level == Title {
		level, phase = 0, Waiting
	}
	*round = Round{Number: round.Number + 1, Level: level, Phase: phase, Began: w.Tick(), Since: w.Tick(), Seconds: Levels[level].Seconds, Stage: round.Stage}
	ecs.Set(w, round.Stage, scene.Level{Path: Levels[level].File})
	Heroes.DespawnAll(w)
}

func countFallen(w *ecs.World) {
	round := ecs.Resource[Round](w)
	if round.ChainEnds.Done(w) {
		round.Chain = 0
	}
	blocks.Each(w, func(e ecs.Entity, b *Block, t *systems.Transform) {
		if t.Position.Y < b.Height-0.6 && round.Phase != Lost {
			ecs.Remove[Block](w.Defer(), e)
			round.Chain, round.ChainEnds = round.Chain+1, ecs.NewTimer(w, 2.5)
			round.Score += blockPoints * round.Multiplier()
		}
	})
	Gems.Each(w, func(e ecs.Entity, g *Gem, t *systems.Transform) {
		if t.Position.Y < g.Below && round.Phase == Playing {
			w.Defer().Despawn(e)
			round.Taken, round.Score = round.Taken+1, round.Score+gemPoints
			cue(w, Toppled, t.Position)
		}
	})
	round.Gems = round.Taken + Gems.Count(w)
}

func keepTime(w *ecs.World) {
	round := ecs.Resource[Round](w)
	if round.Phase != Playing {
		return
	}
	round.Seconds = max(round.Seconds-w.Dt(), 0)
	switch {
	case round.Taken == round.Gems:
		round.Phase, round.Since = Won, w.Tick()
		round.Score += secondPoints * geom.ToInt(round.Seconds)
		cue(w, Cleared, geom.Vec3{})
	case round.Seconds == 0:
		round.Phase, round.Since = Lost, w.Tick()
		cue(w, TimedOut, geom.Vec3{})
	}
}
