package ui

import (
	"unicode"

	"github.com/takt3d/takt/geom"
)

// target is a widget that can be clicked.
type target struct {
	id, panel     id
	scroll        id // that it is in
	area, visible Rect
	focusable     bool
	adjustable    bool // Left and Right change it, and do not leave it
	field         bool // of text
}

// touched is what the player is doing to a widget.
type touched struct {
	id                 id // 0 for one that takes no input
	area               Rect
	lit, held, clicked bool
	steps              int // of Left and Right
}

// under reports whether a point is over a part of the current panel that shows.
func (u *UI) under(area Rect, at geom.Vec2) bool {
	return u.hovered == u.at.panel && area.intersect(u.at.clip).Contains(at)
}

// nextID knows a widget by the letters of its label, which leaves numbers free to change, and by how many have had those.
func (u *UI) nextID(label string) id {
	key := u.at.scope
	for _, r := range label {
		if unicode.IsLetter(r) {
			key = key.numbered(int(r))
		}
	}
	key, _ = u.countedID(key)
	return key
}

// countedID tells apart the widgets of a frame that have one key.
func (u *UI) countedID(key id) (unique id, count int) {
	u.alike[key]++
	return key.numbered(-1 - u.alike[key]), u.alike[key]
}

func (u *UI) touch(key id, area Rect, focusable bool) touched {
	visible, m := area.intersect(u.at.clip), u.at.menu
	u.targets = append(u.targets, target{id: key, panel: u.at.panel, scroll: u.at.scroll, area: area, visible: visible, focusable: focusable && !u.at.disabled})
	u.last = touched{id: key, area: area}
	if u.at.disabled {
		return u.last
	}
	if u.now.pressed && u.pressedIn == u.at.panel && visible.Contains(u.now.press) {
		u.active = key
	}
	t, over := &u.last, u.under(area, u.cursor)
	t.lit, t.held = over, u.active == key
	t.clicked = t.held && u.now.released && visible.Contains(u.now.drag) && u.carried.payload == nil
	if m != nil && m.active {
		dragging := u.carried.payload != nil
		if focusable && (over && u.now.moved && (u.active == 0 || dragging) || t.held && !dragging) {
			m.focus, m.pointed = key, true
		}
		if m.focus == key {
			m.focusAt = len(u.targets) - 1
		}
		t.lit, t.clicked = m.focus == key, t.clicked || m.confirmed == key
		if m.adjusted == key {
			t.steps = m.steps
		}
	}
	return *t
}

func (u *UI) lastTarget() *target { return &u.targets[len(u.targets)-1] }

// Clicked makes an area of a panel a button that draws nothing, and reports whether it was pressed.
func (u *UI) Clicked(area Rect) bool { return u.touch(u.nextID(""), area, true).clicked }

// State is what the player is doing to a widget.
type State struct {
	Area          Rect
	Lit           bool // it has the focus; or outside a menu, the cursor
	Held          bool // the mouse button went down on it, and is still down
	DoubleClicked bool
}

// Last returns the state of the widget, row or column that was added last.
func (u *UI) Last() State {
	t := u.last
	return State{
		Area: t.area, Lit: t.lit || t.id == 0 && u.under(t.area, u.cursor), Held: t.held,
		DoubleClicked: t.held && t.clicked && u.clicks%2 == 0,
	}
}

// Focus gives the focus of its menu to the widget that was added last. If that is a text field, it is edited.
func (u *UI) Focus() {
	if m := u.at.menu; m != nil && u.last.id != 0 {
		m.focus, m.moved = u.last.id, true
	}
	if u.last.id != 0 && u.last.id != u.editor.id && u.targets[u.find(u.last.id)].field {
		u.reopen = u.last.id
	}
	u.busy = true
}
