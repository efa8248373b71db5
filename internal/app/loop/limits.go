package loop

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/takt3d/takt/internal/app/costs"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/internal/app/ranking"
	"github.com/takt3d/takt/profile"
)

// NamedLimit is a budget for a counter.
type NamedLimit struct {
	Name string
	Most int64

	counter profile.Counter // once it has been set
}

// limitKind is a counter that --budget can name, and where to look when it is over: a column of some tables.
type limitKind struct {
	counter, column string
	tables          []string
}

// gpuBudget is the name of the budget for the GPU's time.
const gpuBudget = "gpu"

const allocationsTitle = "allocations, a call"

var limitKinds = map[string]limitKind{
	gpuBudget:    {perf.GPUCounter.Name(), "ms", []string{costs.Models, costs.Lights}},
	"draws":      {"draw calls", "draw calls", []string{costs.Models, costs.Materials, costs.Lights}},
	"triangles":  {"triangles", "triangles", []string{costs.Models, costs.Lights}},
	"allocs":     {counter: perf.AllocsCounter.Name()},
	"memory":     {perf.MemoryCounter.Name(), "KiB", []string{costs.Growth, costs.Assets, costs.Components}},
	"gpu-memory": {"GPU memory", "KiB", []string{costs.Assets}},
}

func (n NamedLimit) tables() []string { return limitKinds[n.Name].tables }

func (n NamedLimit) format(value int64) string {
	switch {
	case n.Name == gpuBudget:
		return fmt.Sprintf("%.4g ms", float64(value)/1e3)
	case strings.HasSuffix(n.Name, "memory"):
		return fmt.Sprintf("%.1f MiB", float64(value)/(1<<20))
	}
	return strconv.FormatInt(value, 10)
}

var sizeUnits = map[string]float64{"kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}

// parseLimit reads the part of --budget that is no time.
func parseLimit(name, text string) (NamedLimit, error) {
	number := strings.TrimRight(strings.ToLower(text), "kmgib ")
	unit := strings.ToLower(strings.TrimSpace(text[len(number):]))
	value, err := strconv.ParseFloat(number, 64)
	if !strings.HasSuffix(name, "memory") {
		if err != nil || unit != "" || !(value >= 0 && value < 1e18) || value != math.Trunc(value) {
			return NamedLimit{}, fmt.Errorf("expected a whole number for each frame, as %s=100", name)
		}
		return NamedLimit{Name: name, Most: int64(value)}, nil
	}
	value *= sizeUnits[unit]
	if err != nil || !(value > 0 && value < 1e18) {
		return NamedLimit{}, fmt.Errorf("expected a size with its unit, as %s=256MB or 1.5GiB", name)
	}
	return NamedLimit{Name: name, Most: int64(value)}, nil
}

func countedNames() string {
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(limitKinds)), func(name string) bool { return name == gpuBudget }), ", ")
}

// setLimits follows setBudgets. Those of the command line come last, and so win.
func (l *Loop) setLimits() {
	p := &l.Profiling
	for _, limit := range slices.Concat(p.Limits, p.flagLimits) {
		p.setLimit(limit)
	}
	// Counting for each system slows them all, so it is left out where times are being judged too.
	p.probe.Count = p.allocs || slices.ContainsFunc(p.flagLimits, func(n NamedLimit) bool { return n.Name == "allocs" }) && len(p.flagBudgets) == 0
	p.collector.Exact = p.allocs || p.limited(perf.AllocsCounter)
}

// setLimit takes a name from code for any counter's.
func (p *Profiling) setLimit(limit NamedLimit) {
	limit.counter = profile.NewCounter(cmp.Or(limitKinds[limit.Name].counter, limit.Name))
	p.limits = append(slices.DeleteFunc(p.limits, func(old NamedLimit) bool { return old.counter == limit.counter }), limit)
	tally := p.Monitor.Tally(limit.counter)
	tally.Limit, tally.Limited = limit.Most, true
}

