package rules

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/systems"
)

// Gate is a portcullis, which sinks into the floor when a hero uses it. Its entity also has a nav.Door.
type Gate struct {
	Locked bool    // it takes a key
	Sunk   float64 `json:"-"` // metres
}

// Trap is a plate, 4 m square, whose spikes hurt heroes and foes alike.
type Trap struct {
	Delay float64 `scene:"short"` // seconds by which it follows the others
}

// Exit leads to the next floor.
type Exit struct{}

// The things of the dungeon.
var (
	Gates = ecs.NewQuery3(ecs.Read[Gate](), ecs.Read[nav.Door](), ecs.Read[systems.Transform]())
	Traps = ecs.NewQuery2(ecs.Read[Trap](), ecs.Read[systems.Transform]())
	Exits = ecs.NewQuery2(ecs.Read[Exit](), ecs.Read[systems.Transform]())
)

var mortals = ecs.NewQuery2(ecs.Read[Health](), ecs.Read[systems.Transform](), ecs.With[systems.AnimationController]())

const (
	gateHeight  = 3.2 // metres
	trapSeconds = 3
	trapDamage  = 15
)

// isUsed reports whether a hero who stands within reach of a point has just pressed Use.
func isUsed(w *ecs.World, point geom.Vec3) (used bool) {
	Heroes.Each(w, func(_ ecs.Entity, h *Hero, health *Health, t *systems.Transform) {
		used = used || Use.Of(h.Player).Pressed(w) && health.Points > 0 && t.Position.Dist(point) < Reach
	})
	return used
}

// openGates writes only to a gate that moves, so that the others cost a snapshot nothing.
func openGates(w *ecs.World) {
	run := RunOf(w)
	Gates.Each(w, func(e ecs.Entity, gate *Gate, door *nav.Door, t *systems.Transform) {
		switch {
		case door.Open && gate.Sunk < gateHeight:
			step := geom.Clamp(gateHeight-gate.Sunk, 0, 4*w.Dt())
			ecs.Mut[Gate](w, e).Sunk += step
			ecs.Mut[systems.Transform](w, e).Position.Y -= step
		case !door.Open && (!gate.Locked || run.Keys > 0) && isUsed(w, t.Position):
			if gate.Locked {
				run.Keys--
			}
			ecs.Mut[nav.Door](w, e).Open = true
			cue(w, Opened, e)
		}
	})
}

// Sprung returns the seconds since its spikes last came out. It follows from the tick, so a trap has no state.
func (t Trap) Sprung(w *ecs.World) float64 {
	rate := w.TickRate()
	period, delay := trapSeconds*rate, geom.ToInt(t.Delay*float64(rate))
	return float64((int(w.Tick()%uint64(period))-delay%period+period)%period) / float64(rate)
}

func springTraps(w *ecs.World) {
	Traps.Each(w, func(e ecs.Entity, trap *Trap, at *systems.Transform) {
		if trap.Sprung(w) != 0 {
			return
		}
		cue(w, Sprang, e)
		mortals.Each(w, func(victim ecs.Entity, _ *Health, t *systems.Transform) {
			if d := t.Position.Sub(at.Position); max(math.Abs(d.X), math.Abs(d.Y), math.Abs(d.Z)) < 1.9 {
				ecs.Send(w, Blow{victim, trapDamage, at.Position})
			}
		})
	})
}

// descend takes the whole party down, with their bags and their health made whole.
func descend(w *ecs.World) {
	run := RunOf(w)
	exit, ok := Exits.First(w)
	if !ok || run.Floor+1 == len(Floors) || !isUsed(w, PlaceOf(w, exit)) {
		return
	}
	run.enter(w, run.Floor+1)
	cue(w, Descended, run.Stage)
	for player := range MaxHeroes {
		if old := HeroOf(w, player); old != 0 {
			bag := ecs.Get[Hero](w, old).Bag
			w.Despawn(old)
			spawnHero(w, player, startingPlace(player))
			ecs.Mut[Hero](w, HeroOf(w, player)).Bag = bag
		}
	}
}
