// Rewind knocks a tower down. Hold R to turn time back; F5 saves and F9 loads.
package main

import (
	"log"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/systems"
)

func main() {
	app := takt.New(takt.Title("Rewind"))
	var rewind *replay.Rewind
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(60, 1, 60))
		for i := range 40 {
			w.Spawn(systems.At(float64(i%4), 0.5+float64(i/4), 0), systems.Box(0.95, 1, 1), systems.Dynamic())
		}
		w.Spawn(systems.At(1.5, 3, 12), systems.Sphere(1), systems.Dynamic().Moving(geom.V(0, 4, -12)))
		w.SpawnVisual(systems.At(18, 9, 14), systems.Camera{}, systems.OrbitCamera{Center: geom.V(0, 3, 0)})
		rewind = replay.NewRewind(w, app.Schedule(), 20)
	})
	app.Update(func(w *ecs.World) {
		keys := input.DevicesOf(w)
		ecs.Resource[ecs.Clock](w).SetPaused(keys.Down(input.KeyR))
		var err error
		switch {
		case keys.Down(input.KeyR):
			rewind.Back(2)
		case keys.Pressed(input.KeyF5):
			err = replay.Save(w, "quicksave.takt")
		case keys.Pressed(input.KeyF9):
			_, err = replay.Load(w, "quicksave.takt")
		}
		if err != nil {
			log.Print(err)
		}
	})
	app.Main()
}
