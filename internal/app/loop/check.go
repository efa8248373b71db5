package loop

import (
	"fmt"

	"github.com/takt3d/takt/internal/core/store"
)

// guard looks for what breaks determinism.
type guard struct {
	world *store.World

	// For --check: the state before a tick, and after each system of its first run.
	start   store.Snapshot
	trail   []trailStep
	scratch store.Snapshot

	// For frames: who is told of a write, and the state that none may change.
	report   func(error)
	explain  bool
	hash     uint64
	restores uint64
	blamed   map[string]bool
	observe  func()
}

type trailStep struct {
	system string
	hash   uint64
	state  *store.Snapshot
}

// checkedTick runs a tick, goes back, and runs it again, comparing after each system.
func (l *Loop) checkedTick() (err error) {
	g, s := &l.guard, l.Store()
	defer func() { s.AfterSystem = nil }()
	tick, steps := s.Tick, 0
	s.Hash()
	s.AfterSystem = func() {
		if typ := s.Audit(); typ != nil && err == nil {
			err = fmt.Errorf("tick %d: system %q wrote %s through a Read term or a kept pointer, which snapshots miss;"+
				" use ecs.Write or ecs.Mut", tick, s.System, typ.Name)
		}
		if steps == len(g.trail) {
			g.trail = append(g.trail, trailStep{state: new(store.Snapshot)})
		}
		step := &g.trail[steps]
		step.system, step.hash, steps = s.System, s.Hash(), steps+1
		s.Save(step.state)
	}
	s.Rehearse(&g.start, func() { l.Schedule.RunTick(l.World) })
	if err != nil {
		return err
	}

	left := g.trail[:steps]
	s.AfterSystem = func() {
		switch {
		case err != nil:
		case len(left) == 0 || left[0].system != s.System:
			err = conditionError(tick, s.System, left)
		case left[0].hash != s.Hash():
			s.Save(&g.scratch)
			err = fmt.Errorf("tick %d: system %q gave another result from the same state and input: %s;"+
				" keep its state in components or resources, and run takt vet on it",
				tick, s.System, firstDifference(left[0].state, &g.scratch))
		default:
			left = left[1:]
		}
	}
	l.Schedule.RunTick(l.World)
	if err == nil && len(left) > 0 {
		err = conditionError(tick, left[0].system, nil)
	}
	return err
}

func conditionError(tick uint64, system string, expected []trailStep) error {
	suspects := fmt.Sprintf("%q", system)
	if len(expected) > 0 {
		suspects += fmt.Sprintf(" or %q", expected[0].system)
	}
	return fmt.Errorf("tick %d: system %s ran in one of two runs from the same state; its run condition must read only the world", tick, suspects)
}

func firstDifference(a, b *store.Snapshot) string {
	if found := store.DiffSnapshots(a, b, 1); len(found) > 0 {
		return found[0].String()
	}
	return "the hashes differ"
}

// GuardFrames reports each update or render system that writes simulation state,
// once. A restore is no such write. The first caller's report is the one used.
func (l *Loop) GuardFrames(report func(error)) {
	if g := &l.guard; g.report == nil {
		g.world, g.report, g.explain, g.blamed = l.Store(), report, l.Flags.Check, map[string]bool{}
		g.observe = g.afterFrameSystem
	}
}

func (g *guard) beginFrame() {
	if g.report != nil {
		g.remember()
		g.world.AfterSystem = g.observe
	}
}

func (g *guard) endFrame() {
	if g.report != nil {
		g.world.AfterSystem = nil
	}
}

func (g *guard) remember() {
	g.hash, g.restores = g.world.Hash(), g.world.Restores()
	if g.explain {
		g.world.Save(&g.start)
	}
}

func (g *guard) afterFrameSystem() {
	s := g.world
	if g.explain {
		s.Audit()
	}
	if s.Phase != store.Frame || s.Hash() == g.hash {
		return
	}
	if s.Restores() == g.restores && !g.blamed[s.System] {
		g.blamed[s.System] = true
		what := "run with --check to see what"
		if g.explain {
			s.Save(&g.scratch)
			what = firstDifference(&g.scratch, &g.start)
		}
		g.report(fmt.Errorf("after tick %d: frame system %q wrote simulation state (%s); send an input command and"+
			" write it in fixedUpdate, or use a visual entity or a presentation component", s.Tick, s.System, what))
	}
	g.remember()
}
