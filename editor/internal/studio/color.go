package studio

import (
	"fmt"
	"math"
	"strings"

	"github.com/takt3d/takt/assets"
	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/ui"
)

// colorPicker is the one colour field that shows its sliders.
type colorPicker struct {
	field string
	// The sliders keep their places while they stand for the field's value, so that grey does not lose its hue.
	value string
	hsva  [4]float64
	gain  float64
}

func colorOf(value string) (c assets.Color) {
	if parts := level.Numbers(value); len(parts) >= 3 {
		parts = append(parts, 1)
		return assets.Color{R: float32(parts[0]), G: float32(parts[1]), B: float32(parts[2]), A: float32(parts[3])}
	}
	_ = c.UnmarshalJSON([]byte(value)) // the entity's fault says what is wrong with it
	return c
}

func hexOf(c assets.Color) string {
	s := c.SRGB()
	return fmt.Sprintf("#%02x%02x%02x", s[0], s[1], s[2]) + pick(s[3] < 255, fmt.Sprintf("%02x", s[3]), "")
}

// spellColor writes hex digits, unless the colour is too bright for them.
func spellColor(c assets.Color) string {
	if max(c.R, c.G, c.B) <= 1 {
		return doc.Quote(hexOf(c))
	}
	var parts []string
	for _, x := range []float32{c.R, c.G, c.B, c.A}[:pick(c.A == 1, 3, 4)] {
		parts = append(parts, level.Number(float64(x), 3))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func toHSVA(c assets.Color) [4]float64 {
	s := c.SRGB()
	r, g, b := float64(s[0])/255, float64(s[1])/255, float64(s[2])/255
	high, spread := max(r, g, b), max(r, g, b)-min(r, g, b)
	var hue float64
	switch {
	case spread == 0:
	case high == r:
		hue = math.Mod((g-b)/spread+6, 6)
	case high == g:
		hue = (b-r)/spread + 2
	default:
		hue = (r-g)/spread + 4
	}
	return [4]float64{hue / 6, spread / max(high, 1e-9), high, float64(c.A)}
}

func fromHSVA(v [4]float64) assets.Color {
	channel := func(n float64) uint8 {
		k := math.Mod(n+6*v[0], 6)
		return uint8(math.Round(255 * v[2] * (1 - v[1]*geom.Clamp(min(k, 4-k), 0, 1))))
	}
	return assets.FromSRGB([4]uint8{channel(5), channel(3), channel(1), uint8(math.Round(255 * geom.Clamp(v[3], 0, 1)))})
}

func (f field) showColor() {
	u, p, c := f.e.ui, &f.e.inspector.color, colorOf(f.value())
	gain := max(c.R, c.G, c.B, 1)
	plain, name := c.Scale(1/gain).WithAlpha(c.A), fmt.Sprint(f.path)
	f.row(func() {
		u.Column(ui.Layout{Width: 46}, func() {
			area := u.Reserve(controlHeight)
			if u.Clicked(area) {
				p.field, p.value = pick(p.field == name, "", name), ""
			}
			u.Fill(area, pick(u.Last().Lit || p.field == name, theme.Accent, theme.Control), 4)
			u.Fill(ui.Rect{X: area.X + 2, Y: area.Y + 2, Width: area.Width - 4, Height: area.Height - 4}, plain.WithAlpha(1), 3)
		})
		before := pick(f.mixed(), "—", hexOf(plain))
		if text := before; u.TextField("", &text) && text != before {
			f.set(doc.Quote("#" + strings.TrimPrefix(strings.TrimSpace(text), "#")))
		}
	})
	if p.field != name {
		return
	}
	if p.value != f.value() {
		p.value, p.hsva, p.gain = f.value(), toHSVA(plain), float64(gain)
		if c == (assets.Color{}) {
			p.hsva[3] = 1 // a colour that was left out is about to be given
		}
	}
	if p.show(f) {
		p.value = spellColor(fromHSVA(p.hsva).Scale(float32(p.gain)).WithAlpha(float32(p.hsva[3])))
		f.set(p.value)
	}
}

// show adds a strip for each of hue, saturation, value and alpha, and reports whether any was moved.
func (p *colorPicker) show(f field) (changed bool) {
	const cells, height = 48, 14
	u := f.e.ui
	for i, label := range []string{"Hue", "Saturation", "Value", "Alpha"} {
		area := u.Reserve(height)
		u.TextIn(area, ui.Style{Size: 11, Color: theme.Faint}, "     %s", label)
		area.X, area.Width = area.X+labelWidth+2, area.Width-labelWidth-2
		for k := range cells {
			v := pick(i == 0, [4]float64{0, 1, 1, 1}, [4]float64{p.hsva[0], p.hsva[1], p.hsva[2], 1})
			v[i] = (float64(k) + 0.5) / cells
			u.Fill(ui.Rect{X: area.X + area.Width*float64(k)/cells, Y: area.Y, Width: area.Width / cells, Height: height}, fromHSVA(v), 0)
		}
		u.Clicked(area)
		if next := geom.Clamp((u.Cursor().X-area.X)/area.Width, 0, 1); u.Last().Held && next != p.hsva[i] {
			p.hsva[i], changed = next, true
		}
		thumb := ui.Rect{X: area.X + p.hsva[i]*(area.Width-4), Y: area.Y - 1, Width: 4, Height: height + 2}
		u.Fill(thumb, assets.White, 0)
		u.Stroke(thumb, barColor, 1)
	}
	u.Row(ui.Layout{Gap: 2}, func() {
		u.Column(ui.Layout{Width: labelWidth}, func() { u.TextIn(u.Reserve(controlHeight), ui.Style{Size: 11, Color: theme.Faint}, "     Brightness") })
		changed = u.Number("", &p.gain, 0.05) || changed
		p.gain = max(p.gain, 1)
	})
	return changed
}
