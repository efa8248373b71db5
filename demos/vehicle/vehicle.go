// Package vehicle is a car to drive over hills, ice, a ramp and crates.
package vehicle

import (
	"math"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/internal/props"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

var (
	pedal     = input.NewAxis("vehicle.pedal", input.KeyW, input.KeyS.Times(-1), input.PadRightTrigger, input.PadLeftTrigger.Times(-1))
	steer     = input.NewAxis("vehicle.steer", input.KeyD, input.KeyA.Times(-1), input.PadLeftX)
	handbrake = input.NewAction("vehicle.handbrake", input.KeySpace, input.PadA)
	reset     = input.NewAction("vehicle.reset", input.KeyR, input.PadY)
)

var start = systems.At(0, 0.7, 40)

// New returns the demo.
func New() *takt.App {
	app := takt.New(takt.Title("Vehicle: WASD to drive, Space for the handbrake, R to start again, G for lines"))
	app.Use(props.DebugLines)
	app.Setup(buildGround)
	app.Setup(spawnCar)
	app.FixedUpdate(drive)
	app.FixedUpdate(leaveSkidMarks, ecs.After("physics"))
	props.Bot(app, func(w *ecs.World, devices *input.Devices) {
		// It jumps the ramp into the crates, and then drives in circles.
		devices.Tilt(pedal, 0.8)
		devices.Tilt(steer, geom.Clamp(w.Time()-6.5, 0, 1))
		devices.Hold(handbrake, w.Tick()%240 > 200 && w.Time() > 7)
	})
	return app
}

func buildGround(w *ecs.World) {
	// A flat arena in hills that rise to a rim.
	const side, cell = 129, 3.0
	def := physics.HeightFieldDef{Columns: side, CellX: cell, CellZ: cell}
	for i := range side * side {
		at := geom.Vec2{X: float64(i%side - side/2), Y: float64(i/side - side/2)}.Scale(cell)
		wild := geom.Clamp((at.Len()-70)/60, 0, 3)
		def.Heights = append(def.Heights, float64(wild*(float64(5*wild)+float64(3*geom.Sin(at.X/13)*geom.Cos(at.Y/11)))))
	}
	hills, _ := physics.HeightField(def) // Every height is finite.
	w.Spawn(systems.At(0, 0, 0), systems.Solid(hills), props.Grass)

	w.Spawn(systems.At(0, 0.55, 5).Rotated(props.X, 0.17), systems.Box(7, 0.6, 10), props.Stone)
	props.CrateWall(w, geom.V(0, 0, -24), 6, 1)
	ice := systems.Cylinder(14, 0.04)
	ice.Friction = 0.02
	w.Spawn(systems.At(-30, 0, -5), ice, systems.Paint(assets.Hex(0xbfe6f5)))
	for i := range 8 {
		z := float64(30 - 9*i)
		w.Spawn(systems.At(14, 0.5, z), systems.Cylinder(0.35, 1), props.Weighing(15), props.Yellow)
		w.Spawn(systems.At(-10, 0, 30-float64(2*i)).Rotated(props.Z, math.Pi/2), systems.Capsule(0.15, 6), props.Wood)
	}
}

func spawnCar(w *ecs.World) {
	spec := systems.Car()
	spec.DriveTorque = 3200
	car := w.Spawn(start, ecs.Name("car"), spec, systems.Box(1.6, 0.55, 4), props.Weighing(1200), props.Red,
		systems.Balance{CenterOfMass: geom.V(0, -0.2, 0)}, systems.Drag{Coefficient: 0.45},
		ecs.Child{systems.At(0, 0.5, 0.3), systems.Box(1.4, 0.45, 1.9), props.Dark})
	tire, spoke := systems.Mesh{Asset: assets.Cylinder(0.35, 0.28, 20)}, systems.Mesh{Asset: assets.Box(0.3, 0.5, 0.1)}
	for i := range 4 {
		wheel := w.Spawn(systems.AtPoint(spec.Wheels[i].Position), systems.Wheel{Index: i}, ecs.ChildOf(car), spoke, props.Stone)
		w.SpawnVisual(systems.At(0, 0, 0).Rotated(props.Z, math.Pi/2), ecs.ChildOf(wheel), tire, props.Dark)
	}
	w.SpawnVisual(start, systems.Camera{}, systems.FollowCamera{Target: car, Offset: geom.V(0, 1.2, 0), Distance: 8, Pitch: -0.22, Lag: 0.15})
}

var cars = ecs.NewQuery2(ecs.Write[systems.Vehicle](), ecs.Read[systems.Transform]())

func drive(w *ecs.World) {
	cars.Each(w, func(e ecs.Entity, v *systems.Vehicle, t *systems.Transform) {
		in := physics.VehicleInput{Throttle: pedal.Value(w)}
		if in.Throttle*v.State.Speed < -1 { // Against the motion, the pedal brakes.
			in.Throttle, in.Brake = 0, math.Abs(in.Throttle)
		}
		if handbrake.Down(w) {
			in.Handbrake = 1
		}
		// The wheel takes a moment to turn, and turns less at speed.
		in.Steer = geom.Lerp(v.Input.Steer, steer.Value(w)/(1+math.Abs(v.State.Speed)/10), 8*w.Dt())
		v.Input = in
		if reset.Pressed(w) || t.Position.Y < -30 {
			systems.Teleport(w, e, start)
			ecs.Set(w, e, props.Weighing(1200))
			v.State = physics.Vehicle{}
		}
	})
}

var (
	skidMark  = systems.Mesh{Asset: assets.Box(0.26, 0.01, 1)}
	skidPaint = systems.Paint(assets.Hex(0x45502f))
)

func leaveSkidMarks(w *ecs.World) {
	cars.Each(w, func(e ecs.Entity, v *systems.Vehicle, _ *systems.Transform) {
		travel := ecs.Get[systems.Body](w, e).Velocity.Scale(w.Dt())
		for i := range v.State.Wheels {
			if wheel := &v.State.Wheels[i]; wheel.Skid > 2 && travel.Len() > 0.02 {
				at := systems.AtPoint(wheel.Ground.Point).Scaled(1, 1, travel.Len())
				at.Rotation = geom.LookRotation(travel.AddScaled(wheel.Ground.Normal, -travel.Dot(wheel.Ground.Normal)), wheel.Ground.Normal)
				ecs.Spawn4(w.Defer(), at, skidMark, skidPaint, systems.Lifetime{Seconds: 8})
			}
		}
	})
}
