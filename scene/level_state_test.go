package scene_test

import (
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestALevelPlaysTheSameWhereverItIsPlaced(t *testing.T) {
	files := fstest.MapFS{"yard.json": {Data: []byte(`{"entities": [
		{"name": "swing", "transform": {"position": [0, 5, 2]}, "collider": {"sphere": 0.3}, "body": {},
		 "joint": {"type": "hinge", "b": "swing", "anchor": [0, 5, 0]}},
		{"name": "lamp", "transform": {"position": [9, 5, 0]}, "collider": {"sphere": 0.3}, "body": {},
		 "joint": {"type": "distance", "b": "lamp", "anchor": [7, 5, 0], "otherAnchor": [9, 5, 0]}},
		{"name": "ball", "transform": {"position": [20, 5, 0]}, "collider": {"sphere": 0.3}, "body": {"velocity": [3, 0, 0]}}
	]}`)}}
	play := func(place systems.Transform) *ecs.World {
		app := takt.New(takt.Assets(files))
		app.Setup(func(w *ecs.World) { w.Spawn(place, scene.Level{Path: "yard.json"}) })
		game := takttest.Start(t, app)
		game.Ticks(40)
		return game.World
	}
	place := systems.At(100, 10, -30).Rotated(geom.V(0, 1, 0), 1)
	home, away := play(systems.At(0, 0, 0)), play(place)
	for _, name := range []string{"swing", "lamp", "ball"} {
		e, _ := home.Find(name)
		want, got := place.Apply(systems.WorldTransform(home, e).Position), systems.WorldTransform(away, e).Position
		if got.Dist(want) > 0.001 {
			t.Errorf("the %s is at %v, want %v", name, got, want)
		}
	}
}

func TestALevelsPrefabsComeBackWithASaveOrASnapshot(t *testing.T) {
	mill := func(radius string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(`{
			"prefabs": {"ball": {"collider": {"sphere": ` + radius + `}, "body": {}, "guard": {"leader": "mill"}}},
			"entities": [{}, {"name": "mill", "spawner": {"prefab": "ball", "rate": 20}}]}`)}
	}
	files := fstest.MapFS{"small.json": mill("0.1"), "large.json": mill("0.5")}
	start := func() *takttest.Game {
		app := takt.New(takt.Assets(files))
		app.Setup(func(w *ecs.World) { w.Spawn(ecs.Name("level"), scene.Level{}) })
		app.FixedUpdate(func(w *ecs.World) {
			if path, due := map[uint64]string{5: "small.json", 30: "large.json"}[w.Tick()]; due {
				level, _ := w.Find("level")
				ecs.Mut[scene.Level](w, level).Path = path
			}
		})
		return takttest.Start(t, app)
	}
	unbroken, path := start(), filepath.Join(t.TempDir(), "save.takt")
	unbroken.Ticks(15)
	var snapshot ecs.Snapshot
	unbroken.World.Snapshot(&snapshot)
	if err := replay.Save(unbroken.World, path); err != nil {
		t.Fatal(err)
	}
	unbroken.Ticks(10)

	loaded, rolledBack := start(), start()
	if _, err := replay.Load(loaded.World, path); err != nil {
		t.Fatal(err)
	}
	rolledBack.Ticks(40)
	rolledBack.World.Restore(&snapshot)
	for i, game := range []*takttest.Game{rolledBack, loaded} {
		game.Ticks(10)
		if diff := takttest.Diff(unbroken.World, game.World); diff != "" {
			t.Errorf("game %d differs:\n%s", i, diff)
		}
	}
}

func TestASpawnerStopsWhenItsPrefabsParentHasGone(t *testing.T) {
	game := spawnText(t, `{"prefabs": {"egg": {"parent": "nest"}},
		"entities": [{"name": "nest", "lifetime": 0.1}, {"spawner": {"prefab": "egg", "rate": 60}}]}`)
	if game.Ticks(3); game.World.Len() != 2+3 {
		t.Errorf("with the nest there are %d entities", game.World.Len())
	}
	if game.Ticks(20); game.World.Len() != 1 {
		t.Errorf("without the nest there are %d entities", game.World.Len())
	}
}

func TestWhatALevelsSpawnerMadeGoesWithTheLevel(t *testing.T) {
	files := fstest.MapFS{"mill.json": {Data: []byte(`{"prefabs": {"ball": {}}, "entities": [{"spawner": {"prefab": "ball", "rate": 60}}]}`)}}
	game := takttest.Start(t, takt.New(takt.Assets(files)))
	w := game.World
	level := w.Spawn(scene.Level{Path: "mill.json"})
	game.Ticks(10)
	full := w.Len()
	ecs.Mut[scene.Level](w, level).Path = ""
	if game.Ticks(1); full < 10 || w.Len() != 1 {
		t.Errorf("of %d entities, %d are left", full, w.Len())
	}
}

func TestALevelsEnvironmentComesBackWithASave(t *testing.T) {
	sky := func(intensity string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(`{"environment": {"intensity": ` + intensity + `}, "entities": []}`)}
	}
	files, path := fstest.MapFS{"dusk.json": sky("0.25"), "noon.json": sky("3")}, filepath.Join(t.TempDir(), "save")
	played, fresh := takttest.Start(t, takt.New(takt.Assets(files))), takttest.Start(t, takt.New(takt.Assets(files)))
	level := played.World.Spawn(scene.Level{Path: "dusk.json"})
	played.Ticks(2)
	if err := replay.Save(played.World, path); err != nil {
		t.Fatal(err)
	}
	ecs.Mut[scene.Level](played.World, level).Path = "noon.json"
	played.Ticks(2)
	for _, game := range []*takttest.Game{played, fresh} {
		_, err := replay.Load(game.World, path)
		game.Ticks(1)
		if got := ecs.Resource[systems.Environment](game.World).Intensity; err != nil || got != 0.25 {
			t.Errorf("the intensity is %v, and the error %v", got, err)
		}
		ecs.Mut[scene.Level](game.World, level).Path = ""
		game.Ticks(1)
		if got := ecs.Resource[systems.Environment](game.World).Intensity; got != systems.DefaultEnvironment().Intensity {
			t.Errorf("with no level, the intensity is %v", got)
		}
	}
}

func TestALevelThatAFailedLoadLeftStillPlaysFromASave(t *testing.T) {
	files := fstest.MapFS{"mill.json": {Data: []byte(`{"prefabs": {"ball": {}}, "entities": [{"spawner": {"prefab": "ball", "rate": 60}}]}`)}}
	played, fresh := takttest.Start(t, takt.New(takt.Assets(files))), takttest.Start(t, takt.New(takt.Assets(files)))
	level, path := played.World.Spawn(scene.Level{Path: "mill.json"}), filepath.Join(t.TempDir(), "save")
	played.Ticks(2)
	ecs.Set(played.World, level, scene.Level{Path: "typo.json"})
	played.Ticks(2)
	if err := replay.Save(played.World, path); err != nil {
		t.Fatal(err)
	}
	_, err := replay.Load(fresh.World, path)
	played.Ticks(5)
	if fresh.Ticks(5); err != nil || fresh.World.Hash() != played.World.Hash() {
		t.Errorf("the games differ, or the load failed: %v", err)
	}
}
