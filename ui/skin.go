package ui

import (
	"image"

	"github.com/takt3d/takt/assets"
)

// Picture is an image, or a part of one, for a skin or an icon. The zero value is none.
type Picture struct {
	Image *assets.Image
	Part  image.Rectangle // in the image's pixels; zero for all of it
	// Border makes it a nine-slice: so many of its pixels at each edge keep their thickness, and only the middle stretches.
	Border  int
	Scale   float64      // how thick each of those pixels is drawn; 1 if zero
	Tint    assets.Color // white if zero
	Nearest bool         // no filtering, for pixel art
}

// Cell returns the i-th of the squares of some side into which the picture divides, along its rows from the top left.
func (p Picture) Cell(side, i int) Picture {
	if whole := p.source(); side > 0 && whole.Dx() >= side {
		columns := whole.Dx() / side
		p.Part = image.Rect(0, 0, side, side).Add(whole.Min).Add(image.Pt(i%columns*side, i/columns*side))
	}
	return p
}

func (p *Picture) source() image.Rectangle {
	if p.Image == nil {
		return image.Rectangle{}
	}
	whole := image.Rect(0, 0, p.Image.Width, p.Image.Height)
	return pick(p.Part.Empty(), whole, p.Part.Intersect(whole))
}

// Skin replaces the theme's plain fills with pictures. Any that is left out keeps its fill.
type Skin struct {
	Panel, Popup Picture // the second is for tooltips, dialogs and lists that drop down
	// The lit pictures are for what has the focus or the cursor, and fade in over the others.
	Button, ButtonLit Picture // and tabs
	Slot, SlotLit     Picture
	Field             Picture // text fields and dropdowns
	Bar, BarFill      Picture // and sliders
	// Icons are what [icon=name] shows in [Markup]. One named for an input.Source, as "PadA" is, stands for it in prompts.
	Icons map[string]Picture
	// Transition is the seconds over which panels appear, and widgets light up and switch.
	Transition float64
}

// Ease returns a value that follows a target, and covers each change in some seconds, to animate
// anything. It starts at the target. The name tells it from others in its panel or scope.
func (u *UI) Ease(name string, target, seconds float64) float64 {
	return u.ease(u.at.scope.named(name), target, seconds)
}

type easing struct{ from, to, value, through float64 }

func (u *UI) ease(key id, target, seconds float64) float64 {
	if !(seconds > 0) {
		return target
	}
	e, steady := u.easings.get(u, key)
	if !steady {
		*e = easing{target, target, target, 1}
	} else if target != e.to {
		*e = easing{e.value, target, e.value, 0}
	}
	e.through = min(e.through+u.frame.Seconds/seconds, 1)
	e.value = e.to + (e.from-e.to)*(1-e.through)*(1-e.through)
	u.busy = u.busy || e.through < 1
	return e.value
}

// glow returns how lit a widget looks, from 0 to 1.
func (u *UI) glow(t touched) float32 {
	return float32(u.ease(t.id, pick(t.lit, 1.0, 0), u.Skin.Transition))
}

// litSurface paints a widget part of the way from one look to its lit one.
func (u *UI) litSurface(area Rect, t touched, lit float32, plain, bright Picture, color, brightColor assets.Color) {
	shade := pick[float32](t.held, 0.7, 1)
	if plain.Image == nil {
		u.Fill(area, color.Lerp(brightColor, lit).Scale(shade), u.controlRadius())
		return
	}
	plain.Tint = plain.Tint.Or(assets.White).Scale(shade)
	u.Draw(area, plain)
	if lit > 0 && bright.Image == nil {
		u.Fill(area, brightColor.WithAlpha(0.6*lit), u.controlRadius())
	} else if lit > 0 {
		bright.Tint = bright.Tint.Or(assets.White).Scale(shade)
		bright.Tint.A *= lit
		u.Draw(area, bright)
	}
}
