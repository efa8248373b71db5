package ext_test

import (
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/internal/core/store"
)

// counter holds a pointer, which a plain resource may not.
type counter struct{ n *uint64 }

func (c *counter) value() uint64 {
	if c.n == nil {
		return 0
	}
	return *c.n
}

func (c *counter) CopyFrom(from *counter) { c.n = new(from.value()) }
func (c *counter) Hash() uint64           { return c.value() }

func (c *counter) AppendBinary(b []byte) ([]byte, error) {
	if c.value() == 13 {
		return nil, errors.New("unlucky")
	}
	return binary.BigEndian.AppendUint64(b, c.value()), nil
}

func (c *counter) UnmarshalBinary(b []byte) error {
	if len(b) != 8 {
		return errors.New("not 8 bytes")
	}
	c.n = new(binary.BigEndian.Uint64(b))
	return nil
}

var counted = ext.NewState[counter]()

func reload(t *testing.T, w *ecs.World, edit func(*store.Encoded)) *ecs.World {
	t.Helper()
	encoded, err := store.Of(w).Encode()
	if err != nil {
		t.Fatal(err)
	}
	edit(encoded)
	other := ecs.NewWorld()
	if _, err := store.Of(other).Load(encoded); err != nil {
		t.Fatal(err)
	}
	return other
}

func TestManagedStateIsSnapshottedHashedSavedAndDiffed(t *testing.T) {
	w := ecs.NewWorld()
	counted.Add(w).n = new(uint64(5))
	var then ecs.Snapshot
	w.Snapshot(&then)
	hash := w.Hash()
	*counted.Of(w).n = 6
	if w.Hash() == hash {
		t.Error("the hash missed a write")
	}
	later := reload(t, w, func(e *store.Encoded) { e.Revision++ })
	if got := counted.Of(later).value(); got != 6 {
		t.Errorf("another revision of the engine loads %d", got)
	}
	w.Restore(&then)
	if w.Hash() != hash || counted.Of(w).value() != 5 {
		t.Errorf("the restore gave %d", counted.Of(w).value())
	}
	if diff := store.Diff(store.Of(w), store.Of(later), 1); !strings.Contains(diff[0].String(), "ext_test.counter, at byte 7") {
		t.Errorf("the difference is %v", diff)
	}
	*counted.Of(w).n = 13
	if _, err := store.Of(w).Encode(); err == nil || !strings.Contains(err.Error(), "ext_test.counter: unlucky") {
		t.Errorf("saving gave %v", err)
	}
}

type (
	Heights struct{ Metres []float64 }
	Terrain struct{ Data ext.Shared[Heights] }
)

func TestSharedDataIsKnownByItsContentAndNeverCopied(t *testing.T) {
	w, data := ecs.NewWorld(), &Heights{make([]float64, 100_000)}
	data.Metres[7] = 3
	e := w.Spawn(Terrain{ext.Share(data)})
	bare := w.Spawn(Terrain{})
	var then ecs.Snapshot
	w.Snapshot(&then)
	hash := w.Hash()
	ecs.Set(w, e, Terrain{ext.Share(&Heights{slices.Clone(data.Metres)})})
	if w.Hash() != hash {
		t.Error("equal data has another hash")
	}
	ecs.Set(w, e, Terrain{ext.Share(&Heights{})})
	if w.Hash() == hash {
		t.Error("other data has the same hash")
	}
	w.Restore(&then)
	if ecs.Get[Terrain](w, e).Data.Get() != data {
		t.Error("the snapshot made a copy")
	}
	loaded := reload(t, w, func(*store.Encoded) {})
	if loaded.Hash() != hash || ecs.Get[Terrain](loaded, e).Data.Get().Metres[7] != 3 || ecs.Get[Terrain](loaded, bare).Data.Get() != nil {
		t.Error("the load changed it")
	}
}

type jumps struct{ count int }

func (j *jumps) Jumped(*ecs.World) { j.count++ }

func TestACacheIsToldOfAJumpAndSurvivesIt(t *testing.T) {
	w := ecs.NewWorld()
	var then ecs.Snapshot
	w.Snapshot(&then)
	cache, hash := ext.Cache[jumps](w), w.Hash()
	w.Restore(&then)
	if ext.Cache[jumps](w) != cache || ext.Cache[jumps](w).count != 1 || w.Hash() != hash {
		t.Errorf("it was told %d times", cache.count)
	}
	if ext.Cache[jumps](ecs.NewWorld()).count != 0 {
		t.Error("two worlds share a cache")
	}
}

type Fuel struct{ Litres []int }

func TestWrittenLeadsToWritesAndSkipsTheRest(t *testing.T) {
	w := ecs.NewWorld()
	var all []ecs.Entity
	w.SpawnBatch(1000, func(_ int, e ecs.Entity) { all = append(all, e) }, Fuel{})
	written := func(since ext.Stamp) (found []ecs.Entity) {
		for e := range ext.Written[Fuel](w, since) {
			found = append(found, e)
		}
		return found
	}
	mark, tanks := ext.Mark(w), ecs.NewQuery1(ecs.Write[Fuel]())
	tanks.ReadOnly().Each(w, func(ecs.Entity, *Fuel) {})
	if _, ok := tanks.ReadOnly().Get(w, all[5]); !ok || len(written(0)) != 1000 || len(written(mark)) != 0 {
		t.Errorf("%d in all, and %d after reading", len(written(0)), len(written(mark)))
	}
	tanks.Get(w, all[700])
	if found := written(mark); !slices.Contains(found, all[700]) || len(found) > 64 {
		t.Errorf("one write led to %d", len(found))
	}
}

func TestAnyComponentCanBeEditedByReflection(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(Fuel{[]int{1}}, ecs.Name("tank"))
	var names []string
	for typ := range ext.Components(w, e) {
		names = append(names, typ.Name())
	}
	typ, _ := ext.TypeNamed("ext_test.Fuel")
	if !slices.Equal(names, []string{"ecs.Name", "ext_test.Fuel"}) || typ != ext.TypeOf[Fuel]() || !slices.Contains(ext.Types(), typ) {
		t.Fatalf("it has %v", names)
	}
	fuel, _ := typ.Get(w, e)
	fuel.Field(0).Index(0).SetInt(9)
	if ecs.Get[Fuel](w, e).Litres[0] != 1 {
		t.Error("editing the copy wrote the world")
	}
	typ.Set(w, e, fuel)
	typ.SetResource(w, fuel)
	ext.TypeOf[ecs.Name]().Set(w, e, reflect.ValueOf(ecs.Name("drum")))
	if found, _ := w.Find("drum"); found != e || ecs.Get[Fuel](w, e).Litres[0] != 9 || ecs.Resource[Fuel](w).Litres[0] != 9 {
		t.Error("an edit was lost")
	}
	typ.Remove(w, e)
	if _, ok := typ.Get(w, e); ok {
		t.Error("it is still there")
	}
}

func TestAWarningIsGivenOnce(t *testing.T) {
	w := ecs.NewWorld()
	var told []string
	store.Of(w).Warn = func(err error) { told = append(told, err.Error()) }
	for i := range 6 {
		ext.Warnf(w, "fault %d", i%2)
	}
	if !slices.Equal(told, []string{"fault 0", "fault 1"}) {
		t.Errorf("told %v", told)
	}
}
