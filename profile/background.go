package profile

import (
	"sync"
	"time"
)

// backgroundTracks is how many other goroutines can be shown side by side. More than that share tracks.
const backgroundTracks = 16

// background holds the spans of every goroutine but the main one and the workers.
type background struct {
	mu     sync.Mutex
	tracks [backgroundTracks]struct {
		*track
		goroutine uintptr
		lastEnd   time.Duration
	}
	stats histograms
}

// add puts a span on its goroutine's track, or else on the one that has been idle longest.
func (b *background) add(goroutine uintptr, span Record) {
	b.mu.Lock()
	defer b.mu.Unlock()
	chosen := &b.tracks[0]
	for i := range b.tracks {
		t := &b.tracks[i]
		if t.goroutine == goroutine {
			chosen = t
			break
		}
		if t.lastEnd < chosen.lastEnd {
			chosen = t
		}
	}
	if chosen.track == nil {
		chosen.track = new(track)
	}
	chosen.goroutine, chosen.lastEnd = goroutine, span.End
	chosen.add(span)
	b.stats.of(span.Label).add(span.End - span.Start)
}

func (b *background) read(dst []Record, track int, cursor *uint64) []Record {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tracks[track].read(dst, cursor)
}

// statsWith summarises a label's spans here together with those of the main goroutine, which may be nil.
func (b *background) statsWith(main *histogram, label Label) Stats {
	b.mu.Lock()
	defer b.mu.Unlock()
	own := b.stats.find(label)
	if own == nil {
		return main.stats()
	}
	both := *own
	both.merge(main)
	return both.stats()
}
