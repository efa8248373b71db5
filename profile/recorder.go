// Package profile times what a frame does. It knows nothing of what it times.
//
//   - Time a piece of code: [Recorder.Scope]; in a hot loop, [NewLabel] and [Recorder.Begin]
//   - Sample a figure: [NewCounter], [Recorder.Set]
//   - Read the results: [Recorder.Stats], [Recorder.Count], [Recorder.Counters], [Recorder.Read]
//   - Learn what broke a budget: [Overrun], from the App's OnOverrun
package profile

import (
	"iter"
	"sync/atomic"
	"time"

	"github.com/takt3d/takt/internal/base/clock"
)

const (
	// MaxWorkers is how many workers have a track; later ones are not timed.
	MaxWorkers = 64

	// GPUTrack is the track of [Recorder.AddGPU]. Those below it are the workers', from the main goroutine's 0.
	GPUTrack = MaxWorkers

	// Tracks is how many tracks there are. Those above [GPUTrack] have the spans of all other goroutines.
	Tracks = GPUTrack + 1 + backgroundTracks

	trackSize = 1 << 14 // spans kept on each track
)

// Recorder keeps the latest spans, and statistics for the whole run, in bounded
// memory. Every method does nothing on a nil Recorder. Spans may begin and end on any goroutine.
// The rest is for the main one: the first to end a span, or the last to call [Recorder.Adopt].
type Recorder struct {
	clock  func() time.Duration // nil for the real one
	main   atomic.Uintptr
	tracks [MaxWorkers + 1]*track
	stats  histograms // of the main and GPU tracks
	counts []int64    // by Counter
	scopes map[string]Label

	gpuEnd           time.Duration
	gpuOff, gpuAsked bool

	background background
}

// track is a ring of finished spans that one goroutine writes.
type track struct {
	spans [trackSize]Record
	next  uint64
}

func (t *track) add(span Record) {
	t.spans[t.next%trackSize] = span
	t.next++
}

func (t *track) read(dst []Record, cursor *uint64) []Record {
	if t == nil {
		return dst
	}
	for i := max(*cursor, t.next-min(t.next, trackSize)); i < t.next; i++ {
		dst = append(dst, t.spans[i%trackSize])
	}
	*cursor = t.next
	return dst
}

// Record is a finished span, in the time of its recorder's clock.
type Record struct {
	Label      Label
	Start, End time.Duration
}

// NewRecorder returns a recorder that reads a clock. Nil means the real one: the CPU's counter
// where that is steady, and otherwise the system's finest clock.
func NewRecorder(now func() time.Duration) *Recorder {
	clock.Start()
	return &Recorder{clock: now, scopes: map[string]Label{}}
}

// Adopt makes the calling goroutine the main one. An App calls it before each frame.
func (r *Recorder) Adopt() {
	if r != nil {
		r.main.Store(clock.Goroutine())
	}
}

func (r *Recorder) now() (time.Duration, uintptr) {
	if r.clock != nil {
		return r.clock(), clock.Goroutine()
	}
	return clock.NowAndGoroutine()
}

// Span is a stretch of time being measured.
type Span struct {
	recorder *Recorder
	start    time.Duration
	label    Label
	track    uint32
}

// Begin starts a span: defer r.Begin(label).End().
func (r *Recorder) Begin(label Label) Span { return r.BeginOn(0, label) }

// Scope starts a span of the category "game" by name: defer w.Profiler().Scope("pathfinding").End().
// Each distinct name is kept for good, so do not put an entity or a number in it.
func (r *Recorder) Scope(name string) Span {
	if r == nil {
		return Span{}
	}
	if r.main.Load() != clock.Goroutine() {
		return r.Begin(NewLabel("game", name))
	}
	label, ok := r.scopes[name]
	if !ok {
		label = NewLabel("game", name)
		r.scopes[name] = label
	}
	return r.Begin(label)
}

