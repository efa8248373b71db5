package tracefile

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	// Neighbouring frames are alike, so a run is cut into batches, and each batch is one sample.
	batches = 10
	// criticalT is Student's t at 9 degrees of freedom and p = 0.001: strict, as many labels are compared.
	criticalT = 4.78
	// Two runs differ in ways that neither shows by itself, so a change must also be this large.
	leastChange = 0.1
	// leastMs is added to every time, which damps ratios between times near the clock's resolution.
	leastMs = 0.002
)

// Change is how one label differs between two traces.
type Change struct {
	Before, After Row // with no Calls where it is absent
	// Verdict is "slower", "faster", "slower p99", "faster p99", "noise", "too few calls", "new" or "gone".
	Verdict string
}

// Diff compares every label, with the largest change of median first.
func Diff(a, b *Trace) []Change {
	var changes []Change
	left := map[[2]string]Label{}
	for _, l := range a.Labels {
		left[[2]string{l.Category, l.Name}] = l
	}
	for _, l := range b.Labels {
		c, key := Change{After: rowOf(l), Verdict: "new"}, [2]string{l.Category, l.Name}
		if old, both := left[key]; both {
			c.Before, c.Verdict = rowOf(old), judge(old.Lengths, l.Lengths)
			delete(left, key)
		}
		changes = append(changes, c)
	}
	for _, l := range a.Labels {
		if _, gone := left[[2]string{l.Category, l.Name}]; gone {
			changes = append(changes, Change{Before: rowOf(l), Verdict: "gone"})
		}
	}
	slices.SortStableFunc(changes, func(x, y Change) int {
		return cmp.Compare(math.Abs(y.After.P50-y.Before.P50), math.Abs(x.After.P50-x.Before.P50))
	})
	return changes
}

func judge(before, after []float64) string {
	if min(len(before), len(after)) < 3*batches {
		return "too few calls"
	}
	if verdict := compare(before, after, func(r Row) float64 { return r.P50 }); verdict != "" {
		return verdict
	}
	if verdict := compare(before, after, func(r Row) float64 { return r.P99 }); verdict != "" {
		return verdict + " p99"
	}
	return "noise"
}

// compare is a paired t-test on the ratio of a statistic in each batch. Pairing lets
// two runs of one recording differ plainly, though each has busy and quiet stretches.
func compare(before, after []float64, statistic func(Row) float64) string {
	batch := func(lengths []float64, i int) float64 {
		return statistic(rowOf(Label{Lengths: lengths[i*len(lengths)/batches : (i+1)*len(lengths)/batches]})) + leastMs
	}
	var ratios [batches]float64
	for i := range ratios {
		ratios[i] = math.Log(batch(after, i) / batch(before, i))
	}
	change, variance := mean(ratios[:]), 0.0
	for _, r := range ratios {
		variance += (r - change) * (r - change) / (batches - 1) / batches
	}
	switch {
	case math.Abs(change) <= max(criticalT*math.Sqrt(variance), math.Log1p(leastChange)):
		return ""
	case change > 0:
		return "slower"
	}
	return "faster"
}

// PrintDiff writes the changes of labels that take any time worth showing.
func PrintDiff(w io.Writer, changes []Change) {
	fmt.Fprintf(w, "%-36s %8s %8s %8s %8s %8s  %s\n", "milliseconds", "p50 A", "p50 B", "change", "p99 A", "p99 B", "verdict")
	for _, c := range changes {
		if max(c.Before.P99, c.After.P99) < 2*leastMs || cmp.Or(c.After, c.Before).Category == "setup" {
			continue
		}
		change := ""
		if c.Before.P50 > 0 && c.After.Calls > 0 {
			change = fmt.Sprintf("%+.0f%%", 100*(c.After.P50/c.Before.P50-1))
		}
		fmt.Fprintf(w, "%-36s %8.3f %8.3f %8s %8.3f %8.3f  %s\n",
			cmp.Or(c.After, c.Before).title(), c.Before.P50, c.After.P50, change, c.Before.P99, c.After.P99, c.Verdict)
	}
}
