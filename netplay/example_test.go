package netplay_test

import (
	"fmt"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/netplay"
)

// One player starts this with --host, and the other with --join and --secret.
func Example() {
	app := takt.New()
	app.Use(netplay.Plugin(netplay.Rollback))
	app.Update(func(w *ecs.World) {
		for event := range ecs.Events[netplay.Event](w) {
			if event.Kind == netplay.PlayerJoined {
				fmt.Println("player", event.Player, "plays from tick", event.Tick)
			}
		}
	})
	app.Main()
}
