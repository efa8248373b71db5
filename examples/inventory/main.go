// Inventory is a skinned bag, with tooltips and dragging. It works by mouse, by keyboard, or by a gamepad alone.
package main

import (
	"embed"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

//go:generate go run gen.go

//go:embed skin.png
var files embed.FS

// kinds are in the order of their icons, which follow four frames in skin.png.
var kinds = []struct {
	name, about string
	price       int
}{
	{"Gold", "Spend it well.", 1}, {"Potion", "Restores 50 health.", 20},
	{"Sword", "Sharp at one end.", 120}, {"Emerald", "Cold to the touch.", 300},
}

type stack struct{ kind, count int }

type bag [18]stack

func main() { newApp(&bag{{0, 250}, {1, 3}, {2, 1}, 7: {3, 2}, 10: {1, 4}}).Main() }

func newApp(b *bag) *takt.App {
	app := takt.New(takt.Title("Inventory"), takt.Assets(files))
	var sheet ui.Picture
	icon := func(kind int) ui.Picture { return sheet.Cell(16, 4+kind) }
	app.Setup(func(w *ecs.World) {
		image, err := systems.Assets(w).Image("skin.png").Wait()
		app.Fail(err)
		sheet = ui.Picture{Image: image, Nearest: true}
		u, frames := systems.UI(w), ui.Picture{Image: image, Nearest: true, Border: 5, Scale: 3}
		u.DesignHeight, u.Theme.Padding, u.Theme.Faint = 720, 28, assets.Hex(0xcdb892)
		u.Skin = ui.Skin{
			Panel: frames.Cell(16, 0), Popup: frames.Cell(16, 1), Slot: frames.Cell(16, 2), SlotLit: frames.Cell(16, 3),
			Icons: map[string]ui.Picture{"gold": icon(0)}, Transition: 0.12,
		}
	})
	app.Update(func(w *ecs.World) {
		u := systems.UI(w)
		u.Panel("bag", ui.Box{Anchor: ui.Center, Width: min(480, u.Screen().Width-32), Menu: true}, func() {
			u.Title("Inventory")
			u.Grid(64, func() {
				for i := range b {
					b.slot(u, i, icon(b[i].kind))
				}
			})
			u.RichStyled(ui.Style{Align: ui.AlignCenter, Color: u.Theme.Faint}, "[key=ui.drag] pick up or put down    [key=ui.back] cancel")
		})
	})
	return app
}

func (b *bag) slot(u *ui.UI, i int, icon ui.Picture) {
	if s, kind := b[i], kinds[b[i].kind]; s.count == 0 {
		u.Slot(64, ui.Picture{}, 0)
	} else {
		u.Slot(64, icon, s.count)
		u.TooltipPanel(func() {
			u.Rich("[b][color=accent]%s[/color][/b]\n%s\n[icon=gold] %d", kind.name, kind.about, kind.price*s.count)
		})
		ui.Drag(u, i, func() { u.Icon(icon, 48, 48) })
	}
	if from, ok := ui.Drop[int](u); ok && b[from].kind == b[i].kind {
		b[from].count, b[i].count = 0, b[i].count+b[from].count
	} else if ok {
		b[from], b[i] = b[i], b[from]
	}
}
