//go:build cgo || takt_web

package gpu

import (
	"time"
)

// framesInFlight is how late a result may be before frames go untimed.
const framesInFlight = 4

// Timer measures the GPU's time by pass. It only reads results that are ready, so it never waits.
type Timer struct {
	device  *Device
	frames  [framesInFlight]timedFrame
	oldest  int
	pending int
	timing  bool // this frame
	running bool
	totals  []time.Duration
}

type timedFrame struct {
	queries []object
	passes  []int
}

// NewTimer returns a timer for passes numbered from 0.
func (d *Device) NewTimer(passes int) *Timer {
	return &Timer{device: d, totals: make([]time.Duration, passes)}
}

// BeginFrame passes report the total of each pass of each earlier frame that has finished.
func (t *Timer) BeginFrame(report func(pass int, took time.Duration)) {
	for ; t.pending > 0 && t.ready(&t.frames[t.oldest]); t.pending-- {
		f := &t.frames[t.oldest]
		clear(t.totals)
		measured := false // some drivers offer timers, and always give 0
		for i, pass := range f.passes {
			took := t.device.driver.glTimerNanoseconds(f.queries[i].id)
			// Some drivers give a timestamp for a pass that drew nothing.
			if took < uint64(time.Minute) {
				t.totals[pass] += max(time.Duration(took), 1)
				measured = measured || took > 0
			}
		}
		for pass, took := range t.totals {
			if took > 0 && measured {
				report(pass, took)
			}
		}
		f.passes, t.oldest = f.passes[:0], (t.oldest+1)%framesInFlight
	}
	t.timing = t.pending < framesInFlight && t.device.HasTimers
}

func (t *Timer) ready(f *timedFrame) bool {
	for i := range f.passes {
		if !t.device.driver.glTimerReady(f.queries[i].id) {
			return false
		}
	}
	return true
}

// Switch ends the pass being timed, and starts another.
func (t *Timer) Switch(pass int) {
	if !t.timing {
		return
	}
	t.stop()
	f := &t.frames[(t.oldest+t.pending)%framesInFlight]
	if len(f.passes) == len(f.queries) {
		// Every frame of the ring grows now, so that none does in a later, steady frame.
		for i := range t.frames {
			other := &t.frames[i]
			other.queries = append(other.queries, t.device.create(kindQuery))
			other.passes = append(make([]int, 0, len(other.queries)), other.passes...)
		}
	}
	glBeginTimer(f.queries[len(f.passes)].id)
	f.passes, t.running = append(f.passes, pass), true
}

func (t *Timer) stop() {
	if t.running {
		glEndTimer()
		t.running = false
	}
}

// EndFrame ends the last pass.
func (t *Timer) EndFrame() {
	t.stop()
	if t.timing {
		t.pending++
	}
	t.timing = false
}

// Delete frees the queries.
func (t *Timer) Delete() {
	for i := range t.frames {
		for k := range t.frames[i].queries {
			t.frames[i].queries[k].Delete()
		}
	}
}
