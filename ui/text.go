package ui

import (
	"bytes"
	"cmp"
	"image"
	"math"
	"slices"
	"sort"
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
	// estimatedAdvance is the width of a character when nothing is drawn, as a multiple of the size.
	estimatedAdvance = 0.55
)

var newline = []byte{'\n'}

// Text adds a paragraph. With arguments it formats as fmt does, but without
// allocating, and so only numbers, strings and booleans: call String or Error yourself.
func (u *UI) Text(format string, args ...any) { u.Styled(Style{}, format, args...) }

// Title adds a large heading, which is centred unless the panel is plain.
func (u *UI) Title(format string, args ...any) {
	u.Styled(Style{Size: u.Theme.TitleSize, Bold: true, Align: cmp.Or(u.at.align, AlignCenter)}, format, args...)
}

// Styled is [UI.Text] in a style.
func (u *UI) Styled(style Style, format string, args ...any) {
	style, wrap := u.paragraph(style)
	b := u.measure(style, wrap, format, args...)
	u.write(u.reserve(b.width, b.height), &b)
}

// paragraph fills in what text takes from its place, and returns the width at which it wraps.
func (u *UI) paragraph(style Style) (_ Style, wrap float64) {
	style.Align, style.Shadow = cmp.Or(style.Align, u.at.align), style.Shadow || u.at.plain
	return style, pick(u.at.fits, 0, u.cellWidth())
}

// TextIn draws text in an area, half way down, without wrapping or taking up room.
// With an empty area it labels a point.
func (u *UI) TextIn(area Rect, style Style, format string, args ...any) {
	b := u.measure(style, 0, format, args...)
	u.write(area, &b)
	u.flush()
}

// written is the text that is being measured or drawn.
type written struct {
	text  []byte
	runes []rune
	spans []text.Span // none unless it is rich
	runs  []run
}

// block is measured text, whose characters are in UI.text.
type block struct {
	Style
	layout        *text.Layout // nil when nothing is drawn
	pixelSize     int
	width, height float64
}

func (u *UI) measure(style Style, wrap float64, format string, args ...any) block {
	u.text, u.spans, u.runs = text.Appendf(u.text[:0], format, args...), u.spans[:0], u.runs[:0]
	return u.shape(style, wrap)
}

func (u *UI) shape(style Style, wrap float64) block {
	u.text = u.text[:min(len(u.text), maxTextBytes)]
	style.Size, style.Color = cmp.Or(style.Size, u.Theme.Size), style.Color.Or(u.Theme.Text)
	b := block{Style: style, pixelSize: min(max(u.pixel(style.Size), 1), maxTextSize)}
	if u.frame.Overlay == nil {
		lines := 0.0
		for line := range bytes.SplitSeq(u.text, newline) {
			width := estimatedAdvance * style.Size * float64(utf8.RuneCount(line))
			wraps := wrap > 0 && width > wrap
			b.width, lines = max(b.width, pick(wraps, wrap, width)), lines+pick(wraps, math.Ceil(width/wrap), 1)
		}
		b.height = math.Ceil(lines * style.Size * text.LineHeight)
		return b
	}
	format := text.Format{Faces: u.facesOf(style), Size: b.pixelSize}
	if len(u.spans) > 0 {
		format.Bold = u.facesOf(Style{Font: style.Font, Bold: true})
	}
	b.layout = u.shaper.Layout(u.text, format, u.spans)
	if wrap > 0 && b.layout.Width > wrap*u.frame.Scale {
		format.Width = max(u.pixel(wrap), 1)
		b.layout = u.shaper.Layout(u.text, format, u.spans)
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
	u.labels = append(u.labels, label{xxh3.Hash(u.text), u.at.panel, place})
	if b.layout == nil {
		return
	}
	u.runes = u.runes[:0]
	for rest := u.text; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		u.runes, rest = append(u.runes, r), rest[size:]
	}
	if b.Shadow {
		u.glyphs(area, top, b, true)
	}
	u.glyphs(area, top, b, false)
}

func (u *UI) glyphs(area Rect, top float64, b *block, shadow bool) {
	scale, size, color := u.frame.Scale, float64(b.pixelSize), b.Color.SRGB()
	var offset image.Point
	if shadow {
		drop := max(b.pixelSize/18, 1)
		offset, color = image.Pt((drop+1)/2, drop), [4]uint8{3: uint8(int(color[3]) * 2 / 3)}
	}
	current := -1 // of the runs
	for _, g := range b.layout.Glyphs {
		x := math.Round(area.X*scale+(area.Width*scale-b.layout.Widths[g.Line])*b.Align.fraction()) + g.X
		lineTop := top*scale + float64(g.Line)*text.LineHeight*b.Size*scale
		y := math.Round(lineTop + baseline*size + g.Y)
		if i := sort.Search(len(u.spans), func(i int) bool { return u.spans[i].Start > g.Rune }) - 1; i >= 0 {
			if u.spans[i].Gap != 0 {
				if !shadow {
					u.drawObject(Rect{x / scale, lineTop / scale, g.Advance / scale, b.Size * text.LineHeight}, &u.runs[i], b)
				}
				continue
			}
			if i != current && !shadow {
				current, color = i, u.runs[i].color.Or(b.Color).WithAlpha(b.Color.A).SRGB()
			}
		}
		if g.Digits != nil {
			u.atlas.Digits(g.Face, g.Digits, b.pixelSize, b.pixelSize < phasedBelow)
			if digit := g.Digits[u.runes[g.Rune]-'0']; digit != g.ID {
				g.ID = digit
				x += (g.Advance - float64(g.Face.HorizontalAdvance(digit))*size/float64(g.Face.Upem())) / 2
			}
		}
		phase := int((x - math.Floor(x)) * text.Phases)
		if b.pixelSize >= phasedBelow {
			x, phase = math.Round(x), 0
		}
		s := u.atlas.Glyph(g.Face, g.ID, b.pixelSize, phase)
		at := image.Pt(int(math.Floor(x)), int(y)).Add(s.Offset).Add(offset)
		u.addFromAtlas(image.Rectangle{Min: at, Max: at.Add(s.Area.Size())}, s.Area, color)
	}
}
