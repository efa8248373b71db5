// A game for the tests of packages. Space drops a ball, X breaks a rule, W shrinks the window and Q quits.
package main

import (
	"fmt"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/systems"
)

var drop, fault = input.NewAction("drop", input.KeySpace), input.NewAction("fault", input.KeyX)

func main() {
	app := takt.New(takt.Title("Shipped"), takt.Size(1920, 1080))
	app.Use(netplay.Plugin(netplay.Rollback), editor.Plugin)
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20), systems.Paint(assets.Hex(0xff0000)))
		for i := range 20 {
			w.Spawn(systems.At(float64(i%3)/4, 1+float64(i), 0), systems.Box(0.9, 0.9, 0.9), systems.Dynamic())
		}
	})
	app.FixedUpdate(func(w *ecs.World) {
		if drop.Pressed(w) {
			w.Spawn(systems.At(0, 4, 0), systems.Sphere(0.5), systems.Dynamic())
		}
		if fault.Pressed(w) {
			panic(fmt.Sprintf("a rule broke on tick %d among %d", w.Tick(), w.Len()))
		}
	}, ecs.Named("rules"))
	var width int
	app.Update(func(w *ecs.World) {
		keys, screen := input.DevicesOf(w), ecs.Resource[systems.Screen](w)
		if keys.Pressed(input.KeySpace) {
			fmt.Println("dropped")
		}
		if keys.Pressed(input.KeyW) {
			screen.WindowWidth, screen.WindowHeight, screen.NoVSync, screen.FrameCap = 320, 200, true, 30
		}
		if keys.Pressed(input.KeyQ) {
			app.Quit()
		}
		if width != screen.PixelWidth {
			width = screen.PixelWidth
			fmt.Printf("size %dx%d\n", width, screen.PixelHeight)
		}
	}, ecs.Named("keys"))
	app.Main()
}
