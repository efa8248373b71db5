//go:build ignore

// Gen writes knock.wav: a low tone that dies away.
package main

import (
	"log"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/wavfile"
)

func main() {
	const rate = 11025
	frames := make([][2]float32, rate/5)
	for i := range frames {
		t := float64(i) / rate
		sample := float32(0.8 * geom.Exp(-30*t) * geom.Sin(2*math.Pi*220*t))
		frames[i] = [2]float32{sample, sample}
	}
	if err := wavfile.Write("knock.wav", rate, frames); err != nil {
		log.Fatal(err)
	}
}