func (p *Profiling) limited(c profile.Counter) bool { return p.Monitor.Tally(c).Limited }

// gated reports whether --budget was given.
func (p *Profiling) gated() bool { return len(p.flagBudgets)+len(p.flagLimits) > 0 }

// noteLastMemory collects, since the live heap is known only as each collection ends.
func (l *Loop) noteLastMemory() {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	tally := l.Profiling.Monitor.Tally(perf.MemoryCounter)
	tally.Last = int64(stats.HeapAlloc)
	if tally.Last > tally.Max {
		tally.Max, tally.WorstFrame = tally.Last, l.Frames-1
	}
}

// breaks holds memory to its peak, since once is enough to run out, and the rest to their 99th percentile.
func (l *Loop) breaks(limit NamedLimit) bool {
	tally := l.Profiling.Monitor.Tally(limit.counter)
	return l.Profiling.gated() && (tally.Fails() || strings.HasSuffix(limit.Name, "memory") && tally.Max > limit.Most)
}

// warnOfLimits tells of the first frame over each limit. The GPU's has an overrun with a culprit instead.
func (l *Loop) warnOfLimits() {
	p := &l.Profiling
	for _, limit := range p.limits {
		if tally := p.Monitor.Tally(limit.counter); tally.FramesOverrun == 1 && tally.Last > limit.Most && limit.Name != gpuBudget {
			l.Warn(fmt.Errorf("frame %d: %s is %s, and its budget is %s", l.Frames, limit.Name, limit.format(tally.Last), limit.format(limit.Most)))
		}
	}
}

// gateLimits returns an error for each limit that the run broke.
func (l *Loop) gateLimits() (errs []error) {
	p := &l.Profiling
	for _, limit := range p.limits {
		tally := p.Monitor.Tally(limit.counter)
		if p.gated() && tally.Max == 0 && limit.counter != perf.AllocsCounter {
			l.Warn(fmt.Errorf("%s was never measured above 0, so its budget was not tried; what is drawn needs a window or --offscreen", limit.Name))
		}
		if !l.breaks(limit) {
			continue
		}
		text := fmt.Sprintf("over budget: %s was above its %s in %d of %d frames, and at worst %s, in frame %d",
			limit.Name, limit.format(limit.Most), max(tally.FramesOverrun, 1), tally.Frames, limit.format(tally.Max), tally.WorstFrame)
		errs = append(errs, errors.New(text+l.explain(limit)))
	}
	return errs
}

func (l *Loop) explain(limit NamedLimit) (text string) {
	if limit.counter == perf.AllocsCounter {
		if !l.Profiling.probe.Count {
			return "\n  --allocs names the systems"
		}
		return costliest(l.allocationTable(), "objects")
	}
	if limit.Name == gpuBudget {
		text = l.describeOffences(perf.GPULabel)
	}
	for _, title := range limit.tables() {
		if i := slices.IndexFunc(l.Tools.Costs, func(t ranking.Table) bool { return t.Title == title }); i >= 0 {
			text += costliest(l.Tools.Costs[i], limitKinds[limit.Name].column)
		}
	}
	return text
}

// allocationTable has the systems that allocate, if they have been counted.
func (l *Loop) allocationTable() ranking.Table {
	table := ranking.Table{Title: allocationsTitle, Columns: []string{"objects", "bytes", "calls"}}
	for _, stage := range budgetStages {
		for _, name := range l.Schedule.Systems(stage) {
			if a := l.Profiling.probe.Allocations(profile.NewLabel(stage.String(), name)); a != nil && a.Objects > 0 {
				calls := float64(a.Calls)
				table.Rows = append(table.Rows, ranking.Row{Name: stage.String() + " " + name, Values: []float64{float64(a.Objects) / calls, float64(a.Bytes) / calls, calls}})
			}
		}
	}
	table.Rank()
	return table
}
