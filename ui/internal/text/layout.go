// Package text shapes, wraps and rasterizes text, and keeps the results from frame to frame.
package text

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"github.com/zeebo/xxh3"
	"golang.org/x/image/math/fixed"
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

// Digits is the glyphs that a font shows for 0 to 9.
type Digits [10]font.GID

// Glyph is a glyph in its place, in pixels from the start of its line's baseline.
type Glyph struct {
	Face          *font.Face
	ID            font.GID
	X, Y, Advance float64
	Line          int
	Rune, Runes   int // the characters that it shows
	RightToLeft   bool
	Digits        *Digits // set if it stands for any digit
}

// Layout is shaped text. Every ASCII digit is laid out as a 0, for the drawer to
// replace: so figures line up, and a changing number is not shaped again.
type Layout struct {
	Glyphs []Glyph
	Widths []float64 // of each line
	Starts []int     // the first character of each line
	Width  float64

	joinsDigits bool // the font made one depend on its neighbours, so it cannot be replaced
}

// Caret is a place between characters.
type Caret struct {
	X    float64
	Line int
}

// Carets sets the place before each character, and last the place after them all.
func (l *Layout) Carets(carets []Caret) {
	line := 0
	for i := range carets {
		for line+1 < len(l.Starts) && l.Starts[line+1] <= i {
			line++
		}
		carets[i] = Caret{l.Widths[line], line}
	}
	// First the far side of each cluster, which stands only where no cluster starts.
	for _, farSide := range [2]bool{true, false} {
		for _, g := range l.Glyphs {
			for k := range g.Runes + 1 {
				i, through := g.Rune+k, float64(k)/float64(max(g.Runes, 1))
				if g.RightToLeft {
					through = 1 - through
				}
				if (k == g.Runes) == farSide && g.Advance != 0 && i < len(carets) && carets[i].Line == g.Line {
					carets[i].X = g.X + g.Advance*through
				}
			}
		}
	}
}

// Span is a style that holds from one character up to the next span.
type Span struct {
	Start int
	Bold  bool
	Gap   int // if not 0, its characters are blanks of so many pixels, as for an icon
}

// Format is how some text is to be shaped.
type Format struct {
	Faces, Bold *Faces // the second is for spans
	Size, Width int    // in pixels; it wraps at the width, unless that is 0
}

type layoutKey struct {
	Format
	text  uint64
	exact bool // its digits are its own
}

type digitsKey struct {
	face   *font.Face
	script language.Script
}

// Shaper makes layouts. The zero value is ready.
type Shaper struct {
	recent, older map[layoutKey]*Layout
	digits        map[digitsKey]*Digits
	pattern       []byte
	shaper        shaping.HarfbuzzShaper
	segmenter     shaping.Segmenter
	wrapper       shaping.LineWrapper
}

// Layout shapes text, or finds it shaped already.
func (s *Shaper) Layout(text []byte, format Format, spans []Span) *Layout {
	if l := s.lookUp(text, layoutKey{Format: format}, spans); !l.joinsDigits {
		return l
	}
	return s.lookUp(text, layoutKey{Format: format, exact: true}, spans)
}

func (s *Shaper) lookUp(text []byte, key layoutKey, spans []Span) *Layout {
	s.pattern = append(s.pattern[:0], text...)
	for i, c := range s.pattern {
		if c > '0' && c <= '9' && !key.exact {
			s.pattern[i] = '0'
		}
	}
	for _, span := range spans {
		packed := uint64(span.Start)<<32 | uint64(span.Gap)<<1
		if span.Bold {
			packed |= 1
		}
		s.pattern = binary.LittleEndian.AppendUint64(s.pattern, packed)
	}
	key.text = xxh3.HashSeed(s.pattern, uint64(len(spans)))
	if l := s.recent[key]; l != nil {
		return l
	}
	l := s.older[key]
	if l == nil {
		l = s.shape([]rune(string(s.pattern[:len(text)])), key, spans)
	}
	if s.recent == nil || len(s.recent) >= generation {
		s.older, s.recent = s.recent, map[layoutKey]*Layout{}
	}
	s.recent[key] = l
	return l
}

func (s *Shaper) shape(text []rune, key layoutKey, spans []Span) *Layout {
	styles := make([]Span, len(text)) // of each character
	for i, next, style := 0, 0, (Span{}); i < len(text); i++ {
		for ; next < len(spans) && spans[next].Start <= i; next++ {
			style = Span{Bold: spans[next].Bold, Gap: spans[next].Gap}
		}
		styles[i] = style
	}
	l, start := new(Layout), 0
	for end := 0; end <= len(text); end++ {
		if end == len(text) || text[end] == '\n' {
			s.addParagraph(l, text[start:end], styles[start:end], start, key)
			start = end + 1
		} else if text[end] < ' ' || text[end] == '\u0085' || text[end] == '\u2029' {
			text[end] = ' ' // the last two would end a paragraph for the bidirectional algorithm
		}
	}
	l.Width = slices.Max(l.Widths)
	return l
}

