package ui

import (
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
)

// maxBacklog is the most events that wait. Only a UI that is given no frames gets there.
const maxBacklog = 256

// backlog is what the mouse has done since a click or a drag that the widgets have yet to act on. A slow frame may
// hold several, and widgets see one in a frame, with the cursor where it ended.
type backlog struct {
	events []input.Event
	cursor geom.Vec2 // after them
}

// gestureEnding reports whether the button has come up after a press in a panel, and a frame has yet to act on that.
func (u *UI) gestureEnding() bool {
	return u.pending.released && u.panelAt(u.pending.press) != 0 || u.carried.payload != nil && !u.down && !u.carried.dropping
}

// takePointer takes an event of the cursor, the buttons or the wheel.
func (u *UI) takePointer(e input.Event) bool {
	b := &u.backlog
	if len(b.events) == 0 && !u.gestureEnding() {
		return u.applyPointer(e)
	}
	if len(b.events) == 0 {
		b.cursor = u.cursor
	}
	if e.Kind == input.CursorMoved {
		b.cursor = u.inUnits(e.Cursor)
		if last := len(b.events) - 1; last >= 0 && b.events[last].Kind == input.CursorMoved {
			b.events = b.events[:last]
		}
	}
	if len(b.events) == maxBacklog {
		u.applyPointer(b.events[0])
		b.events = slices.Delete(b.events, 0, 1)
	}
	b.events = append(b.events, e)
	return e.Kind != input.CursorMoved && u.panelAt(b.cursor) != 0
}

// catchUp applies the events that wait, as far as the end of the next click or drag.
func (u *UI) catchUp() {
	b, done := &u.backlog, 0
	for ; done < len(b.events) && !u.gestureEnding(); done++ {
		u.applyPointer(b.events[done])
	}
	b.events = slices.Delete(b.events, 0, done)
	u.busy = u.busy || len(b.events) > 0
}
