package ui

import (
	"math"

	"github.com/takt3d/takt/assets"
)

// sliderSteps is how many presses of a key take a slider from end to end.
const sliderSteps = 20

func (u *UI) controlRadius() float64 { return 0.6 * u.Theme.Radius }

// Button reports whether it was pressed: by a click, or by Enter, Space or a gamepad's A in a menu.
func (u *UI) Button(label string) bool {
	b := u.measure(Style{Bold: true, Align: AlignCenter}, 0, label)
	area := u.reserve(b.width+2*u.Theme.Padding, u.controlHeight())
	t := u.touch(u.nextID(label), area, true)
	lit := u.glow(t)
	u.litSurface(area, t, lit, u.Skin.Button, u.Skin.ButtonLit, u.Theme.Control, u.Theme.Accent)
	b.Color = b.Color.Lerp(u.Theme.OnAccent, lit)
	u.write(area, &b)
	return u.choose(t)
}

// choose reports whether a button or an item was pressed, which closes the popup that it is in.
func (u *UI) choose(t touched) bool {
	if t.clicked {
		u.chosen++
	}
	return t.clicked
}

// Slot is a square button with an icon, as in an inventory or a toolbar. A count above 1 shows in its corner.
func (u *UI) Slot(size float64, icon Picture, count int) bool {
	area := u.take(wish{width: size, height: size, exact: true})
	t := u.touch(u.nextID(""), area, true)
	u.litSurface(area, t, u.glow(t), u.Skin.Slot, u.Skin.SlotLit, u.Theme.Control, u.Theme.Control.Lerp(u.Theme.Accent, 0.35))
	u.Draw(area.inset(size/8, size/8), icon)
	if count > 1 {
		line := 1.3 * u.Theme.Size
		u.TextIn(Rect{area.X, area.Y + size - line - size/24, size - size/10, line}, Style{Align: AlignRight, Bold: true, Shadow: true}, "%d", count)
	}
	return u.choose(t)
}

// Item is a row of a list. It reports whether it was pressed.
func (u *UI) Item(label string, selected bool) bool {
	b := u.measure(Style{}, 0, label)
	area := u.reserve(b.width+u.Theme.Padding, u.controlHeight())
	t := u.touch(u.nextID(label), area, true)
	b.Color = u.rowBackground(area, t, selected)
	u.writeClipped(area.inset(u.Theme.Padding/2, 0), &b)
	return u.choose(t)
}

// rowBackground paints a row of a list or a tree, and returns the colour of its text.
func (u *UI) rowBackground(area Rect, t touched, selected bool) assets.Color {
	if selected {
		u.Fill(area, u.Theme.Accent.WithAlpha(0.18), u.controlRadius())
	}
	u.highlight(area, t)
	return pick(selected, u.Theme.Accent, u.Theme.Text)
}

func (u *UI) highlight(area Rect, t touched) {
	if lit := u.glow(t); lit > 0 {
		u.Fill(area, u.Theme.Text.WithAlpha(0.1*lit), u.controlRadius())
	}
}

func (u *UI) writeClipped(area Rect, b *block) {
	outer := u.at.clip
	u.at.clip = outer.intersect(area.inset(-1, 0))
	u.write(area, b)
	u.at.clip = outer
}

// labelled lays out a row with a label on the left, and returns the rest. The control
// is at least width wide, and with grow it is half of the row.
func (u *UI) labelled(label string, width float64, grow bool) (key id, control Rect, t touched) {
	b, side := u.measure(Style{Shadow: u.at.plain}, 0, label), u.Theme.Padding/2
	wanted := b.width + width + 3*side
	if grow {
		wanted = max(wanted, 2*b.width+4*side)
	}
	if label == "" && u.at.row { // so that several share a row, as the parts of a vector do
		wanted = pick(grow, 2*u.Theme.Size, width)
	}
	row := u.take(wish{width: wanted, height: u.controlHeight(), grow: pick(grow && u.at.row, 1.0, 0)})
	key, control = u.nextID(label), row
	t = u.touch(key, row, true)
	if label == "" {
		return key, control, t
	}
	u.highlight(row, t)
	if t.lit {
		b.Color = u.Theme.Accent
	}
	control = row.inset(side, 0)
	if grow {
		width = min(max(width, control.Width/2), control.Width*0.65)
	}
	u.writeClipped(Rect{control.X, row.Y, control.Width - width, row.Height}, &b)
	return key, Rect{control.X + control.Width - width, row.Y, width, row.Height}, t
}

