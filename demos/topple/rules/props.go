package rules

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// Shuttle swings a kinematic platform to and fro about a middle.
type Shuttle struct {
	Middle, Reach geom.Vec3
	Seconds       float64 // there and back
}

// Fragile marks what breaks when it is hit hard: glass, or a keg that explodes.
type Fragile struct{ Keg bool }

// PaneSize is that of a pane of glass, in metres.
var PaneSize = geom.V(1.9, 1.9, 0.15)

// Fuse blows its entity up when it has burnt down.
type Fuse struct{ Burns ecs.Timer }

// Pickup is collected by touch, and gives all that it holds.
type Pickup struct {
	Coins, Bombs int
	Seconds      float64
}

// Pickups are those that have not been collected.
var Pickups = ecs.NewQuery2(ecs.Read[Pickup](), ecs.Read[systems.Transform]())

var (
	shuttles = ecs.NewQuery2(ecs.Write[systems.Transform](), ecs.Read[Shuttle]())
	fuses    = ecs.NewQuery2(ecs.Read[Fuse](), ecs.Read[systems.Transform]())
	fragiles = ecs.NewQuery2(ecs.Read[Fragile](), ecs.Read[systems.Transform]())
	bodies   = ecs.NewQuery1(ecs.Read[systems.Transform](), ecs.With[systems.Body]())
)

const (
	breakSpeed   = 6 // m/s
	blastRadius  = 4.5
	bombPressure = 600 // N·s/m²
	kegPressure  = 1300
	fallPenalty  = 5 // seconds
	pickupRadius = 1.4
)

func moveShuttles(w *ecs.World) {
	round := ecs.Resource[Round](w)
	shuttles.Each(w, func(_ ecs.Entity, t *systems.Transform, s *Shuttle) {
		phase := float64(w.Tick()-round.Began) * w.Dt() / s.Seconds
		t.Position = s.Middle.AddScaled(s.Reach, geom.Cos(2*math.Pi*phase))
	})
}

func takeHits(w *ecs.World) {
	for hit := range ecs.Events[systems.PhysicsEvent](w) {
		if hit.Kind == physics.JointBreak {
			cue(w, Knocked, systems.WorldTransform(w, hit.Joint).Position)
		}
		if hit.Kind != physics.ContactHit {
			continue
		}
		if hit.Speed > 3 {
			ecs.Send(w, Cue{Knocked, hit.Point, min(hit.Speed/20, 1)})
		}
		for _, e := range [...]ecs.Entity{hit.A.Entity, hit.B.Entity} {
			if ball, _ := ecs.Try[Ball](w, e); ball.Bomb {
				light(w, e, 0)
			} else if f, ok := ecs.Try[Fragile](w, e); ok && hit.Speed > breakSpeed {
				smash(w, e, f)
			}
		}
	}
}

func light(w *ecs.World, e ecs.Entity, seconds float64) {
	if !ecs.Has[Fuse](w, e) {
		ecs.Set(w.Defer(), e, Fuse{ecs.NewTimer(w, seconds)})
	}
}

func smash(w *ecs.World, e ecs.Entity, f Fragile) {
	if f.Keg {
		light(w, e, 0.15)
		return
	}
	cue(w, Shattered, ecs.Get[systems.Transform](w, e).Position)
	w.Defer().Despawn(e)
}

func burnFuses(w *ecs.World) {
	fuses.Each(w, func(e ecs.Entity, f *Fuse, t *systems.Transform) {
		if !f.Burns.Done(w) {
			return
		}
		at, pressure := t.Position, float64(bombPressure)
		if ecs.Has[Fragile](w, e) {
			pressure = kegPressure
		}
		w.Defer().Despawn(e)
		w.Defer().Do(func(w *ecs.World) { explode(w, at, pressure) })
	})
}

func explode(w *ecs.World, at geom.Vec3, pressure float64) {
	systems.Explode(w, at, blastRadius, pressure)
	cue(w, Exploded, at)
	fragiles.Each(w, func(e ecs.Entity, f *Fragile, t *systems.Transform) {
		if t.Position.Dist(at) < blastRadius {
			smash(w, e, *f)
		}
	})
}

func collect(w *ecs.World) {
	round := ecs.Resource[Round](w)
	if round.Phase != Playing {
		return
	}
	Pickups.Each(w, func(e ecs.Entity, p *Pickup, t *systems.Transform) {
		for hero := range Heroes.Entities(w) {
			if ecs.Get[systems.Transform](w, hero).Position.AddScaled(up, 0.8).Dist(t.Position) < pickupRadius {
				ecs.Mut[Hero](w, hero).Bombs += p.Bombs
				round.Score, round.Seconds = round.Score+coinPoints*p.Coins, round.Seconds+p.Seconds
				cue(w, Collected, t.Position)
				w.Defer().Despawn(e)
				return
			}
		}
	})
}

// sink deals with what falls in the sea: heroes and carts come back, and the rest is lost.
func sink(w *ecs.World) {
	Heroes.Each(w, func(e ecs.Entity, _ *Hero, _ *systems.Look, t *systems.Transform) {
		if t.Position.Y < SeaLevel {
			cue(w, Splashed, t.Position)
			w.Defer().Do(func(w *ecs.World) { rescue(w, e) })
		}
	})
	bodies.Each(w, func(e ecs.Entity, t *systems.Transform) {
		if t.Position.Y > SeaLevel-1 {
			return
		}
		cue(w, Splashed, t.Position.AddScaled(up, 1))
		if cart, ok := ecs.Try[Cart](w, e); ok {
			w.Defer().Do(func(w *ecs.World) {
				systems.Teleport(w, e, systems.AtPoint(cart.Home))
				body := ecs.Mut[systems.Body](w, e)
				body.Velocity, body.AngularVelocity = geom.Vec3{}, geom.Vec3{}
			})
		} else {
			w.Defer().Despawn(e)
		}
	})
}

func rescue(w *ecs.World, hero ecs.Entity) {
	h := ecs.Get[Hero](w, hero)
	if h.Cart != 0 {
		leaveCart(w, hero, h.Safe)
	}
	systems.Teleport(w, hero, systems.AtPoint(h.Safe.AddScaled(up, 1)))
	ecs.Mut[systems.Character](w, hero).State.Momentum = geom.Vec3{}
	if round := ecs.Resource[Round](w); round.Phase == Playing {
		round.Seconds = max(round.Seconds-fallPenalty, 0)
	}
}
