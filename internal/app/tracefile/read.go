// Package tracefile reads traces in Chrome's trace-event format, and reports on them.
package tracefile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/takt3d/takt/internal/app/ranking"
)

// MaxBytes is the size of the largest trace that is read.
const MaxBytes = 1 << 30

// Trace is a run. Times are in milliseconds.
type Trace struct {
	Title      string
	Budget     float64 // of a frame; 0 if unknown
	FirstFrame int
	Labels     []Label
	Spans      []Span // by start, each before its children
	Frames     []Span
	Tracks     map[int]string
	Notes      []string // on overruns
	Counters   []Counter
	Tables     []ranking.Table // of allocations and costs
}

// Label is a kind of span, with the lengths of all its spans in the order that they began.
type Label struct {
	Category, Name string
	Lengths        []float64
}

// Span is one stretch of time.
type Span struct {
	Label, Track  int
	Start, Length float64
}

type event struct {
	Ph, Cat, Name string
	Tid           int
	Ts, Dur       float64
	Args          struct {
		Name, Text string
		Value      json.RawMessage
		Table      *ranking.Table `json:"takt_table"`
		BudgetMs   float64        `json:"budget_ms"`
		FirstFrame int            `json:"first_frame"`
	}
}

// Open reads a trace from a file.
func Open(path string) (*Trace, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, fmt.Errorf("%s is over the limit of 1 GiB; trace a shorter run, or use --capture", path)
	}
	t, err := Read(io.LimitReader(file, MaxBytes))
	if err != nil {
		return nil, fmt.Errorf("%s is not a whole trace from --trace or --capture: %w", path, err)
	}
	return t, nil
}

// Read reads a trace.
func Read(from io.Reader) (*Trace, error) {
	d := json.NewDecoder(from)
	if err := findEvents(d); err != nil {
		return nil, err
	}
	t, labels := &Trace{Tracks: map[int]string{}}, map[[2]string]int{}
	counters := map[string]int{}
	for d.More() {
		var e event
		if err := d.Decode(&e); err != nil {
			return nil, fmt.Errorf("near byte %d: %w", d.InputOffset(), err)
		}
		switch {
		case e.Ph == "X" && (e.Dur < 0 || max(e.Dur, math.Abs(e.Ts)) > 1e15):
			return nil, fmt.Errorf("near byte %d: the time of %q is out of range", d.InputOffset(), e.Name)
		case e.Ph == "X":
			label, known := labels[[2]string{e.Cat, e.Name}]
			if !known {
				label, t.Labels = len(t.Labels), append(t.Labels, Label{Category: e.Cat, Name: e.Name})
				labels[[2]string{e.Cat, e.Name}] = label
			}
			t.Spans = append(t.Spans, Span{label, e.Tid, e.Ts / 1e3, e.Dur / 1e3})
		case e.Ph == "C":
			if _, known := counters[e.Name]; !known {
				counters[e.Name], t.Counters = len(t.Counters), append(t.Counters, Counter{Name: e.Name})
			}
			if c, value := &t.Counters[counters[e.Name]], 0.0; json.Unmarshal(e.Args.Value, &value) == nil {
				c.Samples = append(c.Samples, Sample{e.Ts / 1e3, value})
			}
		case e.Args.Table != nil:
			t.Tables = append(t.Tables, *e.Args.Table)
		case e.Ph == "M" && e.Name == "thread_name":
			t.Tracks[e.Tid] = e.Args.Name
		case e.Ph == "M" && e.Name == "process_name":
			t.Title, t.Budget, t.FirstFrame = e.Args.Name, e.Args.BudgetMs, e.Args.FirstFrame
		case e.Ph == "i" && e.Cat == "budget":
			t.Notes = append(t.Notes, e.Args.Text)
		}
	}
	if _, err := d.Token(); err != nil {
		return nil, errors.New("it is cut short")
	}
	slices.Reverse(t.Spans) // a parent is written after a child, even one just as long
	slices.SortStableFunc(t.Spans, func(a, b Span) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.Length, a.Length)) })
	for _, s := range t.Spans {
		l := &t.Labels[s.Label]
		l.Lengths = append(l.Lengths, s.Length)
		if l.Category == "loop" && l.Name == "frame" {
			t.Frames = append(t.Frames, s)
		}
	}
	if len(t.Frames) == 0 {
		return nil, errors.New("it has no frames")
	}
	return t, nil
}

// findEvents reads up to the first event of a list, or of an object's "traceEvents".
func findEvents(d *json.Decoder) error {
	token, err := d.Token()
	if token == json.Delim('{') {
		for token, err = d.Token(); err == nil && token != "traceEvents" && d.More(); token, err = d.Token() {
			if err := d.Decode(new(json.RawMessage)); err != nil {
				return err
			}
		}
		token, _ = d.Token()
	}
	if token != json.Delim('[') {
		return cmp.Or(err, errors.New("it has no traceEvents"))
	}
	return nil
}
