package store_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

type flag[T any] struct{}

var flags = []any{
	flag[[0]int]{}, flag[[1]int]{}, flag[[2]int]{}, flag[[3]int]{}, flag[[4]int]{}, flag[[5]int]{}, flag[[6]int]{}, flag[[7]int]{},
	flag[[8]int]{}, flag[[9]int]{}, flag[[10]int]{}, flag[[11]int]{}, flag[[12]int]{}, flag[[13]int]{}, flag[[14]int]{},
}

type (
	Cell  struct{ N int }
	Atlas struct{ Bytes []byte }
	Tree  struct{ Below []Tree }
)

var cells = ecs.NewQuery1(ecs.Read[Cell]())

// manyArchetypes spawns each entity into a table of its own, and runs a query now and then.
func manyArchetypes(n int) *ecs.World {
	w := ecs.NewWorld()
	for i := range n {
		parts := []any{Cell{i}}
		for bit, f := range flags {
			if i>>bit&1 == 1 {
				parts = append(parts, f)
			}
		}
		w.Spawn(parts...)
		if i%(n/10) == 0 {
			cells.Count(w)
		}
	}
	return w
}

func despawnChildren(n int) *ecs.World {
	w := ecs.NewWorld()
	parent := w.Spawn()
	w.SpawnBatch(n, nil, ecs.ChildOf(parent))
	for i, e := range slices.Clone(w.Children(parent)) {
		if i != n/2 {
			w.Despawn(e)
		}
	}
	return w
}

func idleResource(n int) {
	w := ecs.NewWorld()
	ecs.SetResource(w, Atlas{make([]byte, 4000*n)})
	var ring [8]ecs.Snapshot
	var s ecs.Schedule
	s.Add(ecs.FixedUpdate, func(w *ecs.World) { _ = ecs.ReadResource[Atlas](w).Bytes[0] })
	for i := range n {
		s.RunTick(w)
		w.Snapshot(&ring[i%len(ring)])
		w.Hash()
	}
}

// Each runs at a size and at ten times that size.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range []struct {
		name string
		size int
		run  func(int)
	}{
		{"archetypes", 2500, func(n int) { manyArchetypes(n).Hash() }},
		{"children", 20_000, func(n int) { despawnChildren(n) }},
		{"resource", 35, idleResource},
	} {
		for _, n := range []int{c.size, 10 * c.size} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					c.run(n)
				}
			})
		}
	}
}

func reload(w *ecs.World) (*ecs.World, error) {
	encoded, err := store.Of(w).Encode()
	if err != nil {
		return nil, fmt.Errorf("saving: %w", err)
	}
	other := ecs.NewWorld()
	_, err = store.Of(other).Load(encoded)
	return other, err
}

func TestWhatSavesAlsoLoads(t *testing.T) {
	nested := func(depth int) *ecs.World {
		var tree Tree
		for range depth {
			tree = Tree{[]Tree{tree}}
		}
		w := ecs.NewWorld()
		w.Spawn(tree)
		return w
	}
	empties := func(n int) *ecs.World {
		w := ecs.NewWorld()
		w.Spawn(struct{ Many [][0]int }{make([][0]int, n)})
		return w
	}
	for name, w := range map[string]*ecs.World{"archetypes": manyArchetypes(5000), "nesting": nested(100), "empty items": empties(1 << 16)} {
		if loaded, err := reload(w); err != nil || loaded.Hash() != w.Hash() {
			t.Errorf("%s: %v", name, err)
		}
	}
	for depth := 480; depth < 1100; depth += 7 {
		if _, err := reload(nested(depth)); err != nil && !strings.HasPrefix(err.Error(), "saving") {
			t.Fatalf("a depth of %d saves, and then: %v", depth, err)
		}
	}
	for _, w := range []*ecs.World{nested(5000), empties(1<<16 + 1)} {
		if _, err := reload(w); err == nil || !strings.HasPrefix(err.Error(), "saving") {
			t.Errorf("past a limit: %v", err)
		}
	}
}

