package ui

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"

	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/ui/internal/text"
)

// The most characters that can be typed into a field and into an area, and the most steps that can be undone.
const maxFieldLength, maxAreaLength, maxUndo = 1024, maxTextBytes / utf8.UTFMax, 100

// editor is the text field that has the keyboard.
type editor struct {
	id        id
	menu      *menuState // that it is in, if any
	multiline bool
	draft
	text       []rune // of the draft
	stops      []int  // where the caret can be: between grapheme clusters, and at both ends
	undo, redo []draft
	typing     bool // the last change was a typed character, so the next joins its step of undo

	carets           []text.Caret // for each place in the text, in logical pixels
	column           float64      // that Up and Down keep to; negative for the caret's own
	scrollX, scrollY float64
	selecting        bool // with the mouse
	segmenter        segmenter.Segmenter
}

// draft is the text, with the selection from anchor to caret.
type draft struct {
	shown         string
	caret, anchor int
}

// open starts to edit a value. A single line is all selected, so that typing replaces it.
func (e *editor) open(key id, menu *menuState, value string, multiline bool) {
	*e = editor{id: key, menu: menu, multiline: multiline, text: e.text, stops: e.stops, carets: e.carets, column: -1}
	n := utf8.RuneCountInString(value)
	e.restore(draft{value, n, pick(multiline, n, 0)})
}

func (e *editor) restore(d draft) {
	e.draft, e.text, e.stops = d, append(e.text[:0], []rune(d.shown)...), append(e.stops[:0], 0)
	e.segmenter.Init(e.text)
	for clusters := e.segmenter.GraphemeIterator(); clusters.Next(); {
		cluster := clusters.Grapheme()
		e.stops = append(e.stops, cluster.Offset+len(cluster.Text))
	}
}

// leavesBy reports whether a key ends the edit and moves the focus.
func (e *editor) leavesBy(key input.Source) bool {
	return key == input.KeyTab || !e.multiline && (key == input.KeyUp || key == input.KeyDown)
}

func (e *editor) selection() (from, to int) { return min(e.caret, e.anchor), max(e.caret, e.anchor) }

// beside returns the next stop in a direction.
func (e *editor) beside(at, step int) int {
	i, exact := slices.BinarySearch(e.stops, at)
	if exact || step < 0 {
		i += step
	}
	return e.stops[min(max(i, 0), len(e.stops)-1)]
}

func isWord(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) || r == '_' }

// skip passes the clusters in a direction for as long as they are, or are not, part of a word.
func (e *editor) skip(at, step int, word bool) int {
	for next := e.beside(at, step); next != at && isWord(e.text[min(at, next)]) == word; next = e.beside(at, step) {
		at = next
	}
	return at
}

// step returns where a cluster, or with Ctrl a word, takes the caret.
func (e *editor) step(step int, byWord bool) int {
	if byWord {
		return e.skip(e.skip(e.caret, step, false), step, true)
	}
	return e.beside(e.caret, step)
}

// nearest returns the stop on a line that is nearest to x.
func (e *editor) nearest(x float64, line int) int {
	if line < 0 && e.multiline {
		return 0
	}
	best, least := len(e.text), 1e18
	for _, i := range e.stops {
		c := e.carets[i]
		if distance := max(c.X-x, x-c.X); (c.Line == line || !e.multiline) && distance < least {
			best, least = i, distance
		}
	}
	return best
}

// lineEnd returns the first or last stop of the caret's line.
func (e *editor) lineEnd(step int) int {
	at := e.caret
	for next := e.beside(at, step); next != at && e.carets[next].Line == e.carets[at].Line; next = e.beside(at, step) {
		at = next
	}
	return at
}

func (e *editor) moveTo(at int, extend bool) {
	e.caret, e.anchor, e.column, e.typing = at, pick(extend, e.anchor, at), -1, false
}

