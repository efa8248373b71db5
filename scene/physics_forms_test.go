package scene_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// simulate spawns a scene in a world with physics, and returns a function that runs it.
func simulate(t *testing.T, s *scene.Scene, err error) (*ecs.World, func(ticks int)) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	w, schedule := ecs.NewWorld(), new(ecs.Schedule)
	store.Of(w).Warn = func(err error) { t.Error(err) }
	systems.AddCore(schedule)
	systems.AddPhysics(schedule)
	schedule.Add(ecs.Setup, func(w *ecs.World) { s.Spawn(w) })
	schedule.RunSetup(w)
	return w, func(ticks int) {
		for range ticks {
			schedule.RunTick(w)
		}
	}
}

func TestEveryKindOfPhysicsSurvivesSavingInMidMotion(t *testing.T) {
	s, err := scene.Open("../internal/test/crosscpu/probe/physics.json", "")
	original, run := simulate(t, s, err)
	run(50)
	var texts [2]string
	loaded, runLoaded := original, run
	for i := range texts {
		file := filepath.Join(t.TempDir(), "saved.json")
		if err := scene.Save(loaded, file, ""); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(file)
		s, err = scene.Open(file, "")
		loaded, runLoaded = simulate(t, s, err)
		texts[i] = string(text)
	}
	if texts[0] != texts[1] {
		t.Errorf("saving what was loaded gives another file:\n%s\n%s", texts[0], texts[1])
	}
	run(10)
	runLoaded(10)
	for _, name := range []string{"a", "c", "e", "f", "tee", "disc", "car"} {
		a, _ := original.Find(name)
		b, _ := loaded.Find(name)
		if apart := systems.WorldTransform(original, a).Position.Dist(systems.WorldTransform(loaded, b).Position); apart > 0.03 {
			t.Errorf("%s is %g m from where it would have been", name, apart)
		}
	}
}

func TestBadPhysicsIsRefusedWithItsEntityAndField(t *testing.T) {
	for entity, want := range map[string]string{
		`"collider": {}`:                                                     "needs a shape",
		`"collider": {"sphere": -1}`:                                         "sphere radius is -1",
		`"collider": {"sphere": 1, "box": [1, 1, 1]}`:                        "compound",
		`"collider": {"sphre": 1}`:                                           `"sphere"`,
		`"collider": {"sphere": 1, "friction": -1}`:                          "friction is -1",
		`"collider": {"sphere": 1, "density": 0}, "body": {}`:                "density is 0",
		`"collider": {"sphere": 1}, "transform": {"scale": [1, 2, 1]}`:       "same factor",
		`"collider": {"sphere": 1}, "transform": {"position": [1e20, 0, 0]}`: "position",
		`"collider": {"hull": [[0,0,0], [1,0,0], [0,0,1], [1,0,1]]}`:         "one plane",
		`"collider": {"compound": [{"position": [0, 0, 0]}]}`:                "child needs a shape",
		`"collider": {"model": {"path": "gone.glb", "as": "hull"}}`:          "gone.glb",
		`"body": {"type": "dinamic"}`:                                        `"dynamic"`,
		`"body": {"mass": -2}`:                                               "mass is -2",
		`"joint": {"a": "ball"}`:                                             "type is missing",
		`"joint": {"type": "ball", "a": "ball", "b": "ball"}`:                "same body",
		`"joint": {"type": "ball", "a": "ball", "b": "bad"}`:                 "b names an entity that has no body",
		`"joint": {"type": "hinge", "a": "ball", "lower": 1, "upper": -1}`:   "upper is -1",
		`"character": {"height": 0.1}`:                                       "height is 0.1",
		`"vehicle": {}`:                                                      "dynamic body",
		`"body": {}, "vehicle": {"wheels": [{"radius": -1}]}`:                "wheels[0] radius",
		`"forceField": {"pull": 1}`:                                          "radius is 0",

		`"collider": {"mesh": {"vertices": [[0,0,0], [0,0,1], [1,0,0]], "triangles": [[0,1,3]]}}`:             "names vertex 3",
		`"collider": {"mesh": {"vertices": [[0,0,0], [0,0,1], [1,0,0]], "triangles": [[0,1,2]]}}, "body": {}`: "dynamic body",
	} {
		text := `{"version": 1, "entities": [{"name": "ball", "collider": {"sphere": 1}},` + "\n" + `{"name": "bad", ` + entity + "}]}"
		_, err := scene.Read(fstest.MapFS{"level.json": {Data: []byte(text)}}, "level.json")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `"bad"`) || !strings.Contains(err.Error(), "level.json") {
			t.Errorf("%s gives %v, want an error with %q", entity, err, want)
		}
	}
}

func TestAModelGivesAMeshOrAHull(t *testing.T) {
	dir := testenv.Shared(t, "gltf/game/kaykit-dungeon")
	models, _ := filepath.Glob(filepath.Join(dir, "*.gl*"))
	if len(models) == 0 {
		t.Fatal("no model in", dir)
	}
	data, file := filepath.Base(models[0]), filepath.Join(t.TempDir(), "level.json")
	path := filepath.ToSlash(filepath.Join(dir, data))
	text := `{"version": 1, "entities": [{"name": "mesh", "collider": {"model": {"path": "` + path + `", "as": "mesh"}}},
		{"name": "hull", "body": {}, "transform": {"position": [50, 0, 0]}, "collider": {"model": {"path": "` + path + `", "as": "hull"}}}]}`
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := scene.Open(file, dir)
	w, _ := simulate(t, s, err)
	var sizes []geom.Vec3
	for _, kind := range []physics.ShapeKind{physics.ShapeMesh, physics.ShapeHull} {
		e, _ := w.Find(kind.String())
		shape := ecs.Get[systems.Collider](w, e).Shape
		if sizes = append(sizes, shape.Size()); shape.Kind() != kind {
			t.Errorf("the %v is a %v", kind, shape.Kind())
		}
	}
	if sizes[0].Dist(sizes[1]) > sizes[0].Len()/50 {
		t.Errorf("the mesh and the hull have sizes %v", sizes)
	}
}
