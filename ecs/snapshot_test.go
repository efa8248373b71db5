package ecs_test

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/takt3d/takt/ecs"
)

// churn spawns, moves and despawns by the world's own generator.
func churn(w *ecs.World) {
	ecs.Spawn2(w, Position{X: float32(w.Rand().Float64())}, Velocity{X: 1})
	w.Spawn(Position{}, Health{w.Rand().IntN(9)})
	movers.Each(w, func(e ecs.Entity, p *Position, v *Velocity) {
		if p.X += v.X; p.X > 14 {
			w.Defer().Despawn(e)
		}
	})
}

func ticks(w *ecs.World, n int) {
	for range n {
		tick(w, churn)
	}
}

func TestARestoreBringsBackIdsAndOrder(t *testing.T) {
	type neverUsed struct{ N int }
	peer, w := ecs.NewWorld(), ecs.NewWorld()
	ticks(peer, 30)
	ticks(w, 10)
	var at10 ecs.Snapshot
	w.Snapshot(&at10)

	alive := slices.Collect(ecs.NewQuery(ecs.With[Health]()).Entities(w))
	first, second := ecs.Get[Health](w, alive[0]), ecs.Get[Health](w, alive[1])
	w.SpawnBatch(3, nil, Position{}, Frozen{})
	w.Despawn(alive[0])
	w.Despawn(alive[1])
	ecs.Set(w, alive[2], neverUsed{1})
	ticks(w, 4)
	for range 50 {
		w.SpawnVisual(Position{}, Velocity{X: 100})
	}
	w.Restore(&at10)
	ecs.Set(w, alive[3], Glow{Level: 1})
	ticks(w, 20)

	simulated := func(w *ecs.World) []ecs.Entity {
		return slices.DeleteFunc(slices.Collect(placed.Entities(w)), ecs.Entity.IsVisual)
	}
	if w.Hash() != peer.Hash() || !slices.Equal(simulated(w), simulated(peer)) {
		t.Error("the hash or the order differs from a peer that never rolled back")
	}
	if ecs.Get[Health](w, alive[0]) != first || ecs.Get[Health](w, alive[1]) != second {
		t.Error("handles to the revived entities give other values")
	}
	for range 10 {
		if a, b := w.Spawn(), peer.Spawn(); a != b {
			t.Errorf("issued %v where the peer issued %v", a, b)
		}
	}
}

func TestTheHashFollowsValuesAndNotBytes(t *testing.T) {
	type padded struct {
		Flag  bool
		Value float64
		Small float32
	}
	hashOf := func(components ...any) uint64 {
		w := ecs.NewWorld()
		w.Spawn(components...)
		return w.Hash()
	}
	clean, dirty := padded{true, math.NaN(), float32(math.NaN())}, padded{}
	for i := range unsafe.Sizeof(dirty) {
		*(*byte)(unsafe.Add(unsafe.Pointer(&dirty), i)) = 0xff // NaNs with the sign and a payload
	}
	dirty.Flag = true
	if hashOf(clean) != hashOf(dirty) {
		t.Error("padding or the bits of a NaN reached the hash")
	}
	if hashOf(Position{X: 1}) == hashOf(Velocity{X: 1}) || hashOf(Position{X: 1}) == hashOf(Position{Y: 1}) {
		t.Error("another type or another field gave the same hash")
	}
	forwards, backwards := map[string]int{}, map[string]int{}
	for i := range 20 {
		forwards[string(rune('a'+i))], backwards[string(rune('a'+19-i))] = i, 19-i
	}
	if hashOf(Inventory{Counts: forwards}) != hashOf(Inventory{Counts: backwards}) {
		t.Error("the order of a map reached the hash")
	}
}

func TestResourcesAndPendingEventsAreState(t *testing.T) {
	w := ecs.NewWorld()
	ecs.SetResource(w, Inventory{Items: []int{1}})
	var s ecs.Schedule
	s.Add(ecs.FixedUpdate, func(w *ecs.World) {
		for h := range ecs.Events[Health](w) {
			ecs.Resource[Inventory](w).Items[0] += h.Points
		}
	})
	s.Add(ecs.FixedUpdate, func(w *ecs.World) { ecs.Send(w, Health{int(w.Tick()) + 10}) })
	s.RunTick(w)
	var snapshot ecs.Snapshot
	w.Snapshot(&snapshot)
	ecs.SetResource(w, Score{})
	s.RunTick(w)
	s.RunTick(w)
	w.Restore(&snapshot)
	s.RunTick(w)
	if got := ecs.Resource[Inventory](w).Items[0]; got != 11 || ecs.HasResource[Score](w) {
		t.Errorf("the total is %d, want 11; a later resource is still there: %v", got, ecs.HasResource[Score](w))
	}
}

func TestARestoreLeavesWhatFramesWroteAndUndoesWhatTicksDid(t *testing.T) {
	w := ecs.NewWorld()
	byFrame, byTick, revived := w.Spawn(Glow{Level: 1}), w.Spawn(Glow{Level: 1}), w.Spawn(Glow{Level: 1})
	var snapshot ecs.Snapshot
	w.Snapshot(&snapshot)
	var mispredicted, spark ecs.Entity
	tick(w, func(w *ecs.World) {
		ecs.Set(w, byTick, Glow{Level: 2})
		mispredicted = w.Spawn(Glow{Level: 9})
		w.Despawn(revived)
	})
	var s ecs.Schedule
	s.Add(ecs.Update, func(w *ecs.World) {
		ecs.Set(w, byFrame, Glow{Level: 3})
		spark = w.SpawnVisual(ecs.ChildOf(mispredicted))
	})
	s.RunFrame(w, 0, 0, nil)
	removed := 0
	ecs.OnRemove[Glow](w, func(w *ecs.World, e ecs.Entity) { removed += ecs.Get[Glow](w, e).Level })
	w.Restore(&snapshot)
	level := func(e ecs.Entity) int { return ecs.Get[Glow](w, e).Level }
	if level(byFrame) != 3 || level(byTick) != 1 || level(revived) != 1 || removed != 9 || w.Alive(spark) {
		t.Errorf("levels %d, %d, %d; hooks saw %d; the spark lives: %v", level(byFrame), level(byTick), level(revived), removed, w.Alive(spark))
	}
}

func TestSteadyWorkAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld()
	w.SetWorkers(2)
	w.SpawnBatch(3000, nil, Position{}, Velocity{X: 1}, ecs.Name("mover"))
	target := w.Spawn(Position{})
	var s ecs.Schedule
	s.Add(ecs.FixedUpdate, func(w *ecs.World) {
		e := ecs.Spawn3(w, Position{}, Glow{}, ecs.ChildOf(target))
		ecs.Set(w, e, Health{ecs.Get[Position](w, e).count()})
		ecs.Remove[Health](w, e)
		movers.Parallel(w, func(_ *ecs.Commands, _ ecs.Entity, p *Position, v *Velocity) { p.X += v.X })
		ecs.NewQuery1(ecs.Read[ecs.Parent]()).Each(w, func(e ecs.Entity, _ *ecs.Parent) {
			w.Defer().Despawn(e)
			ecs.Send(w.Defer(), Score{1})
		})
		for range ecs.Events[Score](w) {
		}
	})
	var snapshot ecs.Snapshot
	work := func() {
		w.Snapshot(&snapshot)
		s.RunTick(w)
		w.Restore(&snapshot)
		s.RunTick(w)
		s.RunFrame(w, 0, 0, nil)
		w.Hash()
	}
	for range 5 {
		work()
	}
	if n := testing.AllocsPerRun(20, work); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func (p Position) count() int { return int(p.X) }
