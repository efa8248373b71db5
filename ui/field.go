package ui

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/ui/internal/text"
)

// TextField edits a line of text. Enter, Tab or a click elsewhere stores the edit, and then it
// reports true; Escape drops it. While it is being edited the game gets no keys.
func (u *UI) TextField(label string, value *string) (stored bool) {
	_, area, t := u.labelled(label, 10*u.Theme.Size, true)
	if t.clicked && t.id != u.editor.id {
		u.reopen = t.id
	}
	if u.field(label, area, t, value, false, &stored) {
		return stored
	}
	b := u.measure(Style{}, 0, *value)
	u.writeClipped(u.fieldBackground(label, area, t.lit && label == "").inset(u.Theme.Size/2.5, 0), &b)
	return stored
}

// TextArea is a [UI.TextField] of several lines, which wrap. Enter starts a line, and Ctrl+Enter stores the edit.
// The name tells it from others, and is not shown.
func (u *UI) TextArea(name string, value *string, lines int) (stored bool) {
	size := u.Theme.Size
	area := u.take(wish{width: 16 * size, height: math.Ceil(float64(max(lines, 1))*size*text.LineHeight + size/1.25), grow: pick(u.at.row, 1.0, 0)})
	t := u.touch(u.nextID(name), area, true)
	if (t.clicked || t.held && u.now.pressed) && t.id != u.editor.id {
		u.reopen = t.id
	}
	if u.field("", area, t, value, true, &stored) {
		return stored
	}
	inner := u.fieldBackground("", area, t.lit).inset(size/2.5, size/2.5)
	b := u.measure(Style{}, inner.Width, *value)
	u.Clip(inner, func() { u.write(Rect{inner.X, inner.Y, inner.Width, b.height}, &b) })
	return stored
}

// Number edits a number, and reports whether it changed. Dragging sideways changes it by a step for
// each pixel, and Left and Right by ten. A click types it; what is not a finite number is dropped.
func (u *UI) Number(label string, value *float64, step float64) bool {
	before, size := *value, u.Theme.Size
	_, area, t := u.labelled(label, 4*size, true)
	u.lastTarget().adjustable = true
	if t.id != u.editor.id {
		if t.held && u.now.pressed {
			u.scrub = scrub{from: before}
		}
		moved := u.now.drag.X - u.now.press.X
		u.scrub.moved = u.scrub.moved || t.held && math.Abs(moved) > dragThreshold/2
		switch {
		case t.held && u.scrub.moved:
			*value = u.scrub.from + math.Round(moved)*step
		case t.clicked:
			u.reopen = t.id
		case t.steps != 0:
			*value += float64(10*t.steps) * step
		}
	}
	typed, stored := "", false
	if u.reopen == t.id {
		// Twelve digits leave out the rounding of steps such as 0.1.
		typed = strconv.FormatFloat(before, 'g', 12, 64)
	}
	editing := u.field(label, area, t, &typed, false, &stored)
	if stored && len(u.editor.undo) > 0 {
		v, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(typed), ",", ".", 1), 64)
		if err == nil && !math.IsNaN(v) && !math.IsInf(v, 0) {
			*value = v
		}
	}
	if !editing {
		b := u.measure(Style{}, 0, "%.6g", *value)
		u.writeClipped(u.fieldBackground(label, area, t.lit && label == "").inset(size/2.5, 0), &b)
	}
	return math.Float64bits(*value) != math.Float64bits(before)
}

// scrub is a Number that the mouse holds.
type scrub struct {
	from  float64
	moved bool
}

// Draft returns what has been typed so far into the field that was added last, and whether it is being edited.
func (u *UI) Draft() (string, bool) {
	editing := u.last.id != 0 && u.last.id == u.editor.id
	return pick(editing, u.editor.shown, ""), editing
}

// fieldArea leaves a gap between the controls of labelled rows.
func (u *UI) fieldArea(label string, area Rect) Rect {
	return area.inset(0, pick(label != "", math.Floor(u.Theme.Padding/6), 0))
}

func (u *UI) fieldBackground(label string, area Rect, lit bool) Rect {
	area = u.fieldArea(label, area)
	switch {
	case u.Skin.Field.Image != nil:
		u.Draw(area, u.Skin.Field)
		if lit {
			u.Stroke(area, u.Theme.Accent, 1)
		}
	case lit:
		u.Fill(area, u.Theme.Accent, u.controlRadius())
		u.Fill(area.inset(1, 1), u.Theme.Panel.WithAlpha(1), u.controlRadius()-1)
	default:
		u.Fill(area, u.Theme.Control, u.controlRadius())
	}
	return area
}

