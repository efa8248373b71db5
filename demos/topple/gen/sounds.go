package main

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gen/synth"
)

// mallet is a marimba's note, so many semitones above middle C.
func mallet(semitones int) func(float64) float64 {
	hertz := mul(261.63, geom.Pow(2, float64(semitones)/12))
	return func(t float64) float64 {
		return synth.Sine(mul(hertz, t)) + mul(mul(0.4, geom.Exp(mul(-25, t))), synth.Sine(mul(mul(4, hertz), t)))
	}
}

func jingle(step float64, notes ...int) synth.Sound {
	s := synth.Silence(mul(step, float64(len(notes))) + 0.7)
	for i, note := range notes {
		s.Add(mul(step, float64(i)), 0.11, 0.45, mallet(note))
	}
	return s
}

func music() synth.Sound {
	const eighth, rest = 0.25, -99
	chords := [][3]int{{0, 4, 7}, {-3, 0, 4}, {-7, -3, 0}, {-5, -1, 2}, {0, 4, 7}, {-3, 0, 4}, {-7, -3, 0}, {-5, -1, 2}}
	tune := []int{
		12, rest, 16, 19, rest, 16, 14, 12, 9, rest, 12, 16, rest, 12, rest, rest,
		9, rest, 12, 17, rest, 16, 14, 12, 14, rest, 11, 7, rest, 11, 14, rest,
		19, rest, 16, 19, 21, 19, 16, rest, 16, rest, 12, 16, 19, 16, 12, rest,
		17, 16, 14, 12, 9, rest, 12, rest, 14, rest, rest, 11, 7, 9, 11, rest,
	}
	s := synth.Silence(mul(eighth, float64(len(tune))))
	for i, note := range tune {
		at, chord := mul(eighth, float64(i)), chords[i/8]
		if note != rest {
			s.Add(at, 0.22, 0.24, mallet(note))
		}
		s.Add(at, 0.1, 0.09, mallet(chord[i%3])).Add(at, 0.012, 0.05, synth.Noise(1))
		switch i % 8 {
		case 0, 3, 4:
			s.Add(at, 0.25, 0.26, mallet(chord[0]-12)).Add(at, 0.035, 0.25, synth.Chirp(130, -500))
		case 2, 6:
			s.Add(at, 0.035, 0.12, synth.Noise(0.6))
		}
	}
	return s
}

func motor() synth.Sound {
	s := synth.Silence(0.5)
	for i := range s {
		for harmonic := 1.0; harmonic < 9; harmonic++ {
			s[i] += mul(0.25/harmonic, synth.Sine(mul(mul(harmonic, 56), float64(i))/synth.Rate))
		}
	}
	return s
}

func (f folder) writeSounds() {
	glass := synth.Silence(0.7).Add(0, 0.05, 0.4, synth.Noise(1))
	for i, hertz := range []float64{3100, 4700, 2600, 5300, 3900, 6100} {
		glass.Add(mul(0.04, float64(i)), 0.07, 0.16, synth.Chirp(hertz, 0))
	}
	for name, s := range map[string]synth.Sound{
		"throw":  synth.Silence(0.3).Add(0, 0.05, 0.35, synth.Noise(0.25)).Add(0, 0.04, 0.2, synth.Chirp(500, -1500)),
		"jump":   synth.Silence(0.3).Add(0, 0.05, 0.4, synth.Chirp(280, 2600)),
		"knock":  synth.Silence(0.2).Add(0, 0.03, 0.5, synth.Chirp(310, -300)).Add(0, 0.015, 0.3, synth.Chirp(790, 0)).Add(0, 0.006, 0.3, synth.Noise(0.7)),
		"glass":  glass,
		"boom":   synth.Silence(1.4).Add(0, 0.23, 0.6, synth.Noise(0.05)).Add(0, 0.15, 0.5, synth.Chirp(80, -60)),
		"splash": synth.Silence(0.7).Add(0, 0.11, 0.35, synth.Noise(0.45)).Add(0.03, 0.04, 0.25, synth.Chirp(250, 3000)),
		"pickup": jingle(0.06, 19, 24),
		"gem":    jingle(0.07, 12, 16, 19, 24, 28),
		"win":    jingle(0.13, 7, 12, 16, 19, 16, 19, 24, 24),
		"lose":   jingle(0.25, 7, 6, 5, -8),
		"motor":  motor(),
		"music":  music(),
	} {
		f.write(name+".wav", s.WAV())
	}
}
