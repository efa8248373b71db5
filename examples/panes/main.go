// Panes is a small tool made of the UI's larger widgets: a menu bar, a tree that can be rearranged, tabs,
// fields and a dialog. Each thing has a name and a bar in the world.
package main

import (
	"slices"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

type thing struct {
	entity      ecs.Entity
	name, notes string
	at          geom.Vec3
	health      float64
	team        int
	group       *thing
	open        bool
}

type tool struct {
	things   []*thing
	selected *thing
	tab      int
	about    bool
}

func main() {
	app, t := takt.New(takt.Title("Panes")), new(tool)
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(30, 1, 30))
		w.SpawnVisual(systems.At(0, 4, 10).LookingAt(geom.Vec3{}), systems.Camera{})
		for i, name := range []string{"Chief", "Archer", "Scout"} {
			e := w.SpawnVisual(systems.At(0, 0, 0), systems.Mesh{Asset: assets.Capsule(0.4, 1.6, 16)})
			t.things = append(t.things, &thing{entity: e, name: name, at: geom.V(2*float64(i-1), 0.8, 0), health: 1 - 0.3*float64(i), open: true})
		}
		t.selected, t.things[1].group = t.things[0], t.things[0]
		theme := &systems.UI(w).Theme
		theme.Size, theme.Padding, theme.Gap, theme.Radius = 15, 12, 4, 8
	})
	app.Update(t.show)
	app.Update(t.place)
	app.Main()
}

func (t *tool) show(w *ecs.World) {
	const bar, side = 54, 300
	u := systems.UI(w)
	screen := u.Screen()
	u.Pane("bar", ui.Rect{Width: screen.Width, Height: bar}, func() {
		u.Row(ui.Layout{Anchor: ui.Left}, func() {
			u.MenuButton("Help", func() { t.about = u.Item("About", false) })
			u.Spring()
			u.Rich("[color=faint]Drag a row onto another to group it. Editing[/color] [b]%s[/b]", t.selected.name)
		})
	})
	u.Pane("tree", ui.Rect{Y: bar, Width: side - 80, Height: screen.Height - bar}, func() {
		u.Scroll("things", u.Room(), func() { t.showGroup(u, nil, 0) })
	})
	u.Pane("fields", ui.Rect{X: screen.Width - side, Y: bar, Width: side, Height: screen.Height - bar}, func() {
		u.Tabs(&t.tab, "Fields", "Notes")
		u.Scope(uint64(t.selected.entity), func() { t.showFields(u, t.selected) })
	})
	u.Dialog("Panes", &t.about, func() {
		u.Text("A tool in one short file.")
		t.about = t.about && !u.Button("Close")
	})
}

func (t *tool) showGroup(u *ui.UI, group *thing, depth int) {
	for _, it := range t.things {
		if it.group != group {
			continue
		}
		var open *bool
		if slices.ContainsFunc(t.things, func(other *thing) bool { return other.group == it }) {
			open = &it.open
		}
		u.Scope(uint64(it.entity), func() {
			if u.TreeItem(ui.Node{Label: it.name, Depth: depth, Selected: it == t.selected}, open) {
				t.selected = it
			}
			ui.Drag(u, it, func() { u.Text(it.name) })
			if moved, ok := ui.Drop[*thing](u); ok && !it.within(moved) {
				moved.group = it
			}
			u.ContextMenu(func() {
				if u.Item("Leave the group", false) {
					it.group = nil
				}
			})
		})
		if it.open {
			t.showGroup(u, it, depth+1)
		}
	}
}

func (it *thing) within(group *thing) bool {
	return it != nil && (it == group || it.group.within(group))
}

func (t *tool) showFields(u *ui.UI, it *thing) {
	if t.tab == 1 {
		u.TextArea("notes", &it.notes, 10)
		return
	}
	u.TextField("Name", &it.name)
	u.Dropdown("Team", &it.team, "Red", "Green", "Blue")
	u.Slider("Health", &it.health, 0, 1)
	u.Tree("Position", true, func() {
		u.Row(ui.Layout{}, func() {
			for _, part := range [3]*float64{&it.at.X, &it.at.Y, &it.at.Z} {
				u.Number("", part, 0.01)
				u.Tooltip("Drag sideways, or click to type")
			}
		})
	})
}

func (t *tool) place(w *ecs.World) {
	for _, it := range t.things {
		color, above := [...]assets.Color{assets.Hex(0xe4572e), assets.Hex(0x5fd38d), assets.Hex(0x5aa9ff)}[it.team], geom.V(0, 1.1, 0)
		ecs.Set(w, it.entity, systems.AtPoint(it.at))
		ecs.Set(w, it.entity, systems.Bar{Fraction: it.health, Color: color, Offset: above})
		ecs.Set(w, it.entity, systems.Label{Text: it.name, Offset: above})
		if it == t.selected {
			ecs.Set(w, it.entity, systems.Outline{Color: color})
		} else {
			ecs.Remove[systems.Outline](w, it.entity)
		}
	}
}
