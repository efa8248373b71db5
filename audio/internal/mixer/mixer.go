// Package mixer decodes sounds and adds them up. It knows nothing of the world or of the device.
package mixer

import (
	"math"
	"sync"
)

const (
	// Rate is the output's frames a second.
	Rate = 48_000
	// MaxVoices is how many sounds play at once. One more replaces the quietest.
	MaxVoices = 64
	// glide is the share of a change of gain that each frame makes: about 5 ms, which does not click.
	glide = 1.0 / 240
	// knee is the level above which the sum is bent to stay within 1.
	knee   = 0.8
	silent = 1e-4
)

// Controls is how a voice sounds just now.
type Controls struct {
	Left, Right float32 // gains
	Pitch       float64
	Mono        bool // mixes the clip's channels first, for a sound at a place
	Loop        bool
	Paused      bool
}

// ID identifies a voice. Zero is none.
type ID uint64

type voice struct {
	id ID
	Controls
	cursor
	gain     Frame
	window   [4]Frame // the output lies between the middle two
	fraction float64
	drained  int // frames read past the end
	stopping bool
}

// Mixer is safe for a game's goroutine and a device's at once.
type Mixer struct {
	mu     sync.Mutex
	voices [MaxVoices]voice
	count  ID
}

func (m *Mixer) find(id ID) *voice {
	if v := &m.voices[id%MaxVoices]; id != 0 && v.id == id {
		return v
	}
	return nil
}

func (v *voice) importance() float32 {
	switch {
	case v.id == 0:
		return -2
	case v.stopping:
		return -1
	case v.Loop:
		return v.Left + v.Right + 100
	}
	return v.Left + v.Right
}

// Play starts a clip. It returns 0 if every voice is louder.
func (m *Mixer) Play(clip *Clip, c Controls) ID {
	fresh := voice{id: 1, Controls: c, cursor: cursor{clip: clip}, gain: Frame{c.Left, c.Right}, fraction: 3}
	fresh.rewind()
	m.mu.Lock()
	defer m.mu.Unlock()
	slot := 0
	for i := range m.voices {
		if m.voices[i].importance() < m.voices[slot].importance() {
			slot = i
		}
	}
	if m.voices[slot].importance() > fresh.importance() {
		return 0
	}
	m.count++
	fresh.id = m.count*MaxVoices + ID(slot)
	m.voices[slot] = fresh
	return fresh.id
}

// Set changes a voice, and reports whether it is still playing.
func (m *Mixer) Set(id ID, c Controls) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	v := m.find(id)
	if v != nil {
		v.Controls = c
	}
	return v != nil
}

// Stop fades a voice out over some milliseconds.
func (m *Mixer) Stop(id ID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if v := m.find(id); v != nil {
		v.stopping = true
	}
}

// Mix fills out with the next frames.
func (m *Mixer) Mix(out []Frame) {
	clear(out)
	m.mu.Lock()
	for i := range m.voices {
		if v := &m.voices[i]; v.id != 0 && !v.mix(out) {
			*v = voice{}
		}
	}
	m.mu.Unlock()
	for i := range out {
		out[i] = Frame{limit(out[i][0]), limit(out[i][1])}
	}
}

func limit(x float32) float32 {
	if x > knee || x < -knee {
		over := math.Abs(float64(x)) - knee
		return float32(math.Copysign(knee+(1-knee)*math.Tanh(over/(1-knee)), float64(x)))
	}
	return x
}

// mix adds the voice to out, and reports whether it goes on.
func (v *voice) mix(out []Frame) bool {
	target, step := Frame{v.Left, v.Right}, v.Pitch*float64(v.clip.rate)/Rate
	if v.stopping || v.Paused {
		target = Frame{}
	}
	for i := range out {
		if (v.stopping || v.Paused) && v.gain[0]+v.gain[1] < silent {
			return !v.stopping
		}
		for ; v.fraction >= 1; v.fraction-- {
			f, ok := v.next(v.Loop)
			if v.window = [4]Frame{v.window[1], v.window[2], v.window[3], f}; !ok {
				v.drained++
			}
		}
		if v.drained >= len(v.window) {
			return false
		}
		s := Frame{v.sample(0), v.sample(1)}
		if v.Mono {
			s[0] = (s[0] + s[1]) / 2
			s[1] = s[0]
		}
		for side := range s {
			v.gain[side] += (target[side] - v.gain[side]) * glide
			out[i][side] += s[side] * v.gain[side]
		}
		v.fraction += step
	}
	// A gain that decays for ever would reach the slow, subnormal numbers.
	for side, gain := range v.gain {
		if gain < silent/100 {
			v.gain[side] = 0
		}
	}
	return true
}

// sample interpolates a channel by a Catmull-Rom spline.
func (v *voice) sample(side int) float32 {
	a, b, c, d, t := v.window[0][side], v.window[1][side], v.window[2][side], v.window[3][side], float32(v.fraction)
	return b + t/2*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)))
}
