package randomgames

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/test/gltftest"
	"github.com/takt3d/takt/systems"
)

func init() {
	arm := gltftest.New()
	hand := arm.Add("nodes", gltftest.Object{"name": "hand", "mesh": arm.Cube(1)})
	arm.Slide("reach", hand, 0.5, [3]float32{}, [3]float32{2, 0, 0})
	arm.Slide("lift", hand, 0.3, [3]float32{}, [3]float32{0, 1, 0})
	join(feature{
		name:  "animation",
		files: map[string][]byte{"arm.glb": arm.GLB()},
		spawns: []func(turn){func(t turn) {
			t.spawn(systems.TickAnimator{Model: "arm.glb", Animation: systems.Animation{Clip: "reach"}},
				ecs.Child{systems.At(0, 0, 0), systems.Bone{Node: "hand"}, t.collider(), oneOf(t, ecs.Prefab{}, ecs.Prefab{systems.Kinematic()})})
		}},
		edits: []func(turn){
			change(func(t turn, a *systems.TickAnimator) { a.Clip, a.Fade = oneOf(t, "reach", "lift"), t.Range(0, 0.3) }),
		},
		observe: func(t turn) {
			for event := range ecs.Events[systems.TickAnimationEvent](t.w) {
				t.note(uint64(event.Entity))
			}
		},
	})
}
