// Package character is an obstacle course for the character controller.
package character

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
	strafe  = input.NewAxis("character.strafe", input.KeyD, input.KeyA.Times(-1), input.PadLeftX)
	advance = input.NewAxis("character.advance", input.KeyW, input.KeyS.Times(-1), input.PadLeftY)
	jump    = input.NewAction("character.jump", input.KeySpace, input.PadA)
	crouch  = input.NewAction("character.crouch", input.KeyC, input.PadB)
	sprint  = input.NewAction("character.sprint", input.KeyLeftShift, input.PadLeftStick)
)

var start = systems.At(0, 0, 8)

// New returns the demo.
func New() *takt.App {
	app := takt.New(takt.Title("Character: WASD, Space to jump, C to crouch, Shift to run, click to look, G for lines"))
	app.Use(props.DebugLines)
	app.Setup(buildCourse)
	app.Setup(spawnHero)
	app.FixedUpdate(control)
	app.FixedUpdate(moveShuttles)
	app.FixedUpdate(launch, ecs.After("physics"))
	app.Update(captureCursor)
	props.Bot(app, func(w *ecs.World, devices *input.Devices) {
		// It climbs the stairs, leaps off the far side, and shoves through the crates.
		devices.Tilt(advance, 1)
		devices.Hold(jump, w.Tick()%200 == 180)
	})
	return app
}

// A shuttle is a platform that swings to and fro about a middle.
type shuttle struct{ Middle, Reach geom.Vec3 }

// launchPad marks a sensor that throws the character up.
type launchPad struct{}

func buildCourse(w *ecs.World) {
	w.Spawn(systems.At(0, -0.5, 0), systems.Box(60, 1, 60), props.Grass)
	for i := range 10 {
		height := float64(0.18 * float64(i+1))
		w.Spawn(systems.At(0, height/2, 3-float64(0.3*float64(i))), systems.Box(3, height, 0.3), props.Stone)
	}
	w.Spawn(systems.At(0, 0.9, -1.85), systems.Box(4, 1.8, 4), props.Stone)
	props.CrateWall(w, geom.V(0, 0, -12), 4, 0.7)

	// The last slope is too steep to climb.
	for i, degrees := range []float64{20, 40, 55} {
		run := 2 / geom.Tan(degrees*geom.Degree)
		var corners []geom.Vec3
		for _, x := range []float64{-1, 1} {
			corners = append(corners, geom.V(x, 0, run), geom.V(x, 2, 0), geom.V(x, 2, -2), geom.V(x, 0, -2))
		}
		wedge, _ := physics.Hull(corners) // A wedge has a volume.
		w.Spawn(systems.At(float64(-4-2*i), 0, -1), systems.Solid(wedge), []systems.Material{props.Stone, props.Yellow, props.Red}[i])
	}

	// A tunnel to crouch through.
	w.Spawn(systems.At(5, 1.45, 4), systems.Box(2.6, 0.3, 3), props.Dark)
	for _, x := range []float64{3.85, 6.15} {
		w.Spawn(systems.At(x, 0.65, 4), systems.Box(0.3, 1.3, 3), props.Dark)
	}

	turning := systems.Kinematic()
	turning.AngularVelocity.Y = 0.8
	w.Spawn(systems.At(13, 1.65, -2), systems.Cylinder(3, 0.3), turning, props.Blue,
		ecs.Child{systems.At(1.5, 0.4, 0), systems.Box(2.4, 0.5, 0.3), props.Yellow})
	for _, s := range []shuttle{{geom.V(6, 1.65, -2), geom.V(2.9, 0, 0)}, {geom.V(-4, 2.1, -4.2), geom.V(0, 2, 0)}} {
		w.Spawn(systems.AtPoint(s.Middle), systems.Box(2, 0.3, 2), systems.Kinematic(), s, props.Blue)
	}

	seesaw := w.Spawn(systems.At(-7, 0.5, 7), systems.Box(5, 0.12, 1.2), props.Weighing(60), props.Wood)
	w.Spawn(systems.Hinge(0, seesaw, geom.V(-7, 0.5, 7), props.Z))
	w.Spawn(systems.At(-3, 0.5, 5), systems.Sphere(0.5), props.Weighing(5), props.Red)
	w.Spawn(systems.At(3, 0.05, 8), systems.Cylinder(0.7, 0.1), props.Yellow,
		ecs.Child{systems.At(0, 0.2, 0), systems.Cylinder(0.4, 0.3).AsSensor(), launchPad{}, systems.Visibility{Hidden: true}})
}

func spawnHero(w *ecs.World) {
	hero := w.Spawn(start, systems.Walker(), systems.Look{Pitch: -0.35}, ecs.Name("hero"), props.Red)
	w.SpawnVisual(systems.At(0, 0.75, -0.2), ecs.ChildOf(hero), systems.Mesh{Asset: assets.Box(0.4, 0.14, 0.25)}, props.Dark) // shows its front
	w.SpawnVisual(start, systems.Camera{}, systems.FollowCamera{Target: hero, Offset: geom.V(0, 1, 0), Distance: 7, Lag: 0.08})
}

var (
	heroes   = ecs.NewQuery3(ecs.Write[systems.Character](), ecs.Read[systems.Look](), ecs.Write[systems.Transform]())
	shuttles = ecs.NewQuery2(ecs.Write[systems.Transform](), ecs.Read[shuttle]())
)

func control(w *ecs.World) {
	heroes.Each(w, func(e ecs.Entity, c *systems.Character, look *systems.Look, t *systems.Transform) {
		speed := 4.0
		if c.State.Crouching {
			speed = 2
		} else if sprint.Down(w) {
			speed = 7
		}
		c.Input = physics.CharacterInput{Move: look.Walk(strafe.Value(w), advance.Value(w)).Scale(speed), Crouch: crouch.Down(w)}
		if jump.Pressed(w) && c.State.Grounded {
			c.Input.Jump = 5
		}
		if c.Input.Move != (geom.Vec3{}) {
			t.Rotation = t.Rotation.Slerp(geom.LookRotation(c.Input.Move, props.Y), 12*w.Dt())
		}
		if t.Position.Y < -20 {
			systems.Teleport(w, e, start)
		}
	})
}

func moveShuttles(w *ecs.World) {
	shuttles.Each(w, func(_ ecs.Entity, t *systems.Transform, s *shuttle) {
		t.Position = s.Middle.AddScaled(s.Reach, geom.Sin(w.Time()*math.Pi/4))
	})
}

func launch(w *ecs.World) {
	for e := range ecs.Events[systems.PhysicsEvent](w) {
		if e.Kind == physics.SensorEnter && ecs.Has[launchPad](w, e.A.Entity) && ecs.Has[systems.Character](w, e.B.Entity) {
			ecs.Mut[systems.Character](w, e.B.Entity).State.Momentum.Y = 10
		}
	}
}

func captureCursor(w *ecs.World) {
	if devices := input.DevicesOf(w); devices.Pressed(input.MouseLeft) || devices.Pressed(input.KeyEscape) {
		devices.CaptureCursor(devices.Pressed(input.MouseLeft))
	}
}
