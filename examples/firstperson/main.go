// Firstperson is a shooting range. WASD walks, a click captures the mouse and shoots, and Escape frees it.
package main

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// Standing marks a can that has not been hit yet.
type Standing struct{}

// Struck is an event.
type Struck struct{ Point geom.Vec3 }

const weaponLayer draw.Layers = 1 << 1

var (
	forward = input.NewAxis("forward", input.KeyW, input.KeyS.Times(-1), input.PadLeftY)
	right   = input.NewAxis("right", input.KeyD, input.KeyA.Times(-1), input.PadLeftX)
	fire    = input.NewAction("fire", input.MouseLeft, input.PadRightTrigger)

	eye      = geom.V(0, 1.6, 0)
	players  = ecs.NewQuery3(ecs.Read[systems.Transform](), ecs.Write[systems.Character](), ecs.Read[systems.Look]())
	standing = ecs.NewQuery(ecs.With[Standing]())
)

func main() { newGame().Main() }

func newGame() *takt.App {
	app := takt.New(takt.Title("First person"))
	app.Setup(buildRange)
	app.Setup(addPlayer)
	app.FixedUpdate(walkAndShoot)
	app.Update(show)
	return app
}

func buildRange(w *ecs.World) {
	w.Spawn(systems.At(0, -0.5, 0), systems.Box(60, 1, 60), systems.Paint(assets.Hex(0x7fa668)))
	w.Spawn(systems.At(0, 0.65, -6), systems.Box(8, 1.3, 0.6), systems.Paint(assets.Hex(0xa9825a)))
	for i := range 7 {
		w.Spawn(Standing{}, systems.At(float64(i-3), 1.55, -6), systems.Cylinder(0.15, 0.5), systems.Body{Mass: 1},
			systems.Paint(assets.Hex(0xe4572e)))
	}
}

func addPlayer(w *ecs.World) {
	player := w.Spawn(systems.At(0, 0, 0), systems.Walker(), systems.Look{}, systems.Visibility{Hidden: true})
	// The stacked camera draws the weapon over the world, so that no wall can cut into it.
	w.SpawnVisual(systems.At(0, 0, 0), systems.Camera{}, systems.FirstPersonCamera{Target: player, Eye: eye},
		ecs.Child{systems.At(0, 0, 0), systems.Camera{Stacked: true, Layers: weaponLayer}},
		ecs.Child{
			systems.At(0.2, -0.18, -0.5), systems.Mesh{Asset: assets.Box(0.05, 0.07, 0.4)},
			systems.Paint(assets.Hex(0x5a6070)), systems.Visibility{Layers: weaponLayer},
		})
}

func walkAndShoot(w *ecs.World) {
	players.Each(w, func(player ecs.Entity, at *systems.Transform, body *systems.Character, look *systems.Look) {
		body.Input.Move = look.Walk(right.Value(w), forward.Value(w)).Scale(5)
		if !fire.Pressed(w) {
			return
		}
		ray := geom.Ray{Origin: at.Position.Add(eye), Direction: look.Direction()}
		if hit, ok := systems.RayCast(w, ray, 100, systems.Filter{Skip: player}); ok {
			systems.ApplyImpulseAt(w, hit.Entity, ray.Direction.Scale(4), hit.Point)
			ecs.Remove[Standing](w.Defer(), hit.Entity)
			ecs.Send(w, Struck{hit.Point})
		}
	})
}

func show(w *ecs.World) {
	if devices := input.DevicesOf(w); devices.Pressed(input.MouseLeft) || devices.Pressed(input.KeyEscape) {
		devices.CaptureCursor(devices.Pressed(input.MouseLeft))
	}
	for struck := range ecs.Events[Struck](w) {
		w.SpawnVisual(systems.AtPoint(struck.Point), systems.Emitter{Burst: 20, Spread: 2, Size: 0.05, Lifetime: 0.3},
			systems.Lifetime{Seconds: 1})
	}
	u := systems.UI(w)
	u.Panel("score", ui.Box{Anchor: ui.TopLeft, Plain: true}, func() { u.Title("%d cans to go", standing.Count(w)) })
	u.Panel("sight", ui.Box{Anchor: ui.Center, Plain: true}, func() { u.Text("+") })
}
