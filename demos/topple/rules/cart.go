package rules

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// Cart marks a vehicle that a hero can drive.
type Cart struct {
	Home   geom.Vec3 // where it comes back from the sea
	Driver ecs.Entity
}

// Carts are the level's carts.
var Carts = ecs.NewQuery2(ecs.Read[Cart](), ecs.Read[systems.Transform]())

var vehicles = ecs.NewQuery2(ecs.Read[Cart](), ecs.Write[systems.Vehicle]())

// seat is where a driver's feet are, in the cart's space.
var seat = geom.V(0, -0.05, 0.35)

// CartInReach returns a free cart that a hero at a point can get into.
func CartInReach(w *ecs.World, at geom.Vec3) (found ecs.Entity, ok bool) {
	Carts.Each(w, func(e ecs.Entity, c *Cart, t *systems.Transform) {
		if !w.Alive(c.Driver) && t.Position.Dist(at) < 3.5 {
			found, ok = e, true
		}
	})
	return found, ok
}

func useCarts(w *ecs.World) {
	playing := ecs.Resource[Round](w).Phase == Playing
	Heroes.Each(w, func(e ecs.Entity, h *Hero, _ *systems.Look, _ *systems.Transform) {
		if playing && Use.Of(h.Player).Pressed(w) {
			w.Defer().Do(func(w *ecs.World) { getInOrOut(w, e) })
		}
	})
}

func getInOrOut(w *ecs.World, hero ecs.Entity) {
	at := ecs.Get[systems.Transform](w, hero).Position
	if cart := ecs.Get[Hero](w, hero).Cart; cart != 0 {
		leaveCart(w, hero, at.AddScaled(up, 1))
		// A cart that has rolled over is set on its wheels.
		if t := ecs.Get[systems.Transform](w, cart); t.Up().Y < 0.5 {
			systems.Teleport(w, cart, systems.AtPoint(t.Position.AddScaled(up, 0.5)))
			systems.Teleport(w, hero, systems.AtPoint(t.Position.AddScaled(up, 2)))
		}
	} else if cart, ok := CartInReach(w, at); ok {
		ecs.Mut[Hero](w, hero).Cart, ecs.Mut[Cart](w, cart).Driver = cart, hero
		ecs.Remove[systems.Character](w, hero)
	}
}

func leaveCart(w *ecs.World, hero ecs.Entity, to geom.Vec3) {
	h := ecs.Mut[Hero](w, hero)
	ecs.Mut[Cart](w, h.Cart).Driver, h.Cart = 0, 0
	systems.Teleport(w, hero, systems.AtPoint(to))
	ecs.Set(w, hero, walker())
}

func drive(w *ecs.World) {
	playing := ecs.Resource[Round](w).Phase == Playing
	vehicles.Each(w, func(_ ecs.Entity, c *Cart, v *systems.Vehicle) {
		h, driven := ecs.Try[Hero](w, c.Driver)
		if !driven || !playing {
			v.Input = physics.VehicleInput{Brake: 1, Handbrake: 1}
			return
		}
		in := physics.VehicleInput{Throttle: Advance.Of(h.Player).Value(w)}
		if in.Throttle*v.State.Speed < -1 { // Against the motion, the pedal brakes.
			in.Throttle, in.Brake = 0, math.Abs(in.Throttle)
		}
		if Jump.Of(h.Player).Down(w) {
			in.Handbrake = 1
		}
		in.Steer = geom.Lerp(v.Input.Steer, Strafe.Of(h.Player).Value(w)/(1+math.Abs(v.State.Speed)/14), min(10*w.Dt(), 1))
		v.Input = in
	})
}

func carryDrivers(w *ecs.World) {
	Carts.Each(w, func(_ ecs.Entity, c *Cart, t *systems.Transform) {
		if w.Alive(c.Driver) {
			ecs.Set(w.Defer(), c.Driver, t.Mul(systems.AtPoint(seat)))
		}
	})
}
