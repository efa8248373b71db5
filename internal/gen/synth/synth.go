// Package synth makes the sounds of the project's own games.
package synth

import (
	"encoding/binary"
	"math"

	"github.com/takt3d/takt/geom"
)

// Rate is the samples in a second.
const Rate = 14000

// Sound is mono samples from -1 to 1.
type Sound []float64

// Silence returns an empty sound.
func Silence(seconds float64) Sound { return make(Sound, int(seconds*Rate)) }

// Add mixes in a voice that dies away by a factor of e in each decay. What passes the end wraps
// around, so music loops without a seam.
func (s Sound) Add(start, decay, gain float64, voice func(t float64) float64) Sound {
	first, length := int(start*Rate), min(int(6*decay*Rate), len(s))
	for i := range length {
		t := float64(i) / Rate
		envelope := mul(min(mul(t, 400), 1, float64(length-i)/100), geom.Exp(-t/decay))
		s[(first+i)%len(s)] += mul(mul(gain, envelope), voice(t))
	}
	return s
}

// Sine is a wave of so many cycles.
func Sine(cycles float64) float64 { return geom.Sin(mul(2*math.Pi, cycles)) }

// Chirp starts at a frequency and changes by so many hertz a second.
func Chirp(hertz, slope float64) func(float64) float64 {
	return func(t float64) float64 { return Sine(mul(t, hertz+mul(mul(slope, 0.5), t))) }
}

// Noise is dull at a brightness near 0, and white at 1.
func Noise(brightness float64) func(float64) float64 {
	random, level := geom.NewRand(7), 0.0
	return func(float64) float64 {
		level = geom.Lerp(level, random.Range(-1, 1), brightness)
		return level / math.Sqrt(brightness)
	}
}

// WAV encodes the sound as 16-bit PCM.
func (s Sound) WAV() []byte {
	le, size := binary.LittleEndian, uint32(2*len(s))
	data := append(le.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt "...)
	// The chunk's size; PCM and one channel; the rate; bytes a second; bytes and bits a sample.
	for _, field := range []uint32{16, 1 | 1<<16, Rate, 2 * Rate, 2 | 16<<16} {
		data = le.AppendUint32(data, field)
	}
	data = le.AppendUint32(append(data, "data"...), size)
	for _, sample := range s {
		data = le.AppendUint16(data, uint16(int16(geom.Clamp(sample, -1, 1)*math.MaxInt16)))
	}
	return data
}

// mul rounds a product, so that no CPU fuses it with a sum and gives other bytes.
func mul(a, b float64) float64 { return float64(a * b) }