// field starts, carries on or ends an edit. It reports whether it is going on, and if so has drawn it.
func (u *UI) field(label string, area Rect, t touched, value *string, multiline bool, stored *bool) bool {
	u.lastTarget().field = !u.at.disabled
	e, size := &u.editor, u.Theme.Size
	inner := u.fieldArea(label, area).inset(size/2.5, pick(multiline, size/2.5, 0))
	opens := u.reopen == t.id && e.id == 0 // another field must store its text first
	if opens {
		e.open(t.id, u.at.menu, *value, multiline)
		u.reopen, e.selecting = 0, multiline && t.held
		t.held = e.selecting
	}
	if e.id != t.id {
		u.busy = u.busy || u.reopen != 0
		return false
	}
	if !opens || u.tabbed {
		finished, keep := u.applyKeys(inner.Width)
		if !finished && (u.now.pressed && !t.held || u.now.context || u.reopen != 0 || u.at.disabled) {
			finished, keep = true, true
		}
		if finished {
			e.id, *stored, u.busy = 0, keep, true
			if keep {
				*value = e.shown
			}
			return false
		}
	}
	u.fieldBackground(label, area, true)
	u.drawEditor(inner, t.held, opens || len(u.now.keys) > 0)
	return true
}

// applyKeys acts on the frame's keys, up to one that ends the edit.
func (u *UI) applyKeys(width float64) (finished, keep bool) {
	e := &u.editor
	for _, k := range u.now.keys {
		if k.pad && k.menu != e.menu {
			continue // another player's
		}
		if k.text == 0 {
			u.measureEditor(width)
		}
		finished, keep = e.apply(k, cmp.Or(u.Devices, &u.noDevices))
		if finished {
			u.tabFrom = pick(k.key == input.KeyTab && e.menu == nil, e.id, 0)
			u.tabBack = k.shift
			break
		}
	}
	return finished, keep
}

// followTab, once all of a frame's fields are known, opens the one that Tab went to outside a menu.
func (u *UI) followTab() {
	u.tabbed = false
	if at := u.find(u.tabFrom); at >= 0 {
		if next := u.following(at, pick(u.tabBack, -1, 1), func(t *target) bool { return t.field && t.visible.Height > 0 }); next != at {
			u.reopen, u.tabbed = u.targets[next].id, true
		}
	}
	u.tabFrom = 0
}

// measureEditor lays out the draft, and finds its carets.
func (u *UI) measureEditor(width float64) block {
	e := &u.editor
	b := u.measure(Style{}, pick(e.multiline, width, 0), e.shown)
	e.carets = slices.Grow(e.carets[:0], len(e.text)+1)[:len(e.text)+1]
	if b.layout != nil {
		b.layout.Carets(e.carets)
		for i := range e.carets {
			e.carets[i].X /= u.frame.Scale
		}
		return b
	}
	e.carets[0] = text.Caret{}
	for i, r := range e.text {
		c := e.carets[i]
		e.carets[i+1] = pick(r == '\n', text.Caret{Line: c.Line + 1}, text.Caret{X: c.X + estimatedAdvance*b.Size, Line: c.Line})
	}
	return b
}

func (u *UI) drawEditor(area Rect, held, follow bool) {
	e, b := &u.editor, u.measureEditor(area.Width)
	pitch := b.Size * text.LineHeight
	if !e.multiline {
		area.Y, area.Height = area.Y+(area.Height-b.height)/2, b.height
	}
	if held {
		at := e.nearest(u.now.drag.X-area.X+e.scrollX, int(math.Floor((u.now.drag.Y-area.Y+e.scrollY)/pitch)))
		follow = u.selectAt(at)
	}
	caret := e.carets[e.caret]
	top := float64(caret.Line) * pitch
	if e.multiline && u.under(area, u.cursor) && b.height > area.Height {
		e.scrollY, u.now.wheel = e.scrollY-u.now.wheel*wheelRows*b.Size, 0
	}
	if follow {
		e.scrollY = max(min(e.scrollY, top), top+pitch-area.Height)
	}
	e.scrollX = max(min(e.scrollX, caret.X, b.width-area.Width), caret.X-area.Width, 0)
	e.scrollY = max(min(e.scrollY, b.height-area.Height), 0)
	origin := Rect{area.X - e.scrollX, area.Y - e.scrollY, b.width, b.height}
	u.Clip(area.inset(-2, 0), func() {
		if from, to := e.selection(); from < to && b.layout != nil {
			for _, g := range b.layout.Glyphs { // one by one, since a selection across directions is in pieces
				if g.Rune >= from && g.Rune < to {
					u.Fill(Rect{origin.X + g.X/u.frame.Scale, origin.Y + float64(g.Line)*pitch, g.Advance / u.frame.Scale, pitch}, u.Theme.Accent.WithAlpha(0.35), 0)
				}
			}
		}
		u.write(origin, &b)
		u.Fill(Rect{origin.X + caret.X, origin.Y + top, 1.5, pitch}, u.Theme.Accent, 0)
	})
}

// selectAt acts on the mouse, which is held at a place in the text, and reports whether it moved the caret.
func (u *UI) selectAt(at int) bool {
	e := &u.editor
	switch {
	case !u.now.pressed:
		if e.selecting {
			e.moveTo(at, true)
		}
		return e.selecting
	case u.clicks == 1:
		e.moveTo(at, u.shift)
	case u.clicks == 2:
		e.anchor, e.caret = e.skip(at, -1, true), e.skip(at, 1, true)
	default:
		e.anchor, e.caret = 0, len(e.text)
	}
	e.selecting = u.clicks == 1
	return true
}
