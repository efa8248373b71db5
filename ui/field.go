package ui

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/takt3d/takt/input"
)

// maxFieldLength is the most characters that can be typed into a field.
const maxFieldLength = 1024

// editor is the text field that has the keyboard.
type editor struct {
	id     id
	text   []rune
	shown  string
	caret  int
	all    bool    // everything is selected, so typing replaces it
	scroll float64 // how far the text is moved left
}

// TextField edits a line of text. Enter, Tab or a click elsewhere stores the edit, and then it
// reports true; Escape drops it. While it is being edited the game gets no keys.
func (u *UI) TextField(label string, value *string) (stored bool) {
	key, area, t := u.labelled(label, 10*u.Theme.Size, true)
	e := &u.editor
	switch {
	case e.id == key:
		finished, keep := e.apply(u.now.keys)
		if finished = finished || u.now.pressed && !t.held; finished {
			if e.id, stored = 0, keep; keep {
				*value = e.shown
			}
		}
	case t.clicked && e.id != 0:
		u.reopen = key // after the other field has stored its text
	case t.clicked || u.reopen == key && e.id == 0:
		*e = editor{id: key, text: append(e.text[:0], []rune(*value)...), shown: *value, all: true}
		e.caret, u.reopen, t.held = len(e.text), 0, false
	}
	if label != "" {
		area = area.inset(0, math.Floor(u.Theme.Padding/6))
	}
	if e.id == key || t.lit && label == "" {
		u.Fill(area, u.Theme.Accent, u.controlRadius())
		u.Fill(area.inset(1, 1), u.Theme.Panel.WithAlpha(1), u.controlRadius()-1)
	} else {
		u.Fill(area, u.Theme.Control, u.controlRadius())
	}
	inner := area.inset(u.Theme.Size/2.5, 0)
	if e.id == key {
		u.drawEditor(inner, t.held && u.now.pressed)
	} else {
		b := u.measure(Style{}, 0, *value)
		u.writeClipped(inner, &b)
	}
	return stored
}

func (u *UI) drawEditor(area Rect, pressed bool) {
	e := &u.editor
	b := u.measure(Style{}, 0, e.shown)
	caretAt := func(i int) float64 {
		if b.layout == nil {
			return b.width * float64(i) / float64(max(len(e.text), 1))
		}
		return b.layout.Caret(i) / u.frame.Scale
	}
	if x := u.now.press.X - area.X + e.scroll; pressed {
		e.all = false
		for i := range len(e.text) + 1 {
			if math.Abs(caretAt(i)-x) < math.Abs(caretAt(e.caret)-x) {
				e.caret = i
			}
		}
	}
	caret, outer := caretAt(e.caret), u.at.clip
	e.scroll = max(min(e.scroll, caret, b.width-area.Width), caret-area.Width, 0)
	line := Rect{area.X - e.scroll, area.Y + (area.Height-b.height)/2, b.width, b.height}
	if u.at.clip = outer.intersect(area.inset(-2, 0)); e.all {
		u.Fill(line, u.Theme.Accent.WithAlpha(0.35), 2)
	}
	u.write(line, &b)
	u.Fill(Rect{line.X + caret, line.Y, 1.5, line.Height}, u.Theme.Accent, 0)
	u.at.clip = outer
}

// apply acts on a frame's keys, up to one that ends the edit.
func (e *editor) apply(keys []input.Event) (finished, keep bool) {
	keep = true
	for i := 0; i < len(keys) && !finished; i++ {
		switch k := keys[i]; k.Source {
		case input.KeyEnter, input.KeyNumEnter, input.KeyTab, input.KeyUp, input.KeyDown:
			finished = true
		case input.KeyEscape:
			finished, keep = true, false
		case input.KeyBackspace:
			e.replace(max(e.caret-1, 0), e.caret)
		case input.KeyDelete:
			e.replace(e.caret, min(e.caret+1, len(e.text)))
		case input.KeyLeft:
			e.caret, e.all = max(e.caret-1, 0), false
		case input.KeyRight:
			e.caret, e.all = min(e.caret+1, len(e.text)), false
		case input.KeyHome:
			e.caret, e.all = 0, false
		case input.KeyEnd:
			e.caret, e.all = len(e.text), false
		case input.KeyA:
			e.all = e.all || k.Value > 0
		default:
			if k.Kind == input.Typed && utf8.ValidRune(k.Text) && !unicode.IsControl(k.Text) && (e.all || len(e.text) < maxFieldLength) {
				e.replace(e.caret, e.caret, k.Text)
			}
		}
	}
	if len(keys) > 0 {
		e.shown = string(e.text)
	}
	return finished, keep
}

func (e *editor) replace(from, to int, with ...rune) {
	if e.all {
		from, to, e.all = 0, len(e.text), false
	}
	e.text, e.caret = slices.Replace(e.text, from, to, with...), from+len(with)
}
