package profile

import (
	"fmt"
	"time"
)

// Bound is the kind of work that took up a frame.
type Bound string

// The bounds.
const (
	BoundByTicks        Bound = "ticks"
	BoundByFrameSystems Bound = "frame systems"
	BoundByGPU          Bound = "the GPU"
	BoundByCollector    Bound = "the collector"
)

// Overrun is one time that something took longer than its budget.
type Overrun struct {
	Frame       int // counted from 0
	Budget      Label
	Limit, Took time.Duration
	Bound       Bound
	// Culprit is the system or render pass to blame: the one furthest above its
	// usual time if that explains the overrun, and otherwise the longest.
	Culprit Share
	// Inside is the span within the culprit that is to blame, if its Calls is above 0.
	Inside Share
}

// Share is the time that the spans with one label had of an overrun.
type Share struct {
	Label Label
	Calls int
	// Usual is the median of the run so far, times Calls; 0 if these are its first calls.
	Took, Usual time.Duration
}

// String explains the overrun in a line.
func (o Overrun) String() string {
	text := fmt.Sprintf("frame %d: %s took %.2f ms of its %.4g ms, bound by %s: %s",
		o.Frame, o.Budget.Name(), o.Took.Seconds()*1e3, o.Limit.Seconds()*1e3, o.Bound, o.Culprit)
	if o.Inside.Calls > 0 {
		text += "; in it, " + o.Inside.String()
	}
	return text
}

// String names the spans, and compares their time with the usual.
func (s Share) String() string {
	text := fmt.Sprintf("%s %q took %.2f ms", s.Label.Category(), s.Label.Name(), s.Took.Seconds()*1e3)
	if s.Calls > 1 {
		text += fmt.Sprintf(" in %d calls", s.Calls)
	}
	if s.Took-s.Usual < s.Took/10 {
		return text + ", as usual"
	}
	return text + fmt.Sprintf(", %.2f ms above its usual %.2f ms", (s.Took-s.Usual).Seconds()*1e3, s.Usual.Seconds()*1e3)
}
