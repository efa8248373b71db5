package mixer

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

const (
	// taps is the filter's reach to each side, in frames of the slower of the two rates.
	taps = 8
	// phases is the table's entries in a frame. Taking the nearest adds noise 65 dB down.
	phases = 1024
	// passBand is where the filter cuts off, as a part of the highest frequency that the slower rate can hold.
	passBand = 0.92
	// maxStep is the most frames of a clip in one of the output: four octaves up, from 96 kHz.
	maxStep = 32
)

// sinc is half of a low-pass filter, under a Blackman window.
var sinc = sync.OnceValue(func() *[taps*phases + 1]float32 {
	table := &[taps*phases + 1]float32{passBand}
	for i := 1; i < taps*phases; i++ {
		x := math.Pi * float64(i) / phases
		table[i] = float32(math.Sin(passBand*x) / x * (0.42 + 0.5*math.Cos(x/taps) + 0.08*math.Cos(2*x/taps)))
	}
	return table
})

// resampler reads a clip at any speed. Above its own, it first takes out the frequencies that would fold back.
type resampler struct {
	window []Frame
	at     float64 // in window
	end    int     // where in window the clip has ended; 0 until it has
}

// history is the most frames that the filter looks back or ahead.
const history = taps*maxStep + 1

func (r *resampler) reset() {
	r.window, r.at, r.end = append(r.window[:0], make([]Frame, history)...), history, 0
}

// fill writes the next frames, and returns how many there were.
func (r *resampler) fill(out []Frame, c *cursor, step float64, loop bool) int {
	if used := int(r.at) - history; used > 0 {
		r.window, r.at = slices.Delete(r.window, 0, min(used, len(r.window))), r.at-float64(used)
		if r.end > 0 {
			r.end = max(r.end-used, 1)
		}
	}
	stretch := max(step, 1)
	for needed := int(r.at+step*float64(len(out))+taps*stretch) + 2; len(r.window) < needed; {
		var frames []Frame
		if r.end == 0 {
			frames = c.read(needed-len(r.window), loop)
		}
		if len(frames) == 0 {
			r.end, r.window = cmp.Or(r.end, len(r.window)), append(r.window, make([]Frame, needed-len(r.window))...)
		}
		r.window = append(r.window, frames...)
	}
	table := sinc()
	for i := range out {
		switch {
		case r.end > 0 && r.at >= float64(r.end+taps):
			return i
		case step == 1 && r.at == math.Floor(r.at):
			out[i] = r.window[int(r.at)]
		default:
			out[i] = r.filter(table, stretch)
		}
		r.at += step
	}
	return len(out)
}

func (r *resampler) filter(table *[taps*phases + 1]float32, stretch float64) Frame {
	// The place in the table has 12 bits of fraction.
	const fraction = 12
	first, scale := int(r.at-taps*stretch)+1, phases/stretch*(1<<fraction)
	place, stride := int((float64(first)-r.at)*scale), int(scale)
	var left, right float32
	for _, f := range r.window[first : int(r.at+taps*stretch)+1] {
		weight := table[min((max(place, -place)+1<<(fraction-1))>>fraction, taps*phases)]
		left, right, place = left+f[0]*weight, right+f[1]*weight, place+stride
	}
	return Frame{left / float32(stretch), right / float32(stretch)}
}
