package ui

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/takt3d/takt/assets"
)

// Theme is the look of everything. A change holds from the next widget on.
type Theme struct {
	// Font and Bold are the Go fonts if nil.
	Font, Bold      *Font
	Size, TitleSize float64 // of text
	// Padding lies inside a panel's edge, Gap between widgets, and Radius rounds a panel.
	Padding, Gap, Radius float64

	Text, Faint      assets.Color
	Panel, Control   assets.Color
	Accent, OnAccent assets.Color // the focus and filled parts, and text over them
}

// DefaultTheme returns light text on dark glass, with an amber accent.
func DefaultTheme() Theme {
	return Theme{
		Size: 18, TitleSize: 40, Padding: 20, Gap: 8, Radius: 14,
		Text: assets.Hex(0xf2f4f8), Faint: assets.Hex(0x9aa4b5),
		Panel: assets.Hex(0x141923).WithAlpha(0.93), Control: assets.Hex(0x2c3546),
		Accent: assets.Hex(0xffb53d), OnAccent: assets.Hex(0x1b1608),
	}
}

// Align is where text stands in the width that it has.
type Align uint8

// The alignments.
const (
	// AlignAuto follows the anchor of a plain panel, and is otherwise the left.
	AlignAuto Align = iota
	AlignLeft
	AlignCenter
	AlignRight
)

// Style is the look of some text. Fields left zero come from the [Theme].
type Style struct {
	Font         *Font
	Size         float64
	Color        assets.Color
	Align        Align
	Bold, Shadow bool
}

// Font is a typeface, with others for the characters that it lacks.
type Font struct{ fonts []*font.Font }

// ParseFont reads a TTF or OTF file, or the first font of a TTC collection. A character
// that it lacks is looked for in the fallbacks, and then in the Go font.
func ParseFont(data []byte, fallbacks ...*Font) (*Font, error) {
	files, err := opentype.NewLoaders(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("not a TTF or OTF font: %w", err)
	}
	first, err := font.NewFont(files[0])
	if err != nil {
		return nil, fmt.Errorf("a damaged font: %w", err)
	}
	f := &Font{[]*font.Font{first}}
	for _, fallback := range fallbacks {
		f.fonts = append(f.fonts, fallback.fonts...)
	}
	return f, nil
}

var regularFont, boldFont = builtIn(goregular.TTF), builtIn(gobold.TTF)

func builtIn(data []byte) func() *Font {
	return sync.OnceValue(func() *Font {
		f, err := ParseFont(data)
		if err != nil {
			panic(err)
		}
		return f
	})
}
