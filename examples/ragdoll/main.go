// Ragdoll tumbles jointed figures down a flight of stairs. Space throws them in the air.
package main

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
)

var blast = input.NewAction("blast", input.KeySpace, input.PadA)

func main() { newGame().Main() }

func newGame() *takt.App {
	app := takt.New(takt.Title("Ragdoll"))
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(40, 1, 40))
		for step := range 8 {
			w.Spawn(systems.AtPoint(geom.V(0, 0.15, 0).AddScaled(geom.V(0, 0.3, -0.4), float64(step))), systems.Box(6, 0.3, 1.2))
		}
		for i, color := range []uint32{0xd9483b, 0xf0c230, 0x3d7fd1} {
			spawnRagdoll(w, geom.V(-1.6, 2.45, -2.4).AddScaled(geom.V(1.6, 0.3, 0), float64(i)), systems.Paint(assets.Hex(color)))
		}
		w.SpawnVisual(systems.At(4, 3.5, 5).LookingAt(geom.V(0, 1, -0.5)), systems.Camera{}, systems.FlyCamera{})
	})
	app.FixedUpdate(func(w *ecs.World) {
		if blast.Pressed(w) {
			systems.Explode(w, geom.V(0, -2, 1), 15, 1500)
		}
	})
	return app
}

// spawnRagdoll stands a figure of eleven bones on a point, facing +Z and toppling that way.
func spawnRagdoll(w *ecs.World, feet geom.Vec3, paint systems.Material) {
	// A bone is a capsule from its joint to its tip.
	bone := func(from, to geom.Vec3, radius float64) ecs.Entity {
		middle := from.Lerp(to, 0.5)
		at := systems.AtPoint(feet.Add(middle))
		at.Rotation = geom.RotationBetween(geom.V(0, 1, 0), to.Sub(from).Normalize())
		return w.Spawn(at, systems.Capsule(radius, max(from.Dist(to)+radius, 2*radius)), systems.Dynamic().Moving(geom.V(0, 0, 2*middle.Y)), paint)
	}
	// A motor with no speed is friction, which lets the figure come to rest.
	const friction = 1.5
	ball := func(parent ecs.Entity, from, to geom.Vec3, radius, cone, twist float64) ecs.Entity {
		child := bone(from, to, radius)
		joint := systems.BallJoint(parent, child, feet.Add(from)).WithLimits(-twist, twist).WithMotor(0, friction)
		joint.Direction, joint.Cone = to.Sub(from), cone
		var swing systems.JointAxes
		swing.Turn[1].MaxForce, swing.Turn[2].MaxForce = friction, friction
		ecs.Set(w, child, joint)
		ecs.Set(w, child, swing)
		return child
	}
	hinge := func(parent ecs.Entity, from, to, axis geom.Vec3, radius float64) {
		child := bone(from, to, radius)
		ecs.Set(w, child, systems.Hinge(parent, child, feet.Add(from), axis).WithLimits(0, 2.4).WithMotor(0, friction))
	}

	pelvis := bone(geom.V(0, 0.92, 0), geom.V(0, 1.1, 0), 0.14)
	chest := ball(pelvis, geom.V(0, 1.14, 0), geom.V(0, 1.42, 0), 0.15, 0.5, 0.4)
	ball(chest, geom.V(0, 1.56, 0), geom.V(0, 1.72, 0), 0.11, 0.6, 0.9)
	for _, side := range []float64{-1, 1} {
		at := func(x, y float64) geom.Vec3 { return geom.V(side*x, y, 0) }
		arm := ball(chest, at(0.2, 1.4), at(0.46, 1.34), 0.055, 1.5, 0.8)
		hinge(arm, at(0.46, 1.34), at(0.76, 1.27), geom.V(0, -side, 0), 0.045)
		thigh := ball(pelvis, at(0.1, 0.88), at(0.12, 0.48), 0.08, 1.2, 0.4)
		hinge(thigh, at(0.12, 0.48), at(0.13, 0.04), geom.V(1, 0, 0), 0.06)
	}
}
