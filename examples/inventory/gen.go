//go:build ignore

// Gen draws skin.png: four frames, and then four icons, each 16 pixels square.
package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"
)

// A cell returns a colour as 0xrrggbb, or 0 for none, at a point measured from its middle.
type cell func(x, y float64) uint32

// frame has rings of colour from the edge inwards, and its corners cut.
func frame(rings ...uint32) cell {
	return func(x, y float64) uint32 {
		x, y = 7.5-math.Abs(x), 7.5-math.Abs(y)
		if depth := int(min(x, y, x+y-1)); depth >= 0 {
			return rings[min(depth, len(rings)-1)]
		}
		return 0
	}
}

// shaded fills where a distance is negative, with a dark rim and light from the top left.
func shaded(distance, x, y float64, dark, plain, light uint32) uint32 {
	switch {
	case distance > 0:
		return 0
	case distance > -1.1:
		return dark
	case x+y < -2:
		return light
	}
	return plain
}

var cells = []cell{
	frame(0x20140c, 0xc89b4a, 0x7a5426, 0x20140c, 0x4a3220), frame(0x0c0a10, 0xc89b4a, 0x1c1824),
	frame(0x6a4a2c, 0x1c120a, 0x2c1e12), frame(0xffd76a, 0xb8842c, 0x54381c),
	func(x, y float64) uint32 { return shaded(math.Hypot(x, y)-6.5, x, y, 0x9a6410, 0xf0b429, 0xffe27a) },
	func(x, y float64) uint32 {
		if math.Abs(x) < 2 && y < -2 && y > -7 {
			return shaded(-2, 0, y+3, 0, 0xb8d4e0, 0xa87c4a)
		}
		return shaded(math.Hypot(x, y-2)-5.2, x, y-1, 0xb8d4e0, 0xd02c44, 0xff7080)
	},
	func(x, y float64) uint32 {
		along, across := x-y, math.Abs(x+y)
		switch {
		case along >= -7 && along <= -6 && across <= 5:
			return 0xf0b429
		case along < -7 && along > -14 && across <= 1:
			return 0x8a5a2c
		case along > -6 && along < 14 && across <= 1:
			return shaded(-2, x, y-2, 0, 0xb0bccc, 0xf4f8ff)
		}
		return 0
	},
	func(x, y float64) uint32 {
		return shaded(math.Abs(x)+math.Abs(y)-7.5, x, y-1, 0x0e6b44, 0x22b573, 0x8cf0c0)
	},
}

func main() {
	sheet := image.NewNRGBA(image.Rect(0, 0, 64, 32))
	for y := range 32 {
		for x := range 64 {
			if c := cells[y/16*4+x/16](float64(x%16)-7.5, float64(y%16)-7.5); c != 0 {
				sheet.SetNRGBA(x, y, color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255})
			}
		}
	}
	var data bytes.Buffer
	if err := png.Encode(&data, sheet); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("skin.png", data.Bytes(), 0o600); err != nil {
		log.Fatal(err)
	}
}
