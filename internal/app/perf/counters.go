package perf

import (
	"github.com/takt3d/takt/internal/app/ranking"
	"github.com/takt3d/takt/profile"
)

// The counters that budgets name.
var (
	GPUCounter       = profile.NewCounter("GPU µs")
	AllocsCounter    = profile.NewCounter("allocations")
	AllocatedCounter = profile.NewCounter("allocated bytes")
	MemoryCounter    = profile.NewCounter("memory")
)

// Tally is a counter's course over the frames after the warm-up.
type Tally struct {
	Frames        int
	Sum           float64
	Max, Last     int64
	WorstFrame    int
	Limit         int64 // if Limited
	Limited       bool
	FramesOverrun int
}

// Fails reports whether the 99th percentile is over the limit.
func (t *Tally) Fails() bool { return t.Frames-t.FramesOverrun < (t.Frames*99+99)/100 }

// Tally returns a counter's course so far.
func (m *Monitor) Tally(c profile.Counter) *Tally {
	for int(c) >= len(m.tallies) {
		m.tallies = append(m.tallies, Tally{})
	}
	return &m.tallies[c]
}

func (m *Monitor) tally(c profile.Counter, value int64) {
	t := m.Tally(c)
	if value > t.Max || t.Frames == 0 {
		t.Max, t.WorstFrame = value, m.Frames
	}
	if t.Limited && value > t.Limit {
		t.FramesOverrun++
	}
	t.Frames, t.Sum, t.Last = t.Frames+1, t.Sum+float64(value), value
}

// Counters returns the mean, the greatest and the last value of each counter that has not always been 0.
func (m *Monitor) Counters() ranking.Table {
	table := ranking.Table{Title: "counters, a frame", Columns: []string{"mean", "max", "last"}}
	for c, t := range m.tallies {
		if counter := profile.Counter(c); t.Max != 0 || counter == AllocsCounter && t.Frames > 0 {
			table.Rows = append(table.Rows, ranking.Row{Name: counter.Name(), Values: []float64{t.Sum / float64(t.Frames), float64(t.Max), float64(t.Last)}})
		}
	}
	return table
}
