package match

import (
	"math"
	"time"
)

// clockSync keeps a client's input arriving at the host just before it is needed.
type clockSync struct {
	heard       bool
	aimed       bool
	hostHead    int64         // the host's tick, by its newest report
	reportedAt  time.Duration // when that came
	lowest      int64         // lead, in this window
	samples     int
	windowEnds  time.Duration
	ignoreUntil time.Duration // reports before this predate the last jump
	speed       float64
}

const (
	syncWindow = 500 * time.Millisecond
	wantedLead = 1    // ticks, at the worst moment of a window
	maxNudge   = 0.04 // of the speed
	jumpBeyond = 4    // ticks of error that are made up at once
)

func (s *clockSync) observe(now time.Duration, ack uint64, lead int64) {
	if head := int64(ack) - lead; head >= s.hostHead {
		s.hostHead, s.reportedAt = head, now
	}
	s.heard = true
	if now >= s.ignoreUntil {
		if s.samples == 0 || lead < s.lowest {
			s.lowest = max(min(lead, history), -history)
		}
		s.samples++
	}
}

// aim makes the first correction, in one step: it returns the ticks to add to head
// for input sent now to reach the host in time.
func (s *clockSync) aim(now, roundTrip time.Duration, rate int, head uint64) (jump int) {
	onTheWay := (now - s.reportedAt + roundTrip + sendInterval).Seconds() * float64(rate)
	s.aimed, s.samples, s.ignoreUntil = true, 0, now+roundTrip+2*sendInterval
	return int(max(min(s.hostHead+int64(onTheWay+0.5)+wantedLead-int64(head), history), 0))
}

// adjust returns the clock's speed, and ticks to add to this frame.
func (s *clockSync) adjust(now, roundTrip time.Duration) (speed float64, jump int) {
	if now >= s.windowEnds && s.samples > 0 {
		late := float64(wantedLead - s.lowest)
		s.speed, s.samples, s.windowEnds = math.Max(-maxNudge, math.Min(late/100, maxNudge)), 0, now+syncWindow
		if late > jumpBeyond {
			// Half, since the lowest lead may be one burst of loss.
			jump, s.speed, s.ignoreUntil = min(int(late)/2, maxCatchUp), 0, now+roundTrip+sendInterval
		}
	}
	return 1 + s.speed, jump
}
