package perf

import (
	"bytes"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt/internal/app/tracefile"
	"github.com/takt3d/takt/profile"
)

const ms = time.Millisecond

var (
	physics, ai = profile.NewLabel("fixedUpdate", "physics"), profile.NewLabel("fixedUpdate", "ai")
	solve, hud  = profile.NewLabel("physics", "solve"), profile.NewLabel("update", "hud")
	shadows     = profile.NewLabel("gpu", "shadows")
	opaque      = profile.NewLabel("gpu", "opaque")
	stage       = profile.NewLabel("stage", "fixedUpdate")
)

// script runs frames on a clock that moves only when told.
type script struct {
	*Monitor
	now  time.Duration
	seen []profile.Overrun
	news int
}

type costs struct {
	ticks                                       int
	solve, ai, hud, shadows, gpuWait, collector time.Duration
}

var usual = costs{ticks: 1, solve: 6 * ms, ai: ms, hud: ms, shadows: 2 * ms}

func newScript(usualFrames int) *script {
	s := new(script)
	s.Monitor = NewMonitor(profile.NewRecorder(func() time.Duration { return s.now }), 12*ms)
	s.OnOverrun = func(o profile.Overrun, news bool) {
		if s.seen = append(s.seen, o); news {
			s.news++
		}
	}
	for range usualFrames {
		s.frame(usual)
	}
	return s
}

func (s *script) spend(label profile.Label, d time.Duration) {
	span := s.Recorder.Begin(label)
	s.now += d
	span.End()
}

func (s *script) frame(c costs) {
	r := s.Recorder
	frame := r.Begin(FrameLabel)
	for range c.ticks {
		tick, whole := r.Begin(TickLabel), r.Begin(stage)
		s.spend(ai, c.ai)
		step := r.Begin(physics)
		s.spend(solve, c.solve)
		s.now += ms
		step.End()
		whole.End()
		tick.End()
	}
	s.spend(hud, c.hud)
	r.AddGPU(shadows, c.shadows)
	r.AddGPU(opaque, 5*ms)
	s.spend(gpuWaitLabel, c.gpuWait)
	frame.End()
	s.EndFrame(c.collector)
	s.now += ms
}

func TestAnOverrunNamesItsCulpritAndBound(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*costs)
		culprit profile.Label
		bound   profile.Bound
		above   time.Duration
	}{
		"a small system that spikes, beside a larger one": {func(c *costs) { c.ai = 5 * ms }, ai, profile.BoundByTicks, 4 * ms},
		"a frame system":           {func(c *costs) { c.hud = 30 * ms }, hud, profile.BoundByFrameSystems, 29 * ms},
		"catching up on ticks":     {func(c *costs) { c.ticks = 3 }, physics, profile.BoundByTicks, 0},
		"a pass, with no CPU wait": {func(c *costs) { c.shadows = 20 * ms }, shadows, profile.BoundByGPU, 18 * ms},
		"a pass that is waited on": {func(c *costs) { c.shadows, c.gpuWait = 20*ms, 25*ms }, shadows, profile.BoundByGPU, 18 * ms},
		"a collection":             {func(c *costs) { c.hud, c.collector = 9*ms, 8*ms }, hud, profile.BoundByCollector, 8 * ms},
	} {
		s, costs := newScript(50), usual
		c.change(&costs)
		if s.frame(costs); len(s.seen) != 1 {
			t.Fatalf("%s: the overruns are %v", name, s.seen)
		}
		o := s.seen[0]
		if o.Frame != 50 || o.Culprit.Label != c.culprit || o.Bound != c.bound || (o.Culprit.Took-o.Culprit.Usual-c.above).Abs() > ms/5 {
			t.Errorf("%s: %v", name, o)
		}
	}
}

func TestASystemsBudgetLooksInsideItAndIsNewsOnlyWhenWorse(t *testing.T) {
	s := newScript(20)
	s.SetBudget(FrameLabel, time.Second)
	s.SetBudget(physics, 8*ms)
	for _, took := range []time.Duration{7, 10, 11, 30} {
		s.frame(costs{ticks: 1, solve: took * ms})
	}
	if len(s.seen) != 3 || s.news != 2 || len(s.Offences) != 1 || s.Offences[0].Count != 3 || s.Offences[0].Worst.Took != 31*ms {
		t.Fatalf("%d are news of %v", s.news, s.seen)
	}
	if text := s.seen[0].String(); !strings.HasPrefix(text, "frame 21: physics took 11.00 ms of its 8 ms") ||
		!strings.Contains(text, `in it, physics "solve" took 10.00 ms, 4.00 ms above`) {
		t.Error(text)
	}
}

func TestTheMeanTickFollowsTheLoad(t *testing.T) {
	if s := newScript(loadTicks); s.MeanTick != 8*ms {
		t.Errorf("the mean tick is %v", s.MeanTick)
	}
}

func TestHoursOfFramesAllocateNothing(t *testing.T) {
	s := newScript(1000)
	s.OnOverrun = nil
	spike := usual
	spike.ai = 20 * ms
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range 2 * 60 * 60 * 60 {
		if s.frame(usual); i%1000 == 0 {
			s.frame(spike)
		}
	}
	runtime.ReadMemStats(&after)
	if grown := after.TotalAlloc - before.TotalAlloc; grown > 1<<14 { // the runtime's own goroutines take a little
		t.Errorf("two hours allocated %d bytes", grown)
	}
}

func TestTheFlightRecorderWritesTheLastWholeFrames(t *testing.T) {
	s, spike := newScript(3000), usual
	spike.ai = 9 * ms
	s.frame(spike)
	var file bytes.Buffer
	if err := NewTrace(s.Monitor, "game", &file).Close([]Mark{{s.Frame(3000).Start, s.Latest}}); err != nil {
		t.Fatal(err)
	}
	trace, err := tracefile.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	worst := trace.Worst(trace.Rows())[0]
	if len(trace.Frames) != History || trace.FirstFrame+worst.Frame != 3000 || trace.Labels[worst.Label].Name != "ai" ||
		worst.Took != 9 || worst.Usual != 1 || trace.Budget != 12 || len(trace.Notes) != 1 {
		t.Errorf("%d frames from %d; the worst is %+v", len(trace.Frames), trace.FirstFrame, worst)
	}
}

// BenchmarkEndFrame is what profiling adds to a frame, besides its spans.
func BenchmarkEndFrame(b *testing.B) {
	m, collector := NewMonitor(profile.NewRecorder(nil), time.Second), new(Collector)
	b.ReportAllocs()
	for b.Loop() {
		m.Recorder.Begin(FrameLabel).End()
		m.EndFrame(collector.Sample(m.Recorder))
	}
}

func TestTheCollectorsPausesAreCounted(t *testing.T) {
	r, c := profile.NewRecorder(nil), new(Collector)
	c.Sample(r)
	runtime.GC()
	if took := c.Sample(r); took <= 0 || r.Count(pauseCounter) > took.Microseconds() {
		t.Errorf("a collection took %v, and paused for %d µs", took, r.Count(pauseCounter))
	}
}
