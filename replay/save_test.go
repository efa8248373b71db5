package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

// The files in testdata were written from these types and this game. Leave them as they are.
type (
	Hero struct {
		Jumps int32
		Bag   map[string]int
		Pet   ecs.Entity
	}
	Tally struct{ Notes []string }
)

var (
	jump   = input.NewAction("jump", input.KeySpace)
	note   = input.NewCommand[string]("note")
	heroes = ecs.NewQuery1(ecs.Write[Hero]())
)

func newGame(options ...takt.Option) *takt.App {
	app := takt.New(options...)
	app.Setup(func(w *ecs.World) {
		ecs.SetResource(w, Tally{})
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(30, 1, 30))
		for i := range 3 {
			w.Spawn(systems.At(0.2, 0.5+float64(i), 0), systems.Box(1, 1, 1), systems.Dynamic())
		}
		pet := w.Spawn(ecs.Name("pet"), systems.Paint(assets.Hex(0xff8000)))
		w.Spawn(ecs.Name("hero"), systems.At(0, 4, 0), systems.Sphere(0.5), systems.Dynamic(), Hero{Bag: map[string]int{}, Pet: pet})
	})
	app.FixedUpdate(func(w *ecs.World) {
		heroes.Each(w, func(e ecs.Entity, h *Hero) {
			if jump.Pressed(w) {
				h.Jumps++
				h.Bag["coins"] += w.Rand().IntN(9)
				systems.ApplyImpulse(w, e, geom.V(-30, 2000, 10))
			}
		})
		for _, text := range note.Read(w) {
			tally := ecs.Resource[Tally](w)
			tally.Notes = append(tally.Notes, text)
		}
	})
	return app
}

// play runs ticks with input that depends only on the tick.
func play(game *takttest.Game, ticks int) {
	for range ticks {
		if game.World.Tick()%50 == 20 {
			game.Tap(jump)
			_ = note.Send(game.World, "hop") // the queue is empty
		}
		game.Ticks(1)
	}
}

func hero(w *ecs.World) Hero {
	e, _ := w.Find("hero")
	return ecs.Get[Hero](w, e)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPlayContinuesBitForBitAfterALoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "save")
	for _, at := range []int{0, 21, 55, 130} {
		saved, loaded := takttest.Start(t, newGame()), takttest.Start(t, newGame())
		play(saved, at)
		play(loaded, 77)
		must(t, replay.Save(saved.World, path))
		result, err := replay.Load(loaded.World, path)
		must(t, err)
		play(saved, 100)
		play(loaded, 100)
		if diff := takttest.Diff(saved.World, loaded.World); diff != "" || !result.Exact || result.Dropped != nil {
			t.Errorf("saved at tick %d: %+v\n%s", at, result, diff)
		}
	}
}