// Checkbox shows a switch, and reports whether it changed.
func (u *UI) Checkbox(label string, on *bool) bool {
	height := math.Round(1.2 * u.Theme.Size)
	_, area, t := u.labelled(label, 1.8*height, false)
	if t.clicked {
		*on = !*on
	}
	across := u.ease(t.id.named("switch"), pick(*on, 1.0, 0), u.Skin.Transition)
	track := Rect{area.X, area.Y + (area.Height-height)/2, 1.8 * height, height}
	disc := Rect{track.X + across*(track.Width-height), track.Y, height, height}
	u.Fill(track, u.Theme.Control.Lerp(u.Theme.Accent, float32(across)), height)
	u.Fill(disc.inset(3, 3), u.Theme.Faint.Lerp(u.Theme.OnAccent, float32(across)), height)
	return t.clicked
}

// Slider shows a number from low to high, and reports whether it changed.
func (u *UI) Slider(label string, value *float64, low, high float64) bool {
	size, before := u.Theme.Size, *value
	_, area, t := u.labelled(label, 8*size, true)
	u.lastTarget().adjustable = true
	track := area.inset(size/2, area.Height/2-3)
	if t.held && u.now.pressed && !area.inset(-size/2, 0).Contains(u.now.press) {
		u.active, t.held = 0, false // a click on the label
	}
	if t.held && track.Width > 0 {
		*value = low + (high-low)*min(max((u.now.drag.X-track.X)/track.Width, 0), 1)
	} else if t.steps != 0 {
		*value = min(max(*value+float64(t.steps)*(high-low)/sliderSteps, low), high)
	}
	filled := track
	filled.Width = 0
	if high > low && *value > low {
		filled.Width = track.Width * min((*value-low)/(high-low), 1)
	}
	u.surface(track, u.Skin.Bar, u.Theme.Control, 3)
	u.surface(filled, u.Skin.BarFill, u.Theme.Accent, 3)
	u.Fill(Rect{math.Round(track.X + filled.Width - size/2), area.Center().Y - size/2, size, size}, u.Theme.Text, size)
	return (t.held || t.steps != 0) && *value != before
}

// Choice steps through some options, and reports whether the chosen one changed.
func (u *UI) Choice(label string, chosen *int, options ...string) bool {
	widest, before := 0.0, *chosen
	for _, option := range options {
		widest = max(widest, u.measure(Style{}, 0, option).width)
	}
	_, area, t := u.labelled(label, widest+3*u.Theme.Size, true)
	u.lastTarget().adjustable = true
	if len(options) == 0 {
		return false
	}
	if back := (Rect{area.X, area.Y, area.Width / 3, area.Height}); t.clicked && t.held && back.Contains(u.now.press) {
		t.steps--
	} else if t.clicked {
		t.steps++
	}
	*chosen = ((*chosen+t.steps)%len(options) + len(options)) % len(options)
	arrow := func(align Align, color assets.Color) Style { return Style{Align: align, Color: color, Bold: true} }
	u.TextIn(area, arrow(AlignLeft, u.Theme.Faint), " ‹")
	u.TextIn(area, arrow(AlignRight, u.Theme.Faint), "› ")
	u.TextIn(area, Style{Align: AlignCenter}, options[*chosen])
	return *chosen != before
}
