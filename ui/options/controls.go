package options

import (
	"math"
	"strings"
	"unicode"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// Row is an action, or one way of an axis, that the player can rebind.
type Row struct {
	Name     string
	Control  input.Control
	Negative bool // the way that is below zero
}

const (
	// listenSeconds lets someone with only a gamepad, any of whose buttons can be bound, get out.
	listenSeconds = 5
	// firmly is how far a stick or trigger must move to be chosen, so that drift is not.
	firmly = 0.6
)

// listener waits for the key or button to bind.
type listener struct {
	row   *Row // nil while it does not
	pad   bool
	left  float64     // seconds
	heard input.Event // with no Source until then
}

func everyControl() (rows []Row) {
	for _, c := range input.Controls() {
		// "game.jump" shows as "Jump".
		letters := []rune(c.Name()[strings.LastIndex(c.Name(), ".")+1:])
		if len(letters) > 0 {
			letters[0] = unicode.ToUpper(letters[0])
		}
		switch name := string(letters); c.(type) {
		case input.Action:
			rows = append(rows, Row{Name: name, Control: c})
		case input.Axis:
			rows = append(rows, Row{Name: name + " +", Control: c}, Row{Name: name + " –", Control: c, Negative: true})
		}
	}
	return rows
}

func (r *Row) sign() float64 {
	if r.Negative {
		return -1
	}
	return 1
}

// of returns the row's control for one of the players at this machine.
func (r *Row) of(player int) input.Control {
	switch c := r.Control.(type) {
	case input.Action:
		return c.Of(player)
	case input.Axis:
		return c.Of(player)
	case input.Motion:
		return c.Of(player)
	}
	return r.Control
}

func (r *Row) bound(d *input.Devices, player int, pad bool) input.Source {
	return d.Bound(r.Control, player, r.sign(), pad)
}

var playerNames = [input.MaxPlayers]string{"1", "2", "3", "4", "5", "6", "7", "8"}

func (m *Menu) showControls(w *ecs.World, u *ui.UI) {
	d := input.DevicesOf(w)
	players := min(max(len(d.Players()), 1), len(playerNames))
	m.player = min(m.player, players-1)
	if players > 1 {
		u.Choice(m.text("Player"), &m.player, playerNames[:players]...)
	}
	for i := range m.Controls {
		row := &m.Controls[i]
		u.Scope(uint64(i), func() { //nolint:gosec // an index is not negative
			u.Columns(3, func() {
				u.TextIn(u.Reserve(u.RowHeight()-u.Theme.Gap), ui.Style{}, "  %s", m.text(row.Name))
				for _, pad := range [2]bool{false, true} {
					m.showBinding(u, d, row, pad)
				}
			})
		})
	}
}

func (m *Menu) showBinding(u *ui.UI, d *input.Devices, row *Row, pad bool) {
	source, plain := row.bound(d, m.player, pad), u.Theme.Text
	var rival *Row
	for i := range m.Controls {
		if other := &m.Controls[i]; source != 0 && other.Control.Name() != row.Control.Name() && other.bound(d, m.player, pad) == source {
			rival, u.Theme.Text = other, warning
		}
	}
	if u.Button(m.text(source.Label())) {
		m.listener = listener{row: row, pad: pad, left: listenSeconds}
	}
	u.Theme.Text = plain
	if rival != nil {
		u.Tooltip("%s %s", m.text("Also used for:"), m.text(rival.Name))
	}
}

// take keeps every press from the game and the menu while it listens.
func (m *Menu) take(e input.Event) bool {
	if e.Source == input.MouseLeft || e.Kind == input.FocusLost {
		m.mouseDown = e.Value > 0
	}
	l := &m.listener
	if l.row == nil || e.Kind != input.Changed && e.Kind != input.Repeated {
		return false
	}
	_, action := l.row.Control.(input.Action)
	usable := e.Source != input.MouseX && e.Source != input.MouseY && (action || e.Source != input.WheelX && e.Source != input.WheelY)
	if e.Kind == input.Changed && math.Abs(e.Value) >= firmly && usable && l.heard.Source == 0 {
		l.heard = e
	}
	return true
}

func (m *Menu) listen(w *ecs.World, u *ui.UI) {
	l := &m.listener
	if l.row == nil {
		return
	}
	// Escape cancels, and so does the other kind of device.
	if e := l.heard; e.Source != 0 && e.Source != input.KeyEscape && e.Source.IsPad() == l.pad {
		m.rebind(input.DevicesOf(w), l.row, e)
	}
	l.left -= u.Seconds()
	open := l.heard.Source == 0 && l.left > 0
	u.Dialog(m.text(l.row.Name), &open, func() {
		if l.pad {
			u.Text(m.text("Press a button on the gamepad."))
		} else {
			u.Text(m.text("Press a key. Escape cancels."))
		}
		u.Bar(l.left/listenSeconds, u.Theme.Accent)
	})
	ecs.Resource[systems.Screen](w).Redraw = true
	if !open {
		*l = listener{}
	}
}

// rebind binds a row to what an event pressed, in place of its key or its gamepad's button. The other
// way of an axis keeps its own, unless a stick now serves both.
func (m *Menu) rebind(d *input.Devices, row *Row, e input.Event) {
	control, sign := row.of(m.player), row.sign()
	fresh := e.Source.Times(math.Copysign(1, e.Value*sign))
	to := []input.Bindable{fresh}
	for _, b := range d.Bindings(control) {
		if b.Source.IsPad() != e.Source.IsPad() || !b.Gives(sign) && !fresh.Gives(-sign) && b.Source != e.Source {
			to = append(to, b)
		}
	}
	d.Rebind(control, to...)
	m.changed = true
}

func (m *Menu) resetControls(d *input.Devices) {
	d.ResetBindings()
	if m.Defaults != nil {
		m.Defaults(d)
	}
	m.changed = true
}
