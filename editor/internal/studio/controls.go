package studio

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/ui"
)

// showControl adds what edits a value that fits on one row.
func (f field) showControl() {
	switch f.Kind {
	case form.BoolKind:
		f.showSwitch()
	case form.IntKind, form.FloatKind:
		f.showNumber()
	case form.TextKind:
		f.showText()
	case form.PathKind:
		f.showPath()
	case form.EnumKind:
		chosen := slices.IndexFunc(f.Names, doc.Key(strings.TrimSpace(doc.Unquote(f.value()))).Matches)
		if f.mixed() {
			chosen = -1
		}
		if f.e.ui.Dropdown("", &chosen, f.Names...) {
			f.choose(doc.Quote(f.Names[chosen]))
		}
	case form.VectorKind:
		f.showVector(f.Len)
	case form.RotationKind:
		f.showRotation()
	case form.EntityKind, form.PlaceKind:
		f.showEntity()
	}
}

func (f field) showSwitch() {
	u, on := f.e.ui, strings.EqualFold(f.value(), "true")
	area := u.Reserve(controlHeight)
	if u.Clicked(area) {
		f.choose(strconv.FormatBool(!on))
	}
	box := ui.Rect{X: area.X, Y: area.Y + 3, Width: controlHeight - 6, Height: controlHeight - 6}
	u.Fill(box, theme.Control.Lerp(theme.Faint, pick[float32](u.Last().Lit, 0.2, 0)), 4)
	if mark := (ui.Rect{X: box.X + 4, Y: box.Y + 4, Width: box.Width - 8, Height: box.Height - 8}); f.mixed() {
		mark.Y, mark.Height = box.Center().Y-1, 2
		u.Fill(mark, theme.Text, 0)
	} else if on {
		u.Fill(mark, theme.Accent, 2)
	}
}

// number edits one. Where the subjects differ it shows a dash, and any number that is typed counts as a change.
func (f field) number(x float64, step float64, mixed bool) (float64, bool) {
	u := f.e.ui
	if mixed {
		x += 1e-13 * max(math.Abs(x), 1)
	}
	changed := u.Number("", &x, step)
	if _, typing := u.Draft(); mixed && !typing {
		u.Fill(u.Last().Area, theme.Control, 4)
		u.TextIn(u.Last().Area, ui.Style{Align: ui.AlignCenter, Color: theme.Faint}, "—")
	}
	return x, changed
}

func spellNumber(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64) // leaves out the rounding of steps such as 0.1
	return strconv.FormatFloat(rounded, pick[byte](math.Abs(x) < 1e15, 'f', 'g'), -1, 64)
}

func (f field) showNumber() {
	x, err := strconv.ParseFloat(f.value(), 64)
	if err != nil || f.Kind == form.IntKind && math.Abs(x) >= 1e6 { // "inf", or a mask with too many digits to drag
		text := strings.Trim(f.value(), `"`)
		if f.e.ui.TextField("", &text) && f.value() != text {
			f.set(pick(doc.Check(text) == nil, strings.TrimSpace(text), doc.Quote(text)))
		}
		return
	}
	start, _ := strconv.ParseFloat(f.Default, 64)
	step := pick(f.Kind == form.IntKind, 0.2, 0.01) * max(1, math.Pow(10, math.Floor(math.Log10(math.Abs(start)+1e-9))))
	if next, changed := f.number(x, step, f.mixed()); changed && f.Kind == form.IntKind {
		f.set(level.Number(next, 0))
	} else if changed {
		f.set(spellNumber(next))
	}
}

func (f field) showText() {
	before := pick(f.mixed(), "—", doc.Unquote(f.value()))
	if text := before; f.e.ui.TextField("", &text) && text != before {
		f.set(doc.Quote(text))
	}
}

// partsOf returns the n numbers of a vector.
func partsOf(value string, n int) []float64 {
	return append(level.Numbers(value), make([]float64, n)...)[:n]
}

// markAxis colours the edge of the number that was added last.
func (f field) markAxis(i int) {
	area := f.e.ui.Last().Area
	f.e.ui.Fill(ui.Rect{X: area.X, Y: area.Y + 4, Width: 2, Height: area.Height - 8}, axisColors[i].WithAlpha(0.8), 0)
}

func (f field) showVector(n int) {
	for i, x := range partsOf(f.value(), n) {
		mixed := slices.ContainsFunc(f.values, func(value string) bool { return partsOf(value, n)[i] != x })
		if next, changed := f.number(x, 0.02, mixed); changed {
			f.update(true, func(old, _ string) string {
				if len(doc.Elements(old)) != n {
					old = "[0" + strings.Repeat(", 0", n-1) + "]"
				}
				return doc.Set(old, spellNumber(next), doc.Index(i))
			})
		}
		f.markAxis(i)
	}
}

