// Chase has enemies hunt the player through a dungeon. WASD walks, E shuts or opens the door, and N shows the navigation.
package main

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// Player marks the hunted.
type Player struct{}

var (
	forward = input.NewAxis("forward", input.KeyW, input.KeyS.Times(-1), input.PadLeftY)
	right   = input.NewAxis("right", input.KeyD, input.KeyA.Times(-1), input.PadLeftX)
	use     = input.NewAction("use", input.KeyE, input.PadA)

	players = ecs.NewQuery1(ecs.Write[systems.Character](), ecs.With[Player]())
	doors   = ecs.NewQuery2(ecs.Write[nav.Door](), ecs.Write[systems.Transform]())
	enemies = ecs.NewQuery1(ecs.Read[nav.Agent]())
)

func main() { newGame().Main() }

func newGame() *takt.App {
	app := takt.New(takt.Title("Chase"))
	app.Use(nav.Plugin)
	app.Setup(buildDungeon)
	app.Setup(addActors)
	app.FixedUpdate(walk)
	app.FixedUpdate(workDoors)
	app.Update(show)
	return app
}

func buildDungeon(w *ecs.World) {
	w.Spawn(nav.NewSurface())
	w.Spawn(systems.At(0, -0.5, 0), systems.Box(30, 1, 18), systems.Paint(assets.Hex(0x555a66)))
	wall := func(x, z, width, depth float64) {
		w.Spawn(systems.At(x, 1, z), systems.Box(width, 2, depth), systems.Paint(assets.Hex(0xa39682)))
	}
	wall(0, -9, 30, 0.5)
	wall(0, 9, 30, 0.5)
	wall(-15, 0, 0.5, 18)
	wall(15, 0, 0.5, 18)
	wall(0, -5, 0.5, 8)
	wall(0, 5, 0.5, 8)
	wall(-6, 1, 0.5, 9)
	wall(6, -3, 1.5, 1.5)
	w.Spawn(systems.At(0, 1, 0), systems.Box(0.3, 2, 2), nav.Door{Open: true}, systems.Kinematic(), systems.Paint(assets.Hex(0xb5651d)))
	w.SpawnVisual(systems.At(0, 24, 12).LookingAt(geom.Vec3{}), systems.Camera{})
}

func addActors(w *ecs.World) {
	player := w.Spawn(Player{}, systems.At(9, 0, 3), systems.Walker(), systems.Paint(assets.Hex(0x3d8bfd)))
	figure := systems.Mesh{Asset: assets.Capsule(0.4, 1.8, 12)}
	for i := range 20 {
		w.Spawn(systems.At(-13+float64(i%4), 0, -6+float64(i/4)), nav.NewAgent(nav.Chase(player)),
			ecs.Child{systems.At(0, 0.9, 0), figure, systems.Paint(assets.Hex(0xe4572e))})
	}
}

func walk(w *ecs.World) {
	players.Each(w, func(_ ecs.Entity, c *systems.Character) {
		c.Input.Move = geom.V(right.Value(w), 0, -forward.Value(w)).ClampLen(1).Scale(5)
	})
}

// workDoors tells navigation whether each door is open, and lets it sink into the floor or rise to match.
func workDoors(w *ecs.World) {
	doors.Each(w, func(_ ecs.Entity, door *nav.Door, at *systems.Transform) {
		if use.Pressed(w) {
			door.Open = !door.Open
		}
		height, step := 1.0, float64(10*w.Dt())
		if door.Open {
			height = -1.1
		}
		at.Position.Y += geom.Clamp(height-at.Position.Y, -step, step)
	})
}

func show(w *ecs.World) {
	if input.DevicesOf(w).Pressed(input.KeyN) {
		if ecs.HasResource[nav.Debug](w) {
			ecs.RemoveResource[nav.Debug](w)
		} else {
			ecs.SetResource(w, nav.Debug{Show: nav.DebugAll})
		}
	}
	systems.UI(w).Panel("hud", ui.Box{Anchor: ui.TopLeft, Plain: true}, func() {
		systems.UI(w).Title("%d on you, %d shut out", count(w, nav.StatusArrived), count(w, nav.StatusUnreachable))
	})
}

func count(w *ecs.World, status nav.Status) (n int) {
	enemies.Each(w, func(_ ecs.Entity, a *nav.Agent) {
		if a.Status == status {
			n++
		}
	})
	return n
}
