// Game is a small networked game with a bot, for tests that run real processes.
package main

import (
	"fmt"
	"slices"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/systems"
)

// Avatar is a player's ball.
type Avatar struct{ Player int }

var (
	avatars = ecs.NewQuery2(ecs.Read[Avatar](), ecs.Read[systems.Transform]())
	walk    = input.NewAxis("walk")
	strafe  = input.NewAxis("strafe")
	jump    = input.NewAction("jump")
)

var plugins = []takt.Plugin{netplay.Plugin(netplay.Rollback)}

func main() {
	app := takt.New()
	app.Use(plugins...)
	scenery := app.Flags().Int("scenery", 0, "add so many static boxes")
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(100, 1, 100))
		for i := range *scenery {
			w.Spawn(systems.At(float64(100+i), 0, 0), systems.Box(1, 1, 1))
		}
		for player := range 4 {
			w.Spawn(systems.At(float64(player), 1, 0), systems.Sphere(0.45), systems.Dynamic(), Avatar{player}, systems.Look{Player: player})
		}
	})
	app.FixedUpdate(func(w *ecs.World) {
		avatars.Each(w, func(e ecs.Entity, a *Avatar, t *systems.Transform) {
			push := ecs.Get[systems.Look](w, e).Walk(strafe.Of(a.Player).Value(w), walk.Of(a.Player).Value(w))
			systems.ApplyForce(w, e, push.Scale(2000).AddScaled(t.Position, -500))
			if jump.Of(a.Player).Pressed(w) {
				systems.ApplyImpulse(w, e, geom.V(0, 500, 0))
			}
		})
	})
	// The bot moves both sticks on every frame: as much input as a person can make.
	var seconds float64
	var stats netplay.Stats
	var told uint64
	app.Update(func(w *ecs.World) {
		d, r := input.DevicesOf(w), w.Rand()
		d.Move(systems.LookYaw, r.Range(-0.1, 0.1))
		d.Move(systems.LookPitch, r.Range(-0.1, 0.1))
		d.Tilt(walk, r.Range(-1, 1))
		d.Tilt(strafe, r.Range(-1, 1))
		d.Hold(jump, w.Tick()%30 < 10)
		if session := netplay.SessionOf(w); session.Status() == netplay.Playing {
			if route := session.Stats().Route; route != stats.Route {
				fmt.Println("route", route)
			}
			seconds, stats = seconds+w.Dt(), session.Stats()
			if confirmed := w.Tick() - uint64(stats.Predicted); confirmed/60 > told {
				told = confirmed / 60
				fmt.Println("tick", told*60, "with", len(slices.Collect(input.Players(w))), "players")
			}
		}
		for e := range ecs.Events[netplay.Event](w) {
			if e.Kind == netplay.Connected {
				fmt.Println("seated as player", netplay.SessionOf(w).Player())
			}
			if e.Kind == netplay.Ended {
				fmt.Printf("sent %.0f B/s; %+v\n", float64(stats.BytesSent)/seconds, stats)
				fmt.Println("ended as player", netplay.SessionOf(w).Player())
			}
		}
	})
	app.Main()
}
