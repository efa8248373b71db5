// Feedback shows what tells a player of a hit: a flash, glow, fade, outlines, decals, a trail and particles.
// All but the flash are set in yard.json.
package main

import (
	"embed"
	"math"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

//go:generate go run gen.go

//go:embed yard.json *.png
var files embed.FS

// Hit is sent by the tick, and shown by update.
type Hit struct{ Target ecs.Entity }

func main() {
	app := takt.New(takt.Title("Feedback"), takt.Assets(files))
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, 0, 0), scene.Level{Path: "yard.json"}) })
	app.FixedUpdate(func(w *ecs.World) {
		if comet, ok := w.Find("comet"); ok {
			angle := float64(math.Pi * w.Time())
			ecs.Set(w, comet, systems.At(3*geom.Sin(angle), 2.6+float64(geom.Sin(2*angle)/2), 2*geom.Cos(angle)))
		}
		if target, ok := w.Find("target"); ok && w.Tick()%60 == 0 {
			ecs.Send(w, Hit{target})
		}
	})
	app.Update(func(w *ecs.World) {
		for hit := range ecs.Events[Hit](w) {
			ecs.Set(w, hit.Target, systems.Flash{})
		}
	})
	app.Main()
}
