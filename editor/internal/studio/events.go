package studio

import (
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
)

// modifiers is a set of the keys that change what another does.
type modifiers uint8

const (
	ctrl modifiers = 1 << iota
	shift
	alt
)

// An event is one that the panes did not want, with the state of the devices at its moment. A slow frame may hold a
// whole drag, so events are taken in order.
type event struct {
	input.Event
	cursor geom.Vec2
	with   modifiers
}

func (v event) pressed(s input.Source) bool {
	return v.Kind == input.Changed && v.Source == s && v.Value > 0
}

func (v event) released(s input.Source) bool {
	return v.Kind == input.Changed && v.Source == s && v.Value == 0
}

// devices is the editor's own view of the keyboard and the mouse, since the game's sees nothing that the editor takes.
type devices struct {
	down   map[input.Source]bool
	cursor geom.Vec2
	// waiting has not been seen by anything yet, and events by the panes alone.
	waiting []input.Event
	events  []event
	// entered and escaped say that Enter or Escape was pressed in this frame, which a text field does not tell apart.
	entered, escaped bool
	clickedWith      modifiers
}

func (d *devices) modifiers() (with modifiers) {
	if d.down[input.KeyLeftControl] || d.down[input.KeyRightControl] || d.down[input.KeyLeftSuper] || d.down[input.KeyRightSuper] {
		with |= ctrl
	}
	if d.down[input.KeyLeftShift] || d.down[input.KeyRightShift] {
		with |= shift
	}
	if d.down[input.KeyLeftAlt] || d.down[input.KeyRightAlt] {
		with |= alt
	}
	return with
}

func (d *devices) note(in input.Event) {
	if d.down == nil {
		d.down = map[input.Source]bool{}
	}
	switch {
	case in.Kind == input.CursorMoved:
		d.cursor = in.Cursor
	case in.Kind == input.FocusLost:
		clear(d.down)
	case in.Kind == input.Changed && in.Source < input.MouseX:
		d.down[in.Source] = in.Value > 0
		d.entered = d.entered || d.down[input.KeyEnter] || d.down[input.KeyNumEnter]
		d.escaped = d.escaped || d.down[input.KeyEscape]
		if in == input.Press(input.MouseLeft) {
			d.clickedWith = d.modifiers()
		}
	}
}

func (d *devices) endFrame() { d.events, d.entered, d.escaped = d.events[:0], false, false }

// take sees each event before the game does, and reports whether to keep it from the game.
func (e *Editor) take(in input.Event) bool {
	if e.play.on && len(e.devices.waiting) == 0 {
		return e.route(in)
	}
	e.devices.waiting = append(e.devices.waiting, in)
	return true
}

// routeAction routes the events that wait, up to one that may change what the next are for: a click may open a field,
// and a key a dialog. It reports whether it came to one.
func (e *Editor) routeAction() (ended bool) {
	d, routed := &e.devices, 0
	for ; routed < len(d.waiting) && !ended; routed++ {
		v := event{Event: d.waiting[routed]}
		isKey := v.Source < input.MouseLeft && v.pressed(v.Source)
		endsTyping := v.Source == input.KeyEnter || v.Source == input.KeyNumEnter || v.Source == input.KeyEscape || v.Source == input.KeyTab
		ended = v.released(input.MouseLeft) || v.released(input.MouseRight) || isKey && (endsTyping || !e.ui.Typing())
		e.route(v.Event)
	}
	d.waiting = slices.Delete(d.waiting, 0, routed)
	return ended
}

// route gives an event to the panes or keeps it for the viewport, and reports whether it is not for the game.
func (e *Editor) route(in input.Event) bool {
	d := &e.devices
	d.note(in)
	v := event{in, d.cursor, d.modifiers()}
	isMouse := in.Source >= input.MouseLeft && !in.Source.IsPad()
	if e.play.on && (isMouse && e.ui.Devices.CursorLocked() && in.Value != 0 || in.Source.IsPad()) {
		return e.play.paused
	}
	saves := v.pressed(input.KeyS) && v.with == ctrl
	if saves && e.ui.Typing() {
		e.ui.Take(input.Press(input.KeyEnter)) // what has been typed is saved too
	}
	forPanes := !saves && e.ui.Take(in)
	if !forPanes || in.Kind == input.Changed && in.Value == 0 {
		d.events = append(d.events, v)
	}
	return !e.play.on || e.play.paused || forPanes || playCommand(v) != nil
}

// handleEvents gives the frame's events to the commands and the viewport.
func (e *Editor) handleEvents(dt float64) {
	for _, v := range e.devices.events {
		if v.pressed(input.KeyEscape) && e.inspector.awaited != nil {
			e.inspector.awaited = nil
		} else if !e.camera.handle(e, v) && !e.viewport.handle(e, v) && !e.modal() {
			e.runShortcut(v)
		}
	}
	e.devices.endFrame()
	e.camera.fly(&e.devices, dt)
	e.viewport.update(e, dt)
}

// modal is true while a dialog has the keyboard.
func (e *Editor) modal() bool { return e.chooser.open || e.dialog.open }
