package scene_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

const features = `{"version": 1, "entities": [
	{"collider": {"box": [200, 2, 20], "offset": [0, -1, 0]}},
	{"name": "lying", "transform": {"position": [-10, 3, 0]}, "body": {},
	 "collider": {"capsule": {"radius": 0.25, "height": 2}, "offset": [0, 1, 0], "rotation": [0, 0, 0.70710678, 0.70710678]}},
	{"name": "stretched", "transform": {"position": [-20, 3, 0], "scale": [1, 3, 1]}, "body": {},
	 "collider": {"box": [0.5, 4, 2], "offset": [0, 1, 0], "rotation": [0, 0, 0.70710678, 0.70710678]}},

	{"transform": {"position": [0, 1, 0]}, "collider": {"box": [2, 0.2, 20], "surfaceVelocity": [0, 0, 1]}},
	{"name": "parcel", "transform": {"position": [0, 1.6, 0]}, "body": {"velocity": [0, 0, 1]}, "collider": {"box": [1, 1, 1]}},

	{"name": "shelf", "transform": {"position": [20, 2, 0]}, "collider": {"box": [16, 0.2, 4], "oneWay": [0, 1, 0], "group": 3}},
	{"name": "jumper", "transform": {"position": [14, 0, 0]}, "character": {"input": {"jump": 7.5}}},
	{"name": "member", "transform": {"position": [17, 3, 0]}, "body": {}, "collider": {"sphere": 0.5, "group": 3}},
	{"name": "ghost", "transform": {"position": [20, 3, 0]}, "character": {}},
	{"joint": {"type": "filter", "a": "shelf", "b": "ghost"}},

	{"transform": {"position": [40, 5, 0]}, "collider": {"box": [0.02, 2, 2]}},
	{"transform": {"position": [31.3, 5, 0]}, "body": {"type": "kinematic", "velocity": [200, 0, 0]}, "collider": {"sphere": 0.1, "sensor": true}},

	{"transform": {"position": [0, 0, 50], "scale": [2, 2, 2]},
	 "collider": {"heightField": {"columns": 5, "cellX": 2, "cellZ": 2, "heights": [0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0]}}},
	{"name": "climber", "transform": {"position": [0, 0, 50]}, "character": {}},
	{"name": "mound", "transform": {"position": [0, 0, 50]}, "physics.sculpt": {"radius": 7, "rise": 1.5, "seconds": 1}}
]}`

func openText(text string) (*scene.Scene, error) {
	return scene.Read(fstest.MapFS{"scene.json": {Data: []byte(text)}}, "scene.json")
}

func TestOffsetsBeltsFiltersSensorsAndSculptingWorkFromAFileAndRollBack(t *testing.T) {
	s, err := openText(features)
	w, run := simulate(t, s, err)
	named := func(name string) ecs.Entity {
		e, _ := w.Find(name)
		return e
	}
	var start ecs.Snapshot
	run(1)
	w.Snapshot(&start)
	var hashes []uint64
	for range 2 {
		w.Restore(&start)
		sensed := 0
		for range 179 {
			run(1)
			for range ecs.Events[systems.PhysicsEvent](w) {
				sensed++
			}
		}
		if sensed != 2 {
			t.Errorf("the fast sensor gives %d events, want an enter and an exit", sensed)
		}
		for name, want := range map[string]geom.Vec3{
			"lying": {X: -10, Y: -0.75}, "stretched": {X: -20, Y: -2.25}, "parcel": {Y: 1.6, Z: 3}, "jumper": {X: 14, Y: 2.1},
			"member": {X: 17, Y: 0.5}, "ghost": {X: 20}, "climber": {Y: 1.5, Z: 50},
		} {
			if got := ecs.Get[systems.Transform](w, named(name)).Position; got.Dist(want) > 0.02 {
				t.Errorf("%s is at %v, want %v", name, got, want)
			}
		}
		if ecs.Has[systems.Sculpt](w, named("mound")) {
			t.Error("the sculpting never ends")
		}
		hashes = append(hashes, w.Hash())
	}
	if hashes[0] != hashes[1] {
		t.Error("a rollback changes the outcome")
	}
}

func TestBadFeaturesAreRefusedByName(t *testing.T) {
	for entity, want := range map[string]string{
		`{"collider": {"sphere": 1, "offset": [1e30, 0, 0]}}`:                                      "offset",
		`{"collider": {"sphere": 1, "surfaceVelocity": [1e30, 0, 0]}}`:                             "surfaceVelocity",
		`{"physics.sculpt": {"rise": 1}}`:                                                          "radius",
		`{"name": "a", "collider": {"sphere": 1}}, {"joint": {"type": "filter", "a": "a"}}`:        "both a and b",
		`{"transform": {"scale": [1, 2, 1]}, "collider": {"sphere": 1, "rotation": [1, 0, 0, 1]}}`: "scale",
	} {
		_, err := openText(`{"version": 1, "entities": [` + entity + `]}`)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want a word of %q", entity, err, want)
		}
	}
}
