package scene_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/test/gltftest"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

// patched is a game that has loaded a save from before its files changed.
type patched struct {
	*takttest.Game
	replay.Loaded
	t *testing.T
}

func startLevel(t *testing.T, files fstest.MapFS, flags ...string) patched {
	app, file := takt.New(takt.Assets(files)), "level.json"
	if files[file] == nil {
		file = "level.glb"
	}
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, 0, 100), scene.Level{Path: file}) })
	return patched{Game: takttest.Start(t, app, flags...), t: t}
}

func level(text string) fstest.MapFS { return fstest.MapFS{"level.json": {Data: []byte(text)}} }

func entities(list ...string) fstest.MapFS {
	return level(`{"entities": [` + strings.Join(list, ",") + `]}`)
}

// reload saves the game, and loads it in another that has the given files.
func (p patched) reload(files fstest.MapFS, flags ...string) patched {
	p.t.Helper()
	path, next := filepath.Join(p.t.TempDir(), "save"), startLevel(p.t, files, flags...)
	err := replay.Save(p.World, path)
	if err == nil {
		next.Loaded, err = replay.Load(next.World, path)
	}
	if err != nil {
		p.t.Fatal(err)
	}
	return next
}

func (p patched) named(name string) ecs.Entity {
	e, _ := p.World.Find(name)
	return e
}

func (p patched) wantX(name string, x float64) {
	p.t.Helper()
	if e := p.named(name); e == 0 {
		p.t.Errorf("there is no %s", name)
	} else if at := systems.WorldTransform(p.World, e).Position; at.X != x || at.Z != 100 {
		p.t.Errorf("the %s is at %v, want x = %v", name, at, x)
	}
}

func (p patched) wantNo(names ...string) {
	p.t.Helper()
	for _, name := range names {
		if p.named(name) != 0 {
			p.t.Errorf("there is a %s", name)
		}
	}
}

func TestASaveFollowsAPatchedLevelForWhatPlayNeverChanged(t *testing.T) {
	old := startLevel(t, entities(
		`{"name": "wall", "transform": {"position": [1, 0, 0]}, "collider": {"box": [1, 1, 1]}, "material": "#ff0000", "breakable": true}`,
		`{"name": "chest", "transform": {"position": [3, 0, 0]}, "treasure": {"gold": 5}}`,
		`{"name": "statue", "transform": {"position": [4, 0, 0]}, "treasure": {"gold": 5}}`,
		`{"name": "coin"}`, `{"name": "bush"}`, `{"name": "urn", "treasure": {"gold": 1}}`, `{"name": "raft"}`,
		`{"name": "shelf", "transform": {"position": [6, 0, 0]}}`, `{"name": "book", "parent": "shelf", "treasure": {"gold": 1}}`))
	w := old.World
	old.Ticks(3)
	ecs.Mut[Treasure](w, old.named("chest")).Gold = 0
	ecs.Mut[Treasure](w, old.named("urn")).Gold = 2
	ecs.Mut[Treasure](w, old.named("book")).Gold = 2
	ecs.Mut[systems.Transform](w, old.named("statue")).Position.X = 40
	w.Despawn(old.named("coin"))
	w.Spawn(ecs.Name("rider"), ecs.ChildOf(old.named("raft")))

	files := entities(
		`{"name": "gate", "transform": {"position": [2, 0, 0]}, "guard": {"leader": "wall"}}`,
		`{"name": "coin", "transform": {"position": [7, 0, 0]}}`, `{"name": "glint", "parent": "coin"}`,
		`{"name": "statue", "transform": {"position": [5, 0, 0]}, "treasure": {"gold": 9}}`,
		`{"name": "chest", "transform": {"position": [8, 0, 0]}, "treasure": {"gold": 9}}`,
		`{"name": "wall", "transform": {"position": [9, 0, 0]}, "collider": {"box": [1, 3, 1]}, "material": "#00ff00", "treasure": {}}`)
	game := old.reload(files, "--check")
	if game.Exact || !slices.Equal(game.Patched, []string{"level.json"}) {
		t.Errorf("Load said %+v", game.Loaded)
	}
	game.Ticks(3)
	for _, g := range []patched{game, game.reload(files)} {
		w, wall := g.World, g.named("wall")
		for name, x := range map[string]float64{"wall": 9, "gate": 2, "chest": 8, "statue": 40, "urn": 0, "rider": 0, "book": 6} {
			g.wantX(name, x)
		}
		g.wantNo("coin", "glint", "bush", "shelf")
		if chest, statue := ecs.Get[Treasure](w, g.named("chest")), ecs.Get[Treasure](w, g.named("statue")); chest.Gold != 0 || statue.Gold != 9 {
			t.Errorf("the chest has %v, and the statue %v", chest, statue)
		}
		if wall != old.named("wall") || ecs.Has[Breakable](w, wall) || !ecs.Has[Treasure](w, wall) ||
			ecs.Get[systems.Material](w, wall).Color != assets.Hex(0x00ff00) || ecs.Get[Guard](w, g.named("gate")).Leader != wall {
			t.Error("the wall's id or components are wrong")
		}
		if hit, _ := systems.RayCast(w, geom.Ray{Origin: geom.V(0, 1, 100), Direction: geom.V(1, 0, 0)}, 20, systems.Filter{}); hit.Entity != wall || hit.Distance != 8.5 {
			t.Errorf("physics has %+v", hit)
		}
	}
	if again := game.reload(files); !again.Exact || again.Patched != nil {
		t.Errorf("a save of the patched game gave %+v", again.Loaded)
	}
}

