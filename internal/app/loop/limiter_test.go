package loop

import (
	"testing"
	"time"
)

const period = time.Second / 60

// pace runs 600 frames of 3 ms on a scripted clock, and returns their length and the time slept.
func pace(swap func(now time.Duration) time.Duration) (total, slept time.Duration) {
	var l limiter
	for range 600 {
		total = swap(total + 3*time.Millisecond)
		if wait := l.delay(total, period, true); wait > 0 {
			total, slept = total+wait+200*time.Microsecond, slept+wait // every sleep runs a little long
		}
	}
	return total, slept
}

func TestTheLimiterKeepsTheRateWhereVsyncIsIgnored(t *testing.T) {
	if total, _ := pace(func(now time.Duration) time.Duration { return now }); total < 9700*time.Millisecond || total > 10050*time.Millisecond {
		t.Errorf("600 frames took %v", total)
	}
}

func TestTheLimiterStaysOutOfTheWayOfVsync(t *testing.T) {
	if total, slept := pace(func(now time.Duration) time.Duration { return (now/period + 1) * period }); slept != 0 || total != 600*period {
		t.Errorf("600 frames took %v, of which it slept %v", total, slept)
	}
}

func TestTheLimiterLetsGoOnceVsyncWorksAgain(t *testing.T) {
	for _, minimised := range []bool{true, false} { // or else hidden, where a swap returns at once
		for phase := range time.Duration(16) {
			var l limiter
			now, slept := phase*time.Millisecond, time.Duration(0)
			for frame := range 600 {
				now += time.Millisecond
				if frame >= 100 {
					now = (now/period + 1) * period
				}
				wait := l.delay(now, period, frame >= 100 || !minimised)
				now += wait
				if frame >= 300 {
					slept += wait
				}
			}
			if slept > 0 || l.early > 0 {
				t.Errorf("minimised %v, phase %d: it still slept %v, and counts %d early frames", minimised, phase, slept, l.early)
			}
		}
	}
}

func TestACapAndVsyncSetTheRate(t *testing.T) {
	for _, c := range []struct {
		shown, noVSync bool
		frameCap, want int
	}{{true, false, 0, 60}, {true, false, 30, 30}, {true, false, 144, 60}, {true, true, 144, 144}, {true, true, 0, 1000}, {false, true, 0, 60}, {true, true, 1, 10}} {
		var l limiter
		frames := 0
		for now := time.Duration(0); now < 10*time.Second; frames++ {
			now += time.Millisecond
			if c.shown && !c.noVSync {
				now = (now/period + 1) * period
			}
			least, synced := pacing(period, c.shown, c.noVSync, c.frameCap)
			now += l.delay(now, least, synced)
		}
		if (frames+5)/10 != c.want {
			t.Errorf("%+v: %d frames in 10 s", c, frames)
		}
	}
}
