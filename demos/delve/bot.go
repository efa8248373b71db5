package delve

import (
	"fmt"
	"math"
	"os"

	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/systems"
)

// bot plays a knight through the same controls as a person.
type bot struct {
	goal    ecs.Entity
	rethink float64 // seconds until it chooses a goal again
	path    navmesh.Path
	asked   uint64 // the tick of the ending that it has answered
}

// intent is what a bot does in one frame.
type intent struct {
	way                       geom.Vec3
	attack, throw, dodge, use bool
}

var breakables = ecs.NewQuery1(ecs.Read[rules.Drop](), ecs.With[rules.Health]())

func (g *game) playBots(w *ecs.World) {
	for i, player := range input.DevicesOf(w).Players() {
		if i < len(g.bots) {
			g.bots[i].play(w, player)
		}
	}
}

func (b *bot) play(w *ecs.World, player int) {
	d, run, hero := input.DevicesOf(w), rules.RunOf(w), rules.HeroOf(w, player)
	if run.Phase > rules.Playing && run.Age(w) > endSeconds+3 && b.asked != run.Since {
		b.asked = run.Since
		if player == 0 {
			outcome := map[rules.Phase]string{rules.Won: "won", rules.Lost: "lost"}[run.Phase]
			fmt.Fprintf(os.Stderr, "the bot %s on tick %d, and starts again\n", outcome, run.Since)
		}
		start(w, map[rules.Phase]int{rules.Won: 0, rules.Lost: run.Floor}[run.Phase])
	}
	if hero == 0 {
		return
	}
	var wants intent
	if run.Phase == rules.Playing {
		wants = b.decide(w, hero)
	}
	look, health := ecs.Get[systems.Look](w, hero), ecs.Get[rules.Health](w, hero)
	if wants.way.LenSq() > 0 && !wants.dodge {
		yaw := geom.WrapAngle(geom.Atan2(-wants.way.X, -wants.way.Z) - look.Yaw - systems.LookYaw.Of(player).Pending(w))
		d.Move(systems.LookYaw.Of(player), yaw*min(1.5*w.Dt(), 1))
		wants.throw = wants.throw && math.Abs(yaw) < 0.5
	}
	tap := func(action input.Action, on bool) { d.Hold(action.Of(player), on && !action.Of(player).Down(w)) }
	d.Tilt(rules.Strafe.Of(player), wants.way.Dot(look.Walk(1, 0)))
	d.Tilt(rules.Advance.Of(player), wants.way.Dot(look.Walk(0, 1)))
	d.Hold(rules.Attack.Of(player), wants.attack)
	tap(rules.Throw, wants.throw)
	tap(rules.Dodge, wants.dodge)
	tap(rules.Drink, health.Points < health.Max/2)
	if rules.FallenFriend(w, hero) != 0 {
		d.Hold(rules.Use.Of(player), wants.use)
	} else {
		tap(rules.Use, wants.use)
	}
}

func (b *bot) decide(w *ecs.World, hero ecs.Entity) intent {
	at := rules.PlaceOf(w, hero)
	if way, threatened := escape(w, at); threatened {
		return intent{way: way, dodge: true}
	}
	b.rethink -= w.Dt()
	if b.rethink <= 0 || !w.Alive(b.goal) {
		b.goal, b.rethink = b.choose(w, at), 0.4
	}
	if b.goal == 0 {
		return intent{}
	}
	to := rules.PlaceOf(w, b.goal)
	wants, distance := intent{way: level(to.Sub(at))}, to.Dist(at)
	foe, isFoe := ecs.Try[rules.Foe](w, b.goal)
	switch {
	case isFoe && distance < 1.7+rules.Breeds[foe.Kind].Radius || ecs.Has[rules.Drop](w, b.goal) && distance < 1.9:
		wants.attack = true
		return wants
	case !isFoe && !ecs.Has[rules.Drop](w, b.goal) && !ecs.Has[rules.Loot](w, b.goal) && distance < rules.Reach-0.3:
		return intent{use: true}
	}
	wants.throw = isFoe && distance > 5 && distance < 12 && rules.Sees(w, at, to)
	if b.reaches(w, at, to) {
		for _, corner := range b.path.Corners {
			if corner.Position.Dist(at) > 0.5 {
				wants.way = level(corner.Position.Sub(at))
				break
			}
		}
	}
	if spikesAhead(w, at, wants.way) {
		wants.way = geom.Vec3{}
	}
	return wants
}

