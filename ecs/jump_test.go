package ecs_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
)

// rollBack returns to a snapshot and runs up to the present tick again, as netplay does.
func rollBack(w *ecs.World, s *ecs.Schedule, to *ecs.Snapshot) {
	now := w.Tick()
	store.Of(w).Correct(func() {
		for w.Restore(to); w.Tick() < now; {
			s.RunTick(w)
		}
	})
}

func churnHealth(w *ecs.World, random *geom.Rand) {
	for range 30 {
		all := slices.Collect(every.Entities(w))
		switch choice := random.IntN(7); {
		case choice < 2 || len(all) == 0:
			w.Spawn(Health{random.IntN(3)})
		case choice == 2:
			w.Despawn(all[random.IntN(len(all))])
		case choice == 3:
			ecs.Remove[Health](w, all[random.IntN(len(all))])
		case choice == 4:
			ecs.Set(w, all[random.IntN(len(all))], Frozen{})
		default:
			ecs.Set(w, all[random.IntN(len(all))], Health{random.IntN(3)})
		}
	}
}

func TestChangesKeepAFrameInStepThroughRestoresAndRollbacks(t *testing.T) {
	w, random, shown, jumped := ecs.NewWorld(), geom.NewRand(1), map[ecs.Entity]Health{}, false
	var s ecs.Schedule
	s.Add(ecs.FixedUpdate, func(w *ecs.World) { churnHealth(w, &random) })
	s.Add(ecs.Update, func(w *ecs.World) {
		for e := range ecs.Removed[Health](w) {
			if _, had := shown[e]; jumped && !had {
				t.Fatalf("%v is said to be removed", e)
			}
			delete(shown, e)
		}
		for e := range ecs.Added[Health](w) {
			if _, had := shown[e]; had {
				t.Fatalf("%v is added twice", e)
			}
			shown[e] = ecs.Get[Health](w, e)
		}
		for e := range ecs.Changed[Health](w) {
			shown[e] = ecs.Get[Health](w, e)
		}
	})
	ecs.Watch[Health](w)
	var past [8]ecs.Snapshot
	for i := range 600 {
		if jumped = i >= len(past) && random.IntN(3) == 0; !jumped {
			w.Snapshot(&past[i%len(past)])
			s.RunTick(w)
		} else if to := &past[random.IntN(len(past))]; random.IntN(2) == 0 {
			w.Restore(to)
		} else {
			rollBack(w, &s, to)
		}
		s.RunFrame(w, 0.01, 1, nil)
		want := map[ecs.Entity]Health{}
		ecs.NewQuery1(ecs.Read[Health]()).Each(w, func(e ecs.Entity, h *Health) { want[e] = *h })
		if !maps.Equal(shown, want) {
			t.Fatalf("frame %d shows %d entities, want %d, or their values differ", i, len(shown), len(want))
		}
	}
}

func TestAnEntityKeepsItsVisualsThroughAJumpOrElseIsAddedAgain(t *testing.T) {
	for _, c := range []struct {
		again                    []any
		afterRollback, afterLoad bool
	}{
		{[]any{Health{1}, Position{X: 0.1}}, true, true},
		{[]any{Health{2}, Position{}}, false, true},
		{[]any{Health{1}, Position{}, Frozen{}}, false, false},
		{[]any{Position{}}, false, false},
		{nil, false, false},
	} {
		for load, kept := range map[bool]bool{false: c.afterRollback, true: c.afterLoad} {
			w, spawn, trails := ecs.NewWorld(), []any{Health{1}, Position{}}, []ecs.Entity(nil)
			var s ecs.Schedule
			s.Add(ecs.FixedUpdate, func(w *ecs.World) {
				if spawn != nil {
					w.Spawn(spawn...)
				}
			})
			s.Add(ecs.Update, func(w *ecs.World) {
				for rocket := range ecs.Added[Health](w) {
					trails = append(trails, w.SpawnVisual(ecs.ChildOf(rocket)))
					ecs.Set(w, rocket, Glow{Level: len(trails)})
				}
			})
			ecs.Watch[Health](w)
			var before ecs.Snapshot
			w.Snapshot(&before)
			runFrames(w, &s, 1, 1)
			if spawn = c.again; load {
				other := ecs.NewWorld()
				s.RunTick(other)
				state, _ := store.Of(other).Encode()
				if _, err := store.Of(w).Load(state); err != nil {
					t.Fatal(err)
				}
			} else {
				rollBack(w, &s, &before)
			}
			if runFrames(w, &s, 1, 0); w.Alive(trails[0]) != kept {
				t.Errorf("as %#v, loaded %v: its first trail is alive: %v", c.again, load, !kept)
			}
			for e := range ecs.NewQuery(ecs.With[Position]()).Entities(w) {
				glow, _ := ecs.Try[Glow](w, e)
				if rocket := ecs.Has[Health](w, e); rocket != (len(w.Children(e)) == 1) || rocket != (glow.Level == len(trails)) {
					t.Errorf("as %#v, loaded %v: %d trails, and a glow of %d", c.again, load, len(w.Children(e)), glow.Level)
				}
			}
		}
	}
}

type lap string

// newRace logs what update sees of a state that ticks set.
func newRace(changes map[uint64]lap) (*ecs.World, *ecs.Schedule, *[]string) {
	w, s, log := ecs.NewWorld(), new(ecs.Schedule), new([]string)
	ecs.AddState(s, ecs.FixedUpdate, lap("race"))
	s.Add(ecs.FixedUpdate, func(w *ecs.World) {
		if next, ok := changes[w.Tick()]; ok {
			ecs.SetState(w, next)
		}
	})
	s.Add(ecs.Update, func(*ecs.World) { *log = append(*log, "show") }, ecs.OnEnter(lap("goal")))
	s.Add(ecs.Update, func(*ecs.World) { *log = append(*log, "hide") }, ecs.OnExit(lap("goal")))
	s.RunSetup(w)
	return w, s, log
}

func runFrames(w *ecs.World, s *ecs.Schedule, frames, ticksEach int) {
	for range frames {
		for range ticksEach {
			s.RunTick(w)
		}
		s.RunFrame(w, 0.01, 1, nil)
	}
}

func TestUpdateSeesTransitionsInOrderAtAnyFrameRate(t *testing.T) {
	for ticksEach := 1; ticksEach < 9; ticksEach++ {
		w, s, log := newRace(map[uint64]lap{5: "goal", 6: "race"})
		if runFrames(w, s, 12, ticksEach); fmt.Sprint(*log) != "[show hide]" {
			t.Errorf("with %d ticks a frame: %v", ticksEach, *log)
		}
	}
}

func TestUpdateLeavesAStateThatARestoreTookAwayButNotOneThatARollbackMoved(t *testing.T) {
	changes := map[uint64]lap{3: "goal"}
	w, s, log := newRace(changes)
	store.Of(w).RememberEffects(16)
	runFrames(w, s, 2, 1)
	var before ecs.Snapshot
	w.Snapshot(&before)
	runFrames(w, s, 6, 1)
	delete(changes, 3)
	changes[4] = "goal"
	rollBack(w, s, &before)
	if runFrames(w, s, 2, 0); fmt.Sprint(*log) != "[show]" {
		t.Errorf("after the rollback: %v", *log)
	}
	w.Restore(&before)
	if runFrames(w, s, 2, 0); fmt.Sprint(*log) != "[show hide]" {
		t.Errorf("after the restore: %v", *log)
	}
}
