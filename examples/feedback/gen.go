//go:build ignore

// Gen draws the example's two textures.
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

func main() {
	write("rings.png", func(x, y float64) float64 {
		r := math.Hypot(x-0.5, y-0.5)
		return 3 - 100*min(math.Abs(r-0.44), math.Abs(r-0.26-0.05*math.Cos(6*math.Atan2(y-0.5, x-0.5))))
	})
	// Four frames of a puff that thins into a ring.
	write("puffs.png", func(x, y float64) float64 {
		frame := math.Floor(2*x) + 2*math.Floor(2*y)
		x, y = math.Mod(2*x, 1)-0.5, math.Mod(2*y, 1)-0.5
		r := math.Hypot(x, y) * (1 + 0.08*math.Sin(5*math.Atan2(y, x)))
		return min(5*(0.44-r), 0.8+6*r-0.5*frame, 0.8)
	})
}

// write saves a white picture whose alpha is a function of coordinates from 0 to 1.
func write(name string, alpha func(x, y float64) float64) {
	const side = 128
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			a := min(max(alpha((float64(x)+0.5)/side, (float64(y)+0.5)/side), 0), 1)
			picture.SetNRGBA(x, y, color.NRGBA{255, 255, 255, uint8(255 * a)})
		}
	}
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(name, data.Bytes(), 0o600); err != nil {
		log.Fatal(err)
	}
}
