// Package joints shows every type of joint, to pull at with the mouse.
package joints

import (
	"math"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/demos/internal/props"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// New returns the demo.
func New() *takt.App {
	app := takt.New(takt.Title("Joints: drag with the left button, fly with WASD and the right button, G for lines"))
	app.Use(props.DebugLines, grabbing)
	app.Setup(build)
	app.FixedUpdate(reverseLift)
	app.Render(drawCables)
	return app
}

func build(w *ecs.World) {
	w.SpawnVisual(systems.At(0, 5.5, 12).LookingAt(geom.V(0, 2.6, 0)), systems.Camera{}, systems.FlyCamera{})
	w.Spawn(systems.At(0, -0.5, 0), systems.Box(60, 1, 60), props.Grass)
	w.Spawn(systems.At(0, 7.15, -3), systems.Box(22, 0.3, 0.3), props.Dark)
	for _, x := range []float64{-11, 11} {
		w.Spawn(systems.At(x, 3.65, -3), systems.Box(0.3, 7.3, 0.3), props.Dark)
	}
	bridge(w)
	wreckingBall(w)
	hangers(w)
	windmill(w)
	lift(w)
	punchBag(w)
}

// bridge is planks on hinges, under load.
func bridge(w *ecs.World) {
	const planks, height = 12, 1.6
	previous := w.Spawn(systems.At(-4.1, height/2, 4), systems.Box(1, height, 2.4), props.Stone)
	for i := range planks + 1 {
		x := float64(float64(i)*0.6) - 3.6
		next := ecs.Prefab{systems.At(x+0.3, height, 4), systems.Box(0.54, 0.1, 2), props.Weighing(20), props.Wood}
		if i == planks {
			next = ecs.Prefab{systems.At(4.1, height/2, 4), systems.Box(1, height, 2.4), props.Stone}
		}
		plank := w.Spawn(next)
		w.Spawn(systems.Hinge(previous, plank, geom.V(x, height, 4), props.Z))
		previous = plank
	}
	w.Spawn(systems.At(-1, 4, 4), systems.Box(0.8, 0.8, 0.8), props.Weighing(40), props.Blue)
	w.Spawn(systems.At(1.5, 5, 4).Rotated(props.X, math.Pi/2), systems.Cylinder(0.4, 1.2), props.Weighing(40), props.Yellow)
}

// wreckingBall is a chain of ball joints, let go beside a tower of welds that break.
func wreckingBall(w *ecs.World) {
	top, way := geom.V(-5, 7, -3), geom.V(-0.94, -0.2, 0.28).Normalize()
	var previous ecs.Entity
	for i := range 9 {
		anchor := top.AddScaled(way, float64(i)*0.55)
		at := systems.AtPoint(anchor.AddScaled(way, 0.275))
		at.Rotation = geom.RotationBetween(props.Y, way)
		link := ecs.Prefab{at, systems.Capsule(0.08, 0.6), props.Weighing(15), props.Dark}
		if i == 8 {
			link = ecs.Prefab{systems.AtPoint(anchor.AddScaled(way, 0.6)), systems.Sphere(0.6), props.Weighing(200), props.Red}
		}
		next := w.Spawn(link)
		w.Spawn(systems.BallJoint(previous, next, anchor))
		previous = next
	}
	previous = 0
	for i := range 5 {
		foot := geom.V(-3.6, float64(i)*0.7, -3.3)
		block := w.Spawn(systems.AtPoint(foot.AddScaled(props.Y, 0.35)), systems.Box(0.7, 0.7, 0.7), props.Weighing(30), props.Stone)
		weld := systems.Weld(previous, block, foot)
		weld.BreakForce, weld.BreakTorque = 9000, 4000
		w.Spawn(weld)
		previous = block
	}
}

// hangers are a rope and a spring.
func hangers(w *ecs.World) {
	roped := w.Spawn(systems.At(0.5, 6, -1.5), systems.Box(0.7, 0.7, 0.7), props.Weighing(20), props.Wood)
	w.Spawn(systems.Rope(0, roped, geom.V(0.5, 7, -3), geom.V(0.5, 6.35, -1.5), 3))
	sprung := w.Spawn(systems.At(3, 5.5, -3), systems.Sphere(0.4), props.Weighing(20), props.Yellow)
	w.Spawn(systems.Spring(0, sprung, geom.V(3, 7, -3), geom.V(3, 5.9, -3), 150, 2))
}

// windmill is a hinge with a motor, on a body of several colliders.
func windmill(w *ecs.World) {
	hub := geom.V(7.5, 3.2, -2.6)
	post := w.Spawn(systems.At(7.5, 1.7, -3), systems.Box(0.4, 3.4, 0.4), props.Stone)
	sails := w.Spawn(systems.AtPoint(hub), props.Weighing(60),
		ecs.Child{systems.At(0, 0, 0), systems.Box(5, 0.45, 0.15), props.Red},
		ecs.Child{systems.At(0, 0, 0), systems.Box(0.45, 5, 0.14), props.Red})
	w.Spawn(systems.Hinge(post, sails, hub, props.Z).WithMotor(1, 1500))
}

// liftMotor marks the joint that reverseLift runs.
type liftMotor struct{}

// lift is a slider with limits and a motor.
func lift(w *ecs.World) {
	floor := geom.V(8, 0.2, 3)
	platform := w.Spawn(systems.AtPoint(floor), systems.Box(2, 0.2, 2), props.Weighing(50), props.Blue)
	w.Spawn(systems.Slider(0, platform, floor, props.Y).WithLimits(0, 3).WithMotor(1, 5000), liftMotor{})
	props.CrateWall(w, geom.V(8, 0.3, 3), 2, 0.6)
}

var liftMotors = ecs.NewQuery1(ecs.Write[systems.Joint](), ecs.With[liftMotor]())

func reverseLift(w *ecs.World) {
	if w.Tick()%240 == 239 {
		liftMotors.Each(w, func(_ ecs.Entity, j *systems.Joint) { j.Speed = -j.Speed })
	}
}

// punchBag stands on a six-degree-of-freedom joint that bends and springs back.
func punchBag(w *ecs.World) {
	body := props.Weighing(20)
	body.AngularVelocity = geom.V(0, 0, 8)
	bag := w.Spawn(systems.At(-8, 1.5, 3), systems.Capsule(0.35, 2.4), body, props.Blue)
	locked, springy := physics.Axis{Locked: true}, physics.Axis{Stiffness: 900, Damping: 15}
	w.Spawn(systems.Joint{Type: physics.SixDOFJoint, B: bag, Anchor: geom.V(-8, 0.3, 3), Direction: props.Y, Cone: 1},
		systems.JointAxes{Slide: [3]physics.Axis{locked, locked, locked}, Turn: [3]physics.Axis{locked, springy, springy}})
}

var allJoints = ecs.NewQuery1(ecs.Read[systems.Joint]())

// drawCables draws the distance joints, which have no shape of their own.
func drawCables(w *ecs.World) {
	allJoints.Each(w, func(_ ecs.Entity, j *systems.Joint) {
		if j.Type != physics.DistanceJoint || !w.Alive(j.B) || j.Frames == [2]geom.Pose{} {
			return
		}
		systems.DrawList(w).Line(j.Frames[0].Position, systems.Drawn(w, j.B).Pose().Apply(j.Frames[1].Position), props.Dark.Color)
	})
}
