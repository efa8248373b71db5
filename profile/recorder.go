// Package profile times what a frame does. It knows nothing of what it times.
//
//   - Time a piece of code: [Recorder.Scope]; in a hot loop, [NewLabel] and [Recorder.Begin]
//   - Sample a figure: [NewCounter], [Recorder.Set]
//   - Read the results: [Recorder.Stats], [Recorder.Count], [Recorder.Counters], [Recorder.Read]
//   - Learn what broke a budget: [Overrun], from the App's OnOverrun
package profile

import (
	"iter"
	"time"
)

const (
	// MaxWorkers is how many workers have a track; later ones are not timed.
	MaxWorkers = 64

	// GPUTrack is the track of [Recorder.AddGPU]. Those below it are the workers', from the main goroutine's 0.
	GPUTrack = MaxWorkers

	trackSize = 1 << 14 // spans kept on each track
)

// Recorder keeps the latest spans, and statistics for the whole run, in bounded
// memory. Every method does nothing on a nil Recorder. Apart from BeginOn, they
// are for the main goroutine.
type Recorder struct {
	now    func() time.Duration
	tracks [MaxWorkers + 1]*track
	stats  []*histogram // by Label, for the main and GPU tracks
	counts []int64      // by Counter
	scopes map[string]Label
	gpuEnd time.Duration
}

// track is a ring of finished spans that one goroutine writes.
type track struct {
	spans [trackSize]Record
	next  uint64
}

// Record is a finished span, in the time of its recorder's clock.
type Record struct {
	Label      Label
	Start, End time.Duration
}

// NewRecorder returns a recorder that reads a clock; nil means the real one.
func NewRecorder(clock func() time.Duration) *Recorder {
	if clock == nil {
		epoch := time.Now()
		clock = func() time.Duration { return time.Since(epoch) }
	}
	return &Recorder{now: clock, scopes: map[string]Label{}}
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
	return Span{r, r.now(), label, uint32(worker)}
}

// End finishes the span.
func (s Span) End() {
	if r := s.recorder; r != nil {
		r.add(s.track, Record{s.label, s.start, r.now()})
	}
}

// AddGPU records time that the GPU spent, which is known some frames later.
func (r *Recorder) AddGPU(label Label, took time.Duration) {
	if r != nil {
		start := max(r.now()-took, r.gpuEnd) // passes follow one another
		r.gpuEnd = start + took
		r.add(GPUTrack, Record{label, start, r.gpuEnd})
	}
}

func (r *Recorder) add(on uint32, span Record) {
	t := r.tracks[on]
	if t == nil {
		t = new(track)
		r.tracks[on] = t
	}
	t.spans[t.next%trackSize] = span
	t.next++
	if on != 0 && on != GPUTrack {
		return
	}
	r.Reserve(span.Label)
	r.stats[span.Label].add(span.End - span.Start)
}

// Reserve allocates now the 9 kB that a label's first span otherwise would.
func (r *Recorder) Reserve(label Label) {
	if r == nil {
		return
	}
	for int(label) >= len(r.stats) {
		r.stats = append(r.stats, nil)
	}
	if r.stats[label] == nil {
		r.stats[label] = new(histogram)
	}
}

// Stats summarises every span with a label on the main goroutine or the GPU.
func (r *Recorder) Stats(label Label) Stats {
	if r == nil || int(label) >= len(r.stats) || r.stats[label] == nil || r.stats[label].count == 0 {
		return Stats{}
	}
	return r.stats[label].stats()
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
	if r == nil || r.tracks[track] == nil {
		return dst
	}
	t := r.tracks[track]
	for i := max(*cursor, t.next-min(t.next, trackSize)); i < t.next; i++ {
		dst = append(dst, t.spans[i%trackSize])
	}
	*cursor = t.next
	return dst
}