// angles remembers the degrees that made a rotation, since others give the same one and a drag must not jump to those.
type angles struct {
	rotation string
	degrees  [3]float64
}

// degreesOf returns the turns about X, Y and Z that geom.Euler makes a rotation from.
func (a *angles) degreesOf(value string) [3]float64 {
	v := partsOf(value, 4)
	q := geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}.Normalize()
	if slices.Equal(v, partsOf(a.rotation, 4)) && a.rotation != "" {
		return a.degrees
	}
	m := q.Mat3()
	turns := [3]float64{math.Asin(geom.Clamp(-m.Z.Y, -1, 1)), math.Atan2(m.Z.X, m.Z.Z), math.Atan2(m.X.Y, m.Y.Y)}
	if math.Abs(m.Z.Y) > 1-1e-9 { // straight up or down, where yaw and roll are one turn
		turns[1], turns[2] = math.Atan2(-m.X.Z, m.X.X), 0
	}
	for i := range turns {
		turns[i] = math.Round(turns[i]/geom.Degree*100) / 100
		turns[i] = pick(turns[i] == 0, 0, turns[i]) // and not -0
	}
	return turns
}

func (f field) showRotation() {
	a := &f.e.inspector.angles
	for i, x := range a.degreesOf(f.value()) {
		mixed := slices.ContainsFunc(f.values, func(value string) bool { return a.degreesOf(value)[i] != x })
		if next, changed := f.number(x, 0.5, mixed); changed {
			f.update(true, func(old, _ string) string {
				d := a.degreesOf(old)
				d[i] = next
				a.rotation, a.degrees = level.SpellRotation(geom.Euler(d[1]*geom.Degree, d[0]*geom.Degree, d[2]*geom.Degree)), d
				return a.rotation
			})
		}
		f.markAxis(i)
	}
}

func (f field) showPath() {
	e := f.e
	f.showText()
	if a, dropped := ui.Drop[*asset](e.ui); dropped && a.path != "" {
		f.set(doc.Quote(e.level.Draft.Spelling(a.path)))
	}
	if e.smallButton("…", "Choose a file") {
		e.chooseFrom(f.label, e.browser.filesFor(f.suits), func(file string) { f.set(doc.Quote(e.level.Draft.Spelling(file))) })
	}
}

// suits reports whether a file is likely to be meant for a path, by the keys that lead to it.
func (f field) suits(file string) bool {
	kind := strings.ToLower(path.Ext(file))
	for _, step := range slices.Backward(f.path) {
		switch key := strings.ToLower(step.Key); {
		case key == "model":
			return isModel(file)
		case key == "level":
			return isModel(file) || kind == ".json"
		case strings.Contains(key, "texture") || strings.HasSuffix(key, "map"):
			return slices.Contains([]string{".png", ".jpg", ".jpeg", ".hdr", ".webp"}, kind)
		}
	}
	return true
}

const nobody = "(none)"

// showEntity edits a reference, or for a place a point as well.
func (f field) showEntity() {
	e, u := f.e, f.e.ui
	set := func(name string) { f.choose(pick(name == nobody, "null", doc.Quote(name))) }
	if strings.HasPrefix(f.value(), "[") {
		f.showVector(3)
	} else {
		area := u.Reserve(controlHeight)
		if u.Clicked(area) {
			f.offerEntities(set)
		}
		u.Fill(area, theme.Control.Lerp(theme.Faint, pick[float32](u.Last().Lit, 0.1, 0)), 4)
		if dragged, dropped := ui.Drop[draggedNodes](u); dropped {
			e.later = append(e.later, func() { set(e.level.Reference(dragged.node)) })
		}
		name := pick(f.mixed(), "—", doc.Unquote(f.value()))
		u.Clip(area, func() {
			u.TextIn(area, ui.Style{Color: pick(name == "", theme.Faint, blue)}, " %s", pick(name == "", nobody, name))
		})
	}
	if !f.sheet.live && e.smallButton("○", "Pick an entity by clicking it") {
		e.inspector.awaited = set
	}
}

func (f field) offerEntities(set func(name string)) {
	const point = "(a point)"
	names := []string{nobody}
	if f.Kind == form.PlaceKind {
		names = append(names, point)
	}
	f.e.chooseFrom(f.label, append(names, f.e.level.References()...), func(name string) {
		if name == point {
			f.choose("[0, 0, 0]")
		} else {
			set(name)
		}
	})
}
