package clock

import (
	"testing"
	"time"
)

func TestItKeepsTheSystemsTime(t *testing.T) {
	Start()
	// The brackets hold however long the thread is kept waiting.
	outerStart, start, innerStart := fine(), Sync(), fine()
	time.Sleep(30 * time.Millisecond)
	innerEnd, end, outerEnd := fine(), Sync(), fine()
	if got := end - start; got < (innerEnd-innerStart)*99/100 || got > (outerEnd-outerStart)*101/100 {
		t.Errorf("%s counted %v in %v", Source(), got, outerEnd-outerStart)
	}
}

func TestTimeCarriesOnWhateverTheCounterDoes(t *testing.T) {
	s := scale{reading{count: 1e12, fine: time.Hour}, time.Minute, 1 << rateBits / 2} // 2 GHz
	for name, c := range map[string]struct {
		count uint64
		rate  float64
	}{"a little fast": {1e12 + 2.001e9, 1 / 2.001}, "reset by sleep": {5, 0.5}, "run on in sleep": {9e12, 0.5}} {
		next := s.followedBy(reading{c.count, time.Hour + time.Second})
		if (next.time(c.count)-61*time.Second).Abs() > time.Millisecond || next.rate != uint64(c.rate*(1<<rateBits)) {
			t.Errorf("%s: %+v", name, next)
		}
	}
}

func TestGoroutinesAreToldApart(t *testing.T) {
	other := make(chan uintptr)
	go func() { other <- Goroutine() }()
	if _, own := NowAndGoroutine(); own == 0 || own != Goroutine() || own == <-other {
		t.Errorf("this one is %#x and %#x", own, Goroutine())
	}
}
