package perf

import (
	"slices"
	"time"

	"github.com/takt3d/takt/profile"
)

// lengthBits is the part of a packed span that holds its length, which reaches 18 minutes.
const lengthBits = 40

// Recent summarises the spans that a recorder still keeps: the last seconds. It reuses its memory.
type Recent struct {
	Frame Times
	// Work has every label but those of the frame's containers, setup and the physics workers.
	Work []Times

	spans  []profile.Record
	packed []uint64
}

// Times is the lengths of one label's spans.
type Times struct {
	Name, Category string
	Lengths        [3]time.Duration // p50, p99 and max
}

// Read takes in the spans that lie between two times.
func (r *Recent) Read(from *profile.Recorder, start, end time.Duration) {
	if r.spans == nil {
		const kept = 2 << 14
		r.spans, r.packed, r.Work = make([]profile.Record, 0, kept), make([]uint64, 0, kept), make([]Times, 0, 256)
	}
	var cursor uint64
	r.spans, r.packed, r.Work = from.Read(r.spans[:0], 0, &cursor), r.packed[:0], r.Work[:0]
	for track := profile.GPUTrack; track < profile.Tracks; track++ {
		cursor = 0
		r.spans = from.Read(r.spans, track, &cursor)
	}
	r.Select(start, end)
}

// Select summarises another stretch of what was last read.
func (r *Recent) Select(start, end time.Duration) {
	r.packed, r.Work = r.packed[:0], r.Work[:0]
	for _, s := range r.spans {
		if s.End > start && s.End <= end {
			r.packed = append(r.packed, uint64(s.Label)<<lengthBits|uint64(min(max(length(s), 0), 1<<lengthBits-1)))
		}
	}
	slices.Sort(r.packed)
	for rest := r.packed; len(rest) > 0; {
		label := profile.Label(rest[0] >> lengthBits)
		n, _ := slices.BinarySearch(rest, uint64(label+1)<<lengthBits)
		next := Times{Name: label.Name(), Category: label.Category()}
		for i, percent := range [...]int{50, 99, 100} {
			next.Lengths[i] = time.Duration(rest[(n*percent+99)/100-1] & (1<<lengthBits - 1))
		}
		rest = rest[n:]
		switch {
		case label == FrameLabel:
			r.Frame = next
		case next.Category != "loop" && next.Category != "stage" && next.Category != "setup" && next.Category != "physics worker":
			r.Work = append(r.Work, next)
		}
	}
}