// move acts on a key that moves the caret.
func (e *editor) move(k keyPress) {
	step := pick(k.key == input.KeyLeft || k.key == input.KeyUp || k.key == input.KeyHome, -1, 1)
	from, to := e.selection()
	switch {
	case k.key == input.KeyUp || k.key == input.KeyDown:
		column := pick(e.column < 0, e.carets[e.caret].X, e.column)
		e.moveTo(e.nearest(column, e.carets[e.caret].Line+step), k.shift)
		e.column = column
	case k.key == input.KeyHome || k.key == input.KeyEnd:
		e.moveTo(pick(k.ctrl, pick(step < 0, 0, len(e.text)), e.lineEnd(step)), k.shift)
	case from < to && !k.shift && !k.ctrl:
		e.moveTo(pick(step < 0, from, to), false)
	default:
		e.moveTo(e.step(step, k.ctrl), k.shift)
	}
}

// insert replaces the selection with as much of some text as fits, less what the field cannot hold.
func (e *editor) insert(with string, typed bool) {
	from, to := e.selection()
	room := pick(e.multiline, maxAreaLength, maxFieldLength) - len(e.text) + to - from
	var added []rune
	for _, r := range strings.ReplaceAll(with, "\r\n", "\n") {
		if len(added) >= room {
			break
		}
		if r == '\t' || r == '\r' || r == '\n' {
			added = append(added, pick(e.multiline && r != '\t', '\n', ' '))
		} else if !unicode.IsControl(r) {
			added = append(added, r)
		}
	}
	if len(added) == 0 && (from == to || with != "") {
		return
	}
	if !typed || !e.typing || from < to {
		e.undo = append(e.undo[max(len(e.undo)-maxUndo+1, 0):], e.draft)
	}
	end := from + len(added)
	e.restore(draft{string(slices.Replace(e.text, from, to, added...)), end, end})
	e.redo, e.column, e.typing = e.redo[:0], -1, typed && with != " "
}

// erase deletes the selection, or else one step from the caret.
func (e *editor) erase(step int, byWord bool) {
	plain := e.caret == e.anchor
	if plain {
		e.anchor = e.step(step, byWord)
	}
	steps := len(e.undo)
	e.insert("", false)
	if last := len(e.undo) - 1; plain && last == steps {
		e.undo[last].anchor = e.undo[last].caret // undoing it selects nothing
	}
}

// travel takes a step from one history, and leaves the present on the other.
func (e *editor) travel(from, to *[]draft) {
	if last := len(*from) - 1; last >= 0 {
		*to = append(*to, e.draft)
		e.restore((*from)[last])
		*from, e.typing = (*from)[:last], false
	}
}

// apply acts on a key, and reports whether it ends the edit.
func (e *editor) apply(k keyPress, clipboard *input.Devices) (finished, keep bool) {
	switch {
	case k.text != 0:
		if utf8.ValidRune(k.text) && !unicode.IsControl(k.text) {
			e.insert(string(k.text), true)
		}
	case k.key == input.KeyEscape:
		return true, false
	case e.leavesBy(k.key):
		return true, true
	case k.key == input.KeyEnter || k.key == input.KeyNumEnter:
		if !e.multiline || k.ctrl || k.pad {
			return true, true
		}
		e.insert("\n", false)
	case k.key == input.KeyBackspace || k.key == input.KeyDelete:
		e.erase(pick(k.key == input.KeyBackspace, -1, 1), k.ctrl)
	case isArrow(k.key) || k.key == input.KeyHome || k.key == input.KeyEnd:
		e.move(k)
	case k.ctrl:
		e.shortcut(k, clipboard)
	}
	return false, false
}

func (e *editor) shortcut(k keyPress, clipboard *input.Devices) {
	switch from, to := e.selection(); {
	case k.key == input.KeyA:
		e.anchor, e.caret = 0, len(e.text)
	case (k.key == input.KeyC || k.key == input.KeyX) && from < to:
		clipboard.SetClipboard(string(e.text[from:to]))
		if k.key == input.KeyX {
			e.insert("", false)
		}
	case k.key == input.KeyV:
		if pasted := clipboard.Clipboard(); pasted != "" {
			e.insert(pasted, false)
		}
	case k.key == input.KeyY || k.key == input.KeyZ && k.shift:
		e.travel(&e.redo, &e.undo)
	case k.key == input.KeyZ:
		e.travel(&e.undo, &e.redo)
	}
}
