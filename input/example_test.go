package input_test

import (
	"fmt"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
)

var fire = input.NewAction("fire", input.KeyF, input.PadRightTrigger)

func ExampleAction() {
	app := takt.New()
	app.FixedUpdate(func(w *ecs.World) {
		if fire.Pressed(w) {
			fmt.Println("fired on tick", w.Tick())
		}
	})
	// This stands in for the player. However brief a tap is, one tick sees it.
	app.Update(func(w *ecs.World) {
		if w.Tick() == 3 {
			input.DevicesOf(w).Feed(input.Press(input.KeyF))
			input.DevicesOf(w).Feed(input.Release(input.KeyF))
		}
	})
	if err := app.Run("--headless", "--ticks", "10"); err != nil {
		panic(err)
	}
	// Output: fired on tick 3
}
