package ui

// dragThreshold is how far the mouse moves with its button down before a click becomes a drag.
const dragThreshold = 6

// carried is what is being dragged.
type carried struct {
	payload  any // nil for nothing
	from     id
	dropping bool // it is let go in this frame
}

// Drag lets the widget that was added last be dragged, and reports whether it is. The mouse drags
// it. In a menu, X on the keyboard or a gamepad picks it up, the focus carries it, and X or the
// confirm button puts it down. Escape or B cancels. Preview, if not nil, adds what is seen to move.
func Drag[T any](u *UI, payload T, preview func()) bool {
	t, m := u.last, u.at.menu
	if t.id == 0 {
		panic("ui: Drag must follow a widget that takes input, such as a Slot, an Item or Clicked")
	}
	if t.held && u.carried.payload == nil && u.now.drag.Sub(u.now.press).Len() > dragThreshold {
		u.carried = carried{payload: payload, from: t.id}
	}
	if m != nil {
		m.canDrag = true
		if m.grabbed == t.id {
			m.carried = carried{payload: payload, from: t.id}
		}
	}
	var beside Rect
	switch {
	case u.carried.from == t.id && !u.carried.dropping:
		beside = Rect{X: u.cursor.X + 4, Y: u.cursor.Y}
	case m != nil && m.carried.from == t.id && !m.carried.dropping:
		centre := m.focusArea.Center()
		beside = Rect{X: centre.X, Y: centre.Y}
	default:
		return false
	}
	u.busy = true
	u.Fill(t.area, u.Theme.Panel.WithAlpha(0.6), u.controlRadius())
	if preview != nil {
		u.panel(t.id.named("preview"), panelSpec{Box: Box{Within: beside, Plain: true}, layer: hintLayer, beside: true}, preview)
	}
	return true
}

// Drop lets what [Drag] was given be put on the widget, row or column that was added last, if it is a T.
// It marks the place while one is over it, and returns it in the frame in which it is let go.
func Drop[T any](u *UI) (payload T, dropped bool) {
	t, c := u.last, &u.carried
	over := u.under(t.area, u.cursor)
	if m := u.at.menu; m != nil && m.carried.payload != nil {
		c, over = &m.carried, t.id != 0 && m.focus == t.id
	}
	carrying, fits := c.payload.(T)
	if !fits || !over || u.at.disabled || t.id == c.from {
		return payload, false
	}
	if !c.dropping {
		u.Stroke(t.area, u.Theme.Accent, 2)
		return payload, false
	}
	c.payload, u.busy = taken{}, true
	return carrying, true
}

// taken stands for a payload until the end of the frame in which it was dropped, so that the release is no click.
type taken struct{}

// Carried returns what the mouse is dragging, if it is a T, and whether it is let go in this frame.
// It is for a drop outside any panel, as into the world.
func Carried[T any](u *UI) (payload T, carrying, released bool) {
	payload, carrying = u.carried.payload.(T)
	return payload, carrying, carrying && u.carried.dropping
}
