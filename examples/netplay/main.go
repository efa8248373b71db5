// Netplay starts a match from the stock lobby. Each player drops crates with Space.
//
//	takt relay &
//	go run ./examples/netplay --net-relay ws://127.0.0.1:7478
package main

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/systems"
)

var drop = input.NewAction("drop", input.KeySpace, input.PadA)

func main() {
	app := takt.New(takt.Title("Netplay"))
	app.Use(netplay.Plugin(netplay.Rollback))
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20)) })
	app.FixedUpdate(func(w *ecs.World) {
		for player := range input.Players(w) {
			if drop.Of(player).Pressed(w) {
				w.Spawn(systems.At(float64(2*player), 5, 0), systems.Box(1, 1, 1), systems.Dynamic())
			}
		}
	})
	lobby := &netplay.Menu{}
	app.Update(func(w *ecs.World) {
		lobby.Open = netplay.SessionOf(w).Status() != netplay.Playing
		lobby.Update(w)
	})
	app.Main()
}
