// Package clock tells the time finely and cheaply on every platform. It reads the CPU's counter where
// that is steady, and otherwise the system's finest clock. Go's own moves in steps of up to 15 ms on Windows.
package clock

import (
	"math"
	"math/bits"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// firstBaseline is the least time that the counter is first measured over. A reading is good to
	// 0.1 µs, so the rate starts within 0.02%.
	firstBaseline = time.Millisecond
	// syncInterval is how often the rate is measured again, and so brought within a millionth.
	syncInterval = time.Second
	// maxDrift is the change of rate beyond which the counter has jumped, as it may when a laptop sleeps.
	maxDrift = 0.01
	rateBits = 32 // of a rate's fraction
)

// reading is both clocks at one moment.
type reading struct {
	count uint64
	fine  time.Duration
}

// scale turns counts into time, from a reading on.
type scale struct {
	reading
	at   time.Duration // what Now gives at that reading
	rate uint64        // nanoseconds a count, in fixed point
}

var (
	origin = read()
	// current is nil until the first Start, and for good without a steady counter.
	current atomic.Pointer[scale]
	// scales are used in turn, so that Sync does not allocate. A reader would have to stall for a minute to see one reused.
	scales   [64]scale
	nextUsed int
	syncing  sync.Mutex
)

// read keeps the tightest of some tries, in case the thread is interrupted.
func read() (best reading) {
	narrowest := uint64(math.MaxUint64)
	for range 5 {
		before, _ := counter()
		now := fine()
		after, _ := counter()
		if after-before < narrowest {
			narrowest, best = after-before, reading{before + (after-before)/2, now}
		}
	}
	return best
}

func rateBetween(from, to reading) uint64 {
	return uint64(float64(to.fine-from.fine) / float64(to.count-from.count) * (1 << rateBits))
}

// Start calibrates the counter, which takes up to a millisecond the first time. Until then, the system's clock is read.
func Start() { start() }

var start = sync.OnceFunc(func() {
	if !counterIsSteady() {
		return
	}
	now := read()
	for now.fine-origin.fine < firstBaseline {
		now = read()
	}
	if now.count > origin.count {
		current.Store(&scale{now, now.fine, rateBetween(origin, now)})
	}
})

func (s *scale) time(count uint64) time.Duration {
	// Another core's counter may be a few counts behind.
	high, low := bits.Mul64(uint64(max(int64(count-s.count), 0)), s.rate)
	return s.at + time.Duration(high<<(64-rateBits)|low>>rateBits)
}

// Now returns the time since some moment early in the process.
func Now() time.Duration {
	now, _ := NowAndGoroutine()
	return now
}

// NowAndGoroutine is Now and Goroutine for the price of one.
func NowAndGoroutine() (time.Duration, uintptr) {
	s := current.Load()
	if s == nil {
		return fine(), Goroutine()
	}
	count, g := counter()
	return s.time(count), g
}

// Sync is Now, after checking the counter against the system's clock. Call it once a frame.
func Sync() time.Duration {
	if s := current.Load(); s != nil && s.isStale() && syncing.TryLock() {
		next := &scales[nextUsed%len(scales)]
		nextUsed++
		*next = current.Load().followedBy(read())
		current.Store(next)
		syncing.Unlock()
	}
	return Now()
}

func (s *scale) isStale() bool {
	count, _ := counter()
	return fine()-s.fine >= syncInterval || (s.time(count)-s.at-(fine()-s.fine)).Abs() > syncInterval/100
}

// followedBy returns the scale from a later reading on. Time carries on without a step.
func (s *scale) followedBy(now reading) scale {
	passed, counted := now.fine-s.fine, s.time(now.count)-s.at
	if math.Abs(float64(counted-passed)) >= maxDrift*float64(passed) {
		return scale{now, s.at + passed, s.rate}
	}
	return scale{now, s.at + counted, rateBetween(s.reading, now)}
}

// Source names what Now reads.
func Source() string {
	if current.Load() != nil {
		return "the CPU's counter"
	}
	return "the system's clock"
}
