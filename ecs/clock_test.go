package ecs_test

import (
	"math"
	"testing"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
)

// frames feeds a clock the gaps between timestamps, given in seconds, and returns each frame's ticks.
func frames(c *ecs.Clock, n int, timestamp func(k int) float64) []int {
	ticks, last := make([]int, n), time.Duration(timestamp(0)*1e9)
	for k := range ticks {
		now := time.Duration(timestamp(k+1) * 1e9)
		ticks[k], last = c.Advance(now-last), now
	}
	return ticks
}

func total(ticks []int) (sum int) {
	for _, n := range ticks {
		sum += n
	}
	return sum
}

func noisy(hz float64, seed uint64) func(int) float64 {
	r := geom.NewRand(seed)
	return func(k int) float64 { return 1 + float64(k)/hz + r.Range(-0.001, 0.001) }
}

func TestNoiseInFrameTimesDoesNotMakeTicksBeat(t *testing.T) {
	for seed := range uint64(20) {
		for hz, want := range map[float64]int{60: 1, 30: 2} {
			c, steady := ecs.NewClock(60), 0
			for _, n := range frames(&c, 10_000, noisy(hz, seed))[60:] {
				if n == want {
					steady++
				}
			}
			if steady < 9940*99/100 {
				t.Errorf("%v Hz, seed %d: %d of 9,940 frames ran %d ticks", hz, seed, steady, want)
			}
		}
	}
	fast, slow := ecs.NewClock(60), ecs.NewClock(1)
	for k, n := range frames(&fast, 10_000, noisy(240, 1)) {
		if n > 1 {
			t.Fatalf("at 240 Hz, frame %d ran %d ticks", k, n)
		}
	}
	if n := total(frames(&slow, 600, noisy(60, 1))); n < 9 || n > 11 {
		t.Errorf("10 s at 1 tick a second ran %d", n)
	}
}

func TestADisplayJustOffTheTickRateLosesNoTime(t *testing.T) {
	c, ticks, drawn := ecs.NewClock(60), 0, 0.0
	last := time.Duration(0)
	for k := range 60_000 {
		now := time.Duration(int64(k+1) * 1001 * int64(time.Second) / 60_000)
		ticks, last = ticks+c.Advance(now-last), now
		x := (float64(ticks) + c.Alpha()) * 6 / 60
		if math.Abs(x-drawn-0.1001) > 0.001 {
			t.Fatalf("frame %d moved %v m", k, x-drawn)
		}
		drawn = x
	}
	if ticks < 60_059 || ticks > 60_061 {
		t.Errorf("%d ticks, want 60,060", ticks)
	}
}

func TestEveryRateKeepsTime(t *testing.T) {
	for _, rate := range []int{1, 7, 60, 144, 999, 1000} {
		c := ecs.NewClock(rate)
		if n := total(frames(&c, 14_400, func(k int) float64 { return float64(k) / 144 })); n < 100*rate-3 || n > 100*rate {
			t.Errorf("100 s at %d ticks a second ran %d", rate, n)
		}
	}
	mustPanic(t, func() { ecs.NewClock(1001) }, "from 1 to 1000")
}

func TestAStallIsDroppedAndReported(t *testing.T) {
	for _, gap := range []time.Duration{5 * time.Second, 8 * time.Hour} {
		c := ecs.NewClock(60)
		if n := c.Advance(gap); n != 15 || c.Dropped() != gap-250*time.Millisecond {
			t.Errorf("%v: ran %d ticks and dropped %v", gap, n, c.Dropped())
		}
		if n := c.Advance(17 * time.Millisecond); n != 1 {
			t.Errorf("%v: the next frame ran %d ticks", gap, n)
		}
	}
	c, frame := ecs.NewClock(60), 17*time.Millisecond
	for range 50 {
		frame = time.Duration(c.Advance(frame)) * 25 * time.Millisecond
	}
	if frame != 375*time.Millisecond {
		t.Errorf("with ticks of 25 ms, frames level off at %v", frame)
	}
	c = ecs.NewClock(60)
	c.MaxTicks = 3
	if n := c.Advance(100 * time.Millisecond); n != 3 || c.Dropped() != 50*time.Millisecond {
		t.Errorf("with a cap of 3, ran %d ticks and dropped %v", n, c.Dropped())
	}
}

func TestAPausedClockRunsOnlySteps(t *testing.T) {
	c := ecs.NewClock(60)
	c.Advance(10 * time.Millisecond)
	alpha := c.Alpha()
	c.Step()
	if stepped, idle := c.Advance(time.Second), c.Advance(time.Second); stepped != 1 || idle != 0 || c.Alpha() != alpha || c.Dropped() != 0 {
		t.Errorf("ran %d then %d ticks; alpha %v, was %v", stepped, idle, c.Alpha(), alpha)
	}
	mustPanic(t, func() { c.SetScale(math.NaN()) }, "from 0 to 1000")
}
