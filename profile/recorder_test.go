package profile_test

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/takt3d/takt/profile"
)

var work = profile.NewLabel("test", "work")

func ExampleRecorder_Scope() {
	var now time.Duration
	r := profile.NewRecorder(func() time.Duration { return now }) // in a game, w.Profiler()
	findPath := func() {
		defer r.Scope("pathfinding").End()
		now += 3 * time.Millisecond
	}
	findPath()
	fmt.Println(r.Stats(profile.NewLabel("game", "pathfinding")).Max)
	// Output: 3ms
}

func TestPercentilesAreWithinOnePercent(t *testing.T) {
	var now time.Duration
	r := profile.NewRecorder(func() time.Duration { return now })
	for i := range time.Duration(1000) {
		span := r.Begin(work)
		now += (i + 1) * time.Microsecond
		span.End()
	}
	s := r.Stats(work)
	near := func(got time.Duration, want float64) bool { return math.Abs(float64(got)/want-1) < 0.01 }
	if s.Count != 1000 || s.Mean != 500500 || s.Max != time.Millisecond || !near(s.P50, 500e3) || !near(s.P99, 990e3) {
		t.Errorf("%+v", s)
	}
}

func TestReadGivesEachKeptSpanOnce(t *testing.T) {
	var now time.Duration
	r := profile.NewRecorder(func() time.Duration { now++; return now })
	for range 20000 {
		r.Begin(work).End()
	}
	var cursor uint64
	if spans := r.Read(nil, 0, &cursor); len(spans) != 16384 || spans[16383].End != now {
		t.Fatalf("%d spans are kept", len(spans))
	}
	r.Begin(work).End()
	if spans := r.Read(nil, 0, &cursor); len(spans) != 1 || spans[0].End != now {
		t.Errorf("then came %v", spans)
	}
}

func TestSpansDoNotAllocate(t *testing.T) {
	r := profile.NewRecorder(nil)
	if n := testing.AllocsPerRun(50000, func() { r.Scope("a").End(); r.BeginOn(3, work).End() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSpansOfOtherGoroutinesAreAllKeptAndApart(t *testing.T) {
	const goroutines, each = 40, 200
	r, label := profile.NewRecorder(nil), profile.NewLabel("game", "anywhere")
	r.Adopt()
	var group sync.WaitGroup
	for range goroutines {
		group.Go(func() {
			for range each {
				r.Scope("anywhere").End()
			}
		})
	}
	for range each {
		r.Scope("anywhere").End()
		r.Stats(label)
	}
	handedOver := r.Begin(label)
	group.Go(handedOver.End)
	group.Wait()
	var others []profile.Record
	for track := profile.GPUTrack + 1; track < profile.Tracks; track++ {
		others = r.Read(others, track, new(uint64))
	}
	if main := r.Read(nil, 0, new(uint64)); len(main) != each || len(others) != goroutines*each+1 || r.Stats(label).Count != int64(len(main)+len(others)) {
		t.Errorf("%d spans on the main track, %d on the others, and %+v", len(main), len(others), r.Stats(label))
	}
}

func TestAskingForGPUTimesTurnsThemOn(t *testing.T) {
	r := profile.NewRecorder(nil)
	r.SetGPUTiming(false)
	r.Stats(work)
	before := r.GPUTiming()
	r.Stats(profile.NewLabel("gpu", "opaque"))
	if before || !r.GPUTiming() {
		t.Errorf("%v, then %v", before, r.GPUTiming())
	}
}

// BenchmarkSpanAgainstClock gives the median ratio of a span to two readings of Go's clock, in short turns.
func BenchmarkSpanAgainstClock(b *testing.B) {
	const turn = 2000
	r, epoch := profile.NewRecorder(nil), time.Now()
	var ratios []float64
	for b.Loop() {
		start := time.Now()
		for range turn {
			r.Begin(work).End()
		}
		middle := time.Now()
		for range turn {
			_, _ = time.Since(epoch), time.Since(epoch)
		}
		ratios = append(ratios, float64(middle.Sub(start))/float64(time.Since(middle)))
	}
	slices.Sort(ratios)
	b.ReportMetric(ratios[len(ratios)/2], "ratio")
}

func BenchmarkSpan(b *testing.B) {
	r := profile.NewRecorder(nil)
	b.ReportAllocs()
	for b.Loop() {
		r.Begin(work).End()
	}
}

// BenchmarkClock is the floor under a span: two readings of the system's clock.
func BenchmarkClock(b *testing.B) {
	epoch := time.Now()
	for b.Loop() {
		_, _ = time.Since(epoch), time.Since(epoch)
	}
}
