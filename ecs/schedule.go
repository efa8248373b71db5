package ecs

import (
	"context"
	"fmt"
	"runtime/trace"
	"strings"

	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/profile"
)

// Schedule is the systems of a game, by stage. They run one at a time, in the
// order they were added unless options say otherwise. It holds no state, so it
// can run several worlds. The zero value is empty.
type Schedule struct {
	added     [stages][]system
	sets      [stages]map[string][]Option
	order     [stages][]*system
	built     bool
	maxPeriod int
}

var stageLabels = [stages]profile.Label{
	profile.NewLabel("stage", Setup.String()), profile.NewLabel("stage", FixedUpdate.String()),
	profile.NewLabel("stage", Update.String()), profile.NewLabel("stage", Render.String()),
}

// Add adds a system to a stage.
func (s *Schedule) Add(stage Stage, run func(w *World), options ...Option) {
	if run == nil || stage >= stages {
		panic("ecs: Add needs one of the four stages and a func(*ecs.World)")
	}
	sys := system{run: run, name: functionName(run), period: 1}
	for _, option := range options {
		option.apply(&sys)
	}
	s.added[stage], s.built = append(s.added[stage], sys), false
}

// ConfigureSet gives options to every system of a set.
func (s *Schedule) ConfigureSet(stage Stage, set string, options ...Option) {
	if s.sets[stage] == nil {
		s.sets[stage] = map[string][]Option{}
	}
	s.sets[stage][set], s.built = append(s.sets[stage][set], options...), false
}

// Build works out the order. The error explains an unknown name or prints a
// cycle. Running a stage builds the schedule too, and panics on such an error.
func (s *Schedule) Build() error {
	if s.built {
		return nil
	}
	s.maxPeriod = 1
	for stage := range stages {
		order, err := resolve(stage, s.added[stage], s.sets[stage])
		if err != nil {
			return fmt.Errorf("%s: %w", stage, err)
		}
		s.order[stage] = order
		for _, sys := range order {
			s.maxPeriod = max(s.maxPeriod, sys.period)
		}
	}
	s.built = true
	return nil
}

func (s *Schedule) mustBuild() {
	if err := s.Build(); err != nil {
		panic("ecs: " + err.Error())
	}
}

// Systems returns the names of a stage's systems, in the order that they run.
func (s *Schedule) Systems(stage Stage) []string {
	s.mustBuild()
	names := make([]string, len(s.order[stage]))
	for i, sys := range s.order[stage] {
		names[i] = sys.name
	}
	return names
}

// String lists every stage's systems in the order that they run.
func (s *Schedule) String() string {
	if err := s.Build(); err != nil {
		return err.Error()
	}
	var out strings.Builder
	for stage := range stages {
		fmt.Fprintln(&out, stage)
		for i, sys := range s.order[stage] {
			fmt.Fprintf(&out, "%4d %s", i+1, sys.name)
			if sys.period > 1 {
				fmt.Fprintf(&out, " (every %d ticks)", sys.period)
			}
			if len(sys.conditions) > 0 {
				out.WriteString(" (conditional)")
			}
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// RunSetup runs the setup stage.
func (s *Schedule) RunSetup(w *World) {
	s.run(w, Setup, 1)
	w.s.EndSetup()
}

// RunTick runs fixedUpdate once.
func (s *Schedule) RunTick(w *World) {
	s.mustBuild()
	w.s.MaxPeriod = s.maxPeriod
	w.s.BeginTick()
	s.run(w, FixedUpdate, 1)
	w.s.EndTick()
}

// RunFrame runs update, for a frame dt seconds long that lies alpha of the way
// between the last two ticks. It then runs render if draw, when not nil, says so.
func (s *Schedule) RunFrame(w *World, dt, alpha float64, draw func() bool) {
	w.s.FrameTime, w.s.Alpha = dt, alpha
	w.s.BeginFrame()
	s.run(w, Update, store.FramePosition(0))
	if draw != nil && draw() {
		s.run(w, Render, store.FramePosition(len(s.order[Update])))
	}
	w.s.EndFrame()
}

func (s *Schedule) run(w *World, stage Stage, firstPosition int) {
	s.mustBuild()
	finished := false
	defer func() {
		if !finished {
			w.s.Recover()
		}
	}()
	whole := w.s.Recorder.Begin(stageLabels[stage])
	for i, sys := range s.order[stage] {
		w.s.System, w.s.Position, w.s.Period = sys.name, firstPosition+i, sys.period
		if !sys.due(w) {
			continue
		}
		sys.timed(w)
		w.s.EndSystem()
	}
	w.s.System, w.s.Position, w.s.Period = "", 0, 1
	whole.End()
	finished = true
}

// timed runs a system under the eyes of the profilers.
func (s *system) timed(w *World) {
	if trace.IsEnabled() {
		defer trace.StartRegion(context.Background(), s.name).End()
	}
	probe := w.s.Probe
	if probe != nil {
		probe.Enter(s.label)
	}
	span := w.s.Recorder.Begin(s.label)
	s.run(w)
	w.s.Flush()
	span.End()
	if probe != nil {
		probe.Exit(s.label)
	}
}
