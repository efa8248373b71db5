// Package pool runs loops across the process's worker threads.
//
// A loop is cut into chunks. Each worker owns a run of them, the same run
// from one loop to the next so that its cache stays warm, and steals from the
// far end of the others' runs when it is done. A loop waits for chunks, never
// for workers, so a worker that is asleep or descheduled delays nobody.
package pool

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// MaxWorkers is the most threads a loop uses, the caller's included.
const MaxWorkers = 64

// A Job is the body of a loop. Run handles the items [lo, hi). Calls that
// overlap in time have different worker numbers; the caller's is 0.
type Job interface {
	Run(lo, hi, worker int)
}

// For runs job over [0, n) in chunks of grain items, on up to workers threads,
// and returns when all are done. It does not allocate. If it is called from
// inside a job, or while another goroutine holds the pool, it runs everything
// on the caller. A panic in the job is raised again on the caller,
// with the same value, once the stack of its own thread is printed.
func For(workers, n, grain int, job Job) {
	if n <= grain {
		workers = 1
	}
	team := Acquire(workers)
	defer team.Release()
	team.For(n, grain, job)
}

// A Team holds the pool for a series of loops. Once woken, its workers spin
// until Release, so each loop is also a barrier that costs no system call.
// The zero Team runs loops on the caller.
type Team struct{ helpers int }

// Acquire takes up to workers threads, the caller included, and never more than
// GOMAXPROCS. If the pool is held, the team is the caller alone.
func Acquire(workers int) Team {
	if workers > 1 {
		workers = min(workers, MaxWorkers, runtime.GOMAXPROCS(0))
	}
	if workers <= 1 || !shared.holders.CompareAndSwap(0, int32(workers)) {
		return Team{}
	}
	for ; shared.started < workers-1; shared.started++ {
		id := shared.started + 1
		shared.slots[id].wake = make(chan struct{}, 1)
		go serve(id)
	}
	return Team{helpers: workers - 1}
}

// Size is the number of threads in the team. Worker numbers are below it.
func (t Team) Size() int { return t.helpers + 1 }

// Release gives the pool back. Its workers park a few microseconds later.
func (t Team) Release() {
	if t.helpers > 0 {
		shared.holders.Store(0)
	}
}

// Wake starts parked workers ahead of a loop, to hide the time that takes.
func (t Team) Wake() {
	for id := 1; id <= t.helpers; id++ {
		if s := &shared.slots[id]; s.parked.Load() && s.parked.CompareAndSwap(true, false) {
			s.wake <- struct{}{}
		}
	}
}

// For is the package's For on this team. A job must not use the team itself.
func (t Team) For(n, grain int, job Job) {
	if n <= 0 {
		return
	}
	grain = max(grain, n/maxChunks+1)
	if t.helpers == 0 || n <= grain {
		job.Run(0, n, 0)
		return
	}
	chunks, size := (n+grain-1)/grain, t.Size()
	shared.job, shared.n, shared.grain = job, n, grain
	shared.pending.Store(int64(chunks))
	for id := range size {
		first, end := (chunks*id+size-1)/size, (chunks*(id+1)+size-1)/size
		shared.slots[id].run.Store(uint64(size)<<sizeShift | uint64(first)<<firstShift | uint64(end))
	}
	shared.epoch.Add(1)
	t.Wake()
	work(0)
	for wait := (spinner{}); shared.pending.Load() != 0; {
		if wait.spin() > patience {
			yieldCore() // the worker that is late may be waiting for this core
		}
	}
	shared.job = nil
	if failed := shared.failure.Load(); failed != nil {
		shared.failure.Store(nil)
		fmt.Fprintf(stderr, "panic in a parallel loop: %v\n\n%s\n", failed.value, failed.stack)
		panic(failed.value)
	}
}

// failure is a job's panic, and the stack that would be lost by raising it on another thread.
type failure struct {
	value any
	stack []byte
}

var stderr io.Writer = os.Stderr

// Tag has each worker call label once before its next chunk, so that a CPU profile can say whose work that is.
func Tag(label *func()) { shared.label.Store(label) }

