package ui

import (
	"cmp"
	"image"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/go-text/typesetting/font"
	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/ui/internal/text"
)

const (
	maxTextBytes = 1 << 14 // the rest is cut
	maxTextSize  = 512     // framebuffer pixels
	phasedBelow  = 28      // larger glyphs are placed on whole pixels
	baseline     = 1.0     // below the top of a line, as a multiple of the size
)

// Text adds a paragraph. With arguments it formats as fmt does, but without
// allocating, and so only numbers, strings and booleans: call String or Error yourself.
func (u *UI) Text(format string, args ...any) { u.Styled(Style{}, format, args...) }

// Title adds a large heading, which is centred unless the panel is plain.
func (u *UI) Title(format string, args ...any) {
	u.Styled(Style{Size: u.Theme.TitleSize, Bold: true, Align: cmp.Or(u.at.align, AlignCenter)}, format, args...)
}

// Styled is [UI.Text] in a style.
func (u *UI) Styled(style Style, format string, args ...any) {
	style.Align, style.Shadow = cmp.Or(style.Align, u.at.align), style.Shadow || u.at.plain
	wrap := 0.0
	if !u.at.fits {
		wrap = u.cellWidth()
	}
	b := u.measure(style, wrap, format, args...)
	u.write(u.reserve(b.width, b.height), &b)
}

// TextIn draws text in an area, half way down, without wrapping or taking up room.
// With an empty area it labels a point.
func (u *UI) TextIn(area Rect, style Style, format string, args ...any) {
	b := u.measure(style, 0, format, args...)
	u.write(area, &b)
	u.flush()
}

// block is measured text, whose characters are in UI.text.
type block struct {
	Style
	layout        *text.Layout // nil when nothing is drawn
	pixelSize     int
	width, height float64
}

func (u *UI) measure(style Style, wrap float64, format string, args ...any) block {
	u.text = text.Appendf(u.text[:0], format, args...)
	u.text = u.text[:min(len(u.text), maxTextBytes)]
	style.Size, style.Color = cmp.Or(style.Size, u.Theme.Size), style.Color.Or(u.Theme.Text)
	b := block{Style: style, pixelSize: min(max(u.pixel(style.Size), 1), maxTextSize)}
	if u.frame.Overlay == nil {
		b.width, b.height = 0.55*style.Size*float64(utf8.RuneCount(u.text)), math.Ceil(style.Size*text.LineHeight)
		return b
	}
	faces := u.facesOf(style)
	if b.layout = u.shaper.Layout(u.text, faces, b.pixelSize, 0); wrap > 0 && b.layout.Width > wrap*u.frame.Scale {
		b.layout = u.shaper.Layout(u.text, faces, b.pixelSize, max(u.pixel(wrap), 1))
	}
	b.width, b.height = b.layout.Width/u.frame.Scale, math.Ceil(float64(len(b.layout.Widths))*style.Size*text.LineHeight)
	return b
}

func (u *UI) facesOf(style Style) *text.Faces {
	f := cmp.Or(style.Font, u.Theme.Font, regularFont())
	if style.Bold {
		f = cmp.Or(style.Font, u.Theme.Bold, u.Theme.Font, boldFont())
	}
	faces := u.faces[f]
	if faces == nil {
		faces = new(text.Faces)
		for _, one := range slices.Concat(f.fonts, regularFont().fonts) {
			faces.List = append(faces.List, font.NewFace(one))
		}
		u.faces[f] = faces
	}
	return faces
}

// write draws the block that was measured last.
func (u *UI) write(area Rect, b *block) {
	top := area.Y + (area.Height-b.height)/2
	place := Rect{area.X + (area.Width-b.width)*b.Align.fraction(), top, b.width, b.height}
	if place.intersect(u.at.clip).Height == 0 {
		return
	}
	if u.labels = append(u.labels, label{xxh3.Hash(u.text), place}); b.layout == nil {
		return
	}
	u.runes = u.runes[:0]
	for rest := u.text; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		u.runes, rest = append(u.runes, r), rest[size:]
	}
	color := b.Color.SRGB()
	if b.Shadow {
		drop := max(b.pixelSize/18, 1)
		u.glyphs(area, top, b, image.Pt((drop+1)/2, drop), [4]uint8{3: uint8(int(color[3]) * 2 / 3)})
	}
	u.glyphs(area, top, b, image.Point{}, color)
}

func (u *UI) glyphs(area Rect, top float64, b *block, offset image.Point, color [4]uint8) {
	scale, size := u.frame.Scale, float64(b.pixelSize)
	for _, g := range b.layout.Glyphs {
		x := math.Round(area.X*scale+(area.Width*scale-b.layout.Widths[g.Line])*b.Align.fraction()) + g.X
		y := math.Round(top*scale + (float64(g.Line)*text.LineHeight+baseline)*size + g.Y)
		if r := u.runes[g.Rune]; r > '0' && r <= '9' {
			zero, _ := g.Face.NominalGlyph('0')
			if digit, ok := g.Face.NominalGlyph(r); ok && g.ID == zero {
				g.ID = digit
				x += (g.Advance - float64(g.Face.HorizontalAdvance(digit))*size/float64(g.Face.Upem())) / 2
			}
		}
		phase := int((x - math.Floor(x)) * text.Phases)
		if b.pixelSize >= phasedBelow {
			x, phase = math.Round(x), 0
		}
		if r := u.runes[g.Rune]; r >= '0' && r <= '9' {
			u.atlas.Digits(g.Face, b.pixelSize, b.pixelSize < phasedBelow)
		}
		s := u.atlas.Glyph(g.Face, g.ID, b.pixelSize, phase)
		at := image.Pt(int(math.Floor(x)), int(y)).Add(s.Offset).Add(offset)
		u.addQuad(image.Rectangle{Min: at, Max: at.Add(s.Area.Size())}, s.Area, u.atlas.Image, color)
	}
}
