package tracefile

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/internal/app/ranking"
)

// Counter is a figure, and each change of it in the order of time.
type Counter struct {
	Name    string
	Samples []Sample
}

// Sample is a counter's value from some millisecond on.
type Sample struct{ At, Value float64 }

// counterTable gives each counter's value in every frame, of those that are not always 0.
func (t *Trace) counterTable() ranking.Table {
	table := ranking.Table{Title: "counters, a frame", Columns: []string{"mean", "max", "last"}}
	for _, c := range t.Counters {
		rest := slices.SortedStableFunc(slices.Values(c.Samples), func(a, b Sample) int { return cmp.Compare(a.At, b.At) })
		var value, sum, most float64
		for _, frame := range t.Frames {
			for ; len(rest) > 0 && rest[0].At <= frame.Start; rest = rest[1:] {
				value = rest[0].Value
			}
			sum, most = sum+value, max(most, value)
		}
		if most != 0 || c.Name == "allocations" {
			table.Rows = append(table.Rows, ranking.Row{Name: c.Name, Values: []float64{sum / float64(len(t.Frames)), most, value}})
		}
	}
	return table
}
