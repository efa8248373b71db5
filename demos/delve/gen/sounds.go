package main

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gen/synth"
)

type voice = func(t float64) float64

// hertz is the pitch of a note, so many semitones above the D below middle C.
func hertz(note int) float64 { return 146.83 * geom.Pow(2, float64(note)/12) }

// pluck is a string, whose higher harmonics die first.
func pluck(note int) voice {
	return func(t float64) (level float64) {
		for harmonic := 1.0; harmonic < 6 && harmonic*hertz(note) < synth.Rate/2; harmonic++ {
			level += synth.Sine(harmonic*hertz(note)*t) * geom.Exp(-2*harmonic*t) / harmonic
		}
		return level
	}
}

// drone swells slowly, and beats against itself.
func drone(note int) voice {
	f := hertz(note)
	return func(t float64) float64 {
		return min(t/1.5, 1) * (synth.Sine(f*t) + 0.6*synth.Sine(f*1.004*t) + 0.35*synth.Sine(2*f*t) + 0.2*synth.Sine(3*f*t))
	}
}

func bell(f float64) voice {
	return func(t float64) float64 { return synth.Sine(f*t) + 0.5*geom.Exp(-9*t)*synth.Sine(2.76*f*t) }
}

func growl(f float64) voice {
	breath := synth.Noise(0.2)
	return func(t float64) float64 {
		return min(8*t, 1) * (synth.Sine(f*t+1.5*synth.Sine(0.51*f*t)) + 0.5*breath(t)) * (0.7 + 0.3*synth.Sine(27*t))
	}
}

func swish(brightness float64) voice {
	air := synth.Noise(brightness)
	return func(t float64) float64 { return min(14*t, 1) * air(t) }
}

func phrase(step float64, notes ...int) synth.Sound {
	s := synth.Silence(step*float64(len(notes)) + 1)
	for i, note := range notes {
		s.Add(step*float64(i), 0.16, 0.3, bell(hertz(note+12))).Add(step*float64(i), 0.16, 0.2, pluck(note))
	}
	return s
}

// theme is a loop of broken chords, each with an echo, over a drone. Drums make it a fight.
func theme(eighth float64, drums bool, chords ...[3]int) synth.Sound {
	order := []int{0, 2, 3, 4, 5, 4, 3, 2}
	s := synth.Silence(eighth * float64(len(order)*len(chords)))
	for i := range len(order) * len(chords) {
		at, chord, step := eighth*float64(i), chords[i/len(order)], order[i%len(order)]
		note := chord[step%3] + 12*(step/3)
		s.Add(at, 0.4, 0.13, pluck(note)).Add(at+1.5*eighth, 0.3, 0.04, pluck(note))
		if step == 0 {
			s.Add(at, 1.6, 0.2, drone(chord[0]-12)).Add(at, 0.7, 0.06, bell(hertz(chord[1]+24)))
		}
		if beat := i % 8; drums && beat%3 == 0 {
			s.Add(at, 0.09, 0.4, synth.Chirp(95, -90)).Add(at, 0.12, 0.15, pluck(chord[0]-12))
		} else if drums {
			s.Add(at, 0.025, 0.08, synth.Noise(0.5))
		}
	}
	return s
}

// patter is so many short sounds at random times, as of a fire or a chain.
func patter(seconds float64, n int, decay, gain float64, sound func(*geom.Rand) voice) synth.Sound {
	s, random := synth.Silence(seconds), geom.NewRand(2)
	for range n {
		s.Add(random.Range(0, seconds-6*decay), decay, gain*random.Range(0.3, 1), sound(&random))
	}
	return s
}

func sounds() map[string]synth.Sound {
	silence, chirp, noise := synth.Silence, synth.Chirp, synth.Noise
	dm, bflat, gm, a, eflat := [3]int{0, 3, 7}, [3]int{-4, 0, 3}, [3]int{-7, -4, 0}, [3]int{-5, -1, 2}, [3]int{1, 5, 8}
	return map[string]synth.Sound{
		"swing":  silence(0.35).Add(0, 0.055, 0.8, swish(0.35)),
		"roll":   silence(0.5).Add(0, 0.08, 0.5, swish(0.08)).Add(0.3, 0.025, 0.3, chirp(120, -200)),
		"shot":   silence(0.3).Add(0, 0.04, 0.4, chirp(420, -1200)).Add(0, 0.05, 0.4, swish(0.6)),
		"thunk":  silence(0.2).Add(0, 0.025, 0.5, chirp(230, -400)).Add(0, 0.008, 0.3, noise(0.7)),
		"warn":   silence(0.5).Add(0, 0.08, 0.7, growl(170)),
		"slam":   silence(1.2).Add(0, 0.18, 0.5, noise(0.04)).Add(0, 0.14, 0.6, chirp(70, -40)),
		"roar":   silence(2).Add(0, 0.33, 0.7, growl(72)),
		"hit":    silence(0.3).Add(0, 0.04, 0.55, chirp(170, -400)).Add(0, 0.02, 0.4, noise(0.5)).Add(0, 0.04, 0.12, bell(1900)),
		"fall":   silence(0.7).Add(0, 0.09, 0.5, growl(120)).Add(0.3, 0.05, 0.4, chirp(90, -90)),
		"break":  patter(0.45, 9, 0.02, 0.4, func(r *geom.Rand) voice { return chirp(r.Range(200, 900), -500) }).Add(0, 0.04, 0.4, noise(0.5)),
		"spikes": silence(0.5).Add(0, 0.03, 0.35, noise(0.9)).Add(0.02, 0.07, 0.2, bell(2300)),
		"gate":   patter(1, 26, 0.02, 0.22, func(r *geom.Rand) voice { return bell(r.Range(500, 1300)) }).Add(0, 0.16, 0.35, swish(0.02)),
		"fire":   patter(3, 70, 0.004, 0.3, func(r *geom.Rand) voice { return noise(r.Range(0.2, 1)) }),
		"pickup": phrase(0.06, 19, 24), "heal": phrase(0.07, 7, 12, 16, 19), "descend": phrase(0.16, 12, 7, 3, 0, -5),
		"victory": phrase(0.17, 0, 4, 7, 12, 7, 12, 16, 19, 24), "defeat": phrase(0.4, 3, 2, 0, -5, -12),
		"dungeon": theme(0.36, false, dm, bflat, gm, a, dm, gm, bflat, a), "battle": theme(0.19, true, dm, dm, eflat, dm, bflat, gm, eflat, a),
	}
}
