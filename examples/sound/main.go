// Sound bounces a ball that knocks where it lands, as loudly as it hits.
package main

import (
	"embed"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

//go:generate go run gen.go

//go:embed knock.wav
var files embed.FS

func main() {
	app := takt.New(takt.Title("Sound"), takt.Assets(files))
	app.Use(audio.Plugin)
	app.Setup(func(w *ecs.World) {
		ball := systems.Sphere(0.5)
		ball.Restitution, ball.Events = 0.85, true
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(40, 1, 10))
		w.Spawn(systems.At(-8, 4, 0), ball, systems.Dynamic().Moving(geom.V(2.5, 0, 0)))
		w.SpawnVisual(systems.At(0, 3, 9), systems.Camera{})
		app.Fail(audio.Load(w, "knock.wav"))
	})
	app.Update(func(w *ecs.World) {
		for event := range ecs.Events[systems.PhysicsEvent](w) {
			if event.Kind == physics.ContactHit {
				audio.PlayAt(w, audio.Sound{Path: "knock.wav", Volume: event.Speed / 8}, event.Point)
			}
		}
	})
	app.Main()
}