func TestCommentsLayoutAndLineEndsAreNoPatch(t *testing.T) {
	old := startLevel(t, entities(`{"name": "wall", "collider": {"box": [1, 1, 1]}, "body": {}}`))
	old.Ticks(3)
	game := old.reload(entities("\r\n// the north wall\r\n" + `{"body": {}, "collider": {"box": [1.0, 1, 1]}, "name": "wall"}`))
	if !game.Exact || game.Patched != nil || game.World.Hash() != old.World.Hash() {
		t.Errorf("Load said %+v", game.Loaded)
	}
}

func TestALevelsPresentationIsNotHashed(t *testing.T) {
	hash := func(color string) uint64 {
		return startLevel(t, level(`{"prefabs": {"a": {"material": "`+color+`"}}, "entities": [{"material": "`+color+`"}]}`)).World.Hash()
	}
	if hash("#ff0000") != hash("#00ff00") {
		t.Error("a colour changes the hash")
	}
}

func TestEntitiesWithNoNameAreKnownByWhatStayedTheSame(t *testing.T) {
	coin := func(x, gold string) string {
		return `{"transform": {"position": [` + x + `, 0, 0]}, "treasure": {"gold": ` + gold + `}}`
	}
	coins := ecs.NewQuery2(ecs.Read[systems.Transform](), ecs.Read[Treasure]())
	old := startLevel(t, entities(coin("1", "1"), coin("2", "1"), coin("3", "3"), coin("4", "4")))
	coins.Each(old.World, func(e ecs.Entity, at *systems.Transform, _ *Treasure) {
		if at.Position.X != 1 {
			old.World.Defer().Despawn(e) // collected
		}
	})
	game := old.reload(entities(coin("9", "9"), coin("4", "5"), coin("30", "3"), coin("2", "1"), coin("1", "1")))
	var left []float64
	coins.Each(game.World, func(_ ecs.Entity, at *systems.Transform, _ *Treasure) { left = append(left, at.Position.X) })
	if slices.Sort(left); !slices.Equal(left, []float64{1, 9}) {
		t.Errorf("there are coins at %v", left)
	}
}

