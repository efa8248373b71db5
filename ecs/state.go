package ecs

import (
	"reflect"

	"github.com/takt3d/takt/internal/store"
)

type state[S comparable] struct {
	Current, Next    S
	Pending, Entered bool
}

// transition is sent when a state changes. The first has nothing to leave.
type transition[S comparable] struct {
	From, To S
	First    bool
}

// AddState gives the world a state machine of type S, which changes at the start
// of a stage. In FixedUpdate it is simulation state, as for a round of play. In
// Update it is presentation, as for a menu.
func AddState[S comparable](s *Schedule, stage Stage, initial S) {
	if stage != FixedUpdate && stage != Update {
		panic("ecs: a state changes in FixedUpdate or in Update; pass one of those to AddState")
	}
	Register[transition[S]]()
	name := "state " + reflect.TypeFor[S]().String()
	s.Add(Setup, func(w *World) {
		p := w.s.AddResource(store.TypeOf[state[S]](), stage == Update)
		*(*state[S])(p) = state[S]{Current: initial, Next: initial, Pending: true}
	}, Named(name), inBand(bandTransition))
	s.Add(stage, func(w *World) {
		if st := stateOf[S](w); st.Pending {
			Send(w, transition[S]{st.Current, st.Next, !st.Entered})
			*st = state[S]{Current: st.Next, Next: st.Next, Entered: true}
		}
	}, Named(name), inBand(bandTransition))
}

func stateOf[S comparable](w *World) *state[S] {
	p := w.s.Resource(store.TypeOf[state[S]]())
	if p == nil {
		w.s.Fail("the world has no state %s; call ecs.AddState before the game starts", reflect.TypeFor[S]())
	}
	return (*state[S])(p)
}

// State returns the current state of type S.
func State[S comparable](w *World) S { return stateOf[S](w).Current }

// SetState changes the state when its stage next starts. Setting the current
// state leaves it and enters it again, which restarts a level.
func SetState[S comparable](w *World, next S) {
	st := stateOf[S](w)
	st.Next, st.Pending = next, true
}

// InState runs a system only in a state.
func InState[S comparable](wanted S) Option {
	return RunIf(func(w *World) bool { return State[S](w) == wanted })
}

// OnEnter runs a system once when a state is entered, after exit systems and before the rest.
func OnEnter[S comparable](entered S) Option {
	return onTransition(bandEnter, func(t transition[S]) bool { return t.To == entered })
}

// OnExit runs a system once when a state is left.
func OnExit[S comparable](left S) Option {
	return onTransition(bandExit, func(t transition[S]) bool { return t.From == left && !t.First })
}

func onTransition[S comparable](b band, matches func(transition[S]) bool) Option {
	condition := func(w *World) bool {
		for t := range Events[transition[S]](w) {
			if matches(t) {
				return true
			}
		}
		return false
	}
	return Option{func(s *system) { s.band, s.conditions = b, append(s.conditions, condition) }}
}