func TestChildrenKeepTheirOrderAsOthersGo(t *testing.T) {
	w := ecs.NewWorld()
	parent := w.Spawn()
	w.SpawnBatch(3000, nil, ecs.ChildOf(parent))
	var want []ecs.Entity
	for i, e := range slices.Clone(w.Children(parent)) {
		if i%7 == 0 {
			want = append(want, e)
		} else {
			w.Despawn(e)
		}
	}
	if got := w.Children(parent); !slices.Equal(got, want) {
		t.Errorf("%d children are left, of %d", len(got), len(want))
	}
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestSnapshotsShareWhatHasNotChanged(t *testing.T) {
	w := ecs.NewWorld()
	w.SpawnBatch(200_000, nil, Cell{})
	ecs.SetResource(w, Atlas{make([]byte, 4<<20)})
	mover := w.Spawn(Cell{})
	var s ecs.Schedule
	s.Add(ecs.FixedUpdate, func(w *ecs.World) { ecs.Mut[Cell](w, mover).N++ })
	var ring [11]ecs.Snapshot
	first := allocated(func() { w.Snapshot(&ring[0]) })
	rest := allocated(func() {
		for i := range ring[1:] {
			s.RunTick(w)
			w.Snapshot(&ring[i+1])
		}
	})
	if rest > first/4 {
		t.Errorf("the first took %d bytes, and ten more %d", first, rest)
	}
	for _, i := range []int{3, 10, 0, 7} {
		w.Restore(&ring[i])
		if got := ecs.Get[Cell](w, mover).N; got != i {
			t.Errorf("snapshot %d holds %d", i, got)
		}
	}
}

func TestALargeResourceIsFollowedHoweverItIsWritten(t *testing.T) {
	var kept *Atlas
	for name, write := range map[string]func(*ecs.World){
		"asked for in the system": func(w *ecs.World) { ecs.Resource[Atlas](w).Bytes[9]++ },
		"replaced":                func(w *ecs.World) { ecs.SetResource(w, Atlas{make([]byte, 9000+w.Tick())}) },
		"kept from setup":         func(*ecs.World) { kept.Bytes[9]++ },
	} {
		w := ecs.NewWorld()
		var s ecs.Schedule
		s.Add(ecs.Setup, func(w *ecs.World) {
			ecs.SetResource(w, Atlas{make([]byte, 8000)})
			if strings.HasPrefix(name, "kept") {
				kept = ecs.Resource[Atlas](w)
			}
		})
		s.Add(ecs.FixedUpdate, write)
		s.RunSetup(w)
		var then ecs.Snapshot
		s.RunTick(w)
		w.Snapshot(&then)
		want := slices.Clone(ecs.ReadResource[Atlas](w).Bytes)
		s.RunTick(w)
		hash := w.Hash()
		w.Restore(&then)
		restored := slices.Clone(ecs.ReadResource[Atlas](w).Bytes)
		s.RunTick(w)
		if loaded, err := reload(w); err != nil || !slices.Equal(restored, want) || w.Hash() != hash || loaded.Hash() != hash {
			t.Errorf("%s: a write was missed (%v)", name, err)
		}
	}
}

func TestWhatWasSpawnedBeforeWatchCountsAsAdded(t *testing.T) {
	w := ecs.NewWorld()
	var s ecs.Schedule
	var early ecs.Entity
	var added []ecs.Entity
	s.Add(ecs.Setup, func(w *ecs.World) {
		early = w.Spawn(Cell{})
		ecs.Watch[Cell](w)
	})
	s.Add(ecs.FixedUpdate, func(w *ecs.World) { added = slices.AppendSeq(added, ecs.Added[Cell](w)) })
	s.RunSetup(w)
	s.RunTick(w)
	s.RunTick(w)
	if !slices.Equal(added, []ecs.Entity{early}) {
		t.Errorf("added: %v", added)
	}
}

// renamed returns a save in which one type goes by another's name, which is as long.
func renamed[From, To any](t *testing.T, w *ecs.World) *store.Encoded {
	encoded, err := store.Of(w).Encode()
	if err != nil {
		t.Fatal(err)
	}
	from, to := reflect.TypeFor[From]().String(), reflect.TypeFor[To]().String()
	encoded.Values, encoded.Exact = []byte(strings.ReplaceAll(string(encoded.Values), from, to)), []byte(strings.ReplaceAll(string(encoded.Exact), from, to))
	return encoded
}

type (
	WideKeys struct{ M map[float64]int }
	SlimKeys struct{ M map[float32]int }
)

func TestMapKeysThatMergeOnLoadingAreReported(t *testing.T) {
	ecs.Register[SlimKeys]()
	w := ecs.NewWorld()
	w.Spawn(WideKeys{map[float64]int{1: 1, 1 + 1e-12: 2}})
	loaded, err := store.Of(ecs.NewWorld()).Load(renamed[WideKeys, SlimKeys](t, w))
	if err != nil || !strings.Contains(fmt.Sprint(loaded), "SlimKeys.M[keys that are now equal]") {
		t.Errorf("got %v, %v", loaded, err)
	}
}

type (
	EarlyEvent struct{ N int }
	LaterEvent struct{ N int }
)

func TestAnEventOfATypeNotYetUsedSurvivesALoad(t *testing.T) {
	w := ecs.NewWorld()
	var sending, reading ecs.Schedule
	sending.Add(ecs.FixedUpdate, func(*ecs.World) {}, ecs.Named("reader"))
	sending.Add(ecs.FixedUpdate, func(w *ecs.World) { ecs.Send(w, EarlyEvent{7}) })
	sending.RunTick(w)
	other := ecs.NewWorld()
	if _, err := store.Of(other).Load(renamed[EarlyEvent, LaterEvent](t, w)); err != nil {
		t.Fatal(err)
	}
	var got []LaterEvent
	reading.Add(ecs.FixedUpdate, func(w *ecs.World) { got = slices.AppendSeq(got, ecs.Events[LaterEvent](w)) })
	reading.RunTick(other)
	if !slices.Equal(got, []LaterEvent{{7}}) {
		t.Errorf("got %v", got)
	}
}