func TestAPatchReachesSettingsPrefabsParentsAndJoints(t *testing.T) {
	text := `{"physics": {"gravity": [0, 0, 0], "substeps": SUBSTEPS}, "prefabs": {"drop": {"name": "DROP"}}, "entities": [
		{"name": "a", "transform": {"position": [1, 0, 0]} A}, {"name": "b", "transform": {"position": [2, 0, 0]} B},
		{"name": "door", "transform": {"position": [X, 0, 0]}, "collider": {"sphere": 0.5}, "body": {},
		 "joint": {"type": "ball", "b": "door", "anchor": [X, 1, 0]}},
		{"name": "lift", "transform": {"position": [X, 9, 0]}, "collider": {"sphere": 0.5}, "body": {"type": "kinematic"}},
		{"spawner": {"prefab": "drop", "rate": 10}}]}`
	version := func(pairs ...string) fstest.MapFS { return level(strings.NewReplacer(pairs...).Replace(text)) }
	old := startLevel(t, version("SUBSTEPS", "2", "DROP", "rat", " A}", `, "parent": "b"}`, " B}", "}", "X", "10"))
	old.Ticks(3)
	game := old.reload(version("SUBSTEPS", "6", "DROP", "bat", " A}", "}", " B}", `, "parent": "a"}`, "X", "20"))
	game.wantX("lift", 20)
	game.Ticks(10)
	for name, x := range map[string]float64{"a": 1, "b": 3, "door": 20, "lift": 20, "bat": 0} {
		game.wantX(name, x)
	}
	if game.wantNo("rat"); ecs.Resource[systems.PhysicsSettings](game.World).Substeps != 6 {
		t.Error("the settings are the old ones")
	}
}

func TestAPatchReachesALevelWithinALevelAndAModel(t *testing.T) {
	version := func(roomX string, postX int) fstest.MapFS {
		f := gltftest.New()
		f.Add("nodes", gltftest.Object{"children": []int{1}})
		f.Add("nodes", gltftest.Object{"name": "post-col", "mesh": f.Cube(1), "translation": []int{postX, 0, 0}})
		files := entities(`{"transform": {"position": [` + roomX + `, 0, 0]}, "level": "room.glb"}`)
		files["room.glb"] = &fstest.MapFile{Data: f.GLB()}
		return files
	}
	game := startLevel(t, version("10", 1)).reload(version("20", 2))
	if game.wantX("post", 22); !slices.Equal(game.Patched, []string{"level.json", "room.glb"}) || game.World.Len() != 4 {
		t.Errorf("%d entities; Load said %+v", game.World.Len(), game.Loaded)
	}
}

func TestASaveWhoseLevelCannotBeReadOpensWithAWarning(t *testing.T) {
	files, path := entities(`{"name": "wall"}`), filepath.Join(t.TempDir(), "save")
	game, warning := startLevel(t, files), ""
	store.Of(game.World).Warn = func(err error) { warning = err.Error() }
	if err := replay.Save(game.World, path); err != nil {
		t.Fatal(err)
	}
	delete(files, "level.json")
	if loaded, err := replay.Load(game.World, path); err != nil || !loaded.Exact || !strings.Contains(warning, "level.json") {
		t.Errorf("%+v, %v; the warning is %q", loaded, err, warning)
	}
}

func TestARecordingIgnoresAPatch(t *testing.T) {
	version := func(x string) fstest.MapFS {
		return level(`{"prefabs": {"drop": {"treasure": {"gold": ` + x + `}}}, "entities": [
			{"name": "wall", "transform": {"position": [` + x + `, 0, 0]}, "spawner": {"prefab": "drop", "rate": 30}}]}`)
	}
	path := filepath.Join(t.TempDir(), "recording")
	var hash uint64
	t.Run("record", func(t *testing.T) {
		game := startLevel(t, version("1"), "--record", path)
		game.Ticks(20)
		hash = game.World.Hash()
	})
	game := startLevel(t, version("9"), "--replay", path)
	game.Ticks(20)
	if game.wantX("wall", 1); game.World.Hash() != hash {
		t.Error("the replay ends elsewhere")
	}
}
