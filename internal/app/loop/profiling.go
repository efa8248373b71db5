package loop

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"time"

	"github.com/takt3d/takt/internal/app/costs"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/base/clock"
	"github.com/takt3d/takt/profile"
)

const (
	warmupFrames = 2 // which load assets and compile shaders
	maxMarks     = 1024
	// The shares of real time that ticks take at which the loop warns, and is ready to again.
	heavyLoad, lightLoad = 0.8, 0.6
)

// Profiling is a game's budgets, and what its flags ask of the profiler.
type Profiling struct {
	Budgets   []NamedBudget // set in code
	Limits    []NamedLimit
	OnOverrun []func(profile.Overrun)
	Monitor   *perf.Monitor // nil until Start

	flagBudgets                                      []NamedBudget
	trace, cpuProfile, execTrace, capture, reproduce string

	flagLimits, limits []NamedLimit // of --budget, and all that hold
	allocs, costs      bool
	ledger             costs.Ledger
	follower           follower
	frameBudgeted      bool
	overloaded         bool
	collector          perf.Collector
	probe              perf.Probe
	marks              []perf.Mark
	stream             *perf.Trace
	flight             flightRecorder
}

func (p *Profiling) define(s *flag.FlagSet) {
	s.Func("budget", "exit 3 if the 99th percentile is over a budget: `16.7ms` for the frame, or tick=4ms, SYSTEM=1ms, gpu=8ms, draws=500, allocs=0, memory=256MB", p.parseBudget)
	s.StringVar(&p.trace, "trace", "", "write every span to `F.json`, for takt profile or Perfetto")
	s.StringVar(&p.cpuProfile, "cpuprofile", "", "write a CPU profile, labelled by system, to `F`")
	s.StringVar(&p.execTrace, "exectrace", "", "write an execution trace, for go tool trace, to `F`")
	p.follower.define(s)
	s.BoolVar(&p.costs, "costs", false, "print what each model, material, light, body, asset and component costs; stalls every 120th frame")
	s.BoolVar(&p.allocs, "allocs", false, "count each system's heap allocations exactly; slows every system")
	s.StringVar(&p.capture, "capture", "", "on a spike or F4, write the last seconds and the state before them into `DIR`")
	s.StringVar(&p.reproduce, "reproduce", "", "run the slow tick of the capture `F` again and again, under the CPU profiler")
}

func (l *Loop) startProfiling() error {
	p := &l.Profiling
	p.Monitor = perf.NewMonitor(l.Recorder, l.period())
	p.Monitor.Warmup, p.Monitor.OnOverrun, p.marks = warmupFrames, l.overran, make([]perf.Mark, 0, 64)
	if err := l.setBudgets(); err != nil {
		return err
	}
	l.setLimits()
	if p.reproduce != "" {
		if err := l.startReproducing(); err != nil {
			return err
		}
	}
	p.probe.Label = p.cpuProfile != ""
	if p.probe.Label || p.probe.Count {
		l.Store().Probe = &p.probe
	}
	p.collector.Sample(l.Recorder)
	return cmp.Or(
		l.startFlightRecorder(),
		l.startFollower(),
		l.stream(p.trace, func(to io.Writer) error {
			p.stream = perf.NewTrace(p.Monitor, l.Config.Title, to)
			return nil
		}, func() error {
			return p.stream.Close(p.marks, append(slices.Clip(l.Tools.Costs), l.allocationTable())...)
		}),
		l.stream(p.cpuProfile, pprof.StartCPUProfile, func() error { pprof.StopCPUProfile(); return nil }),
		l.stream(p.execTrace, trace.Start, func() error { trace.Stop(); return nil }),
	)
}

// errNotStarted abandons a stream, which keeps the old file.
var errNotStarted = errors.New("the game did not start")

