package mixer

import "math"

// Room is how the place where the ears are echoes.
type Room struct {
	Seconds float64 // for an echo to fall by 60 dB
	Damping float64 // from 0 to 1: how much sooner its high notes go
	Wet     float64 // its level
}

// delays, in frames, are primes from 23 to 64 ms, so that their echoes seldom coincide.
var delays = [...]int{1109, 1327, 1559, 1801, 2063, 2371, 2713, 3079}

// reverb is a feedback delay network with a Householder matrix (Jot and Chaigne, 1991).
type reverb struct {
	Room
	lines   [len(delays)][]float32
	at      [len(delays)]int
	dulled  [len(delays)]float32
	wet     float32
	ringing int // frames until its tail has died away
}

// mix adds to out the echoes of the frames that were sent.
func (r *reverb) mix(out []Frame, sent []float32) {
	if r.Wet > 0 {
		r.ringing = int(Rate * (1 + 2*r.Seconds))
	}
	if r.ringing <= 0 {
		return
	}
	r.ringing -= len(out)
	var keep [len(delays)]float32
	for k, delay := range delays {
		if r.lines[k] == nil {
			r.lines[k] = make([]float32, delay)
		}
		keep[k] = float32(math.Pow(1e-3, float64(delay)/Rate/max(r.Seconds, 0.01)))
	}
	// floor is far below hearing, and keeps a dying tail out of the slow, subnormal numbers.
	const floor = 1e-15
	bright := float32(1 - 0.85*r.Damping)
	for i := range out {
		var sum float32
		for k := range r.lines {
			r.dulled[k] += (r.lines[k][r.at[k]]*keep[k] - r.dulled[k]) * bright
			sum += r.dulled[k]
		}
		r.wet += (float32(r.Wet) + floor - r.wet) * glide
		for k, echo := range r.dulled {
			sign := float32(1 - k&2)
			out[i][k&1] += echo * sign / 2
			r.lines[k][r.at[k]] = echo - sum*2/float32(len(delays)) + sent[i]*r.wet*sign/2 + floor
			r.at[k]++
			if r.at[k] == delays[k] {
				r.at[k] = 0
			}
		}
	}
}
