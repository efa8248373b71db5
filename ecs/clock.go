package ecs

import (
	"fmt"
	"math"
	"time"
)

// MaxTickRate is the most ticks in a second.
const MaxTickRate = 1000

// The accumulator counts nanoseconds times the rate, so a tick is exactly this
// long at every rate and no rounding builds up.
const tickUnits = int64(time.Second)

const (
	defaultMaxFrame = 250 * time.Millisecond
	maxScale        = 1000
)

// Clock turns the lengths of frames into whole ticks. Pausing, stepping and
// scaling change how many ticks run, never how long they are.
//
// A game finds it with ecs.Resource[ecs.Clock](w), in update.
type Clock struct {
	Presentation

	// MaxFrame caps the real time that one frame may make up for: 250 ms unless set.
	MaxFrame time.Duration
	// MaxTicks caps the ticks in one frame. Zero means as many as fit in MaxFrame
	// at normal speed. Past either cap time is dropped, so an overloaded game
	// slows down and never freezes.
	MaxTicks int

	rate    int64
	owed    int64 // in tickUnits; below one tick between frames
	scale   float64
	carry   float64 // the fraction of a nanosecond that scaling left over
	paused  bool
	steps   int
	dropped time.Duration
	lock    phaseLock
}

func mustBeTickRate(rate int) {
	if rate < 1 || rate > MaxTickRate {
		panic(fmt.Sprintf("ecs: %d ticks a second is out of range; choose from 1 to %d", rate, MaxTickRate))
	}
}

// NewClock returns a clock for some number of ticks a second.
func NewClock(rate int) Clock {
	mustBeTickRate(rate)
	return Clock{rate: int64(rate), scale: 1, MaxFrame: defaultMaxFrame}
}

// Rate returns the number of ticks in a second.
func (c *Clock) Rate() int { return int(c.rate) }

// Advance takes the real time since the previous frame, and returns how many ticks to run.
func (c *Clock) Advance(elapsed time.Duration) (ticks int) {
	if c.rate == 0 {
		panic("ecs: the Clock is a zero value; make it with ecs.NewClock")
	}
	if c.paused {
		ticks, c.steps = c.steps, 0
		return ticks
	}
	limit := c.MaxFrame
	if limit <= 0 {
		limit = defaultMaxFrame
	}
	kept := min(max(elapsed, 0), limit)
	c.dropped += max(elapsed-kept, 0)
	whole, fraction := math.Modf(float64(float64(kept)*c.scale) + c.carry)
	c.carry = fraction
	if c.scale > 0 {
		c.owed += c.lock.smooth(int64(whole)*c.rate, c.rate)
	}

	due, most := c.owed/tickUnits, int64(c.MaxTicks)
	if most <= 0 {
		most = (int64(limit)*c.rate + tickUnits - 1) / tickUnits
	}
	c.owed %= tickUnits
	c.dropped += time.Duration(max(due-most, 0) * tickUnits / c.rate)
	return int(min(due, most))
}

// Alpha returns how far the present lies between the last two ticks, from 0 to 1.
func (c *Clock) Alpha() float64 { return float64(c.owed) / float64(tickUnits) }

// Dropped returns all the time that the caps have thrown away.
func (c *Clock) Dropped() time.Duration { return c.dropped }

// Paused reports whether the clock is paused.
func (c *Clock) Paused() bool { return c.paused }

// SetPaused stops or resumes ticks. What is drawn stays exactly where it is.
func (c *Clock) SetPaused(paused bool) { c.paused, c.steps = paused, 0 }

// Step pauses the clock, and runs one tick on the next frame.
func (c *Clock) Step() { c.paused, c.steps = true, c.steps+1 }

// Scale returns the speed of the simulation against real time.
func (c *Clock) Scale() float64 { return c.scale }

// SetScale sets the speed of the simulation against real time, from 0 to 1,000.
func (c *Clock) SetScale(scale float64) {
	if !(scale >= 0 && scale <= maxScale) {
		panic(fmt.Sprintf("ecs: a time scale of %v is out of range; choose from 0 to %d", scale, maxScale))
	}
	c.scale = scale
}
