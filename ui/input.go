package ui

import (
	"math"
	"slices"
	"unicode"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
)

// A gamepad has no key repeat of its own. These are in seconds.
const repeatDelay, repeatPeriod = 0.4, 0.09

// gestures is what the player did in one frame.
type gestures struct {
	pressed, released bool
	moved             bool
	press, drag       geom.Vec2 // where the button went down, and where it is or came up
	wheel             float64
	keys              []input.Event // of the keyboard, and those of gamepads as their keys
}

type interaction struct {
	cursor       geom.Vec2
	down         bool
	shift, ctrl  bool
	now, pending gestures

	hovered, pressedIn id // the panels under the cursor and under the press

	active     id // what the button went down on
	focus      id
	focusAt    int // in targets, when it was last seen
	menu       id
	focusMoved bool
	// What the keys did to the focus in this frame.
	confirmed id
	adjusted  id
	steps     int

	stick    [2]input.Source // the key that each axis is pushed towards
	held     input.Source
	repeatIn float64
}

// target is a widget that can be clicked.
type target struct {
	id, panel     id
	area, visible Rect
	focusable     bool
	adjustable    bool // Left and Right change it, and do not leave it
}

func menuOf(panels []panel) id {
	for _, p := range slices.Backward(panels) {
		if p.menu {
			return p.id
		}
	}
	return 0
}

// panelAt returns the panel of the latest frame that gets a click at a point.
func (u *UI) panelAt(panels []panel, at geom.Vec2) id {
	for _, p := range slices.Backward(panels) {
		if p.menu || !p.plain && p.area.Contains(at) {
			return p.id
		}
		for _, t := range u.targets {
			if t.panel == p.id && t.visible.Contains(at) {
				return p.id
			}
		}
	}
	return 0
}

// Take gives the UI an event, and reports whether it is for the UI alone. It suits [input.Devices.Filter].
func (u *UI) Take(e input.Event) bool {
	g := &u.pending
	switch {
	case e.Kind == input.CursorMoved:
		if g.moved, u.cursor = g.moved || e.Cursor != u.cursor, e.Cursor; u.down {
			g.drag = e.Cursor
		}
		return false
	case e.Kind == input.FocusLost || e.Kind == input.PadDisconnected:
		u.down, u.shift, u.ctrl, u.held = false, false, false, 0
		return false
	case e.Kind == input.Typed && u.editor.id != 0:
		g.keys = append(g.keys, e)
		return true
	case e.Kind != input.Changed && e.Kind != input.Repeated:
		return false
	case e.Source.IsPad():
		return u.takePad(e)
	case e.Source >= input.MouseLeft:
		return u.takeMouse(e)
	}
	return u.takeKey(e)
}

func (u *UI) takeMouse(e input.Event) bool {
	g, over := &u.pending, u.panelAt(u.panels, u.cursor) != 0
	switch {
	case e.Source == input.MouseX || e.Source == input.MouseY:
		return u.down && u.active != 0
	case e.Source == input.WheelY && over:
		g.wheel += e.Value
	case e.Source == input.MouseLeft && e.Value > 0:
		g.pressed, g.released, g.press, g.drag, u.down = true, false, u.cursor, u.cursor, true
	case e.Source == input.MouseLeft && u.down:
		g.released, g.drag, u.down = true, u.cursor, false
	}
	return over
}

func (u *UI) takeKey(e input.Event) bool {
	down, taken := e.Value > 0 || e.Kind == input.Repeated, u.editor.id != 0
	switch e.Source {
	case input.KeyLeftShift, input.KeyRightShift:
		u.shift = down
	case input.KeyLeftControl, input.KeyRightControl, input.KeyLeftSuper, input.KeyRightSuper:
		u.ctrl = down
	case input.KeyEnter, input.KeyNumEnter, input.KeySpace:
		taken, down = taken || menuOf(u.panels) != 0, down && e.Kind != input.Repeated
	case input.KeyUp, input.KeyDown, input.KeyLeft, input.KeyRight, input.KeyTab:
		taken = taken || menuOf(u.panels) != 0
	}
	if e.Source >= input.KeyF1 && e.Source <= input.KeyF12 {
		return false
	}
	if taken && down {
		u.pushKey(e.Source)
	}
	return taken
}

