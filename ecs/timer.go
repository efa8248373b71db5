package ecs

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// Timer counts ticks. It is plain data for a component or a resource, and needs
// no updating. The zero value has already run out.
type Timer struct {
	Start, Ticks uint64
}

// NewTimer starts a timer now. It lasts the nearest whole number of ticks, and at least one.
func NewTimer(w *World, seconds float64) Timer {
	return Timer{w.Tick(), uint64(max(geom.ToInt(math.Round(seconds*float64(w.TickRate()))), 1))}
}

// elapsed subtracts with a sign, since a timer from a scene file may have started before tick 0.
func (t Timer) elapsed(w *World) uint64 { return uint64(max(int64(w.Tick()-t.Start), 0)) }

// Done reports whether the time has run out.
func (t Timer) Done(w *World) bool { return t.elapsed(w) >= t.Ticks }

// Lap is true for one tick each time that the timer's length passes, again and again.
func (t Timer) Lap(w *World) bool {
	n := t.elapsed(w)
	return t.Ticks > 0 && n > 0 && n%t.Ticks == 0
}

// Remaining returns the seconds left.
func (t Timer) Remaining(w *World) float64 {
	return float64(t.Ticks-min(t.elapsed(w), t.Ticks)) / float64(w.TickRate())
}

// Fraction returns how much of the time has passed, from 0 to 1.
func (t Timer) Fraction(w *World) float64 {
	if t.Done(w) {
		return 1
	}
	return float64(t.elapsed(w)) / float64(t.Ticks)
}
