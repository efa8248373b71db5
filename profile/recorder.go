// Package profile times what a frame does. It knows nothing of what it times.
//
//   - Time a piece of code: [NewLabel], [Recorder.Begin]
//   - Sample a figure: [NewCounter], [Recorder.Set]
//   - Read the results: [Recorder.Stats], [Recorder.Count]
package profile

import "time"

const (
	// MaxWorkers is how many workers have a track; later ones are not timed.
	MaxWorkers = 64

	gpuTrack  = MaxWorkers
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
}

// track is a ring of finished spans that one goroutine writes.
type track struct {
	spans [trackSize]record
	next  uint64
}

type record struct {
	label      Label
	start, end time.Duration
}

// NewRecorder returns a recorder that reads a clock; nil means the real one.
func NewRecorder(clock func() time.Duration) *Recorder {
	if clock == nil {
		epoch := time.Now()
		clock = func() time.Duration { return time.Since(epoch) }
	}
	return &Recorder{now: clock}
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

// BeginOn starts a span on a worker's track, where worker 0 is the main
// goroutine. Different workers may call it at the same time.
func (r *Recorder) BeginOn(worker int, label Label) Span {
	if r == nil || worker >= MaxWorkers {
		return Span{}
	}
	return Span{r, r.now(), label, uint32(worker)}
}

// End finishes the span.
func (s Span) End() {
	if r := s.recorder; r != nil {
		r.add(s.track, record{s.label, s.start, r.now()})
	}
}

// AddGPU records time that the GPU spent, which is known some frames later.
func (r *Recorder) AddGPU(label Label, took time.Duration) {
	if r != nil {
		now := r.now()
		r.add(gpuTrack, record{label, now - took, now})
	}
}

func (r *Recorder) add(on uint32, span record) {
	t := r.tracks[on]
	if t == nil {
		t = new(track)
		r.tracks[on] = t
	}
	t.spans[t.next%trackSize] = span
	t.next++
	if on != 0 && on != gpuTrack {
		return
	}
	for int(span.label) >= len(r.stats) {
		r.stats = append(r.stats, nil)
	}
	if r.stats[span.label] == nil {
		r.stats[span.label] = new(histogram)
	}
	r.stats[span.label].add(span.end - span.start)
}

// Stats summarises every span with a label on the main goroutine or the GPU.
func (r *Recorder) Stats(label Label) Stats {
	if r == nil || int(label) >= len(r.stats) || r.stats[label] == nil {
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
