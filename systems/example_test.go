package systems_test

import (
	"fmt"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

func ExampleRayCast() {
	app := takt.New()
	app.Setup(func(w *ecs.World) {
		w.Spawn(ecs.Name("wall"), systems.At(0, 0, -10), systems.Box(8, 4, 1))
	})
	app.FixedUpdate(func(w *ecs.World) {
		ahead := geom.Ray{Direction: geom.V(0, 0, -1)}
		if hit, ok := systems.RayCast(w, ahead, 100, systems.Filter{}); ok {
			fmt.Printf("%s at %.1f m\n", ecs.Get[ecs.Name](w, hit.Entity), hit.Distance)
		}
	})
	if err := app.Run("--headless", "--ticks", "1"); err != nil {
		panic(err)
	}
	// Output: wall at 9.5 m
}