// A run of chunks is one word, so that one compare-and-swap claims a chunk of
// whichever loop is current: team size, first chunk, end chunk.
const (
	firstShift = 24
	sizeShift  = 48
	chunkMask  = 1<<firstShift - 1
	maxChunks  = 1 << 20
)

// How long to spin.
const (
	idleSpin = 20 * time.Microsecond // before a free worker parks: bridges back-to-back loops
	heldSpin = time.Millisecond      // before a team's worker parks: bridges its serial work
	patience = 80 * time.Microsecond // before the caller offers its core
)

// A spinner times a busy wait, without reading the clock in a short one.
type spinner struct {
	spins uint
	start time.Time
}

// spin returns how long the wait has lasted on every so many calls, and zero on the rest.
func (s *spinner) spin() time.Duration {
	const spinsPerLook = 4096
	switch s.spins++; {
	case s.spins%spinsPerLook != 0:
		return 0
	case s.spins == spinsPerLook:
		s.start = time.Now()
	}
	return time.Since(s.start)
}

type cacheLine [128]byte

type slot struct {
	run    atomic.Uint64
	parked atomic.Bool
	wake   chan struct{}
	label  *func() // the last that its worker called
	_      cacheLine
}

var shared struct {
	holders atomic.Int32 // size of the team that holds the pool, or 0
	epoch   atomic.Uint32
	_       cacheLine
	pending atomic.Int64 // chunks not yet finished
	_       cacheLine

	// Written by the holder before it publishes the runs, and read only after a claim.
	job      Job
	n, grain int

	started int
	label   atomic.Pointer[func()]
	failure atomic.Pointer[failure]
	_       cacheLine
	slots   [MaxWorkers]slot
}

func serve(id int) {
	self := &shared.slots[id]
	for {
		epoch := shared.epoch.Load()
		work(id)
		for wait := (spinner{}); shared.epoch.Load() == epoch; {
			waited := wait.spin()
			if waited < idleSpin {
				continue
			}
			if waited < heldSpin && id < int(shared.holders.Load()) {
				yieldCore() // if the core is wanted, lose it now rather than in the middle of a chunk
				continue
			}
			self.parked.Store(true)
			if shared.epoch.Load() == epoch || !self.parked.CompareAndSwap(true, false) {
				<-self.wake
			}
			break
		}
		if id >= int(shared.slots[0].run.Load()>>sizeShift) && id >= int(shared.holders.Load()) {
			// Smaller teams are at work: stay out of their way until called.
			self.parked.Store(true)
			<-self.wake
		}
	}
}

// work runs chunks until none is left to claim.
func work(id int) {
	done := 0
	size := int(shared.slots[0].run.Load() >> sizeShift)
	for i := range size {
		for {
			chunk, ok := claim((id+i)%size, id)
			if !ok {
				break
			}
			runChunk(chunk, id)
			done++
		}
	}
	if done > 0 {
		shared.pending.Add(-int64(done))
	}
}

// claim takes the first chunk of a worker's own run, or the last of another's.
func claim(owner, id int) (chunk int, ok bool) {
	run := &shared.slots[owner].run
	for {
		word := run.Load()
		first, end := int(word>>firstShift&chunkMask), int(word&chunkMask)
		switch {
		case first == end || id >= int(word>>sizeShift):
			return 0, false
		case owner == id && run.CompareAndSwap(word, word+1<<firstShift):
			return first, true
		case owner != id && run.CompareAndSwap(word, word-1):
			return end - 1, true
		}
	}
}

func runChunk(chunk, id int) {
	defer func() {
		if r := recover(); r != nil {
			shared.failure.CompareAndSwap(nil, &failure{r, debug.Stack()})
		}
	}()
	if label := shared.label.Load(); label != nil && id != 0 && label != shared.slots[id].label {
		shared.slots[id].label = label
		(*label)()
	}
	lo := chunk * shared.grain
	shared.job.Run(lo, min(lo+shared.grain, shared.n), id)
}