// BeginOn starts a span on a worker's track, where worker 0 is the main
// goroutine. Different workers may call it at the same time.
func (r *Recorder) BeginOn(worker int, label Label) Span {
	if r == nil || uint(worker) >= MaxWorkers {
		return Span{}
	}
	if r.clock != nil {
		return Span{r, r.clock(), label, uint32(worker)}
	}
	start, _ := clock.NowAndGoroutine()
	return Span{r, start, label, uint32(worker)}
}

// End finishes the span.
func (s Span) End() {
	r := s.recorder
	if r == nil {
		return
	}
	var goroutine uintptr
	span := Record{Label: s.label, Start: s.start}
	if r.clock == nil { // as now does, which is too long to be inlined
		span.End, goroutine = clock.NowAndGoroutine()
	} else {
		span.End, goroutine = r.now()
	}
	switch {
	case s.track != 0:
		r.track(s.track).add(span)
	case r.main.Load() == goroutine || r.main.CompareAndSwap(0, goroutine):
		r.track(0).add(span)
		r.stats.of(s.label).add(span.End - span.Start)
	default:
		r.background.add(goroutine, span)
	}
}

func (r *Recorder) track(n uint32) *track {
	if r.tracks[n] == nil {
		r.tracks[n] = new(track)
	}
	return r.tracks[n]
}

// AddGPU records time that the GPU spent, which is known some frames later.
func (r *Recorder) AddGPU(label Label, took time.Duration) {
	if r == nil {
		return
	}
	now, _ := r.now()
	start := max(now-took, r.gpuEnd) // passes follow one another
	r.gpuEnd = start + took
	r.track(GPUTrack).add(Record{label, start, r.gpuEnd})
	r.stats.of(label).add(took)
}

// SetGPUTiming says whether anything reads the GPU's times, which are not free to take. It is on at first.
// An App turns it off until a flag, a budget or the overlay needs them.
func (r *Recorder) SetGPUTiming(on bool) {
	if r != nil {
		r.gpuOff = !on
	}
}

// GPUTiming reports whether the GPU is to be timed. Asking for the Stats of a "gpu" label turns it on for good.
func (r *Recorder) GPUTiming() bool { return r != nil && (!r.gpuOff || r.gpuAsked) }

// Reserve allocates now the 9 kB that a label's first span otherwise would.
func (r *Recorder) Reserve(label Label) {
	if r != nil {
		r.stats.of(label)
	}
}

// Stats summarises every span with a label, but for those of workers.
func (r *Recorder) Stats(label Label) Stats {
	if r == nil {
		return Stats{}
	}
	r.gpuAsked = r.gpuAsked || r.gpuOff && label.Category() == "gpu"
	return r.background.statsWith(r.stats.find(label), label)
}

// Set gives a counter its current value.
func (r *Recorder) Set(c Counter, value int64) {
	if r == nil {
		return
	}
	for int(c) >= len(r.counts) {
		r.counts = append(r.counts, 0)
	}
	r.counts[c] = value
}

// Count returns a counter's current value.
func (r *Recorder) Count(c Counter) int64 {
	if r == nil || int(c) >= len(r.counts) {
		return 0
	}
	return r.counts[c]
}

// Counters yields the value of every counter, up to the newest that has been set.
func (r *Recorder) Counters() iter.Seq2[Counter, int64] {
	return func(yield func(Counter, int64) bool) {
		for c := 0; r != nil && c < len(r.counts) && yield(Counter(c), r.counts[c]); c++ {
		}
	}
}

// Read appends a track's spans to dst in the order that they ended, and moves a cursor past
// them. A cursor of 0 reads all that are kept: the last 16,384. No worker may be running.
func (r *Recorder) Read(dst []Record, track int, cursor *uint64) []Record {
	switch {
	case r == nil:
		return dst
	case track > GPUTrack:
		return r.background.read(dst, track-GPUTrack-1, cursor)
	}
	return r.tracks[track].read(dst, cursor)
}
