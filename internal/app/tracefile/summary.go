package tracefile

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/takt3d/takt/internal/app/ranking"
)

const worstFrames, summaryRows = 10, 20

// Row is the statistics of one label.
type Row struct {
	Category, Name      string
	Calls               int
	Mean, P50, P99, Max float64
}

func rowOf(l Label) Row {
	sorted := slices.Sorted(slices.Values(l.Lengths))
	rank := func(percent int) float64 { return sorted[(len(sorted)*percent+99)/100-1] }
	return Row{l.Category, l.Name, len(sorted), mean(sorted), rank(50), rank(99), rank(100)}
}

func mean(values []float64) (m float64) {
	for _, v := range values {
		m += v / float64(len(values))
	}
	return m
}

// Rows returns the statistics of each label, in the order of Labels.
func (t *Trace) Rows() []Row {
	rows := make([]Row, len(t.Labels))
	for i, l := range t.Labels {
		rows[i] = rowOf(l)
	}
	return rows
}

// Slow is one of the worst frames, and the label to blame for it.
type Slow struct {
	Frame       int // an index of Frames
	Label       int
	Took, Usual float64
}

// Worst returns the slowest frames. Each is blamed on the outermost work that was furthest
// above its usual time, if that is a fifth of the frame, and otherwise on the longest.
func (t *Trace) Worst(rows []Row) []Slow {
	worst := make([]Slow, len(t.Frames))
	for i := range worst {
		worst[i].Frame = i
	}
	slices.SortStableFunc(worst, func(a, b Slow) int { return cmp.Compare(t.Frames[b.Frame].Length, t.Frames[a.Frame].Length) })
	worst = worst[:min(len(worst), worstFrames)]
	for i, slow := range worst {
		frame, shares, explained := t.Frames[slow.Frame], make([]Slow, len(rows)), 0.0
		at, _ := slices.BinarySearchFunc(t.Spans, frame.Start, func(s Span, start float64) int { return cmp.Compare(s.Start, start) })
		const rounding = 1e-7
		for free := frame.Start; at < len(t.Spans) && t.Spans[at].Start < frame.Start+frame.Length; at++ {
			s := t.Spans[at]
			if row := rows[s.Label]; s.Track == frame.Track && s.Start >= free-rounding && row.Category != "loop" && row.Category != "stage" {
				shares[s.Label] = Slow{slow.Frame, s.Label, shares[s.Label].Took + s.Length, shares[s.Label].Usual + row.P50}
				free, explained = s.Start+s.Length, explained+s.Length
			}
		}
		worst[i] = slices.MaxFunc(shares, func(a, b Slow) int { return cmp.Compare(a.Took-a.Usual, b.Took-b.Usual) })
		if worst[i].Took-worst[i].Usual < frame.Length/5 {
			worst[i] = slices.MaxFunc(shares, func(a, b Slow) int { return cmp.Compare(a.Took, b.Took) })
		}
		if explained <= frame.Length/3 { // the time went between systems
			worst[i] = Slow{slow.Frame, frame.Label, frame.Length, rows[frame.Label].P50}
		}
	}
	return worst
}

func (r Row) title() string { return ranking.Printable(r.Category + " " + r.Name) }

// Summarize writes the busiest labels, the counters, any costs, and the worst frames as text.
func (t *Trace) Summarize(w io.Writer) {
	rows, over := t.Rows(), 0
	fmt.Fprintf(w, "%s: %d frames", ranking.Printable(t.Title), len(t.Frames))
	for _, f := range t.Frames {
		if f.Length > t.Budget {
			over++
		}
	}
	if t.Budget > 0 {
		fmt.Fprintf(w, ", %d over the budget of %.4g ms", over, t.Budget)
	}
	fmt.Fprintf(w, "\n\n%-36s %8s %8s %8s %8s %8s\n", "milliseconds", "calls", "mean", "p50", "p99", "max")
	busiest := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Category == "stage" || r.Max < 0.01 })
	slices.SortStableFunc(busiest, func(a, b Row) int { return cmp.Compare(b.Mean*float64(b.Calls), a.Mean*float64(a.Calls)) })
	for _, r := range busiest[:min(len(busiest), summaryRows)] {
		fmt.Fprintf(w, "%-36s %8d %8.3f %8.3f %8.3f %8.3f\n", r.title(), r.Calls, r.Mean, r.P50, r.P99, r.Max)
	}
	counters := t.counterTable()
	counters.Print(w, 2*summaryRows)
	for _, table := range t.Tables {
		table.Print(w, summaryRows/4)
	}
	fmt.Fprintln(w, "\nworst frames")
	for _, s := range t.Worst(rows)[:min(len(t.Frames), worstFrames/2)] {
		fmt.Fprintf(w, "%8d %9.3f ms  %s took %.3f, usually %.3f\n", t.FirstFrame+s.Frame, t.Frames[s.Frame].Length, rows[s.Label].title(), s.Took, s.Usual)
	}
}