// stream has something write a file for as long as the game runs, unless path is empty.
func (l *Loop) stream(path string, start func(io.Writer) error, stop func() error) error {
	if path == "" {
		return nil
	}
	opened, finished, closed := make(chan io.Writer), make(chan error), make(chan error)
	go func() {
		closed <- atomicfile.Write(path, func(w io.Writer) error {
			opened <- w
			return <-finished
		})
	}()
	select {
	case err := <-closed:
		return err
	case w := <-opened:
		if err := start(w); err != nil {
			finished <- err
			return <-closed
		}
	}
	l.OnStop = append(l.OnStop, func() error {
		if err := stop(); l.running {
			finished <- err
			return <-closed
		}
		finished <- errNotStarted
		if err := <-closed; !errors.Is(err, errNotStarted) {
			return err
		}
		return nil
	})
	return nil
}

func (l *Loop) beginProfiledFrame() {
	p := &l.Profiling
	clock.Sync()
	l.Recorder.Adopt()
	l.Recorder.SetGPUTiming(l.Display != nil && l.readsGPUTimes())
	p.collector.BeginFrame()
}

// readsGPUTimes reports whether timer queries would be of use to anyone.
func (l *Loop) readsGPUTimes() bool {
	p := &l.Profiling
	return l.Tools.ShowOverlay || l.Display.governor.on || p.follower.isOpen(l.Frames) || l.Flags.Timings || l.Flags.Report != "" ||
		p.trace != "" || p.capture != "" || p.frameBudgeted || p.limited(perf.GPUCounter) || len(p.OnOverrun) > 0
}

// endProfiledFrame runs between frames, so that what it costs is in none.
func (l *Loop) endProfiledFrame() {
	p := &l.Profiling
	p.Monitor.EndFrame(p.collector.Sample(l.Recorder))
	if p.stream != nil {
		p.stream.Update()
	}
	l.warnOfLimits()
	l.govern()
	l.updateCosts()
	l.updateFlightRecorder()
	switch load := p.Monitor.MeanTick.Seconds() * float64(l.World.TickRate()); {
	case load < lightLoad:
		p.overloaded = false
	case load > heavyLoad && !p.overloaded && (l.Realtime || l.Display != nil || p.gated()):
		p.overloaded = true
		l.Warn(fmt.Errorf("ticks take %.2f ms, which is %.0f%% of real time; past 100%% the loop cannot catch up, and the game slows down",
			ms(p.Monitor.MeanTick), 100*load))
	}
}

func (l *Loop) overran(o profile.Overrun, news bool) {
	p := &l.Profiling
	for _, hear := range p.OnOverrun {
		hear(o)
	}
	if !news {
		return
	}
	if len(p.marks) < maxMarks {
		p.marks = append(p.marks, perf.Mark{At: p.Monitor.Frame(o.Frame).Start, Overrun: o})
	}
	p.flight.spiked = p.capture != ""
	if p.chosen(o.Budget) || p.flight.spiked {
		l.Warn(errors.New(o.String()))
	}
}

// printAllocations lists the systems that allocate, for --allocs.
func (l *Loop) printAllocations(w io.Writer) {
	list := slices.DeleteFunc(l.Report().Systems, func(s SystemReport) bool { return s.Allocs == nil || s.Allocs.Objects == 0 })
	slices.SortStableFunc(list, func(a, b SystemReport) int { return cmp.Compare(b.Allocs.Bytes, a.Allocs.Bytes) })
	fmt.Fprintf(w, "%-32s %12s %12s %10s\n", "allocations a call", "objects", "bytes", "calls")
	for _, s := range list {
		calls := float64(s.Allocs.Calls)
		fmt.Fprintf(w, "%-32s %12.2f %12.0f %10.0f\n", "  "+s.Stage+" "+s.Name, float64(s.Allocs.Objects)/calls, float64(s.Allocs.Bytes)/calls, calls)
	}
}

var waitCounter = profile.NewCounter("wait µs")

func (l *Loop) countWait(since time.Duration) {
	l.Recorder.Set(waitCounter, (clock.Now() - since).Microseconds())
}
