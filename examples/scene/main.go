// Scene loads a typed scene file that uses a component of the game's own.
package main

import (
	"embed"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

//go:embed mill.json
var files embed.FS

// Spin is "spin" in the file.
type Spin struct{ Speed float64 }

var spinners = ecs.NewQuery2(ecs.Write[systems.Transform](), ecs.Read[Spin]())

func main() {
	app := takt.New(takt.Title("Scene"), takt.Assets(files))
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, 0, 0), scene.Level{Path: "mill.json"}) })
	app.FixedUpdate(func(w *ecs.World) {
		spinners.Each(w, func(_ ecs.Entity, t *systems.Transform, spin *Spin) {
			*t = t.Rotated(geom.V(0, 1, 0), spin.Speed*w.Dt())
		})
	})
	app.Main()
}
