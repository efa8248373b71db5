package scene_test

import (
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

// den is a level that defines "enemy", and spawns one on each tick.
func den(enemy string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(`{"prefabs": {"enemy": {"name": "` + enemy + `"}}, "entities": [{"spawner": {"prefab": "enemy", "rate": 60}}]}`)}
}

func spawnedNames(w *ecs.World) (names []string) {
	for s := range ecs.Events[systems.Spawned](w) {
		if w.Alive(s.Entity) {
			names = append(names, string(ecs.Get[ecs.Name](w, s.Entity)))
		}
	}
	slices.Sort(names)
	return names
}

func TestWhatAPrefabsNameMeansIsPartOfTheState(t *testing.T) {
	files := fstest.MapFS{"rats.json": den("rat"), "bats.json": den("bat"), "owls.json": den("owl")}
	var names []string
	start := func(inSetup bool) *takttest.Game {
		app := takt.New(takt.Assets(files))
		var first, second ecs.Entity
		app.Setup(func(w *ecs.World) {
			first, second = w.Spawn(scene.Level{Path: "rats.json"}), w.Spawn(scene.Level{})
			w.Spawn(systems.Spawner{Prefab: "enemy", Rate: 60})
			if inSetup {
				systems.DefinePrefab(w, "enemy", ecs.Name("own"))
			}
		})
		app.FixedUpdate(func(w *ecs.World) {
			switch names = spawnedNames(w); w.Tick() {
			case 5:
				ecs.Mut[scene.Level](w, second).Path = "bats.json"
			case 10:
				w.Despawn(first)
				ecs.Mut[scene.Level](w, second).Path = ""
			case 15:
				systems.DefinePrefab(w, "enemy", ecs.Name("imp"), systems.Paint(assets.Hex(0xff0000)), ecs.Child{systems.Sphere(1)})
			case 20:
				s, _ := scene.Read(files, "owls.json")
				s.Spawn(w)
			}
		})
		return takttest.Start(t, app, "--check")
	}
	for left, inSetup := range map[string]bool{"own": true, "bat": false} {
		game, path := start(inSetup), filepath.Join(t.TempDir(), "save")
		for _, want := range [][]string{{"rat", "rat"}, {"bat", "bat", "rat"}, {left}, {"imp"}, {"owl", "owl"}} {
			game.Ticks(3)
			fresh := start(inSetup)
			if err := replay.Save(game.World, path); err != nil {
				t.Fatal(err)
			}
			if loaded, err := replay.Load(fresh.World, path); err != nil || !loaded.Exact {
				t.Fatal(loaded, err)
			}
			game.Ticks(2)
			fresh.Ticks(2)
			if diff := takttest.Diff(game.World, fresh.World); diff != "" || !slices.Equal(names, want) {
				t.Errorf("tick %d spawned %v, want %v\n%s", game.World.Tick(), names, want, diff)
			}
			if imp, ok := fresh.World.Find("imp"); ok && (len(fresh.World.Children(imp)) != 1 || !ecs.Has[systems.Material](fresh.World, imp)) {
				t.Error("the imp has lost its child or its material")
			}
		}
	}
}
