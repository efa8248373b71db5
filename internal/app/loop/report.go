package loop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/internal/app/ranking"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/profile"
)

// Report is what --report writes.
type Report struct {
	Ticks          int64           `json:"ticks"`
	Frames         int             `json:"frames"`
	Hash           string          `json:"hash"`
	TickMs         Milliseconds    `json:"tick_ms"`
	FrameMs        Milliseconds    `json:"frame_ms"`
	DroppedMs      float64         `json:"dropped_ms"`
	AllocsPerFrame float64         `json:"allocs_per_frame"`
	DrawCalls      int             `json:"draw_calls"`
	Systems        []SystemReport  `json:"systems"`
	Overruns       []OverrunReport `json:"overruns"`
	// Counters has the mean, the greatest and the last value of each.
	Counters []ranking.Row   `json:"counters"`
	Costs    []ranking.Table `json:"costs,omitempty"`
}

// SystemReport is the time of one system.
type SystemReport struct {
	Name   string            `json:"name"`
	Stage  string            `json:"stage"`
	Ms     Milliseconds      `json:"ms"`
	Allocs *perf.Allocations `json:"allocs,omitempty"` // with --allocs
}

// Milliseconds summarises a set of times.
type Milliseconds struct {
	Mean float64 `json:"mean"`
	P50  float64 `json:"p50"`
	P99  float64 `json:"p99"`
	Max  float64 `json:"max"`
}

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (l *Loop) timeOf(label profile.Label) Milliseconds {
	s := l.Recorder.Stats(label)
	return Milliseconds{ms(s.Mean), ms(s.P50), ms(s.P99), ms(s.Max)}
}

// Report returns the figures of the run so far.
func (l *Loop) Report() Report {
	r := Report{
		Ticks: l.Driver.Ticks(l), Frames: l.Frames, Hash: fmt.Sprintf("%016x", l.World.Hash()),
		TickMs: l.timeOf(TickLabel), FrameMs: l.timeOf(FrameLabel), DroppedMs: ms(l.Clock().Dropped()),
		AllocsPerFrame: l.allocs.perFrame, Overruns: l.overrunReports(),
	}
	if m := l.Profiling.Monitor; m != nil {
		r.Counters, r.Costs = m.Counters().Rows, l.Tools.Costs
	}
	if l.Display != nil {
		r.DrawCalls = l.Display.Renderer.Stats().DrawCalls
	}
	for _, stage := range []ecs.Stage{ecs.FixedUpdate, ecs.Update, ecs.Render, ecs.Setup} {
		for _, name := range l.Schedule.Systems(stage) {
			label := profile.NewLabel(stage.String(), name)
			r.Systems = append(r.Systems, SystemReport{name, stage.String(), l.timeOf(label), l.Profiling.probe.Allocations(label)})
		}
	}
	return r
}

func (l *Loop) writeReport(path string) error {
	data, err := json.MarshalIndent(l.Report(), "", " ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, append(data, '\n'))
}

func (l *Loop) printTimings(w io.Writer) {
	r := l.Report()
	fmt.Fprintf(w, "%d ticks, %d frames, %d draw calls, hash %s\n", r.Ticks, r.Frames, r.DrawCalls, r.Hash)
	if l.Display != nil {
		fmt.Fprintln(w, "drawn by", l.Display.Renderer.Stats().Driver)
	}
	fmt.Fprintf(w, "%-32s %8s %8s %8s %8s\n", "milliseconds", "mean", "p50", "p99", "max")
	row := func(name string, m Milliseconds) {
		fmt.Fprintf(w, "%-32s %8.3f %8.3f %8.3f %8.3f\n", name, m.Mean, m.P50, m.P99, m.Max)
	}
	row("frame", r.FrameMs)
	row("tick", r.TickMs)
	slices.SortStableFunc(r.Systems, func(a, b SystemReport) int { return cmp.Compare(b.Ms.Mean, a.Ms.Mean) })
	for _, s := range r.Systems {
		if s.Stage != ecs.Setup.String() && s.Ms.Mean >= 0.001 {
			row("  "+s.Stage+" "+s.Name, s.Ms)
		}
	}
	counters := l.Profiling.Monitor.Counters()
	counters.Print(w, len(counters.Rows))
}

// allocSamples counts allocations over the second half of a run whose length is
// not known beforehand. Reading the count stops the world, so it does so at
// frames 3% apart and uses the last one in the first half.
type allocSamples struct {
	samples  []allocSample
	stats    runtime.MemStats
	next     int
	perFrame float64
}

type allocSample struct {
	frame   int
	mallocs uint64
}

func (a *allocSamples) read() uint64 {
	runtime.ReadMemStats(&a.stats)
	return a.stats.Mallocs
}

func (a *allocSamples) beforeFrame(frame int) {
	if a.samples == nil {
		a.samples = make([]allocSample, 0, 1024) // enough for 10^13 frames
	}
	if frame >= a.next {
		a.samples, a.next = append(a.samples, allocSample{frame, a.read()}), frame+1+frame/32
	}
}

func (a *allocSamples) finish(frames int) {
	if len(a.samples) == 0 || frames == 0 {
		return
	}
	total, from := a.read(), a.samples[0]
	for _, s := range a.samples {
		if s.frame <= frames/2 {
			from = s
		}
	}
	a.perFrame = float64(total-from.mallocs) / float64(frames-from.frame)
}
