package ecs

import "time"

const (
	lockFrames    = 16 // the evidence needed before locking
	lockMaxTicks  = 4  // beyond so many ticks a frame, one more or less does not show
	lockMaxJitter = 2500 * time.Microsecond
)

// phaseLock stops noise in frame times from running no tick in one frame and two
// in the next, when the display's rate is the tick rate or a simple fraction of it.
//
// While frames average a whole number of ticks, each counts as exactly that. The
// difference is kept as a debt, and whatever exceeds the noise is paid at once,
// so a 59.94 Hz display loses no time. All amounts are in tickUnits.
type phaseLock struct {
	nominal    int64
	frames     int64
	difference int64 // from nominal, summed over those frames
	debt       int64
}

func (p *phaseLock) smooth(elapsed, rate int64) int64 {
	nominal := (elapsed + tickUnits/2) / tickUnits * tickUnits
	jitter, off := min(int64(lockMaxJitter)*rate, nominal/5), elapsed-nominal
	if nominal != p.nominal || nominal == 0 || nominal > lockMaxTicks*tickUnits || max(off, -off) > jitter {
		p.nominal, p.frames, p.difference = nominal, 0, 0
	} else {
		p.frames, p.difference = p.frames+1, p.difference+off
	}
	owed := p.debt + elapsed
	paid := max(owed, 0)
	if p.frames >= lockFrames && max(p.difference, -p.difference) < p.frames*nominal/100 {
		paid = min(max(nominal, owed-jitter), owed+jitter)
	}
	p.debt = owed - paid
	return paid
}
