package assets

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/takt3d/takt/geom"
)

// Color is a colour in linear light, with straight (not premultiplied) alpha. Channels may
// exceed 1. In a file it is "#rrggbb" or "#rrggbbaa" (sRGB), or three or four linear numbers.
type Color struct{ R, G, B, A float32 }

// White and Black are opaque.
var (
	White = Color{1, 1, 1, 1}
	Black = Color{0, 0, 0, 1}
)

// RGB returns an opaque colour from linear channels.
func RGB(r, g, b float32) Color { return Color{r, g, b, 1} }

// Hex returns an opaque colour from the sRGB value 0xrrggbb, as a colour picker shows it.
func Hex(rgb uint32) Color {
	return FromSRGB([4]uint8{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255})
}

// FromSRGB decodes 8-bit sRGB channels and alpha.
func FromSRGB(c [4]uint8) Color {
	t := srgbTable()
	return Color{t[c[0]], t[c[1]], t[c[2]], float32(c[3]) / 255}
}

// SRGB encodes the colour as 8-bit sRGB channels and alpha, clamping it.
func (c Color) SRGB() [4]uint8 {
	return [4]uint8{encodeSRGB(c.R), encodeSRGB(c.G), encodeSRGB(c.B), unorm8(c.A)}
}

// WithAlpha returns the colour with another alpha.
func (c Color) WithAlpha(a float32) Color { c.A = a; return c }

// Scale multiplies the light by k and keeps the alpha.
func (c Color) Scale(k float32) Color {
	return Color{float32(c.R * k), float32(c.G * k), float32(c.B * k), c.A}
}

// Lerp blends from c (t = 0) to d (t = 1).
func (c Color) Lerp(d Color, t float32) Color {
	return Color{lerp32(c.R, d.R, t), lerp32(c.G, d.G, t), lerp32(c.B, d.B, t), lerp32(c.A, d.A, t)}
}

// Or returns fallback if c is the zero Color, which stands for "not set".
func (c Color) Or(fallback Color) Color {
	if c == (Color{}) {
		return fallback
	}
	return c
}

// MarshalJSON writes the four linear channels.
func (c Color) MarshalJSON() ([]byte, error) { return json.Marshal([4]float32{c.R, c.G, c.B, c.A}) }

// UnmarshalJSON reads either form of a colour.
func (c *Color) UnmarshalJSON(data []byte) error {
	var text string
	var v []float32
	if json.Unmarshal(data, &text) == nil {
		digits := strings.TrimPrefix(text, "#")
		if len(digits) == 6 {
			digits += "ff"
		}
		if n, err := strconv.ParseUint(digits, 16, 32); err == nil && len(digits) == 8 {
			*c = Hex(uint32(n >> 8)).WithAlpha(float32(n&255) / 255)
			return nil
		}
	} else if json.Unmarshal(data, &v) == nil && (len(v) == 3 || len(v) == 4) {
		v = append(v, 1)
		*c = Color{v[0], v[1], v[2], v[3]}
		return nil
	}
	return fmt.Errorf(`%.40s is not a colour: write "#rrggbb" or [r, g, b]`, data)
}

func lerp32(a, b, t float32) float32 { return a + float32((b-a)*t) }

func unorm8(v float32) uint8 {
	if !(v > 0) {
		return 0
	}
	return uint8(float32(min(v, 1)*255) + 0.5)
}

// srgbTable decodes each sRGB byte.
var srgbTable = sync.OnceValue(func() *[256]float32 {
	var t [256]float32
	for i := range t {
		t[i] = decodeSRGB(float64(i) / 255)
	}
	return &t
})

// srgbEdges holds the linear value halfway between each sRGB byte and the next.
var srgbEdges = sync.OnceValue(func() *[256]float32 {
	var t [256]float32
	for i := range t {
		t[i] = decodeSRGB((float64(i) + 0.5) / 255)
	}
	t[255] = math.MaxFloat32
	return &t
})

func decodeSRGB(v float64) float32 {
	if v <= 0.04045 {
		return float32(v / 12.92)
	}
	return float32(geom.Pow((v+0.055)/1.055, 2.4))
}

func encodeSRGB(v float32) uint8 {
	edges := srgbEdges()
	var n uint8
	for step := uint8(128); step > 0; step >>= 1 {
		if v >= edges[n+step-1] {
			n += step
		}
	}
	return n
}
