// Package ranking is a table of figures by name, as the profiler prints, writes and serves them.
package ranking

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// Table lists things of one kind, the costliest first.
type Table struct {
	Title   string   `json:"title"`
	Columns []string `json:"columns"`
	Rows    []Row    `json:"rows"`
}

// Row is one thing, with a value for each column.
type Row struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
}

// Rank puts the rows in order, by the first column in which they differ.
func (t *Table) Rank() {
	slices.SortFunc(t.Rows, func(a, b Row) int { return cmp.Or(slices.Compare(b.Values, a.Values), strings.Compare(a.Name, b.Name)) })
}

// Printable keeps a name from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Figure writes a value with as many decimals as its size calls for.
func Figure(v float64) string {
	if v == float64(int64(v)) || max(v, -v) >= 100 {
		return fmt.Sprintf("%.0f", v)
	}
	return fmt.Sprintf("%.2f", v)
}

// Print writes the first so many rows, and nothing if there are none.
func (t *Table) Print(w io.Writer, most int) {
	if len(t.Rows) == 0 {
		return
	}
	fmt.Fprintf(w, "\n%-44s", Printable(t.Title))
	for _, column := range t.Columns {
		fmt.Fprintf(w, " %11s", Printable(column))
	}
	for _, row := range t.Rows[:min(len(t.Rows), most)] {
		fmt.Fprintf(w, "\n  %-42.120s", Printable(row.Name))
		for _, value := range row.Values {
			fmt.Fprintf(w, " %11s", Figure(value))
		}
	}
	fmt.Fprintln(w)
}
