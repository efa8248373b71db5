package rules

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// Hero is a player's character.
type Hero struct {
	Player int
	Bombs  int
	Throws int        // so far, so that each can be animated
	Cart   ecs.Entity // that it drives, if any
	Safe   geom.Vec3  // where it comes back after a fall
	Reload ecs.Timer
	// A jump is forgiven for being a moment too late, or too early.
	Footing, WantsJump ecs.Timer
}

// Ball is something thrown.
type Ball struct{ Bomb bool }

// Heroes are the players' characters.
var Heroes = ecs.NewQuery3(ecs.Read[Hero](), ecs.Read[systems.Look](), ecs.Read[systems.Transform]())

var (
	walkers  = ecs.NewQuery4(ecs.Write[Hero](), ecs.Write[systems.Character](), ecs.Read[systems.Look](), ecs.Write[systems.Transform]())
	throwers = ecs.NewQuery3(ecs.Write[Hero](), ecs.Write[systems.Look](), ecs.Read[systems.Transform]())
)

// Sizes and speeds, in metres and seconds.
const (
	ThrowRange = 17
	BallRadius = 0.28
	runSpeed   = 7
	jumpSpeed  = 8.5
	ballSpeed  = 26
	reloadTime = 0.5
)

// Balls pass through heroes, and aiming through both.
const (
	heroLayer = 1 << 1
	ballLayer = 1 << 2
)

// HeroOf returns a player's character.
func HeroOf(w *ecs.World, player int) (found ecs.Entity, ok bool) {
	for e := range Heroes.Entities(w) {
		if ecs.Get[Hero](w, e).Player == player {
			found, ok = e, true
		}
	}
	return found, ok
}

func walker() systems.Character {
	c := systems.Walker()
	c.Radius, c.Height, c.StepHeight, c.GravityScale, c.PushForce, c.Layer = 0.4, 1.6, 0.45, 1.4, 1500, heroLayer
	return c
}

// seatPlayers gives a character to everyone who is there, and takes it from those who have left.
func seatPlayers(w *ecs.World) {
	var present [input.MaxPlayers]bool
	for player := range input.Players(w) {
		present[player] = true
		if _, ok := HeroOf(w, player); !ok {
			at := geom.V(float64(1.5*float64(player%4)), 0, float64(1.5*float64(player/4%3)))
			w.Spawn(systems.AtPoint(at), walker(), systems.Look{Player: player, Pitch: -0.05}, Hero{Player: player, Safe: at})
		}
	}
	Heroes.Each(w, func(e ecs.Entity, h *Hero, _ *systems.Look, _ *systems.Transform) {
		if !present[h.Player] {
			w.Defer().Despawn(e)
		}
	})
}

func walk(w *ecs.World) {
	playing := ecs.Resource[Round](w).Phase == Playing
	walkers.Each(w, func(_ ecs.Entity, h *Hero, c *systems.Character, look *systems.Look, t *systems.Transform) {
		var wanted geom.Vec3
		if playing {
			wanted = look.Walk(Strafe.Of(h.Player).Value(w), Advance.Of(h.Player).Value(w)).Scale(runSpeed)
			if Jump.Of(h.Player).Pressed(w) {
				h.WantsJump = ecs.NewTimer(w, 0.12)
			}
		}
		c.Input = physics.CharacterInput{Move: c.Input.Move.Add(wanted.Sub(c.Input.Move).ClampLen(60 * w.Dt()))}
		if ground, ok := c.Ground(); ok {
			h.Footing = ecs.NewTimer(w, 0.12)
			if !ecs.Has[systems.Body](w, ground.Body) && isInland(w, t.Position) {
				h.Safe = t.Position
			}
		}
		if !h.WantsJump.Done(w) && !h.Footing.Done(w) {
			c.Input.Jump, h.WantsJump, h.Footing = jumpSpeed, ecs.Timer{}, ecs.Timer{}
			cue(w, Jumped, t.Position)
		}
		if !h.Reload.Done(w) {
			wanted = look.Walk(0, 1)
		}
		if wanted != (geom.Vec3{}) {
			t.Rotation = t.Rotation.Slerp(geom.LookRotation(wanted, up), min(14*w.Dt(), 1))
		}
	})
}

// isInland reports whether there is firm ground for some way around a point.
func isInland(w *ecs.World, at geom.Vec3) bool {
	for _, offset := range [...]geom.Vec3{{X: 1.5, Y: 1}, {X: -1.5, Y: 1}, {Z: 1.5, Y: 1}, {Z: -1.5, Y: 1}} {
		ray := geom.Ray{Origin: at.Add(offset), Direction: up.Neg()}
		if _, ok := systems.RayCast(w, ray, 2, systems.Filter{SkipDynamic: true, SkipKinematic: true}); !ok {
			return false
		}
	}
	return true
}

// Shoulder returns, from a hero's feet, the point that the camera looks through and aiming starts from.
func Shoulder(look systems.Look) geom.Vec3 { return look.Walk(1, 0).Scale(1.1).AddScaled(up, 2.5) }

// Aim returns the point under a hero's crosshair, and whether something is there within range.
func Aim(w *ecs.World, hero ecs.Entity) (geom.Vec3, bool) {
	look := ecs.Get[systems.Look](w, hero)
	ray := geom.Ray{Origin: ecs.Get[systems.Transform](w, hero).Position.Add(Shoulder(look)), Direction: look.Direction()}
	if hit, ok := systems.RayCast(w, ray, ThrowRange, systems.Filter{SkipLayers: heroLayer | ballLayer, Skip: ecs.Get[Hero](w, hero).Cart}); ok {
		return hit.Point, true
	}
	return ray.At(ThrowRange), false
}

func throwBalls(w *ecs.World) {
	round := ecs.Resource[Round](w)
	throwers.Each(w, func(e ecs.Entity, h *Hero, look *systems.Look, t *systems.Transform) {
		look.Pitch = geom.Clamp(look.Pitch, -1, 0.5)
		if round.Phase != Playing || !Throw.Of(h.Player).Down(w) || !h.Reload.Done(w) {
			return
		}
		// The ball is lobbed so as to pass through the point under the crosshair.
		target, _ := Aim(w, e)
		from := t.Position.AddScaled(up, 1.5).AddScaled(look.Walk(1, 0), 0.4)
		seconds := max(target.Dist(from)/ballSpeed, 0.05)
		body := systems.Dynamic().Moving(target.Sub(from).Scale(1/seconds).AddScaled(up, float64(Gravity*seconds)/2))
		body.Mass, body.Bullet, body.AngularDamping = 26, true, 1
		shape, paint := systems.Sphere(BallRadius), systems.Material{Color: assets.Hex(0xff5a3c), Roughness: 0.25}
		shape.Layer, shape.Mask, shape.Restitution, shape.Events = ballLayer, ^uint32(heroLayer), 0.3, true
		ball := Ball{Bomb: h.Bombs > 0}
		if ball.Bomb {
			h.Bombs--
			paint.Color, paint.Emissive = assets.Hex(0x20202a), assets.RGB(0.6, 0.1, 0)
		}
		ecs.Spawn7(w.Defer(), systems.AtPoint(from), body, shape, paint, ball, systems.Lifetime{Seconds: 4}, scene.InLevel{Relation: ecs.To(round.Stage)})
		h.Throws, h.Reload = h.Throws+1, ecs.NewTimer(w, reloadTime)
		cue(w, Threw, from)
	})
}
