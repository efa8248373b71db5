package ui

import (
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
)

// A gamepad has no key repeat of its own. These are in seconds.
const repeatDelay, repeatPeriod = 0.4, 0.09

// Two presses within this time and distance are a double click.
const doubleClickSeconds, doubleClickReach = 0.4, 5

// keyPress is a key, a typed character, or a gamepad's button as the key that does the same.
type keyPress struct {
	key         input.Source
	text        rune
	shift, ctrl bool
	pad         bool
	menu        *menuState // that it was for, if any
}

// gestures is what the player did in one frame.
type gestures struct {
	pressed, released bool
	context           bool // the right button went down
	moved             bool
	press, drag       geom.Vec2 // where the button went down, and where it is or came up
	wheel             float64
	keys              []keyPress
}

type interaction struct {
	cursor           geom.Vec2
	down             bool
	shift, ctrl, alt bool
	now, pending     gestures
	backlog          backlog

	hovered, pressedIn id // the panels under the cursor and under the press
	active             id // what the button went down on
	last               touched
	chosen             int // counts the buttons and items that have been pressed

	clicks     int // in quick succession
	sinceClick float64
	clickedAt  geom.Vec2

	carried carried // by the mouse
	pads    [16]padState
}

type padState struct {
	stick    [2]input.Source // the key that each axis is pushed towards
	held     input.Source
	repeatIn float64
}

// menuFor returns the topmost menu of the latest frame that a player works, or nil.
func (u *UI) menuFor(player int) *menuState {
	for _, p := range slices.Backward(u.panels) {
		if p.menu != nil && (p.owner == anyone || p.owner == player) {
			return p.menu
		}
	}
	return nil
}

func (u *UI) menuOfPad(pad int) *menuState {
	if u.Devices == nil {
		return u.menuFor(pad)
	}
	// A pad that nobody has, or that has only now shown itself, works only the menus that are for anyone.
	owner, owned := u.Devices.PadOwner(pad)
	return u.menuFor(pick(owned, owner, anyone))
}

