// Package text shapes, wraps and rasterizes text, and keeps the results from frame to frame.
package text

import (
	"cmp"
	"slices"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"github.com/zeebo/xxh3"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/bidi"
)

// LineHeight is the distance between lines, as a multiple of the size.
const LineHeight = 1.3

// generation is how many layouts are made before those that have gone unused are dropped.
const generation = 2048

// Faces is a face and its fallbacks.
type Faces struct{ List []*font.Face }

// ResolveFace returns the first face that has a character.
func (f *Faces) ResolveFace(r rune) *font.Face {
	for _, face := range f.List {
		if _, ok := face.NominalGlyph(r); ok {
			return face
		}
	}
	return f.List[0]
}

// Glyph is a glyph in its place, in pixels from the start of its line's baseline.
type Glyph struct {
	Face          *font.Face
	ID            font.GID
	X, Y, Advance float64
	Line          int
	Rune, Runes   int // the characters that it shows
	RightToLeft   bool
}

// Layout is shaped text. Every ASCII digit is laid out as a 0, for the drawer to
// replace: so figures line up, and a changing number is not shaped again.
type Layout struct {
	Glyphs []Glyph
	Widths []float64 // of each line
	Width  float64
}

// Caret returns where the caret stands before a character of a single line.
func (l *Layout) Caret(index int) (x float64) {
	last := -1
	for _, g := range l.Glyphs {
		if g.Rune <= index && g.Rune > last {
			through := min(float64(index-g.Rune)/float64(max(g.Runes, 1)), 1)
			if g.RightToLeft {
				through = 1 - through
			}
			x, last = g.X+g.Advance*through, g.Rune
		}
	}
	return x
}

type layoutKey struct {
	text        uint64
	faces       *Faces
	size, width int
}

// Shaper makes layouts. The zero value is ready.
type Shaper struct {
	recent, older map[layoutKey]*Layout
	pattern       []byte
	shaper        shaping.HarfbuzzShaper
	segmenter     shaping.Segmenter
	wrapper       shaping.LineWrapper
}

// Layout shapes text at a size in pixels, wrapped at a width unless that is 0.
func (s *Shaper) Layout(text []byte, faces *Faces, size, width int) *Layout {
	s.pattern = append(s.pattern[:0], text...)
	for i, c := range s.pattern {
		if c > '0' && c <= '9' {
			s.pattern[i] = '0'
		}
	}
	key := layoutKey{xxh3.Hash(s.pattern), faces, size, width}
	if l := s.recent[key]; l != nil {
		return l
	}
	l := s.older[key]
	if l == nil {
		l = s.shape([]rune(string(s.pattern)), key)
	}
	if s.recent == nil || len(s.recent) >= generation {
		s.older, s.recent = s.recent, map[layoutKey]*Layout{}
	}
	s.recent[key] = l
	return l
}

func (s *Shaper) shape(text []rune, key layoutKey) *Layout {
	l, start := new(Layout), 0
	for end := 0; end <= len(text); end++ {
		if end == len(text) || text[end] == '\n' {
			s.addParagraph(l, text[start:end], start, key)
			start = end + 1
		} else if text[end] < ' ' {
			text[end] = ' '
		}
	}
	l.Width = slices.Max(l.Widths)
	return l
}

func (s *Shaper) addParagraph(l *Layout, text []rune, first int, key layoutKey) {
	if len(text) == 0 {
		l.Widths = append(l.Widths, 0)
		return
	}
	whole := shaping.Input{Text: text, RunEnd: len(text), Direction: directionOf(text), Size: fixed.I(key.size)}
	var runs []shaping.Output
	for _, run := range s.segmenter.Split(whole, key.faces) {
		runs = append(runs, s.shaper.Shape(run))
	}
	config := shaping.WrapConfig{Direction: whole.Direction, DisableTrailingWhitespaceTrim: key.width == 0}
	lines, _ := s.wrapper.WrapParagraph(config, cmp.Or(key.width, 1<<24), text, shaping.NewSliceIterator(runs))
	for _, line := range lines {
		slices.SortFunc(line, func(a, b shaping.Output) int { return cmp.Compare(a.VisualIndex, b.VisualIndex) })
		x := 0.0
		for _, run := range line {
			for _, g := range run.Glyphs {
				l.Glyphs = append(l.Glyphs, Glyph{
					Face: run.Face, ID: g.GlyphID, X: x + pixels(g.XOffset), Y: -pixels(g.YOffset), Advance: pixels(g.Advance),
					Line: len(l.Widths), Rune: first + g.TextIndex(), Runes: g.RunesCount(), RightToLeft: run.Direction == di.DirectionRTL,
				})
				x += pixels(g.Advance)
			}
		}
		l.Widths = append(l.Widths, x)
	}
}

func pixels(v fixed.Int26_6) float64 { return float64(v) / 64 }

// directionOf goes by the first letter, as the Unicode bidirectional algorithm does.
func directionOf(text []rune) di.Direction {
	for _, r := range text {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			return di.DirectionLTR
		case bidi.R, bidi.AL:
			return di.DirectionRTL
		}
	}
	return di.DirectionLTR
}
