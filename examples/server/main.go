// Server is a game that can also be a dedicated server in a fleet. docs/servers.md has its Dockerfile and Fleet.
//
//	go run ./examples/server --headless --host :7477 --dedicated --players 1 --metrics 127.0.0.1:9090
//	go run ./examples/server --join 127.0.0.1 --secret SECRET
package main

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/netplay/fleet"
	"github.com/takt3d/takt/systems"
)

var drop = input.NewAction("drop", input.KeySpace, input.PadA)

func main() {
	app := takt.New(takt.Title("Server"))
	app.Use(netplay.Plugin(netplay.Server), fleet.Plugin)
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20)) })
	app.FixedUpdate(func(w *ecs.World) {
		for player := range input.Players(w) {
			if drop.Of(player).Pressed(w) {
				w.Spawn(systems.At(float64(2*player), 5, 0), systems.Box(1, 1, 1), systems.Dynamic())
			}
		}
	})
	app.Main()
}
