package perf

import (
	"slices"
	"time"

	"github.com/takt3d/takt/profile"
)

// kind is what a label's category means for blame.
type kind uint8

const (
	unknown   kind = iota
	work           // may be a culprit
	container      // a frame, tick or stage: its parts are to blame
	rendering      // talks to the GPU, and may be waiting for it
)

func (m *Monitor) kindOf(label profile.Label) kind {
	for int(label) >= len(m.kinds) {
		m.kinds = append(m.kinds, unknown)
	}
	if m.kinds[label] == unknown {
		switch category, name := label.Category(), label.Name(); {
		case category == "loop" || category == "stage":
			m.kinds[label] = container
		case category == "render" && (name == "wait for GPU" || name == "submit"):
			m.kinds[label] = rendering
		default:
			m.kinds[label] = work
		}
	}
	return m.kinds[label]
}

// blame explains the overrun of m.spans[at].
func (m *Monitor) blame(o *profile.Overrun, at int, collector time.Duration) {
	over, culprit := o.Took-o.Limit, at
	m.shares = m.shares[:0]
	if m.kindOf(o.Budget) == container {
		m.addParts(at)
		// Time that is in no system, such as a driver's or the collector's between them.
		rest := o.Took
		for _, s := range m.shares {
			rest -= s.Took
		}
		o.Culprit = m.choose(over)
		if rest > 2*o.Culprit.Took {
			o.Culprit = profile.Share{Label: o.Budget, Calls: 1, Took: rest, Usual: min(rest, m.Recorder.Stats(o.Budget).P50)}
		}
		culprit = m.longest(o.Culprit.Label, at)
	} else {
		m.add(m.spans[at])
		o.Culprit = m.choose(over)
	}
	m.shares = m.shares[:0]
	if m.kindOf(o.Culprit.Label) != container {
		m.addParts(culprit)
		if inside := m.choose(over); inside.Took > length(m.spans[culprit])/4 {
			o.Inside = inside
		}
	}
	switch {
	case 2*collector >= o.Took || collector >= over && 2*collector >= o.Culprit.Took-o.Culprit.Usual && 4*collector >= o.Took:
		o.Bound = profile.BoundByCollector
	case m.kindOf(o.Culprit.Label) == rendering && 2*total(m.passes) >= o.Culprit.Took:
		m.blameGPU(o)
	case o.Culprit.Label == gpuWaitLabel: // the times of this frame's passes are yet to come
		o.Bound = profile.BoundByGPU
	case m.inTick(m.spans[culprit]):
		o.Bound = profile.BoundByTicks
	default:
		o.Bound = profile.BoundByFrameSystems
	}
}

var gpuWaitLabel, submitLabel = profile.NewLabel("render", "wait for GPU"), profile.NewLabel("render", "submit")

func (m *Monitor) blameGPU(o *profile.Overrun) {
	m.shares = m.shares[:0]
	for _, pass := range m.passes {
		m.add(pass)
	}
	o.Bound, o.Culprit, o.Inside = profile.BoundByGPU, m.choose(o.Took-o.Limit), profile.Share{}
}

func (m *Monitor) inTick(s profile.Record) bool {
	return slices.ContainsFunc(m.spans, func(t profile.Record) bool {
		return t.Label == TickLabel && t.Start <= s.Start && s.End <= t.End
	})
}

// addParts adds the outermost spans of work inside m.spans[at]. Spans are in the order that they ended,
// so going backwards meets each one before its children.
func (m *Monitor) addParts(at int) {
	outer := m.spans[at]
	before := outer.End
	for i := at - 1; i >= 0 && m.spans[i].Start >= outer.Start; i-- {
		if s := m.spans[i]; s.End <= before && m.kindOf(s.Label) != container {
			m.add(s)
			before = s.Start
		}
	}
}

// longest returns the longest span with a label inside m.spans[at], or at.
func (m *Monitor) longest(label profile.Label, at int) int {
	best := at
	for i := at - 1; i >= 0 && m.spans[i].Start >= m.spans[at].Start; i-- {
		if m.spans[i].Label == label && (best == at || length(m.spans[i]) > length(m.spans[best])) {
			best = i
		}
	}
	return best
}

func (m *Monitor) add(s profile.Record) {
	i := slices.IndexFunc(m.shares, func(share profile.Share) bool { return share.Label == s.Label })
	if i < 0 {
		i, m.shares = len(m.shares), append(m.shares, profile.Share{Label: s.Label})
	}
	m.shares[i].Calls++
	m.shares[i].Took += length(s)
}

// choose returns the share that is furthest above its usual time, if that is marked and
// explains at least half of the overrun. Otherwise it returns the largest.
func (m *Monitor) choose(over time.Duration) profile.Share {
	var largest, strangest profile.Share
	for _, s := range m.shares {
		if stats := m.Recorder.Stats(s.Label); stats.Count > int64(s.Calls) {
			s.Usual = stats.P50 * time.Duration(s.Calls)
		}
		if s.Took > largest.Took {
			largest = s
		}
		if s.Took-s.Usual > strangest.Took-strangest.Usual {
			strangest = s
		}
	}
	if excess := strangest.Took - strangest.Usual; 2*excess >= over && 4*excess > strangest.Usual {
		return strangest
	}
	return largest
}
