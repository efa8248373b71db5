package scene_test

import (
	"fmt"
	"testing/fstest"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

func ExampleRead() {
	files := fstest.MapFS{"yard.json": {Data: []byte(`{
		"version": 1,
		"entities": [
			// Comments and trailing commas are fine.
			{"name": "crate", "transform": {"position": [2, 6, 0]}, "collider": {"box": [1, 1, 1]}, "body": {}},
		]
	}`)}}
	yard, err := scene.Read(files, "yard.json")
	if err != nil {
		panic(err)
	}
	w := ecs.NewWorld()
	for _, e := range yard.Spawn(w) {
		fmt.Println(ecs.Get[ecs.Name](w, e), systems.WorldTransform(w, e).Position)
	}
	// Output: crate {2 6 0}
}