func (s *Shaper) addParagraph(l *Layout, text []rune, styles []Span, first int, key layoutKey) {
	if len(text) == 0 {
		l.Widths, l.Starts = append(l.Widths, 0), append(l.Starts, first)
		return
	}
	whole := shaping.Input{Text: text, RunEnd: len(text), Direction: directionOf(text), Size: fixed.I(key.Size)}
	levels, digits := embeddingLevels(text, whole.Direction), make([]*Digits, len(text))
	var runs []shaping.Output
	for _, run := range s.segmenter.Split(whole, key.Faces) {
		for end := run.RunEnd; run.RunStart < end; run.RunStart = run.RunEnd {
			style := styles[run.RunStart]
			run.RunEnd = run.RunStart + 1
			for run.RunEnd < end && style.Gap == 0 && styles[run.RunEnd] == style && levels[run.RunEnd] == levels[run.RunStart] {
				run.RunEnd++
			}
			runs = s.shapeRun(runs, run, style, key, digits)
		}
	}
	config := shaping.WrapConfig{Direction: whole.Direction, DisableTrailingWhitespaceTrim: key.Width == 0}
	lines, _ := s.wrapper.WrapParagraph(config, cmp.Or(key.Width, 1<<24), text, shaping.NewSliceIterator(runs))
	for _, line := range lines {
		if len(line) == 0 {
			continue
		}
		l.Starts = append(l.Starts, first+line[0].Runes.Offset)
		reorder(line, levels)
		x := 0.0
		for _, run := range line {
			for _, g := range run.Glyphs {
				glyph := Glyph{
					Face: run.Face, ID: g.GlyphID, X: x + pixels(g.XOffset), Y: -pixels(g.YOffset), Advance: pixels(g.Advance),
					Line: len(l.Widths), Rune: first + g.TextIndex(), Runes: g.RunesCount(), RightToLeft: run.Direction == di.DirectionRTL,
				}
				if d := digits[g.TextIndex()]; d != nil && d[0] == g.GlyphID && glyph.Runes == 1 {
					glyph.Digits = d
				} else if slices.Contains(text[g.TextIndex():][:glyph.Runes], '0') {
					l.joinsDigits = true
				}
				l.Glyphs, x = append(l.Glyphs, glyph), x+glyph.Advance
			}
		}
		l.Widths = append(l.Widths, x)
	}
}

// shapeRun appends the glyphs of a run in one style, and notes which of its characters stand for any digit.
func (s *Shaper) shapeRun(runs []shaping.Output, run shaping.Input, style Span, key layoutKey, digits []*Digits) []shaping.Output {
	parts := []shaping.Input{run}
	if style.Bold {
		parts = shaping.SplitByFace(run, key.Bold)
	}
	for _, part := range parts {
		out := s.shaper.Shape(part)
		if style.Gap != 0 && len(out.Glyphs) > 0 {
			out.Glyphs = out.Glyphs[:1]
			// With no width the wrapper would take it for a space, and trim it from the end of a line.
			out.Glyphs[0].Advance, out.Glyphs[0].Width = fixed.I(style.Gap), fixed.I(style.Gap)
			out.RecomputeAdvance()
		}
		for i := part.RunStart; i < part.RunEnd && !key.exact; i++ {
			if part.Text[i] == '0' {
				digits[i] = s.digitsOf(part)
			}
		}
		runs = append(runs, out)
	}
	return runs
}

// digitsOf shapes each digit alone, since a font may substitute other glyphs for those in its character map.
func (s *Shaper) digitsOf(run shaping.Input) *Digits {
	key := digitsKey{run.Face, run.Script}
	if s.digits[key] == nil {
		d := new(Digits)
		for i := range d {
			run.Text, run.RunStart, run.RunEnd = []rune{'0' + rune(i)}, 0, 1
			if glyphs := s.shaper.Shape(run).Glyphs; len(glyphs) > 0 {
				d[i] = glyphs[0].GlyphID
			}
		}
		if s.digits == nil {
			s.digits = map[digitsKey]*Digits{}
		}
		s.digits[key] = d
	}
	return s.digits[key]
}

func pixels(v fixed.Int26_6) float64 { return float64(v) / 64 }