// panelAt returns the panel of the latest frame that gets a click at a point.
func (u *UI) panelAt(at geom.Vec2) id {
	for _, p := range slices.Backward(u.panels) {
		if p.menu != nil && p.owner <= 0 || !p.plain && p.area.Contains(at) { // the mouse is the first player's
			return p.id
		}
		for i := range u.targets {
			if t := &u.targets[i]; t.panel == p.id && t.visible.Contains(at) {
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
		return u.takePointer(e)
	case e.Kind == input.FocusLost:
		u.backlog.events = u.backlog.events[:0]
		u.down, u.shift, u.ctrl, u.alt, u.carried = false, false, false, false, carried{}
		clear(u.pads[:])
		return false
	case e.Pad < 0 || e.Pad >= len(u.pads):
		return false
	case e.Kind == input.PadDisconnected:
		u.pads[e.Pad] = padState{}
		return false
	case e.Kind == input.Typed && u.Typing():
		g.keys = append(g.keys, keyPress{text: e.Text})
		return true
	case e.Kind != input.Changed && e.Kind != input.Repeated:
		return false
	case e.Source.IsPad():
		return u.takePad(e)
	case e.Source == input.MouseX || e.Source == input.MouseY:
		return u.down && u.active != 0
	case e.Source >= input.MouseLeft:
		return u.takePointer(e)
	}
	return u.takeKey(e)
}

func (u *UI) inUnits(pixels geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: pixels.X / u.zoom, Y: pixels.Y / u.zoom}
}

func (u *UI) applyPointer(e input.Event) bool {
	g := &u.pending
	if e.Kind == input.CursorMoved {
		at := u.inUnits(e.Cursor)
		g.moved, u.cursor = g.moved || at != u.cursor, at
		if u.down {
			g.drag = at
		}
		return false
	}
	over := u.panelAt(u.cursor) != 0
	switch {
	case e.Source == input.WheelY && over:
		g.wheel += e.Value
	case e.Source == input.MouseRight && e.Value > 0:
		g.context = true
	case e.Source == input.MouseLeft && e.Value > 0:
		g.pressed, g.released, g.press, g.drag, u.down = true, false, u.cursor, u.cursor, true
		again := u.sinceClick < doubleClickSeconds && u.cursor.Sub(u.clickedAt).Len() < doubleClickReach
		u.clicks, u.sinceClick, u.clickedAt = pick(again, u.clicks+1, 1), 0, u.cursor
	case e.Source == input.MouseLeft && u.down:
		g.released, g.drag, u.down = true, u.cursor, false
	}
	return over
}

func (u *UI) takeKey(e input.Event) bool {
	down, menu := e.Value > 0 || e.Kind == input.Repeated, u.menuFor(0)
	switch e.Source {
	case input.KeyLeftShift, input.KeyRightShift:
		u.shift = down
	case input.KeyLeftControl, input.KeyRightControl, input.KeyLeftSuper, input.KeyRightSuper:
		u.ctrl = down
	case input.KeyLeftAlt, input.KeyRightAlt:
		u.alt = down
	case input.KeyEnter, input.KeyNumEnter, input.KeySpace, input.KeyEscape:
		down = down && (e.Kind != input.Repeated || u.editor.id != 0 && u.editor.multiline)
	}
	if e.Source == input.KeyEscape && u.carried.payload != nil {
		u.carried, u.active = carried{}, 0
		return true
	}
	taken := u.Typing() && (e.Source < input.KeyF1 || e.Source > input.KeyF12) || menu.wants(e.Source)
	if taken && down {
		// Windows reports AltGr, which types letters, as Ctrl with Alt.
		u.pending.keys = append(u.pending.keys, keyPress{key: e.Source, shift: u.shift, ctrl: u.ctrl && !u.alt, menu: menu})
	}
	return taken
}

var padKeys = map[input.Source]input.Source{
	input.PadA: input.KeyEnter, input.PadB: input.KeyEscape, input.PadX: input.KeyX,
	input.PadUp: input.KeyUp, input.PadDown: input.KeyDown, input.PadLeft: input.KeyLeft, input.PadRight: input.KeyRight,
	input.PadLeftBumper: input.KeyPageUp, input.PadRightBumper: input.KeyPageDown,
}

func isArrow(key input.Source) bool { return key >= input.KeyLeft && key <= input.KeyDown }

func (u *UI) takePad(e input.Event) bool {
	pad, menu := &u.pads[e.Pad], u.menuOfPad(e.Pad)
	key, down := padKeys[e.Source], e.Value > 0
	taken := menu.wants(key) || key == input.KeyEscape && menu != nil && u.editor.id != 0 && u.editor.menu == menu
	if e.Source == input.PadLeftX || e.Source == input.PadLeftY {
		const push, letGo = 0.6, 0.4 // apart, so that a stick which trembles moves once
		axis := int(e.Source - input.PadLeftX)
		ways := [2][2]input.Source{{input.KeyLeft, input.KeyRight}, {input.KeyDown, input.KeyUp}}[axis]
		way := pick(e.Value > 0, ways[1], ways[0])
		switch tilt := math.Abs(e.Value); {
		case tilt > push && pad.stick[axis] != way:
			key, down, pad.stick[axis] = way, true, way
		case tilt < letGo:
			key, down, pad.stick[axis] = pad.stick[axis], false, 0
		}
		taken = menu != nil
	}
	if !down && pad.held == key {
		pad.held = 0
	} else if down && key != 0 && taken {
		u.pending.keys = append(u.pending.keys, keyPress{key: key, pad: true, menu: menu})
		if isArrow(key) {
			pad.held, pad.repeatIn = key, repeatDelay
		}
	}
	return taken
}

// beginInput acts on the events since the last frame, whose panels and targets are still there.
func (u *UI) beginInput() {
	u.catchUp()
	for i := range u.pads {
		pad := &u.pads[i]
		if pad.held == 0 {
			continue
		}
		press := keyPress{key: pad.held, pad: true, menu: u.menuOfPad(i)}
		pad.repeatIn, u.busy = pad.repeatIn-u.frame.Seconds, true
		if pad.repeatIn <= 0 && press.menu != nil && !slices.Contains(u.pending.keys, press) {
			u.pending.keys, pad.repeatIn = append(u.pending.keys, press), repeatPeriod
		}
	}
	if u.now.released || !u.down && !u.pending.released {
		u.active = 0
	}
	u.sinceClick += u.frame.Seconds
	u.now, u.pending = u.pending, gestures{keys: u.now.keys[:0], press: u.pending.press, drag: u.pending.drag}
	if i := slices.IndexFunc(u.now.keys, func(k keyPress) bool { return k.key == input.KeyTab }); i >= 0 && (u.editor.id != 0 || u.tabbed) {
		// What follows is for the next field, which may have been passed already in this frame.
		u.pending.keys, u.now.keys = append(u.pending.keys, u.now.keys[i+1:]...), u.now.keys[:i+1]
	}
	if u.editor.id != 0 && u.now.pressed && u.now.released {
		// The press stores the edit, which must come before whatever the click does.
		u.now.released, u.pending.released, u.busy = false, true, true
	}
	u.hovered, u.pressedIn = u.panelAt(u.cursor), u.panelAt(u.now.press)
	if u.now.pressed {
		u.active = 0
	}
	if u.find(u.editor.id) < 0 {
		u.editor.id = 0
	}
	if u.find(u.reopen) < 0 {
		u.reopen = 0
	}
	if u.carried.dropping {
		u.carried = carried{}
	}
	u.carried.dropping = u.carried.payload != nil && !u.down
	u.navigate()
}

// Cursor returns where the mouse is, in the UI's units.
func (u *UI) Cursor() geom.Vec2 { return u.cursor }

// HasCursor reports whether the mouse is over a panel, or holds one of its widgets, other than to [Drag] it.
func (u *UI) HasCursor() bool { return u.hovered != 0 || u.active != 0 && u.carried.payload == nil }

// Typing reports whether a text field has the keyboard.
func (u *UI) Typing() bool { return u.editor.id != 0 || u.tabFrom != 0 }
