package topple

import (
	"math"

	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
)

// bot plays through the same controls as a person. It takes the towers in order along the level,
// and decides from the state alone, so a rewind or a rollback cannot confuse it.
type bot struct {
	rewoundIn int     // the Number of the round that it last rewound
	rewinding float64 // seconds to go on for
	asked     int     // the Number of the round whose successor it has asked for
}

// intent is what the bot does in one frame.
type intent struct {
	lookAt           geom.Vec3
	strafe, advance  float64
	jump, throw, use bool
}

const botRange = 14 // metres

func (b *bot) play(w *ecs.World) {
	d, round := input.DevicesOf(w), roundOf(w)
	if round.Phase >= rules.Won && round.Age(w) > cheerSeconds+1.5 && b.asked != round.Number {
		b.asked = round.Number
		if round.Phase == rules.Won {
			start(w, (round.Level+1)%len(rules.Levels))
		} else {
			start(w, round.Level)
		}
	}
	// Once a round it takes back its second tower, for the pleasure of doing it again.
	if round.Taken == 2 && b.rewoundIn != round.Number {
		b.rewoundIn, b.rewinding = round.Number, 0.8
	}
	d.Hold(rewindKey, b.rewinding > 0)
	b.rewinding -= w.Dt()

	var wants intent
	if players := d.Players(); len(players) > 0 {
		if hero, ok := rules.HeroOf(w, players[0]); ok && round.Phase == rules.Playing {
			wants = decide(w, hero)
			wants.throw = turnTowards(w, hero, wants.lookAt) && wants.throw
		}
	}
	d.Tilt(rules.Strafe, wants.strafe)
	d.Tilt(rules.Advance, wants.advance)
	d.Hold(rules.Throw, wants.throw)
	d.Hold(rules.Jump, wants.jump && !rules.Jump.Down(w))
	d.Hold(rules.Use, wants.use && !rules.Use.Down(w))
}

// turnTowards moves the view as a mouse would, and reports whether it has arrived.
func turnTowards(w *ecs.World, hero ecs.Entity, point geom.Vec3) bool {
	d, look := input.DevicesOf(w), ecs.Get[systems.Look](w, hero)
	to := point.Sub(ecs.Get[systems.Transform](w, hero).Position.Add(rules.Shoulder(look))).Normalize()
	yaw := geom.WrapAngle(geom.Atan2(-to.X, -to.Z) - look.Yaw - systems.LookYaw.Pending(w))
	pitch := geom.Asin(to.Y) - look.Pitch - systems.LookPitch.Pending(w)
	share := min(7*w.Dt(), 1)
	d.Move(systems.LookYaw, yaw*share)
	d.Move(systems.LookPitch, pitch*share)
	return math.Abs(yaw) < 0.12
}

func decide(w *ecs.World, hero ecs.Entity) intent {
	at := ecs.Get[systems.Transform](w, hero).Position
	var gem rules.Gem
	var velocity geom.Vec3
	top := geom.V(0, 0, math.Inf(-1))
	rules.Gems.Each(w, func(e ecs.Entity, g *rules.Gem, t *systems.Transform) {
		if t.Position.Z > top.Z {
			gem, top, velocity = *g, t.Position, ecs.Get[systems.Body](w, e).Velocity
		}
	})
	if !top.IsFinite() {
		return intent{lookAt: at.Add(geom.V(0, 2, -10))}
	}
	if cart := ecs.Get[rules.Hero](w, hero).Cart; cart != 0 {
		return ram(w, cart)
	}
	if cart, ok := rules.Carts.First(w); ok {
		if parked := ecs.Get[systems.Transform](w, cart).Position; parked.Dist(ecs.Get[rules.Cart](w, cart).Home) < 1 && parked.Dist(at) < 8 && !w.Alive(ecs.Get[rules.Cart](w, cart).Driver) {
			wants := walkTo(w, hero, parked)
			_, wants.use = rules.CartInReach(w, at)
			return wants
		}
	}
	if velocity.Len() > 5 {
		return intent{lookAt: top} // It is on its way down.
	}
	distance, wants := geom.V(top.X-at.X, 0, top.Z-at.Z).Len(), intent{}
	if distance > botRange-3 && math.Abs(top.Z-at.Z) > 3 {
		wants = walkTo(w, hero, geom.V(0, at.Y, at.Z+math.Copysign(4, top.Z-at.Z)))
	}
	if distance > botRange+3 {
		return wants
	}
	// It tries the tower's legs, its middle and the gem in turn, leading a moving one.
	turn := w.Tick() / 45
	drop, side := [...]float64{0.85, 0.55, 0.3, 0.05, 0}[turn%5], float64(turn%2*2)-1
	wants.lookAt = top.Add(geom.V(side*drop, 0, 0)).AddScaled(velocity, 0.7)
	wants.lookAt.Y = max(top.Y-drop*gem.Height, 0.6)
	wants.throw = distance < botRange+1
	return wants
}

// walkTo heads for a point, jumps a short gap and waits at a long one.
func walkTo(w *ecs.World, hero ecs.Entity, goal geom.Vec3) intent {
	c, look, at := ecs.Get[systems.Character](w, hero), ecs.Get[systems.Look](w, hero), ecs.Get[systems.Transform](w, hero).Position
	way := geom.V(goal.X-at.X, 0, goal.Z-at.Z).Normalize()
	firm := func(metres float64, skipMoving bool) bool {
		ray := geom.Ray{Origin: at.AddScaled(way, metres).Add(geom.V(0, 1.5, 0)), Direction: geom.V(0, -1, 0)}
		_, ok := systems.RayCast(w, ray, 4, systems.Filter{Skip: hero, SkipDynamic: true, SkipKinematic: skipMoving})
		return ok
	}
	wants := intent{lookAt: at.AddScaled(way, 12).Add(geom.V(0, 2, 0))}
	pace := 1.0
	if c.State.Grounded && !firm(0.9, false) {
		wants.jump = firm(4.6, true)
		if !wants.jump {
			return wants
		}
	} else if c.State.Momentum.Y <= 0 && firm(0, false) && !firm(0.9+7*w.Dt(), false) {
		pace = min(0.07/w.Dt(), 1) // so that one long frame does not carry it over the edge
	}
	blocked := c.Input.Move.Len() > 5 && c.State.Velocity.Len() < 1.5
	wants.jump = wants.jump || blocked
	wants.strafe, wants.advance = pace*way.Dot(look.Walk(1, 0)), pace*way.Dot(look.Walk(0, 1))
	return wants
}

// ram drives at the tower ahead, and gets out beyond it or when stuck.
func ram(w *ecs.World, cart ecs.Entity) intent {
	t, speed := ecs.Get[systems.Transform](w, cart), ecs.Get[systems.Vehicle](w, cart).State.Speed
	ahead := t.Position.AddScaled(t.Forward(), 14)
	wants, driven := intent{lookAt: ahead.Add(geom.V(0, 1.5, 0)), advance: 1}, t.Position.Dist(ecs.Get[rules.Cart](w, cart).Home)
	if gem, ok := nearestGem(w, ahead); ok && driven < 20 {
		wants.strafe = geom.Clamp(3*ecs.Get[systems.Transform](w, gem).Position.Sub(t.Position).Normalize().Dot(t.Right()), -1, 1)
	}
	if driven > 26 {
		wants.advance = -1
	}
	wants.use = driven > 6 && speed < 2
	return wants
}
