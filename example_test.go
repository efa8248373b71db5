package takt_test

import (
	"fmt"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
)

// A game calls app.Main, which opens a window. This one runs two seconds without one.
func Example() {
	app := takt.New(takt.Title("Hello"))
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20))
		w.Spawn(ecs.Name("crate"), systems.At(0, 5, 0), systems.Box(1, 1, 1), systems.Dynamic())
	})
	if err := app.Run("--headless", "--ticks", "120"); err != nil {
		panic(err)
	}
	crate, _ := app.World().Find("crate")
	fmt.Printf("the crate rests at %.1f m\n", systems.WorldTransform(app.World(), crate).Position.Y)
	// Output: the crate rests at 0.5 m
}
