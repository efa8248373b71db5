package topple

import (
	"fmt"
	"math"
	"strings"

	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// A row of the options is one direction of a control.
type row struct {
	name    string
	control input.Control
	sign    float64
}

var rows = []row{
	{"Forward", rules.Advance, 1}, {"Back", rules.Advance, -1}, {"Left", rules.Strafe, -1}, {"Right", rules.Strafe, 1},
	{"Jump", rules.Jump, 1}, {"Throw", rules.Throw, 1}, {"Drive", rules.Use, 1}, {"Rewind", rewindKey, 1},
}

// bindSecondPlayer lets two share a keyboard, for want of a gamepad.
func bindSecondPlayer(d *input.Devices) {
	d.Rebind(rules.Advance.Of(1), input.KeyI, input.KeyK.Times(-1), input.PadLeftY)
	d.Rebind(rules.Strafe.Of(1), input.KeyL, input.KeyJ.Times(-1), input.PadLeftX)
	d.Rebind(systems.LookYaw.Of(1), input.KeyLeft.Times(2), input.KeyRight.Times(-2), input.PadRightX.Times(-3))
	d.Rebind(systems.LookPitch.Of(1), input.KeyUp, input.KeyDown.Times(-1), input.PadRightY.Times(2))
	d.Rebind(rules.Jump.Of(1), input.KeyN, input.PadA)
	d.Rebind(rules.Throw.Of(1), input.KeyO, input.PadRightTrigger)
	d.Rebind(rules.Use.Of(1), input.KeyU, input.PadX)
}

func boundName(d *input.Devices, control input.Control, sign float64, pad bool) string {
	for _, b := range d.Bindings(control) {
		if b.Source.IsPad() == pad && (b.Scale*sign > 0 || isStick(b.Source)) {
			return strings.TrimPrefix(b.Source.String(), "Key")
		}
	}
	return "–"
}

func isStick(s input.Source) bool { return s >= input.PadLeftX && s <= input.PadRightY }

// rebind binds a row to what an event pressed, in place of its key or its gamepad's button, and
// reports whether the event was a press.
func (r row) rebind(d *input.Devices, e input.Event) bool {
	if e.Kind != input.Changed || math.Abs(e.Value) < 0.6 || e.Source >= input.MouseX && e.Source <= input.WheelY {
		return false
	}
	to := []input.Bindable{e.Source.Times(math.Copysign(1, e.Value*r.sign))}
	for _, b := range d.Bindings(r.control) {
		if b.Source.IsPad() != e.Source.IsPad() || b.Scale*r.sign < 0 && !isStick(b.Source) && !isStick(e.Source) && b.Source != e.Source {
			to = append(to, b)
		}
	}
	d.Rebind(r.control, to...)
	return true
}

func (g *game) showOptions(w *ecs.World) {
	u, d, m := systems.UI(w), input.DevicesOf(w), &g.menu
	if m.listening != nil {
		u.Panel("listening", ui.Box{Anchor: ui.Center, Dim: true}, func() {
			u.Title("%s", m.listening.name)
			u.Text("Press a key or a button. Escape cancels.")
		})
		for _, e := range d.Events() {
			if d.Pressed(input.KeyEscape) || m.listening.rebind(d, e) {
				m.listening = nil
				g.profile.saveBindings(d)
				break
			}
		}
		return
	}
	u.Panel("options", ui.Box{Anchor: ui.Center, Width: min(760, u.Screen().Width-40), Menu: true, Dim: true}, func() {
		u.Title("Options")
		u.Slider("Music", &g.profile.Music, 0, 1)
		u.Slider("Effects", &g.profile.Effects, 0, 1)
		u.Checkbox("Full screen", &ecs.Resource[systems.Screen](w).Fullscreen)
		u.Columns(2, func() {
			for i, r := range rows {
				if u.Button(fmt.Sprintf("%s:  %s, %s", r.name, boundName(d, r.control, r.sign, false), boundName(d, r.control, r.sign, true))) {
					m.listening = &rows[i]
				}
			}
		})
		if u.Button("Reset controls") {
			d.ResetBindings()
			bindSecondPlayer(d)
			g.profile.saveBindings(d)
		}
		if u.Button("Done") || goesBack(w) {
			g.profile.save()
			m.page = m.behind
		}
	})
}