func TestADamagedSaveIsRefusedAndChangesNothing(t *testing.T) {
	game, path := takttest.Start(t, newGame()), filepath.Join(t.TempDir(), "save")
	if _, err := replay.Load(game.World, path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	must(t, replay.Save(game.World, path))
	whole, _ := os.ReadFile(path)
	play(game, 30)
	before := game.World.Hash()
	for at := 0; at < len(whole); at += 7 {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 4
		for _, damaged := range [][]byte{whole[:at], flipped} {
			must(t, os.WriteFile(path, damaged, 0o644))
			if _, err := replay.Load(game.World, path); err == nil || !strings.HasPrefix(err.Error(), path) || game.World.Hash() != before {
				t.Fatalf("damage at byte %d of %d: %v", at, len(whole), err)
			}
		}
	}
}

type (
	ShipV1 struct {
		Fuel, Gone int32
		Name       string
		Guns       [2]float32
		Hold       []struct{ Mass, Lost int }
	}
	Ship struct {
		Name    string
		Shields int
		Tank    float64 `was:"Fuel"`
		Guns    []int8
		Hold    []struct{ Mass uint8 }
	}
	Mana struct{ Points int }
	Lost struct{}
)

func (s *Ship) SetDefaults() { s.Shields = 50 }

// renamed saves a world, with the names of some types changed as if an older build had written it.
func renamed(t *testing.T, w *ecs.World, pairs ...string) *store.Encoded {
	state, err := store.Of(w).Encode()
	must(t, err)
	state.Values = []byte(strings.NewReplacer(pairs...).Replace(string(state.Values)))
	return state
}

func TestOldSavesSurviveChangesToTypes(t *testing.T) {
	ecs.Register[Ship]("replay_test.Vessel")
	ecs.Retire("replay_test.Soul")
	old := ecs.NewWorld()
	e := old.Spawn(ShipV1{7, 1, "Ada", [2]float32{2.4, 900}, []struct{ Mass, Lost int }{{300, 1}}}, Mana{3})
	w := ecs.NewWorld()
	loaded, err := store.Of(w).Load(renamed(t, old, "ShipV1", "Vessel", "Mana", "Soul"))
	must(t, err)
	if got, want := ecs.Get[Ship](w, e), (Ship{"Ada", 50, 7, []int8{2, 127}, []struct{ Mass uint8 }{{255}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if want := []string{"replay_test.Soul", "replay_test.Vessel.Gone", "replay_test.Vessel.Hold.Lost"}; loaded.Exact || !slices.Equal(loaded.Dropped, want) {
		t.Errorf("loaded: %+v", loaded)
	}
	old.Spawn(Lost{})
	if _, err := store.Of(w).Load(renamed(t, old, "Lost", "Lone")); err == nil || !strings.Contains(err.Error(), "call ecs.Register") {
		t.Errorf("an unknown type gave %v", err)
	}
}

func TestASaveFromAnotherRevisionRebuildsThePhysics(t *testing.T) {
	saved, loaded := takttest.Start(t, newGame()), takttest.Start(t, newGame())
	play(saved, 25)
	state, err := store.Of(saved.World).Encode()
	must(t, err)
	state.Revision, state.Exact = store.Revision+1, []byte("unreadable")
	result, err := store.Of(loaded.World).Load(state)
	must(t, err)
	saved.Ticks(20)
	loaded.Ticks(20)
	e, _ := saved.World.Find("hero")
	if a, b := systems.WorldTransform(saved.World, e), systems.WorldTransform(loaded.World, e); result.Exact || a.Position.Dist(b.Position) > 0.02 {
		t.Errorf("exact: %v; the hero is at %v, and would have been at %v", result.Exact, b.Position, a.Position)
	}
}

func TestASaveOfEachVersionOpensWhole(t *testing.T) {
	for version := 1; version <= recording.Format; version++ {
		opensWhole(t, fmt.Sprintf("testdata/save-v%d.takt", version))
	}
}

func opensWhole(t *testing.T, path string) {
	game := takttest.Start(t, newGame())
	pet, _ := game.World.Find("pet")
	game.World.Despawn(pet)
	loaded, err := replay.Load(game.World, path)
	must(t, err)
	w := game.World
	if h := hero(w); w.Tick() != 130 || h.Jumps != 3 || h.Pet != pet || w.Len() != 6 || loaded.Dropped != nil ||
		len(ecs.Resource[Tally](w).Notes) != 3 || ecs.Get[systems.Material](w, pet).Color != assets.Hex(0xff8000) {
		t.Errorf("tick %d, %d entities, hero %+v, %+v", w.Tick(), w.Len(), h, loaded)
	}
}

// FuzzLoad works below the checksums, which would otherwise refuse nearly every input.
func FuzzLoad(f *testing.F) {
	file, err := recording.Open("testdata/save-v1.takt")
	must(f, err)
	state, err := file.State(0)
	must(f, err)
	f.Add(state.Values, state.Exact)
	f.Fuzz(func(t *testing.T, values, exact []byte) {
		game, state := takttest.Start(t, newGame()), &store.Encoded{Values: values, Exact: exact, Revision: store.Revision}
		before := game.World.Hash()
		_, _ = state.Contents() // it may fail, and must not crash
		if _, err := store.Of(game.World).Load(state); err != nil && game.World.Hash() != before {
			t.Errorf("a refused load changed the world: %v", err)
		}
	})
}

type (
	FleetV1 struct{ Ships []struct{ Gone int } }
	FleetV2 struct{ Ships []Ship }
)

func TestAFieldAddedToASlicesElementsGetsItsDefault(t *testing.T) {
	ecs.Register[FleetV2]("replay_test.FleetV0")
	old, w := ecs.NewWorld(), ecs.NewWorld()
	e := old.Spawn(FleetV1{make([]struct{ Gone int }, 1)})
	_, err := store.Of(w).Load(renamed(t, old, "FleetV1", "FleetV0"))
	must(t, err)
	if ships := ecs.Get[FleetV2](w, e).Ships; len(ships) != 1 || ships[0].Shields != 50 {
		t.Errorf("the ships are %+v", ships)
	}
}
