package ecs

import (
	"reflect"
	"slices"

	"github.com/takt3d/takt/internal/core/store"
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

// shownTransition is a transition as frames see it: at most one a frame, each from where the last led.
type shownTransition[S comparable] struct {
	Presentation
	transition[S]
}

// stateView is what frames have been shown of a state.
type stateView[S comparable] struct {
	shown   S
	entered bool
	waiting []S
}

// maxWaiting bounds how many frames behind a state that ticks keep changing is shown.
const maxWaiting = 4

// AddState gives the world a state machine of type S, which changes at the start
// of a stage. In FixedUpdate it is simulation state, as for a round of play. In
// Update it is presentation, as for a menu.
//
// Update systems see one transition a frame, in order, and one more wherever a
// restore or a rollback has changed the state. So their exits and enters pair up.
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
	s.Add(Update, showState[S], Named(name+" shown"), inBand(bandTransition))
}

func showState[S comparable](w *World) {
	v, st := store.Local[stateView[S]](&w.s), stateOf[S](w)
	var undone []transition[S]
	for t := range Canceled[transition[S]](w) {
		undone = append(undone, t)
	}
	for t := range Events[transition[S]](w) {
		if i := slices.Index(undone, t); i >= 0 { // a rollback has only moved it to another tick
			undone = slices.Delete(undone, i, i+1)
			continue
		}
		if len(v.waiting) == maxWaiting {
			v.waiting = slices.Delete(v.waiting, 0, 1)
		}
		v.waiting = append(v.waiting, t.To)
	}
	next := st.Current
	if len(v.waiting) > 0 {
		next = v.waiting[0]
		v.waiting = slices.Delete(v.waiting, 0, 1)
	} else if !st.Entered || v.entered && v.shown == next {
		return
	}
	Send(w, shownTransition[S]{transition: transition[S]{v.shown, next, !v.entered}})
	v.shown, v.entered = next, true
}

func stateOf[S comparable](w *World) *state[S] {
	typ := store.TypeOf[state[S]]()
	if w.s.Phase == store.Tick && w.s.IsPresentation(typ) {
		w.s.Fail("the state %s changes in Update, so fixedUpdate may not use it;"+
			" send an event to update, or give FixedUpdate to AddState", reflect.TypeFor[S]())
	}
	p := w.s.Resource(typ)
	if p == nil {
		w.s.Fail("the world has no state %s; call ecs.AddState before the game starts, and give constants that type", reflect.TypeFor[S]())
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
		stateOf[S](w)
		if w.s.Phase != store.Tick {
			for t := range Events[shownTransition[S]](w) {
				return matches(t.transition)
			}
			return false
		}
		for t := range Events[transition[S]](w) {
			if matches(t) {
				return true
			}
		}
		return false
	}
	return Option{func(s *system) { s.band, s.conditions = b, append(s.conditions, condition) }}
}
