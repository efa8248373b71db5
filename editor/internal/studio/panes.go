package studio

import (
	"fmt"
	"path/filepath"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

var (
	theme = ui.Theme{
		Size: 13, TitleSize: 15, Padding: 7, Gap: 3, Radius: 7,
		Text: assets.Hex(0xe3e7ee), Faint: assets.Hex(0x929cad), Panel: assets.Hex(0x1c2028), Control: assets.Hex(0x2d333f),
		Accent: assets.Hex(0xffb53d), OnAccent: assets.Hex(0x1b1608),
	}
	barColor, red, blue = assets.Hex(0x14171d), assets.Hex(0xff7070), assets.Hex(0x86b9ff)
	faint               = ui.Style{Color: theme.Faint}
)

// These are in pixels.
const (
	controlHeight = 23
	toolbarHeight = controlHeight + 14
	statusHeight  = 24
)

// layout is the sizes that the designer has chosen, and the viewport that they leave.
type layout struct {
	left, right, bottom float64
	viewport            ui.Rect
}

var defaultLayout = layout{left: 196, right: 314, bottom: 146}

func (e *Editor) showPanes() {
	l, width, height := &e.layout, e.screen.Width, e.screen.Height
	// However small the window, its middle is the viewport.
	left, right, bottom := min(l.left, 0.3*width), min(l.right, 0.4*width), min(l.bottom, 0.4*height-statusHeight)
	body := height - toolbarHeight - statusHeight
	l.viewport = ui.Rect{X: left, Y: toolbarHeight, Width: max(width-left-right, 1), Height: max(body-bottom, 1)}
	treeArea, inspectorArea := ui.Rect{Y: toolbarHeight, Width: left, Height: body}, ui.Rect{X: width - right, Y: toolbarHeight, Width: right, Height: body}
	browserArea := ui.Rect{X: left, Y: toolbarHeight + l.viewport.Height, Width: l.viewport.Width, Height: bottom}
	u := e.ui
	// The inspector is first, so that what is being typed there is stored before a click elsewhere acts.
	u.Pane("inspector", inspectorArea, func() {
		e.inspector.show(e)
		e.splitter(ui.Rect{X: inspectorArea.X, Y: toolbarHeight, Width: 5, Height: body}, &l.right, width-u.Cursor().X)
	})
	u.Pane("tree", treeArea, func() {
		e.tree.show(e)
		e.splitter(ui.Rect{X: left - 5, Y: toolbarHeight, Width: 5, Height: body}, &l.left, u.Cursor().X)
	})
	u.Pane("browser", browserArea, func() {
		e.browser.show(e)
		e.splitter(ui.Rect{X: left, Y: browserArea.Y, Width: browserArea.Width, Height: 5}, &l.bottom, height-statusHeight-u.Cursor().Y)
	})
	u.Fill(ui.Rect{X: left, Y: browserArea.Y, Width: 1, Height: bottom}, barColor, 0)
	u.Fill(ui.Rect{X: width - right - 1, Y: browserArea.Y, Width: 1, Height: bottom}, barColor, 0)
	u.Theme.Panel = barColor
	u.Pane("toolbar", ui.Rect{Width: width, Height: toolbarHeight}, e.showToolbar)
	u.Pane("status", ui.Rect{Y: height - statusHeight, Width: width, Height: statusHeight}, e.showStatus)
	u.Theme.Panel = theme.Panel
	e.showBanner()
	e.showDialogs()
}

// splitter is an edge that is dragged to give a pane another size.
func (e *Editor) splitter(area ui.Rect, size *float64, dragged float64) {
	u := e.ui
	u.Clicked(area)
	if u.Last().Lit || u.Last().Held {
		u.Fill(area, theme.Accent.WithAlpha(0.4), 0)
	}
	if u.Last().Held {
		*size = geom.Clamp(dragged, 40, 800)
	}
}

func (e *Editor) showToolbar() {
	u, t := e.ui, &e.tools
	u.Row(ui.Layout{Gap: 2}, func() {
		u.Theme.Control = barColor
		for _, name := range []string{"File", "Edit", "Entity", "View"} {
			u.MenuButton(name, func() { e.showMenu(name) })
		}
		u.Theme.Control = theme.Control
		u.Space(18)
		for m, label := range []string{"Move", "Turn", "Scale"} {
			if u.Item(label+" ", t.mode == mode(m)) {
				t.mode = mode(m)
			}
			u.Tooltip("%s", []string{"W", "E", "R"}[m])
		}
		u.Space(18)
		t.local = t.local != u.Item("Local ", t.local)
		u.Tooltip("L: move and turn along the entity's own axes")
		t.snap = t.snap != u.Item("Snap ", t.snap)
		u.Tooltip("G: snap to the grid, to 15° and to quarters of the size. Ctrl does the opposite while it is held.")
		u.Column(ui.Layout{Width: 80}, func() {
			u.Dropdown("", &t.grid, gridLabels...)
			u.Tooltip("The grid's step: - and =")
		})
		u.Space(18)
		if u.Button(" ►  Play ") {
			e.viewport.settle(e)
			e.startPlay()
		}
		u.Tooltip("F5")
		name := ui.Style{Align: ui.AlignRight, Color: pick(e.level.Modified(), theme.Accent, theme.Faint)}
		u.TextIn(u.Reserve(controlHeight), name, "%s%s", filepath.Base(e.file), pick(e.level.Modified(), " (not saved)", ""))
	})
}

func (e *Editor) showMenu(name string) {
	u := e.ui
	u.Theme.Control = theme.Control
	u.Column(ui.Layout{Width: 250, Gap: -1}, func() {
		for i := range commands {
			if c := &commands[i]; c.menu == name {
				e.menuItem(c)
			}
		}
		if name == "View" {
			u.Space(6)
			u.Checkbox("Grid", &e.tools.showGrid)
			u.Checkbox("Lights, cameras and joints", &e.tools.showMarkers)
			u.Checkbox("All colliders", &e.tools.showColliders)
			for i := range e.previews {
				u.Checkbox(e.previews[i].Name, &e.previews[i].shown)
			}
			u.Checkbox("Daylight", &e.tools.workLight)
		}
	})
	u.Theme.Control = pick(name == "", theme.Control, barColor)
}

func (e *Editor) menuItem(c *command) {
	u := e.ui
	u.Disabled(!e.canRun(c), func() {
		if u.Item(c.label, false) {
			e.later = append(e.later, func() { e.run(c) })
		}
		area := u.Last().Area
		area.Width -= theme.Padding
		u.TextIn(area, ui.Style{Align: ui.AlignRight, Color: theme.Faint}, "%s", c.shortcut())
	})
}

func (e *Editor) showStatus() {
	u := e.ui
	const countsWidth = 260
	line := ui.Rect{X: theme.Padding, Y: e.screen.Height - statusHeight, Width: e.screen.Width - 2*theme.Padding, Height: statusHeight}
	counts := count(e.level.Len(), "entity", "entities")
	if n := len(e.selection.nodes); n > 0 {
		counts = fmt.Sprintf("%d of %s", n, counts)
	}
	if n := len(e.selection.hidden); n > 0 {
		counts += fmt.Sprintf(", %d hidden", n)
	}
	u.TextIn(line, ui.Style{Align: ui.AlignRight, Color: theme.Faint}, "%s", counts)
	line.Width -= countsWidth
	if n := e.level.FaultCount(); n > 0 {
		area := ui.Rect{X: line.X + line.Width, Y: line.Y, Width: 80, Height: line.Height}
		u.TextIn(area, ui.Style{Color: red, Bold: true}, "%s", count(n, "fault", "faults"))
		if u.Clicked(area) {
			e.selectNextFault()
		}
	}
	text, color := e.hint()
	u.Clip(line, func() { u.TextIn(line, ui.Style{Color: color}, "%s", text) })
}

func (e *Editor) selectNextFault() {
	faulty, next := e.level.Faulty(), 0
	if e.level.HeaderFault != nil {
		faulty = append(faulty, nil) // with nothing selected, the inspector shows the settings
	}
	for i, n := range faulty {
		if n == e.selection.primary() {
			next = (i + 1) % len(faulty)
		}
	}
	e.selectNodes(faulty[next])
}

// hint returns the line that says what has happened, or what can be done.
func (e *Editor) hint() (string, assets.Color) {
	switch err := systems.Assets(e.level.World).Err(); {
	case e.viewport.readout != "":
		return e.viewport.readout, theme.Text
	case e.inspector.awaited != nil:
		return "Click an entity, in the viewport or in the tree.", theme.Accent
	case e.noteLeft > 0:
		return e.note, pick(e.noteBad, red, theme.Text)
	case e.viewport.brush != nil:
		return "Click to place " + e.viewport.brush.asset.label + ", or drag to lay a row or a floor. R turns it, and Escape ends.", theme.Accent
	case err != nil:
		return err.Error(), red
	case len(e.selection.nodes) > 0:
		return "Drag it over surfaces, or by a handle. Arrows nudge, [ and ] turn, End drops, F frames. F1 lists the keys.", theme.Faint
	}
	return "Alt-drag or the middle button orbits, with Shift pans. The right button and WASD fly. F1 lists the keys.", theme.Faint
}

// showBanner says over the viewport that the disk has another version.
func (e *Editor) showBanner() {
	if !e.level.Conflict || e.dialog.open {
		return
	}
	u := e.ui
	u.Panel("conflict", ui.Box{Anchor: ui.Top, Within: e.layout.viewport}, func() {
		u.Row(ui.Layout{Anchor: ui.Left, Gap: 10}, func() {
			u.Styled(ui.Style{Color: theme.Accent}, "Another program has changed the file.")
			if u.Button("Decide…") {
				e.askAboutConflict()
			}
		})
	})
}

func count(n int, one, many string) string { return fmt.Sprint(n, " ", pick(n == 1, one, many)) }

// search is a field whose text counts as it is typed.
func (e *Editor) search(text *string, prompt string) {
	u := e.ui
	u.TextField("", text)
	if draft, typing := u.Draft(); typing {
		*text = draft
	} else if area := u.Last().Area; *text == "" {
		area.X += theme.Size / 2.5
		u.TextIn(area, faint, "%s", prompt)
	}
}

// smallButton is a square button in a row, for a sign.
func (e *Editor) smallButton(sign, tooltip string) (pressed bool) {
	e.ui.Column(ui.Layout{Width: controlHeight - 2}, func() { pressed = e.signIn(e.ui.Reserve(controlHeight), sign, tooltip) })
	return pressed
}

func (e *Editor) signIn(area ui.Rect, sign, tooltip string) (pressed bool) {
	u := e.ui
	pressed = u.Clicked(area)
	if u.Last().Lit {
		u.Fill(area, theme.Text.WithAlpha(0.12), 4)
	}
	u.TextIn(area, ui.Style{Align: ui.AlignCenter, Size: 15, Color: pick(u.Last().Lit, theme.Accent, theme.Faint)}, "%s", sign)
	u.Tooltip("%s", tooltip)
	return pressed
}
