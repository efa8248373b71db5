// UI shows a HUD and a menu. Escape opens and closes the menu; the mouse, the keyboard and a gamepad all work it.
package main

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

var (
	toggleMenu = input.NewAction("menu", input.KeyEscape, input.PadStart)
	drop       = input.NewCommand[float64]("drop") // from a height
)

func main() { newApp().Main() }

func newApp() *takt.App {
	app := takt.New(takt.Title("UI"))
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20)) })
	app.FixedUpdate(func(w *ecs.World) {
		for _, height := range drop.Read(w) {
			w.Spawn(systems.At(0, height, 0), systems.Box(1, 1, 1), systems.Dynamic())
		}
	})

	open, showClock, name, height, difficulty := true, true, "Zoë Ωμέγα", 4.0, 1
	app.Update(func(w *ecs.World) {
		u := systems.UI(w)
		u.Panel("hud", ui.Box{Anchor: ui.TopLeft, Plain: true}, func() {
			if showClock {
				u.Title("%.1f s", w.Time())
			}
			u.Text("%s has %d things", name, w.Len())
			u.Bar(height/8, assets.Hex(0x5fd38d))
		})
		if open = open != toggleMenu.Pressed(w); !open {
			return
		}
		u.Panel("menu", ui.Box{Anchor: ui.Center, Width: 420, Menu: true}, func() {
			u.Title("Options")
			u.TextField("Name", &name)
			u.Slider("Height", &height, 1, 8)
			u.Choice("Difficulty", &difficulty, "Easy", "Normal", "Hard")
			u.Checkbox("Show the clock", &showClock)
			if u.Button("Drop a crate") {
				app.Fail(drop.Send(w, height))
			}
			u.Columns(2, func() {
				open = !u.Button("Close")
				if u.Button("Quit") {
					app.Quit()
				}
			})
		})
	})
	return app
}