// pushKey queues a key. Value carries the modifier that held when it was pressed.
func (u *UI) pushKey(key input.Source) {
	e := input.Event{Source: key}
	if key == input.KeyTab && u.shift || key != input.KeyTab && u.ctrl {
		e.Value = 1
	}
	u.pending.keys = append(u.pending.keys, e)
}

var padKeys = map[input.Source]input.Source{
	input.PadA: input.KeyEnter, input.PadUp: input.KeyUp, input.PadDown: input.KeyDown,
	input.PadLeft: input.KeyLeft, input.PadRight: input.KeyRight,
}

func (u *UI) takePad(e input.Event) bool {
	key, down := padKeys[e.Source], e.Value > 0
	if e.Source == input.PadLeftX || e.Source == input.PadLeftY {
		const push, letGo = 0.6, 0.4
		axis := int(e.Source - input.PadLeftX)
		ways := [2][2]input.Source{{input.KeyLeft, input.KeyRight}, {input.KeyDown, input.KeyUp}}[axis]
		way := ways[0]
		if e.Value > 0 {
			way = ways[1]
		}
		switch tilt := math.Abs(e.Value); {
		case tilt > push && u.stick[axis] != way:
			key, down, u.stick[axis] = way, true, way
		case tilt < letGo:
			key, down, u.stick[axis] = u.stick[axis], false, 0
		}
	} else if key == 0 {
		return false
	}
	inMenu := menuOf(u.panels) != 0
	if !down && u.held == key {
		u.held = 0
	} else if down && key != 0 && inMenu {
		if u.pushKey(key); key != input.KeyEnter {
			u.held, u.repeatIn = key, repeatDelay
		}
	}
	return inMenu
}

// beginInput acts on the events since the last frame, whose panels and targets are still there.
func (u *UI) beginInput() {
	if u.repeatIn -= u.frame.Seconds; u.held != 0 && u.repeatIn <= 0 && len(u.pending.keys) == 0 {
		u.pushKey(u.held)
		u.repeatIn = repeatPeriod
	}
	if u.now.released || !u.down && !u.pending.released {
		u.active = 0
	}
	u.now, u.pending = u.pending, gestures{keys: u.now.keys[:0], drag: u.pending.drag}
	if u.editor.id != 0 && u.now.pressed && u.now.released {
		// The press stores the edit, which must come before whatever the click does.
		u.now.released, u.pending.released = false, true
	}
	u.hovered, u.pressedIn = u.panelAt(u.panels, u.cursor), u.panelAt(u.panels, u.now.press)
	if u.now.pressed {
		u.active = 0
	}
	if u.find(u.editor.id) < 0 {
		u.editor.id = 0
	}
	u.navigate()
}

// under reports whether a point is over a part of the current panel that shows.
func (u *UI) under(area Rect, at geom.Vec2) bool {
	return u.hovered == u.at.panel && area.intersect(u.at.clip).Contains(at)
}

// touched is what the player is doing to a widget.
type touched struct {
	lit, held, clicked bool
	steps              int // of Left and Right
}

// nextID knows a widget by the letters of its label, which leaves numbers free to change, and by how many have had those.
func (u *UI) nextID(label string) id {
	key := u.at.scope
	for _, r := range label {
		if unicode.IsLetter(r) {
			key = key.numbered(int(r))
		}
	}
	u.alike[key]++
	return key.numbered(-1 - u.alike[key])
}

func (u *UI) touch(key id, area Rect, focusable bool) touched {
	visible := area.intersect(u.at.clip)
	u.targets = append(u.targets, target{id: key, panel: u.at.panel, area: area, visible: visible, focusable: focusable})
	over, inMenu := u.under(area, u.cursor), u.at.panel == u.menu
	if u.now.pressed && u.pressedIn == u.at.panel && visible.Contains(u.now.press) {
		u.active = key
	}
	if focusable && inMenu && (over && u.now.moved && u.active == 0 || u.active == key) {
		u.focus = key
	}
	if u.focus == key {
		u.focusAt = len(u.targets) - 1
	}
	t := touched{lit: inMenu && u.focus == key || !inMenu && over, held: u.active == key}
	t.clicked = t.held && u.now.released && visible.Contains(u.now.drag) || u.confirmed == key
	if u.adjusted == key {
		t.steps = u.steps
	}
	return t
}

// Clicked makes an area of a panel a button that draws nothing, and reports whether it was pressed.
func (u *UI) Clicked(area Rect) bool { return u.touch(u.nextID(""), area, true).clicked }
