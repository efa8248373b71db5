// Package perf watches frames: it holds them to budgets, finds what broke one,
// and keeps the last seconds for a trace.
package perf

import (
	"slices"
	"time"

	"github.com/takt3d/takt/profile"
)

// The labels of the spans that hold all others.
var (
	FrameLabel = profile.NewLabel("loop", "frame") // all work, without the wait for the display
	TickLabel  = profile.NewLabel("loop", "tick")
	// GPULabel has no spans. It names the budget for all of a frame's passes.
	GPULabel = profile.NewLabel("loop", "the GPU")
)

const (
	// History is how many frames are kept.
	History     = 512
	maxCounters = 48 // kept for each of them
	// loadTicks is how many ticks the load is averaged over.
	loadTicks = 120
)

// Budget is a limit on each span with a label.
type Budget struct {
	Label profile.Label
	Limit time.Duration
}

// Frame is the figures of one frame.
type Frame struct {
	Start, Took time.Duration
	Ticks, GPU  time.Duration
	Submit      time.Duration // spent in the driver, or waiting for it
	counters    [maxCounters]int64
	counted     int
}

// Count returns a counter's value in the frame.
func (f *Frame) Count(c profile.Counter) int64 {
	if int(c) >= f.counted {
		return 0
	}
	return f.counters[c]
}

// Offence is the overruns of one budget that had the same culprit.
type Offence struct {
	Count int
	Worst profile.Overrun
	noted time.Duration // the length of the last one that was news
}

// Monitor follows the frames of one recorder.
type Monitor struct {
	Recorder *profile.Recorder
	// Budgets has the frame's first.
	Budgets []Budget
	// OnOverrun hears of the worst overrun of each budget in a frame. It is news if its
	// culprit is new, or it is half as long again as the last that was.
	OnOverrun func(o profile.Overrun, news bool)
	// Warmup is how many frames at the start are timed, but blamed for nothing.
	Warmup int

	Frames   int
	Offences []Offence
	Latest   profile.Overrun
	// Ticks is the length of each tick of the latest frame.
	Ticks []time.Duration
	// MeanTick is the mean of the last full batch of ticks.
	MeanTick time.Duration

	history      [History]Frame
	main, gpu    uint64 // cursors
	spans, fresh []profile.Record
	passes       []profile.Record // of the latest frame that the GPU has finished
	shares       []profile.Share
	kinds        []kind  // by label
	tallies      []Tally // by counter
	tickSum      time.Duration
	tickCount    int
}

// NewMonitor returns a monitor with a budget for the frame.
func NewMonitor(r *profile.Recorder, frame time.Duration) *Monitor {
	const room = 256 // so that an overrun does not allocate
	return &Monitor{
		Recorder: r, Budgets: []Budget{{FrameLabel, frame}}, Ticks: make([]time.Duration, 0, room),
		Offences: make([]Offence, 0, 32), spans: make([]profile.Record, 0, 4*room), fresh: make([]profile.Record, 0, room),
		passes: make([]profile.Record, 0, 16), shares: make([]profile.Share, 0, room), kinds: make([]kind, 0, 4*room),
		tallies: make([]Tally, 0, maxCounters),
	}
}

// SetBudget adds a budget, or changes its limit.
func (m *Monitor) SetBudget(label profile.Label, limit time.Duration) {
	if i := slices.IndexFunc(m.Budgets, func(b Budget) bool { return b.Label == label }); i >= 0 {
		m.Budgets[i].Limit = limit
	} else {
		m.Budgets = append(m.Budgets, Budget{label, limit})
	}
}

// Frame returns one of the last [History] frames, by its number.
func (m *Monitor) Frame(n int) *Frame { return &m.history[n%History] }

// EndFrame takes in a frame whose span has just ended, of which the collector had some time.
func (m *Monitor) EndFrame(collector time.Duration) {
	m.spans = m.Recorder.Read(m.spans[:0], 0, &m.main)
	if len(m.spans) == 0 {
		return
	}
	whole, f := m.spans[len(m.spans)-1], m.Frame(m.Frames)
	f.Start, f.Took, f.Ticks, f.GPU, f.counted = whole.Start, length(whole), 0, m.readGPU(), 0
	f.Submit = 0
	if f.GPU > 0 {
		m.Recorder.Set(GPUCounter, max(f.GPU.Microseconds(), 1))
	}
	for c, value := range m.Recorder.Counters() {
		if m.Frames >= m.Warmup && (c != GPUCounter || f.GPU > 0 && m.Frames > m.Warmup) { // the GPU reports a frame late
			m.tally(c, value)
		}
		if c < maxCounters {
			f.counters[c], f.counted = value, int(c)+1
		}
	}
	m.Ticks = m.Ticks[:0]
	for _, s := range m.spans {
		if s.Label == TickLabel && s.Start >= whole.Start {
			m.Ticks, f.Ticks = append(m.Ticks, length(s)), f.Ticks+length(s)
		} else if s.Label == submitLabel || s.Label == gpuWaitLabel {
			f.Submit += length(s)
		}
	}
	m.tickSum, m.tickCount = m.tickSum+f.Ticks, m.tickCount+len(m.Ticks)
	if m.tickCount >= loadTicks {
		m.MeanTick, m.tickSum, m.tickCount = m.tickSum/time.Duration(m.tickCount), 0, 0
	}
	for i := 0; i < len(m.Budgets) && m.Frames >= m.Warmup; i++ {
		m.check(m.Budgets[i], f, collector)
	}
	m.Frames++
}

func length(s profile.Record) time.Duration { return s.End - s.Start }

// readGPU returns the GPU's time for the latest frame that it has newly reported, or 0.
func (m *Monitor) readGPU() time.Duration {
	m.fresh = m.Recorder.Read(m.fresh[:0], profile.GPUTrack, &m.gpu)
	if len(m.fresh) == 0 {
		return 0
	}
	m.passes = m.passes[:0]
	for _, pass := range m.fresh {
		if slices.ContainsFunc(m.passes, func(p profile.Record) bool { return p.Label == pass.Label }) {
			m.passes = m.passes[:0] // several frames came at once
		}
		m.passes = append(m.passes, pass)
	}
	return total(m.passes)
}

func total(spans []profile.Record) (sum time.Duration) {
	for _, s := range spans {
		sum += length(s)
	}
	return sum
}

func (m *Monitor) check(b Budget, f *Frame, collector time.Duration) {
	o, worst := profile.Overrun{Frame: m.Frames, Budget: b.Label, Limit: b.Limit}, -1
	for i, s := range m.spans {
		if s.Label == b.Label && length(s) > max(o.Took, b.Limit) {
			o.Took, worst = length(s), i
		}
	}
	switch {
	case worst >= 0:
		m.blame(&o, worst, collector)
	case (b.Label == FrameLabel || b.Label == GPULabel && m.Frames > m.Warmup) && f.GPU > b.Limit: // in a window the CPU waits for it outside the frame
		o.Took = f.GPU
		m.blameGPU(&o)
	default:
		return
	}
	i := slices.IndexFunc(m.Offences, func(e Offence) bool {
		return e.Worst.Budget == o.Budget && e.Worst.Culprit.Label == o.Culprit.Label
	})
	if i < 0 {
		i, m.Offences = len(m.Offences), append(m.Offences, Offence{})
	}
	e := &m.Offences[i]
	e.Count++
	if o.Took > e.Worst.Took {
		e.Worst = o
	}
	news := o.Took > e.noted+e.noted/2
	m.Latest = o
	if news {
		e.noted = o.Took
	}
	if m.OnOverrun != nil {
		m.OnOverrun(o, news)
	}
}
