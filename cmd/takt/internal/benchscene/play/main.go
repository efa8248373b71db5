// Play runs one of takt bench's scenes as a game, so that it can be timed as a web page too.
package main

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/cmd/takt/internal/benchscene"
	"github.com/takt3d/takt/ecs"
)

func main() {
	app := takt.New()
	name, ticks := app.Flags().String("scene", "pile", "the scene's `name`"), 0
	app.Setup(func(w *ecs.World) {
		scene, err := benchscene.New(*name, 1, 1)
		if err != nil {
			app.Fail(err)
			return
		}
		scene.Spawn(w)
		ticks = scene.Ticks
	})
	app.Update(func(w *ecs.World) {
		if w.Tick() >= uint64(ticks) {
			app.Quit()
		}
	})
	app.Main()
}
