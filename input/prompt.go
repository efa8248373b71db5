package input

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// mouseWakes is how many counts the mouse must move at once to be in use, so that a knock on the desk is not.
const mouseWakes = 4

// noteDevice sees every event, even one that a menu takes.
func (d *Devices) noteDevice(e Event) {
	moved := e.Source == MouseX || e.Source == MouseY
	if e.Kind != Changed || math.Abs(e.Value) <= threshold || moved && math.Abs(e.Value) < mouseWakes {
		return
	}
	player := 0
	if e.Source.IsPad() {
		d.connect(e.Pad)
		player = d.pads[e.Pad].owner
	}
	d.usingPad[0] = e.Source.IsPad()
	if player >= 0 && player < MaxPlayers {
		d.usingPad[player+1] = e.Source.IsPad()
	}
}

// UsingPad reports whether a player at this machine, counted from 0, last used a gamepad rather than
// the keyboard or mouse. With -1 it goes by whoever acted last.
func (d *Devices) UsingPad(local int) bool {
	return local >= -1 && local < MaxPlayers && d.usingPad[local+1]
}

// Prompt returns what a player at this machine should press for the control of some name, in the
// direction of a sign. It prefers the device in use, and is 0 if nothing is bound. It is false if
// there is no such control.
func (d *Devices) Prompt(control string, local int, sign float64) (source Source, known bool) {
	list := declarations()
	i := slices.IndexFunc(list, func(c *declaration) bool { return c.name == control && c.kind != command })
	if i < 0 {
		return 0, false
	}
	c, pad := handle{declaration: list[i]}, d.UsingPad(local)
	return cmp.Or(d.bound(c, local, sign, pad), d.bound(c, local, sign, !pad)), true
}

// Bound returns the first gamepad source, or the first other one, with which a player at this machine
// moves a control in the direction of a sign. It is 0 if there is none.
func (d *Devices) Bound(c Control, local int, sign float64, pad bool) Source {
	return d.bound(c.control(), local, sign, pad)
}

func (d *Devices) bound(c handle, local int, sign float64, pad bool) Source {
	if local >= 0 && local < len(d.players) {
		for b := range d.active(local, c.declaration) {
			if b.Source.IsPad() == pad && b.Gives(sign) {
				return b.Source
			}
		}
	}
	return 0
}

// Gives reports whether a binding can move its control in the direction of a sign. A stick or the mouse goes both ways.
func (b Binding) Gives(sign float64) bool {
	s := b.Source
	return b.Scale*sign > 0 || s >= PadLeftX && s <= PadRightY || s == MouseX || s == MouseY
}

// Controls returns the actions, axes and motions of the program, in the order of their declaration.
func Controls() []Control {
	var controls []Control
	for _, c := range slices.SortedFunc(slices.Values(declarations()), func(a, b *declaration) int { return a.index - b.index }) {
		switch h := (handle{declaration: c}); c.kind {
		case action:
			controls = append(controls, Action{h})
		case axis:
			controls = append(controls, Axis{h})
		case motion:
			controls = append(controls, Motion{h})
		}
	}
	return controls
}

var sourceLabels = map[Source]string{
	0: "–", KeyEscape: "Esc", KeyPageUp: "Page Up", KeyPageDown: "Page Down", KeyCapsLock: "Caps Lock", KeyPrintScreen: "Print Screen",
	KeyLeftShift: "Shift", KeyRightShift: "Right Shift", KeyLeftControl: "Ctrl", KeyRightControl: "Right Ctrl",
	KeyLeftAlt: "Alt", KeyRightAlt: "Right Alt", KeyLeftSuper: "Super", KeyRightSuper: "Right Super",
	KeyMinus: "-", KeyEqual: "=", KeyLeftBracket: "[", KeyRightBracket: "]", KeyBackslash: `\`, KeySemicolon: ";",
	KeyApostrophe: "'", KeyGraveAccent: "`", KeyComma: ",", KeyPeriod: ".", KeySlash: "/",
	KeyNumDecimal: "Num.", KeyNumDivide: "Num/", KeyNumMultiply: "Num*", KeyNumSubtract: "Num-", KeyNumAdd: "Num+", KeyNumEnter: "Num Enter",
	MouseLeft: "Left click", MouseRight: "Right click", MouseMiddle: "Middle click", MouseBack: "Mouse 4", MouseForward: "Mouse 5",
	MouseX: "Mouse", MouseY: "Mouse", WheelX: "Wheel sideways", WheelY: "Wheel",
	PadLeftBumper: "LB", PadRightBumper: "RB", PadLeftTrigger: "LT", PadRightTrigger: "RT", PadLeftStick: "L3", PadRightStick: "R3",
	PadUp: "D-pad up", PadDown: "D-pad down", PadLeft: "D-pad left", PadRight: "D-pad right",
	PadLeftX: "Left stick ↔", PadLeftY: "Left stick ↕", PadRightX: "Right stick ↔", PadRightY: "Right stick ↕",
}

// Label returns a short name for a player to read, such as "W", "Left click" or "RB".
func (s Source) Label() string {
	if label, ok := sourceLabels[s]; ok {
		return label
	}
	return strings.TrimPrefix(strings.TrimPrefix(s.String(), "Key"), "Pad")
}
