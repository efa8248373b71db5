package main

import (
	"encoding/binary"
	"math"

	"github.com/takt3d/takt/geom"
)

const sampleRate = 14000

// sound is mono samples from -1 to 1.
type sound []float64

func silence(seconds float64) sound { return make(sound, int(seconds*sampleRate)) }

// add mixes in a voice that dies away by a factor of e in each decay. What passes the end wraps
// around, so music loops without a seam.
func (s sound) add(start, decay, gain float64, voice func(t float64) float64) sound {
	first, length := int(start*sampleRate), min(int(6*decay*sampleRate), len(s))
	for i := range length {
		t := float64(i) / sampleRate
		envelope := mul(min(mul(t, 400), 1, float64(length-i)/100), geom.Exp(-t/decay))
		s[(first+i)%len(s)] += mul(mul(gain, envelope), voice(t))
	}
	return s
}

func sine(cycles float64) float64 { return geom.Sin(mul(2*math.Pi, cycles)) }

// chirp starts at a frequency and changes by so many hertz a second.
func chirp(hertz, slope float64) func(float64) float64 {
	return func(t float64) float64 { return sine(mul(t, hertz+mul(mul(slope, 0.5), t))) }
}

// mallet is a marimba's note, so many semitones above middle C.
func mallet(semitones int) func(float64) float64 {
	hertz := mul(261.63, geom.Pow(2, float64(semitones)/12))
	return func(t float64) float64 {
		return sine(mul(hertz, t)) + mul(mul(0.4, geom.Exp(mul(-25, t))), sine(mul(mul(4, hertz), t)))
	}
}

// noise is dull at a brightness near 0, and white at 1.
func noise(brightness float64) func(float64) float64 {
	random, level := geom.NewRand(7), 0.0
	return func(float64) float64 {
		level = geom.Lerp(level, random.Range(-1, 1), brightness)
		return level / math.Sqrt(brightness)
	}
}

func jingle(step float64, notes ...int) sound {
	s := silence(mul(step, float64(len(notes))) + 0.7)
	for i, note := range notes {
		s.add(mul(step, float64(i)), 0.11, 0.45, mallet(note))
	}
	return s
}

func music() sound {
	const eighth, rest = 0.25, -99
	chords := [][3]int{{0, 4, 7}, {-3, 0, 4}, {-7, -3, 0}, {-5, -1, 2}, {0, 4, 7}, {-3, 0, 4}, {-7, -3, 0}, {-5, -1, 2}}
	tune := []int{
		12, rest, 16, 19, rest, 16, 14, 12, 9, rest, 12, 16, rest, 12, rest, rest,
		9, rest, 12, 17, rest, 16, 14, 12, 14, rest, 11, 7, rest, 11, 14, rest,
		19, rest, 16, 19, 21, 19, 16, rest, 16, rest, 12, 16, 19, 16, 12, rest,
		17, 16, 14, 12, 9, rest, 12, rest, 14, rest, rest, 11, 7, 9, 11, rest,
	}
	s := silence(mul(eighth, float64(len(tune))))
	for i, note := range tune {
		at, chord := mul(eighth, float64(i)), chords[i/8]
		if note != rest {
			s.add(at, 0.22, 0.24, mallet(note))
		}
		s.add(at, 0.1, 0.09, mallet(chord[i%3])).add(at, 0.012, 0.05, noise(1))
		switch i % 8 {
		case 0, 3, 4:
			s.add(at, 0.25, 0.26, mallet(chord[0]-12)).add(at, 0.035, 0.25, chirp(130, -500))
		case 2, 6:
			s.add(at, 0.035, 0.12, noise(0.6))
		}
	}
	return s
}

func motor() sound {
	s := silence(0.5)
	for i := range s {
		for harmonic := 1.0; harmonic < 9; harmonic++ {
			s[i] += mul(0.25/harmonic, sine(mul(mul(harmonic, 56), float64(i))/sampleRate))
		}
	}
	return s
}

func (f folder) writeSounds() {
	glass := silence(0.7).add(0, 0.05, 0.4, noise(1))
	for i, hertz := range []float64{3100, 4700, 2600, 5300, 3900, 6100} {
		glass.add(mul(0.04, float64(i)), 0.07, 0.16, chirp(hertz, 0))
	}
	for name, s := range map[string]sound{
		"throw":  silence(0.3).add(0, 0.05, 0.35, noise(0.25)).add(0, 0.04, 0.2, chirp(500, -1500)),
		"jump":   silence(0.3).add(0, 0.05, 0.4, chirp(280, 2600)),
		"knock":  silence(0.2).add(0, 0.03, 0.5, chirp(310, -300)).add(0, 0.015, 0.3, chirp(790, 0)).add(0, 0.006, 0.3, noise(0.7)),
		"glass":  glass,
		"boom":   silence(1.4).add(0, 0.23, 0.6, noise(0.05)).add(0, 0.15, 0.5, chirp(80, -60)),
		"splash": silence(0.7).add(0, 0.11, 0.35, noise(0.45)).add(0.03, 0.04, 0.25, chirp(250, 3000)),
		"pickup": jingle(0.06, 19, 24),
		"gem":    jingle(0.07, 12, 16, 19, 24, 28),
		"win":    jingle(0.13, 7, 12, 16, 19, 16, 19, 24, 24),
		"lose":   jingle(0.25, 7, 6, 5, -8),
		"motor":  motor(),
		"music":  music(),
	} {
		f.write(name+".wav", s.wav())
	}
}

// wav encodes the sound as 16-bit PCM.
func (s sound) wav() []byte {
	le, size := binary.LittleEndian, uint32(2*len(s))
	data := append(le.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt "...)
	// The chunk's size; PCM and one channel; the rate; bytes a second; bytes and bits a sample.
	for _, field := range []uint32{16, 1 | 1<<16, sampleRate, 2 * sampleRate, 2 | 16<<16} {
		data = le.AppendUint32(data, field)
	}
	data = le.AppendUint32(append(data, "data"...), size)
	for _, sample := range s {
		data = le.AppendUint16(data, uint16(int16(geom.Clamp(sample, -1, 1)*math.MaxInt16)))
	}
	return data
}
