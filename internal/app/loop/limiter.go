package loop

import "time"

// limiter holds frames to the display's rate where vsync does not.
//
// Where vsync works, the swap does the waiting, and a sleep of our own could only
// miss a refresh. So it sleeps only once frames have kept arriving too soon.
type limiter struct {
	next  time.Duration // when the next frame is due to start
	last  time.Duration
	early int // rises with frames that came too soon, and falls with the others
}

const (
	earlyLimit = 8 // more than a driver queues ahead
	earlyCap   = 4 * earlyLimit
)

// delay returns how long to sleep at the end of a frame. Synced says that a swap was asked to wait.
func (l *limiter) delay(now, period time.Duration, synced bool) time.Duration {
	switch {
	case !synced: // such a frame says nothing of vsync
	case now-l.last < period*9/10:
		l.early = min(l.early+1, earlyCap)
	default:
		l.early = max(l.early-1, 0)
	}
	wait := time.Duration(0)
	if !synced || l.early > earlyLimit {
		wait = max(l.next-now, 0)
	}
	if synced {
		// A sleep shortens the next swap's wait, and so makes that frame look early too. By running a
		// little fast the sleep dwindles wherever vsync works, until the swap does all the waiting again.
		period -= period / 100
	}
	// Deadlines follow each other, so that oversleeping does not lower the rate.
	l.last, l.next = now+wait, max(min(l.next, now+wait)+period, now)
	return wait
}

// leastFrameCap keeps a menu usable, whatever a file of options says.
const leastFrameCap = 10

// pacing returns the least time between frames, and whether the swap is expected to do the waiting.
func pacing(refresh time.Duration, shown, noVSync bool, frameCap int) (period time.Duration, synced bool) {
	if frameCap > 0 {
		period = time.Second / time.Duration(max(frameCap, leastFrameCap))
	}
	if shown && noVSync || period > refresh {
		return period, false
	}
	return refresh, shown
}
