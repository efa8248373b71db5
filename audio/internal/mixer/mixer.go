// Package mixer adds sounds up. It knows nothing of the world or of the device.
package mixer

import (
	"math"
	"slices"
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
	Mono        bool // mixes the clip's channels first, for a sound at a place, which also echoes
	Loop        bool
	Paused      bool
	// Muffled, from 0 to 1, takes out the high notes.
	Muffled float64
	// LoopStart and LoopEnd are in seconds, and read as it starts. If both are 0, the file says.
	LoopStart, LoopEnd float64
}

// ID identifies a voice. Zero is none.
type ID uint64

type voice struct {
	id ID
	Controls
	cursor
	resampler
	gain, dulled Frame
	stopping     bool
}

// Mixer is safe for a game's goroutine and a device's at once.
type Mixer struct {
	mu     sync.Mutex
	voices [MaxVoices]voice
	count  ID
	reverb reverb
	remote Remote // if a Mirror does the mixing
	clips  uint64 // how many it has been sent
	// scratch
	change Change
	dry    [block]Frame
	sent   [block]float32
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

// Play starts a clip. It returns 0 if every voice is louder. With a nil clip, the voice waits for [Mixer.Supply].
func (m *Mixer) Play(clip *Clip, c Controls) ID {
	fresh := newVoice(1, clip, c)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.dropEnded()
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
	m.place(fresh)
	m.send(Change{op: opPlay, voice: fresh.id, controls: c}, clip)
	return fresh.id
}

func newVoice(id ID, clip *Clip, c Controls) voice {
	v := voice{id: id, Controls: c, gain: Frame{c.Left, c.Right}}
	if clip != nil {
		v.cursor = newCursor(clip, c.LoopStart, c.LoopEnd)
	}
	return v
}

// place puts a voice in the slot that its id names.
func (m *Mixer) place(fresh voice) {
	slot := &m.voices[fresh.id%MaxVoices]
	fresh.window = slot.window
	fresh.reset()
	*slot = fresh
}

// Supply starts a voice that has been waiting for its clip.
func (m *Mixer) Supply(id ID, clip *Clip, c Controls) {
	start := newCursor(clip, c.LoopStart, c.LoopEnd)
	m.mu.Lock()
	defer m.mu.Unlock()
	if v := m.find(id); v != nil {
		v.cursor, v.Controls, v.gain = start, c, Frame{c.Left, c.Right}
		m.send(Change{op: opSupply, voice: id, controls: c}, clip)
	}
}

// Set changes a voice, and reports whether it is still playing.
func (m *Mixer) Set(id ID, c Controls) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.dropEnded()
	v := m.find(id)
	if v != nil && v.Controls != c {
		v.Controls = c
		m.send(Change{op: opSet, voice: id, controls: c}, nil)
	}
	return v != nil
}

// Stop fades a voice out over some milliseconds.
func (m *Mixer) Stop(id ID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if v := m.find(id); v != nil {
		v.stopping = true
		m.send(Change{op: opStop, voice: id}, nil)
	}
}

// SetRoom changes the echo.
func (m *Mixer) SetRoom(r Room) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.reverb.Room != r {
		m.reverb.Room = r
		m.send(Change{op: opSetRoom, room: r}, nil)
	}
}

// block is the frames that are mixed at a time.
const block = 256

// Mix fills out with the next frames.
func (m *Mixer) Mix(out []Frame) {
	clear(out)
	m.mu.Lock()
	defer m.mu.Unlock()
	for part := range slices.Chunk(out, block) {
		clear(m.sent[:])
		for i := range m.voices {
			if v := &m.voices[i]; v.id != 0 && !v.mix(part, m.dry[:len(part)], m.sent[:]) {
				*v = voice{resampler: v.resampler}
			}
		}
		m.reverb.mix(part, m.sent[:])
		for i := range part {
			part[i] = Frame{limit(part[i][0]), limit(part[i][1])}
		}
	}
}

func limit(x float32) float32 {
	if x > knee || x < -knee {
		over := math.Abs(float64(x)) - knee
		return float32(math.Copysign(knee+(1-knee)*math.Tanh(over/(1-knee)), float64(x)))
	}
	return x
}

// muffledHz is where a sound that is wholly muffled starts to lose its high notes.
const muffledHz = 500

// mix adds the voice to out, and to what is sent to the reverb. It reports whether the voice goes on.
func (v *voice) mix(out, dry []Frame, sent []float32) bool {
	if v.clip == nil {
		return !v.stopping
	}
	target := Frame{v.Left, v.Right}
	if v.stopping || v.Paused {
		if v.gain[0]+v.gain[1] < silent {
			return !v.stopping
		}
		target = Frame{}
	}
	n := v.fill(dry, &v.cursor, min(v.Pitch*float64(v.clip.file.Rate)/Rate, maxStep), v.Loop)
	bright := float32(math.Pow(2*math.Pi*muffledHz/Rate, v.Muffled))
	for i, s := range dry[:n] {
		if v.Mono {
			s[0] = (s[0] + s[1]) / 2
			s[1] = s[0]
			sent[i] += s[0] * max(v.gain[0], v.gain[1])
		}
		for side := range s {
			v.dulled[side] += (s[side] - v.dulled[side]) * bright
			v.gain[side] += (target[side] - v.gain[side]) * glide
			out[i][side] += v.dulled[side] * v.gain[side]
		}
	}
	// What decays for ever would reach the slow, subnormal numbers.
	for _, x := range [...]*float32{&v.gain[0], &v.gain[1], &v.dulled[0], &v.dulled[1]} {
		if max(*x, -*x) < silent/100 {
			*x = 0
		}
	}
	return n == len(out)
}
