package ecs

import (
	"reflect"
	"runtime"
	"strings"

	"github.com/takt3d/takt/profile"
)

// Stage says when a system runs.
type Stage uint8

// The stages.
const (
	// Setup runs once, before the first tick.
	Setup Stage = iota
	// FixedUpdate is the simulation. It runs in equal steps, any number of times in a frame.
	FixedUpdate
	// Update runs once a frame, after the ticks.
	Update
	// Render runs after Update, on frames that are drawn.
	Render
	stages
)

// String returns the stage's name as reports give it.
func (s Stage) String() string { return [...]string{"setup", "fixedUpdate", "update", "render"}[s] }

// band orders systems that no constraint does.
type band int8

const (
	bandTransition band = iota - 4
	bandExit
	bandEnter
	bandEarly
	bandNormal
	bandLate
)

type system struct {
	run           func(*World)
	name          string
	explicitName  bool
	sets          []string
	before, after []string
	conditions    []func(*World) bool
	period        int
	band          band
	label         profile.Label
}

// Option says how a system is named, ordered or run.
type Option struct{ apply func(*system) }

// Named names a system. The default is the name of its function.
func Named(name string) Option {
	return Option{func(s *system) { s.name, s.explicitName = name, true }}
}

// InSet puts a system in a set, which [Before], [After] and [Schedule.ConfigureSet] can name.
func InSet(set string) Option { return Option{func(s *system) { s.sets = append(s.sets, set) }} }

// Before runs a system before some systems or sets of the same stage.
func Before(names ...string) Option {
	return Option{func(s *system) { s.before = append(s.before, names...) }}
}

// After runs a system after some systems or sets of the same stage.
func After(names ...string) Option {
	return Option{func(s *system) { s.after = append(s.after, names...) }}
}

// Early runs a system ahead of the others in its stage, where no constraint says otherwise.
func Early() Option { return inBand(bandEarly) }

// Late runs a system behind the others in its stage, where no constraint says
// otherwise. The physics step is late, so forces come before it.
func Late() Option { return inBand(bandLate) }

func inBand(b band) Option { return Option{func(s *system) { s.band = b }} }

// RunIf runs a system only when a condition holds. In fixedUpdate the condition
// is simulation code too.
func RunIf(condition func(w *World) bool) Option {
	return Option{func(s *system) { s.conditions = append(s.conditions, condition) }}
}

// Every runs a fixedUpdate system on every nth tick, from the first. It misses no
// events, but sees only the input of the ticks that it runs on.
func Every(n int) Option {
	if n < 1 {
		panic("ecs: Every needs a period of at least 1 tick")
	}
	return Option{func(s *system) { s.period = n }}
}

// functionName turns "example.com/game/ai.(*Brain).think-fm" into "(*Brain).think".
func functionName(f func(*World)) string {
	name := runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name()
	name = strings.ReplaceAll(strings.TrimSuffix(name, "-fm"), "[...]", "")
	_, name, _ = strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ".")
	return name
}

func (s *system) due(w *World) bool {
	if s.period > 1 && w.s.Tick%uint64(s.period) != 0 {
		return false
	}
	for _, condition := range s.conditions {
		if !condition(w) {
			return false
		}
	}
	return true
}
