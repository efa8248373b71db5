package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/takt3d/takt/cmd/takt/internal/benchscene"
	"github.com/takt3d/takt/internal/app/loop"
)

type queryResult struct {
	Scene string  `json:"scene"`
	Query string  `json:"query"`
	Calls int     `json:"calls"`
	Ns    float64 `json:"ns"`
	// Total is the hits of the first run, or the mean distance that its characters walked.
	Total float64 `json:"total"`
}

func (c *benchCommand) runQueries(out, progress io.Writer) error {
	var results []queryResult
	bar := progressBar{out: progress, total: len(c.Scenes)}
	for _, name := range c.Scenes {
		bar.show(name, 1, 0)
		scene, err := benchscene.New(name, c.Scale, c.Seed)
		if err != nil {
			return loop.Usagef("--%v", err)
		}
		queries, err := scene.Queries()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		times, totals := make([][]float64, len(queries)), make([][]float64, len(queries))
		for range c.Runs {
			for i, q := range queries {
				ns, total := q.Time()
				times[i], totals[i] = append(times[i], ns), append(totals[i], total)
			}
		}
		for i, q := range queries {
			slices.Sort(times[i])
			results = append(results, queryResult{name, q.Name, q.Calls, times[i][c.Runs/2], totals[i][0]})
		}
		bar.done++
	}
	fmt.Fprint(progress, "\r\x1b[K")
	if c.JSON {
		return printJSON(out, results)
	}
	fmt.Fprintf(out, "Nanoseconds a call, on one thread (%s/%s)\n\n", runtime.GOOS, runtime.GOARCH)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "scene\tquery\tcalls\ttime\thits, or metres walked")
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%s\t%d\t%.0f\t%.1f\n", r.Scene, r.Query, r.Calls, r.Ns, r.Total)
	}
	return table.Flush()
}
