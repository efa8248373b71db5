package scene_test

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/test/gltftest"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

type Treasure struct{ Gold int }

type Breakable struct{}

func init() {
	ecs.Register[Treasure]()
	ecs.Register[Breakable]()
}

// yard is a floor whose top is at floorTop, with a crate over it, as Blender would export them.
func yard(floorTop float64, extras gltftest.Object) *fstest.MapFile {
	type object = gltftest.Object
	f := gltftest.New()
	cube := f.Cube(1)
	f.Add("nodes", object{"name": "Yard", "translation": []float64{0, floorTop, 0}, "children": []int{1, 2, 3}})
	f.Add("nodes", object{"name": "Floor-col", "mesh": cube, "translation": []float64{0, -0.5, 0}, "scale": []int{10, 1, 10}})
	f.Add("nodes", object{"name": "Crate-col.001", "mesh": cube, "translation": []int{0, 2, 0}, "extras": extras})
	f.Add("nodes", object{"name": "Fence-colonly", "mesh": cube, "translation": []int{4, 0, 0}, "extras": object{"collider": object{"friction": 0.1}}})
	return &fstest.MapFile{Data: f.GLB()}
}

func levelApp(files fstest.MapFS, level *ecs.Entity) *takt.App {
	app := takt.New(takt.Assets(files))
	app.Setup(func(w *ecs.World) { *level = w.Spawn(systems.At(100, 0, 0), scene.Level{Path: "levels/yard.glb"}) })
	return app
}

func TestALevelFromBlenderHasComponentsAndCollidersAndGoesAsAGroup(t *testing.T) {
	extras := gltftest.Object{"Body": `{"type": "dynamic"}`, "treasure": gltftest.Object{"gold": 7}, "some_addon": 1}
	files := fstest.MapFS{"levels/yard.glb": yard(1, extras), "cave.json": {Data: []byte(`{"version": 1, "entities": [{"name": "bat"}]}`)}}
	var level ecs.Entity
	app, request := levelApp(files, &level), ""
	app.Update(func(w *ecs.World) {
		if request != "" {
			scene.RequestLevel(w, level, request)
			request = ""
		}
	})
	g := takttest.Start(t, app, "--check")
	w := g.World
	find := func(name string) ecs.Entity {
		t.Helper()
		e, ok := w.Find(name)
		if !ok {
			t.Fatalf("there is no %s", name)
		}
		return e
	}
	expectCrateAt := func(height float64) {
		t.Helper()
		g.Ticks(90)
		if at := systems.WorldTransform(w, find("Crate.001")).Position; at.Dist(geom.V(100, height, 0)) > 0.02 {
			t.Errorf("the crate came to rest at %v", at)
		}
	}
	expectCrateAt(1.5)
	fence := find("Fence")
	if ecs.Get[Treasure](w, find("Crate.001")).Gold != 7 || math.Abs(ecs.Get[systems.Collider](w, fence).Friction-0.1) > 1e-9 ||
		ecs.Get[systems.Model](w, fence).Path != "" || ecs.Get[systems.Model](w, find("Floor")).Path != "levels/yard.glb" {
		t.Error("the nodes have the wrong components")
	}

	files["levels/yard.glb"] = yard(3, extras)
	systems.Assets(w).Reload("levels/yard.glb")
	if err := systems.Assets(w).Wait(); err != nil {
		t.Fatal(err)
	}
	expectCrateAt(3.5)

	request = "missing.json"
	g.Ticks(2)
	if find("Floor"); ecs.Get[scene.Level](w, level).Path != "levels/yard.glb" {
		t.Error("a request for a file that a player lacks was not called off")
	}
	request = "cave.json"
	g.Ticks(2)
	if find("bat"); w.Len() != 2 {
		t.Errorf("%d entities after the change", w.Len())
	}
	if w.Despawn(level); w.Len() != 0 {
		t.Errorf("%d entities outlived their level", w.Len())
	}
}

func TestABadLevelEndsSetupWithItsNameAndField(t *testing.T) {
	for want, file := range map[string]*fstest.MapFile{
		`"Crate.001"`:  yard(0, gltftest.Object{"treasure": gltftest.Object{"glod": 7}}),
		"holds itself": yard(0, gltftest.Object{"level": "yard.glb"}),
		"not a glTF":   {},
	} {
		err := levelApp(fstest.MapFS{"levels/yard.glb": file}, new(ecs.Entity)).Run("--headless", "--ticks", "1")
		if err == nil || !strings.HasPrefix(err.Error(), "levels/yard.glb: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error about %s, got %v", want, err)
		}
	}
}

func TestATagIsSwitchedByABooleanOrANumber(t *testing.T) {
	for value, want := range map[any]bool{true: true, 1: true, 0.5: true, "{}": true, false: false, 0: false} {
		files := fstest.MapFS{"levels/yard.glb": yard(0, gltftest.Object{"breakable": value})}
		w := takttest.Start(t, levelApp(files, new(ecs.Entity))).World
		if crate, _ := w.Find("Crate.001"); ecs.Has[Breakable](w, crate) != want {
			t.Errorf("with %v, want the tag: %v", value, want)
		}
	}
}

func TestAnUnknownPropertyWarnsWithTheRemedy(t *testing.T) {
	app := levelApp(fstest.MapFS{"levels/yard.glb": yard(0, gltftest.Object{"dragon": true})}, new(ecs.Entity))
	var warnings strings.Builder
	loop.Of(app).Stderr = &warnings
	if err := app.Run("--headless", "--ticks", "1"); err != nil || !strings.Contains(warnings.String(), "dragon; ecs.Register") {
		t.Errorf("%v, %q", err, warnings.String())
	}
}