func level(v geom.Vec3) geom.Vec3 { return geom.V(v.X, 0, v.Z).Normalize() }

// reaches finds the way to a point, and reports whether it ends near enough to act there.
func (b *bot) reaches(w *ecs.World, from, to geom.Vec3) bool {
	return nav.Query(w, 0).Path(from, to, &b.path) == nil && len(b.path.Corners) > 0 && b.path.Corners[len(b.path.Corners)-1].Position.Dist(to) < 1.6
}

// choose takes the nearest thing that is worth doing. A handicap, in metres, puts some behind others.
func (b *bot) choose(w *ecs.World, at geom.Vec3) (best ecs.Entity) {
	least := math.Inf(1)
	consider := func(e ecs.Entity, handicap float64) {
		to := rules.PlaceOf(w, e)
		if handicap+to.Dist(at) < least && b.reaches(w, at, to) && handicap+b.path.Length() < least {
			best, least = e, handicap+b.path.Length()
		}
	}
	rules.Foes.Each(w, func(e ecs.Entity, f *rules.Foe, _ *rules.Health, _ *systems.Transform) {
		consider(e, map[bool]float64{true: 0, false: 40}[f.Awake])
	})
	rules.Heroes.Each(w, func(e ecs.Entity, _ *rules.Hero, health *rules.Health, _ *systems.Transform) {
		if health.Points <= 0 {
			consider(e, 3)
		}
	})
	rules.Pickups.Each(w, func(e ecs.Entity, _ *rules.Loot, _ *systems.Transform) { consider(e, 20) })
	breakables.Each(w, func(e ecs.Entity, _ *rules.Drop) { consider(e, 30) })
	rules.Gates.Each(w, func(e ecs.Entity, gate *rules.Gate, door *nav.Door, _ *systems.Transform) {
		if !door.Open && (!gate.Locked || rules.RunOf(w).Keys > 0) {
			consider(e, 200)
		}
	})
	rules.Exits.Each(w, func(e ecs.Entity, _ *rules.Exit, _ *systems.Transform) { consider(e, 400) })
	return best
}

// escape returns the way to roll, if a heavy blow is about to land here.
func escape(w *ecs.World, at geom.Vec3) (way geom.Vec3, threatened bool) {
	rules.Foes.Each(w, func(e ecs.Entity, f *rules.Foe, _ *rules.Health, t *systems.Transform) {
		controller, move := ecs.Get[systems.AnimationController](w, e), f.Move()
		state, progress := controller.State(0)
		if state == move.Clip && move.Damage >= 12 && progress > rules.Lands-0.13 && progress < rules.Lands && t.Position.Dist(at) < 7 {
			way, threatened = level(t.Position.Sub(at)).Cross(geom.V(0, 1, 0)), true
		}
	})
	return way, threatened
}

// spikesAhead reports whether the next step is onto a trap that would spring before it could be crossed.
func spikesAhead(w *ecs.World, at, way geom.Vec3) (soon bool) {
	rules.Traps.Each(w, func(_ ecs.Entity, trap *rules.Trap, t *systems.Transform) {
		on := func(p geom.Vec3) bool { return max(math.Abs(p.X-t.Position.X), math.Abs(p.Z-t.Position.Z)) < 1.95 }
		soon = soon || !on(at) && on(at.AddScaled(way, 0.6)) && trap.Sprung(w) > 2
	})
	return soon
}
