package loop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/internal/base/suggest"
	"github.com/takt3d/takt/profile"
)

// NamedBudget is a limit on "frame", "tick", a stage or a system.
type NamedBudget struct {
	Name  string
	Limit time.Duration
}

// minGateFrames is how many frames it takes for the first two to be under a hundredth of them.
const minGateFrames = 200

var budgetStages = []ecs.Stage{ecs.FixedUpdate, ecs.Update, ecs.Render}

func (p *Profiling) parseBudget(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		name, limit := "frame", item
		if i := strings.LastIndexByte(item, '='); i >= 0 {
			name, limit = strings.TrimSpace(item[:i]), item[i+1:]
		}
		limit = strings.TrimSpace(limit)
		d, err := time.ParseDuration(limit)
		if _, counted := limitKinds[name]; counted && name != gpuBudget && (err != nil || d == 0) { // a system may have such a name too
			n, err := parseLimit(name, limit)
			if err != nil {
				return err
			}
			p.flagLimits = append(p.flagLimits, n)
			continue
		}
		if err != nil || d <= 0 {
			return fmt.Errorf("expected a time above 0 with its unit, as 16.7ms, tick=4ms or physics=2ms; amounts are for %s", countedNames())
		}
		p.flagBudgets = append(p.flagBudgets, NamedBudget{name, d})
	}
	return nil
}

// setBudgets finds what each budget names. Those of the command line come last, and so win.
func (l *Loop) setBudgets() error {
	p := &l.Profiling
	known := map[string][]profile.Label{}
	for _, stage := range budgetStages {
		for _, name := range l.Schedule.Systems(stage) {
			label, full := profile.NewLabel(stage.String(), name), stage.String()+"/"+name
			l.Recorder.Reserve(label) // so that a system which first runs late does not seem to allocate
			known[name], known[full] = append(known[name], label), []profile.Label{label}
		}
	}
	for _, stage := range budgetStages {
		known[stage.String()] = []profile.Label{profile.NewLabel("stage", stage.String())}
	}
	known["frame"], known["tick"] = []profile.Label{FrameLabel}, []profile.Label{TickLabel}
	if known[gpuBudget] == nil {
		known[gpuBudget] = []profile.Label{perf.GPULabel}
	}
	for i, b := range slices.Concat(p.Budgets, p.flagBudgets) {
		if known[b.Name] == nil {
			var names []string
			for name := range known {
				names = append(names, name)
			}
			slices.Sort(names)
			err := fmt.Errorf("the budget for %q names no stage or system; the nearest is %q, and --systems lists all",
				b.Name, suggest.Nearest(b.Name, names))
			if _, counted := limitKinds[b.Name]; counted {
				err = fmt.Errorf("the budget for %q is an amount, not a time, as in draws=500 or memory=256MB", b.Name)
			}
			if i >= len(p.Budgets) {
				return &StatusError{ExitUsage, err}
			}
			return err
		}
		for _, label := range known[b.Name] {
			p.Monitor.SetBudget(label, b.Limit)
			p.frameBudgeted = p.frameBudgeted || label == FrameLabel
			if label == perf.GPULabel {
				p.setLimit(NamedLimit{Name: gpuBudget, Most: b.Limit.Microseconds()})
			}
		}
	}
	return nil
}

// chosen reports whether a budget was asked for. The frame has one in any case, for the overlay and captures.
func (p *Profiling) chosen(budget profile.Label) bool { return budget != FrameLabel || p.frameBudgeted }

// offences returns the overruns so far, with the kind that cost most time first.
func (l *Loop) offences() []perf.Offence {
	if l.Profiling.Monitor == nil {
		return nil
	}
	list := slices.Clone(l.Profiling.Monitor.Offences)
	slices.SortStableFunc(list, func(a, b perf.Offence) int {
		return cmp.Compare(b.Worst.Took*time.Duration(b.Count), a.Worst.Took*time.Duration(a.Count))
	})
	return list
}

// gate fails a run with --budget if the 99th percentile of anything is over its budget.
func (l *Loop) gate() error {
	p := &l.Profiling
	errs := l.gateLimits()
	for _, b := range p.Monitor.Budgets {
		stats := l.Recorder.Stats(b.Label)
		if p.gated() && p.chosen(b.Label) && b.Label != perf.GPULabel && stats.Count == 0 {
			l.Warn(fmt.Errorf("%s never ran, so its budget was not tried", b.Label.Name()))
		}
		p99 := stats.P99
		if !p.gated() || !p.chosen(b.Label) || p99 <= b.Limit {
			continue
		}
		text := fmt.Sprintf("over budget: the 99th percentile of %s is %.3f ms, and its budget is %.4g ms", b.Label.Name(), ms(p99), ms(b.Limit))
		errs = append(errs, errors.New(text+l.describeOffences(b.Label)+l.describeStart(b.Label, p99)))
	}
	if len(errs) == 0 {
		return nil
	}
	return &StatusError{ExitOverBudget, errors.Join(errs...)}
}

func (l *Loop) describeOffences(budget profile.Label) (text string) {
	offences := slices.DeleteFunc(l.offences(), func(o perf.Offence) bool { return o.Worst.Budget != budget })
	for _, o := range offences[:min(len(offences), 3)] {
		text += fmt.Sprintf("\n  %d of %d frames, at worst %s", o.Count, l.Frames, o.Worst)
	}
	return text
}

// describeStart explains a percentile that no overrun accounts for, since the first two frames are timed but not blamed.
func (l *Loop) describeStart(budget profile.Label, p99 time.Duration) string {
	const rounding = 0.9 // a percentile comes from a histogram
	accounts := func(o perf.Offence) bool { return o.Worst.Budget == budget && ms(o.Worst.Took) >= rounding*ms(p99) }
	if l.Frames >= minGateFrames || slices.ContainsFunc(l.offences(), accounts) {
		return ""
	}
	return fmt.Sprintf("\n  that is from the first two frames, which load and compile; run at least %d, so that they are under 1%%", minGateFrames)
}

// OverrunReport is the overruns of one budget that had the same culprit, with the figures of the worst.
type OverrunReport struct {
	Budget    string  `json:"budget"`
	LimitMs   float64 `json:"limit_ms"`
	Count     int     `json:"count"`
	Frame     int     `json:"frame"`
	Ms        float64 `json:"ms"`
	Bound     string  `json:"bound"`
	Culprit   string  `json:"culprit"`
	Category  string  `json:"category"`
	CulpritMs float64 `json:"culprit_ms"`
	UsualMs   float64 `json:"usual_ms"`
	Inside    string  `json:"inside,omitempty"`
}

func (l *Loop) overrunReports() []OverrunReport {
	reports := []OverrunReport{}
	for _, offence := range l.offences() {
		o, c := offence.Worst, offence.Worst.Culprit
		r := OverrunReport{
			Budget: o.Budget.Name(), LimitMs: ms(o.Limit), Count: offence.Count, Frame: o.Frame, Ms: ms(o.Took), Bound: string(o.Bound),
			Culprit: c.Label.Name(), Category: c.Label.Category(), CulpritMs: ms(c.Took), UsualMs: ms(c.Usual),
		}
		if o.Inside.Calls > 0 {
			r.Inside = o.Inside.Label.Name()
		}
		reports = append(reports, r)
	}
	return reports
}
