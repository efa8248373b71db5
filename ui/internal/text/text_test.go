package text

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/go-text/typesetting/font"
	"golang.org/x/image/font/gofont/goregular"
)

func goFont(t *testing.T) *Faces {
	face, err := font.ParseTTF(bytes.NewReader(goregular.TTF))
	if err != nil {
		t.Fatal(err)
	}
	return &Faces{[]*font.Face{face}}
}

func TestFormattingAgreesWithFmt(t *testing.T) {
	for format, args := range map[string][]any{
		"%d:%02d %+d %5d|%-5d|%05d": {3, 7, 2, uint8(4), 5, -42},
		"%.1f%% %6.2f %f %v %v":     {99.95, -1.5, 0.25, 0.1, float32(0.1)},
		"%[2]s has %[1]d, %s":       {3, "Kim"},
		"%s %q %4s %v %x %c":        {"é", "a\n", "Ω", true, 255, 'ß'},
	} {
		if got, want := string(Appendf(nil, format, args...)), fmt.Sprintf(format, args...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextWrapsAndRightToLeftRunsAreReversed(t *testing.T) {
	faces, s := goFont(t), new(Shaper)
	if l := s.Layout([]byte("one two three four\nfive"), Format{Faces: faces, Size: 20, Width: 100}, nil); len(l.Widths) != 3 || l.Width > 100 {
		t.Errorf("the lines are %v wide", l.Widths)
	}
	var order []int
	for _, g := range s.Layout([]byte("ab אבג"), Format{Faces: faces, Size: 20}, nil).Glyphs {
		order = append(order, g.Rune)
	}
	if fmt.Sprint(order) != "[0 1 2 5 4 3]" {
		t.Errorf("from the left, the characters are %v", order)
	}
}

func TestAFullAtlasMakesRoomOnTheNextFrame(t *testing.T) {
	face, a := goFont(t).List[0], new(Atlas)
	glyph, _ := face.NominalGlyph('O')
	a.BeginFrame()
	size := 300
	for !a.Glyph(face, glyph, size, 0).Area.Empty() {
		size++
	}
	if a.BeginFrame(); a.Glyph(face, glyph, size, 0).Area.Empty() || !bytes.Contains(a.Image.Pix, []byte{128}) {
		t.Error("the glyph is missing, or has no soft edge")
	}
}

func TestANumberGoesWithTheRightToLeftPhraseThatItIsIn(t *testing.T) {
	faces, s := goFont(t), new(Shaper)
	for logical, visual := range map[string]string{
		"Kim: אב 12 גד":   "Kim: דג 12 בא",
		"Kim: אב 1.5% ok": "Kim: 1.5% בא ok",
		"a 12 אב":         "a 12 בא",
		"אב ab 12 גד":     "דג ab 12 בא",
		"a ١٢ אב":         "a בא ١٢",
	} {
		runes, got := []rune(logical), ""
		for _, g := range s.Layout([]byte(logical), Format{Faces: faces, Size: 20}, nil).Glyphs {
			got += string(runes[g.Rune])
		}
		if got != visual {
			t.Errorf("%+q is %+q from the left, not %+q", logical, got, visual)
		}
	}
}
