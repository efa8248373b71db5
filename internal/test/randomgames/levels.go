package randomgames

import (
	"fmt"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/test/gltftest"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

var levels = ecs.NewQuery(ecs.With[scene.Level]())

// mill is a level whose spawner makes "drop", which setup and ticks define too.
func mill(shape, more string) []byte {
	return fmt.Appendf(nil, `{
		"prefabs": {"drop": {"collider": {%s}, "body": {}, "material": "#4080ff", "lifetime": 0.4}},
		"entities": [
			{"name": "hook", "transform": {"position": [0, 3, 0]}, "collider": {"sphere": 0.2}, "spawner": {"prefab": "drop", "rate": 6}},
			{"name": "swing", "transform": {"position": [1, 3, 0]}, "collider": {%[1]s}, "body": {},
			 "joint": {"type": "ball", "a": "hook", "b": "swing", "anchor": [0, 3, 0]}}%s]}`, shape, more)
}

func init() {
	walls := gltftest.New()
	cube := walls.Cube(1)
	walls.Add("nodes", gltftest.Object{"name": "wall-col", "mesh": cube, "children": []int{1}})
	walls.Add("nodes", gltftest.Object{"name": "post-convcol", "mesh": cube, "translation": []int{2, 0, 0}})
	files := map[string][]byte{
		"balls.json": mill(`"sphere": 0.3`, ""), "boxes.json": mill(`"box": [0.5, 0.5, 0.5]`, `, {"level": "walls.glb"}`), "walls.glb": walls.GLB(),
	}
	anyFile := func(t turn) string { return oneOf(t, "balls.json", "boxes.json", "walls.glb", "absent.json", "") }
	define := func(t turn) {
		systems.DefinePrefab(t.w, "drop", t.collider(), t.body(), systems.Lifetime{Seconds: 0.4}, ecs.Child{systems.At(0, 1, 0), t.collider()})
	}
	join(feature{
		name: "levels", files: files, setup: define,
		spawns: []func(turn){func(t turn) { t.spawn(systems.Spawner{Prefab: "drop", Rate: 8, Limit: 5}) }},
		edits: []func(turn){
			func(t turn) {
				if levels.Count(t.w) < 2 {
					t.spawn(scene.Level{Path: anyFile(t)})
				}
			},
			change(func(t turn, level *scene.Level) {
				*level = scene.Level{Path: anyFile(t), Loaded: oneOf(t, "", level.Loaded)}
			}),
			define,
		},
		observe: func(t turn) {
			for loaded := range ecs.Events[scene.LevelLoaded](t.w) {
				t.note(uint64(loaded.Entity) + uint64(len(loaded.Err)))
			}
			for spawned := range ecs.Events[systems.Spawned](t.w) {
				t.note(uint64(spawned.Entity))
			}
		},
	})
}
