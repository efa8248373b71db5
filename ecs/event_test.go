package ecs_test

import (
	"slices"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

func collect(into *[]int) func(*ecs.World) {
	return func(w *ecs.World) {
		for e := range ecs.Events[Score](w) {
			*into = append(*into, e.Total)
		}
	}
}

func upTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

func TestEverySystemSeesEachEventOnce(t *testing.T) {
	var before, after, seldom, frame []int
	var s ecs.Schedule
	s.Add(ecs.FixedUpdate, collect(&before))
	s.Add(ecs.FixedUpdate, func(w *ecs.World) {
		if w.Tick() < 50 {
			ecs.Send(w, Score{int(w.Tick())})
		}
	})
	s.Add(ecs.FixedUpdate, collect(&after))
	s.Add(ecs.FixedUpdate, collect(&seldom), ecs.Every(7))
	s.Add(ecs.Update, collect(&frame))
	w := ecs.NewWorld()
	for f := range 60 {
		for range f % 4 {
			s.RunTick(w)
		}
		s.RunFrame(w, 0, 0, nil)
	}
	for name, got := range map[string][]int{"before": before, "after": after, "seldom": seldom, "frame": frame} {
		if !slices.Equal(got, upTo(50)) {
			t.Errorf("the %s reader saw %v", name, got)
		}
	}
}

func TestFrameEventsDoNotPileUpDuringAPause(t *testing.T) {
	var early, late []int
	var s ecs.Schedule
	s.Add(ecs.Update, collect(&early))
	s.Add(ecs.Update, func(w *ecs.World) { ecs.Send(w, Score{len(late)}) })
	s.Add(ecs.Update, collect(&late))
	s.Add(ecs.Update, func(w *ecs.World) {
		if n := store.Of(w).Backlog(store.TypeOf[Score]()); n > 2 {
			t.Fatalf("%d events are queued", n)
		}
	})
	w := ecs.NewWorld()
	for range 10_000 {
		s.RunFrame(w, 0, 0, nil)
	}
	if !slices.Equal(late, upTo(10_000)) || !slices.Equal(early, upTo(9_999)) {
		t.Errorf("the readers saw %d and %d events", len(early), len(late))
	}
}

func TestEffectsNeitherRepeatNorGoMissingOnARollback(t *testing.T) {
	sounds := map[uint64]int{100: 1, 97: 2} // by tick; 2 is mispredicted
	var played, cancelled []int
	var s ecs.Schedule
	s.Add(ecs.FixedUpdate, func(w *ecs.World) {
		if id, ok := sounds[w.Tick()]; ok {
			ecs.Send(w, Score{id})
		}
	})
	s.Add(ecs.Update, collect(&played))
	s.Add(ecs.Update, func(w *ecs.World) {
		for e := range ecs.Canceled[Score](w) {
			cancelled = append(cancelled, e.Total)
		}
	})
	w := ecs.NewWorld()
	store.Of(w).RememberEffects(30)
	runTo := func(tick uint64) {
		for w.Tick() < tick {
			s.RunTick(w)
		}
		s.RunFrame(w, 0, 0, nil)
	}
	runTo(95)
	var at95 ecs.Snapshot
	w.Snapshot(&at95)
	runTo(102)
	sounds = map[uint64]int{100: 1, 98: 3}
	for range 3 {
		w.Restore(&at95)
		runTo(102)
	}
	if !slices.Equal(played, []int{2, 1, 3}) || !slices.Equal(cancelled, []int{2}) {
		t.Errorf("played %v and cancelled %v", played, cancelled)
	}
}

func TestChangeLogsListRealChangesAndSurviveARestore(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Watch[Health](w)
	hurt, untouched, gone := w.Spawn(Health{9}), w.Spawn(Health{9}), w.Spawn(Health{9})
	var added, changed, removed, changedInFrame []ecs.Entity
	var s ecs.Schedule
	s.Add(ecs.FixedUpdate, func(w *ecs.World) {
		added, changed, removed = slices.Collect(ecs.Added[Health](w)), slices.Collect(ecs.Changed[Health](w)), slices.Collect(ecs.Removed[Health](w))
	})
	s.Add(ecs.FixedUpdate, func(w *ecs.World) {
		ecs.Mut[Health](w, hurt).Points--
		ecs.Mut[Health](w, untouched).Points = 9
		if w.Alive(gone) {
			w.Despawn(gone)
		}
	})
	s.Add(ecs.Update, func(w *ecs.World) { changedInFrame = slices.Collect(ecs.Changed[Health](w)) })
	expect := func(what string, got []ecs.Entity, want ...ecs.Entity) {
		t.Helper()
		if !slices.Equal(got, want) {
			t.Errorf("tick %d: %s is %v, want %v", w.Tick(), what, got, want)
		}
	}
	s.RunTick(w)
	expect("added", added, hurt, untouched, gone)
	var snapshot ecs.Snapshot
	w.Snapshot(&snapshot)
	for range 2 {
		s.RunTick(w)
		expect("added", added)
		expect("changed", changed, hurt)
		expect("removed", removed, gone)
		s.RunTick(w)
		expect("removed", removed)
		s.RunFrame(w, 0, 0, nil)
		expect("changed in the frame", changedInFrame, hurt)
		w.Restore(&snapshot)
	}
}

func TestSetupsEventsReachUpdateOnceEvenWithoutATick(t *testing.T) {
	for _, history := range []int{0, 8} {
		w, s, seen := ecs.NewWorld(), new(ecs.Schedule), 0
		s.Add(ecs.Setup, func(w *ecs.World) { ecs.Send(w, Score{1}) })
		s.Add(ecs.Update, func(w *ecs.World) {
			for range ecs.Events[Score](w) {
				seen++
			}
		})
		s.RunSetup(w)
		store.Of(w).RememberEffects(history)
		for ticks := range 2 {
			if runFrames(w, s, 2, ticks); seen != 1 {
				t.Errorf("with %d ticks a frame, it was seen %d times", ticks, seen)
			}
		}
	}
}
