// Hello is a lit cube that falls on a floor.
package main

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
)

func main() {
	app := takt.New(takt.Title("Hello"))
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20))
		w.Spawn(systems.At(0, 5, 0), systems.Box(1, 1, 1), systems.Dynamic(), systems.Paint(assets.Hex(0xe4572e)))
	})
	app.Main()
}
