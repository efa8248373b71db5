package ecs_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/takt3d/takt/ecs"
)

func TestTermsAndFiltersChooseEntities(t *testing.T) {
	w := ecs.NewWorld()
	plain, healthy := w.Spawn(Position{X: 1}), w.Spawn(Position{X: 2}, Health{7})
	frozen, glowing := w.Spawn(Position{X: 4}, Frozen{}), w.Spawn(Position{X: 8}, Glow{Level: 5})
	visual := w.SpawnVisual(Position{X: 16}, Glow{Level: 6})
	for name, c := range map[string]struct {
		query ecs.Query
		want  []ecs.Entity
	}{
		"with":                 {ecs.NewQuery(ecs.With[Frozen]()), []ecs.Entity{frozen}},
		"without":              {ecs.NewQuery(ecs.Without[Frozen](), ecs.Without[Health]()), []ecs.Entity{plain, glowing, visual}},
		"with presentation":    {ecs.NewQuery(ecs.With[Glow](), ecs.With[Position]()), []ecs.Entity{glowing, visual}},
		"without presentation": {ecs.NewQuery(ecs.Without[Glow]()), []ecs.Entity{plain, healthy, frozen}},
	} {
		if got := slices.Sorted(c.query.Entities(w)); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
	sum := 0
	ecs.NewQuery3(ecs.Read[Position](), ecs.Read[Health]().Optional(), ecs.Read[Glow]().Optional()).Each(w,
		func(_ ecs.Entity, p *Position, h *Health, g *Glow) {
			if h != nil {
				sum += int(p.X) * h.Points
			}
			if g != nil {
				sum += int(p.X) * g.Level
			}
		})
	if sum != 2*7+8*5+16*6 {
		t.Errorf("optional terms summed to %d", sum)
	}
	tick(w, func(w *ecs.World) {
		if n := placed.Count(w); n != 4 {
			t.Errorf("a tick sees %d entities, and should not see the visual one", n)
		}
	})
	placed.DespawnAll(w)
	if every.Count(w) != 0 {
		t.Error("DespawnAll left some")
	}
}

func TestEightTermsArriveInTheirPlaces(t *testing.T) {
	w := ecs.NewWorld()
	for i := range 100 {
		ecs.Spawn8(w, int8(i), int16(i), int32(i), int64(i), uint8(i), uint16(i), uint32(i), uint64(i))
	}
	q := ecs.NewQuery8(ecs.Read[int8](), ecs.Read[int16](), ecs.Read[int32](), ecs.Read[int64](),
		ecs.Read[uint8](), ecs.Read[uint16](), ecs.Read[uint32](), ecs.Write[uint64]())
	q.Each(w, func(_ ecs.Entity, a *int8, b *int16, c *int32, d *int64, e *uint8, f *uint16, g *uint32, h *uint64) {
		*h += uint64(*a) + uint64(*b) + uint64(*c) + uint64(*d) + uint64(*e) + uint64(*f) + uint64(*g)
	})
	q.Slices(w, func(entities []ecs.Entity, _ []int8, _ []int16, _ []int32, _ []int64, _ []uint8, _ []uint16, _ []uint32, sums []uint64) {
		for i, sum := range sums {
			if sum != uint64(8*i) || ecs.Get[uint64](w, entities[i]) != sum {
				t.Fatalf("row %d holds %d", i, sum)
			}
		}
	})
}

func TestParallelResultsDoNotDependOnTheWorkers(t *testing.T) {
	hashes := map[uint64]bool{}
	for _, workers := range []int{1, 2, 3, 8} {
		w := ecs.NewWorld()
		w.SetWorkers(workers)
		w.SpawnBatch(5000, func(i int, e ecs.Entity) { ecs.Set(w, e, Velocity{X: float32(i)}) }, Position{}, Velocity{})
		for range 3 {
			tick(w, func(w *ecs.World) {
				movers.Parallel(w, func(later *ecs.Commands, e ecs.Entity, p *Position, v *Velocity) {
					if p.X += v.X; int(p.X)%97 == 0 {
						runtime.Gosched()
						later.Despawn(e)
						ecs.Spawn2(later, *p, Velocity{X: 1})
						ecs.Send(later, Score{int(p.X)})
					}
				})
			})
		}
		hashes[w.Hash()] = true
	}
	if len(hashes) != 1 {
		t.Errorf("%d different hashes", len(hashes))
	}
}

func TestPrefabsNestOverrideAndSpawnChildren(t *testing.T) {
	wheel := ecs.Child{ecs.Name("wheel"), ecs.Child{ecs.Name("nut"), Health{1}}}
	cart := ecs.Prefab{Health{10}, Inventory{Items: []int{1}}, wheel}
	w := ecs.NewWorld()
	first, second := w.Spawn(cart), w.Spawn(cart, Health{20})
	ecs.Mut[Inventory](w, first).Items[0] = 5
	if ecs.Get[Health](w, second).Points != 20 || ecs.Get[Inventory](w, second).Items[0] != 1 {
		t.Error("the override was lost, or two entities share a slice")
	}
	nut, ok := w.FindIn(second, "nut")
	if w.Despawn(second); !ok || w.Alive(nut) || w.Len() != 3 {
		t.Errorf("found the nut: %v; it outlived the cart: %v; %d entities are left", ok, w.Alive(nut), w.Len())
	}
}

func TestHooksSeeTheWholeEntityAndMayDeferChanges(t *testing.T) {
	w := ecs.NewWorld()
	var seen []int
	ecs.OnAdd[Frozen](w, func(w *ecs.World, e ecs.Entity) { seen = append(seen, ecs.Get[Health](w, e).Points) })
	ecs.OnRemove[Health](w, func(w *ecs.World, e ecs.Entity) { ecs.Spawn1(w.Defer(), Score{ecs.Get[Health](w, e).Points}) })
	e := w.Spawn(Frozen{}, Health{3})
	ecs.Set(w, e, Frozen{})
	w.Despawn(e)
	left, _ := every.First(w)
	if !slices.Equal(seen, []int{3}) || ecs.Get[Score](w, left).Total != 3 {
		t.Errorf("the add hook saw %v, and the remove hook left %v", seen, left)
	}
}

func TestMisusePanicsWithTheSystemAndTheRemedy(t *testing.T) {
	type withPointer struct{ Inner struct{ Next *int } }
	w := ecs.NewWorld()
	stale := w.Spawn(Health{})
	w.Despawn(stale)
	e, visual := w.Spawn(Position{}, Velocity{}, ecs.Name("crate")), w.SpawnVisual(Position{})
	child := w.Spawn(ecs.ChildOf(e))
	inQuery := func(f func()) func() { return func() { placed.Each(w, func(ecs.Entity, *Position) { f() }) } }
	for remedy, misuse := range map[string]func(){
		"check w.Alive":                       func() { ecs.Get[Health](w, stale) },
		"which was despawned":                 func() { ecs.NewLookup[Health](w).Get(stale) },
		"store the value that Spawn returns":  func() { w.Despawn(0) },
		`entity "crate" has no ecs_test.Hea`:  func() { ecs.Mut[Health](w, e) },
		"spawning would move rows":            inQuery(func() { w.Spawn(Health{}) }),
		"despawning would move rows":          inQuery(func() { w.Despawn(e) }),
		"use w.Defer()":                       inQuery(func() { ecs.Set(w, e, Frozen{}) }),
		"call ecs.SetResource":                func() { ecs.Resource[Score](w) },
		"may set but never read":              func() { ecs.Has[Glow](w, e) },
		"the simulation may not see":          func() { ecs.Get[Position](w, visual) },
		"send an event and spawn from update": func() { w.SpawnVisual() },
		"its own ancestor":                    func() { ecs.Set(w, e, ecs.ChildOf(child)) },
		"call ecs.Watch[Health]":              func() { _ = slices.Collect(ecs.Changed[Health](w)) },
		"order of the workers": func() {
			movers.Parallel(w, func(*ecs.Commands, ecs.Entity, *Position, *Velocity) { w.Rand() })
		},
	} {
		var s ecs.Schedule
		s.Add(ecs.FixedUpdate, func(*ecs.World) { misuse() }, ecs.Named("culprit"))
		before := w.Hash()
		mustPanic(t, func() { s.RunTick(w) }, `system "culprit"`, remedy)
		if w.Hash() != before {
			t.Errorf("%s: the world was changed", remedy)
		}
	}
	mustPanic(t, func() { ecs.Register[withPointer]() }, "withPointer.Inner.Next", "embed ecs.Presentation")
	mustPanic(t, func() { w.Spawn(&Position{}) }, "pass and store values")
}

func TestADeferredSpawnCopiesItsSlicesAtOnce(t *testing.T) {
	w, items := ecs.NewWorld(), []int{1}
	tick(w, func(w *ecs.World) {
		w.Defer().Spawn(ecs.Prefab{Inventory{Items: items}}, ecs.Child{Inventory{Items: items}})
		items[0] = 2
	})
	sum := 0
	ecs.NewQuery1(ecs.Read[Inventory]()).Each(w, func(_ ecs.Entity, i *Inventory) { sum += i.Items[0] })
	if sum != 2 || w.Len() != 2 {
		t.Errorf("%d entities hold %d in all", w.Len(), sum)
	}
}
