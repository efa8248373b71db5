package studio

import (
	"slices"
	"strings"

	"github.com/takt3d/takt/ui"
)

// dialog is the one question that is being asked.
type dialog struct {
	open  bool
	title string
	body  func()
}

type answer struct {
	label string
	run   func()
}

func (e *Editor) showDialogs() {
	u, d := e.ui, &e.dialog
	u.Theme.Padding, u.Theme.Gap = 12, 6
	u.Dialog(d.title, &d.open, func() { d.body() })
	u.Theme = theme
	e.chooser.show(e)
}

// ask offers some answers, and Cancel, which has the focus.
func (e *Editor) ask(title, text string, answers ...answer) {
	e.dialog = dialog{true, title, func() {
		e.ui.Text("%s", text)
		e.ui.Space(2)
		e.ui.Row(ui.Layout{}, func() {
			e.dialog.open = !e.ui.Button("Cancel") && e.dialog.open
			for _, a := range answers {
				if e.ui.Button(a.label) {
					e.dialog.open, e.later = false, append(e.later, a.run)
				}
			}
		})
	}}
}

func (e *Editor) askForText(title, label, text string, done func(text string)) {
	fresh := true
	e.dialog = dialog{true, title, func() {
		u := e.ui
		entered := u.TextField(label, &text) && e.devices.entered
		if _, typing := u.Draft(); typing {
			fresh = false
		} else if fresh {
			u.Focus()
		}
		u.Columns(2, func() {
			e.dialog.open = !u.Button("Cancel") && !e.devices.escaped && e.dialog.open
			if (u.Button("OK") || entered) && e.dialog.open {
				e.dialog.open, e.later = false, append(e.later, func() { done(strings.TrimSpace(text)) })
			}
		})
	}}
}

var help = [][2]string{
	{"Alt-drag, middle drag", "Orbit; with Shift, pan"},
	{"Right button, WASDQE", "Fly"},
	{"Wheel", "Zoom to the cursor"},
	{"Click, drag a box", "Select; Shift adds"},
	{"Click again", "Select a prefab's part"},
	{"W, E, R", "Move, turn, scale"},
	{"G, and Ctrl held", "Snap, or not"},
	{"- and =", "The grid's step"},
	{"L", "Local axes"},
	{"Arrows, Page Up, Down", "Nudge by a step"},
	{"F5, F8, F9", "Play, pause, step"},
}

func (e *Editor) showHelp() {
	e.dialog = dialog{true, "Keys", func() {
		u := e.ui
		for _, row := range help {
			line := u.Reserve(15)
			u.TextIn(line, ui.Style{Color: theme.Accent}, "%s", row[0])
			u.TextIn(line, ui.Style{Align: ui.AlignRight}, "%s", row[1])
		}
		u.Styled(faint, "The menus show the rest.")
		e.dialog.open = !u.Button("Close") && e.dialog.open
	}}
}

// A chooser is a dialog with a list that is narrowed by typing. Enter takes the first that is left.
type chooser struct {
	open, fresh   bool
	title, filter string
	options, left []string
	filtered      string
	choose        func(option string)
}

func (e *Editor) chooseFrom(title string, options []string, choose func(option string)) {
	e.chooser = chooser{open: true, fresh: true, title: title, options: options, left: options, choose: choose}
}

// matches reports whether a text holds each word of a search, in any letter case.
func matches(text, search string) bool {
	text = strings.ToLower(text)
	for word := range strings.FieldsSeq(strings.ToLower(search)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

func (c *chooser) narrow() {
	if c.filter == c.filtered {
		return
	}
	c.filtered, c.left = c.filter, slices.DeleteFunc(slices.Clone(c.options), func(option string) bool { return !matches(option, c.filter) })
	if c.filter != "" {
		slices.SortStableFunc(c.left, func(a, b string) int { return len(a) - len(b) }) // the nearest to what was typed
	}
}

func (c *chooser) show(e *Editor) {
	u := e.ui
	take := func(option string) {
		choose := c.choose
		c.open, e.later = false, append(e.later, func() { choose(option) })
	}
	u.Dialog(c.title, &c.open, func() {
		stored := u.TextField("", &c.filter)
		draft, typing := u.Draft()
		if typing {
			c.filter, c.fresh = draft, false
		} else if c.fresh {
			u.Focus()
		}
		c.narrow()
		if stored && e.devices.entered && len(c.left) > 0 {
			take(c.left[0])
		}
		u.List("options", min(12*u.RowHeight(), e.screen.Height/2), len(c.left), func(i int) {
			if u.Item(c.left[i], i == 0 && c.filter != "") {
				take(c.left[i])
			}
		})
		c.open = !u.Button("Cancel") && !e.devices.escaped && c.open
	})
}
