package randomgames

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/gen/mannequin"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

var fighterMoves = systems.NewGraph(systems.AnimationGraph{
	States: []systems.GraphState{
		{Name: "move", X: "x", Y: "y", Blend: []systems.BlendClip{{Clip: "Idle"}, {Clip: "Walk", X: 1}, {Clip: "Run", Y: 1}}},
		{Clip: "Circle", SpeedBy: "x"},
	},
	Transitions: []systems.Transition{{From: "move", To: "Circle", When: "x > 0.8"}, {From: "Circle", To: "move", Exit: 0.2}},
	Layers: []systems.GraphLayer{
		{Mask: "spine", States: []systems.GraphState{{Name: "none"}, {Clip: "Strike", Once: true}}, Transitions: []systems.Transition{{To: "Strike", When: "strike"}}},
		{Additive: true, WeightBy: "y", States: []systems.GraphState{{Clip: "Flinch"}}},
	},
})

func init() {
	fighters := ecs.NewQuery(ecs.With[systems.AnimationController]())
	join(feature{
		name:  "fighters",
		files: map[string][]byte{"mannequin.glb": mannequin.GLB()},
		spawns: []func(turn){func(t turn) {
			t.spawn(systems.AnimationController{Model: "mannequin.glb", Graph: fighterMoves},
				oneOf(t, ecs.Prefab{}, ecs.Prefab{systems.RootMotion{Node: "root", Turn: true}}),
				oneOf(t, ecs.Prefab{}, ecs.Prefab{systems.Walker()}),
				ecs.Child{systems.At(0, 0, 0), systems.Bone{Node: "sword"}, systems.HitBox{Shape: physics.Box(0.2, 0.2, 2), Clip: "Strike"}})
		}},
		edits: []func(turn){
			change(func(t turn, c *systems.AnimationController) { c.Set(oneOf(t, "x", "y"), t.Range(-0.5, 1.5)) }),
			change(func(_ turn, c *systems.AnimationController) { c.Trigger("strike") }),
			on(fighters, func(t turn, e ecs.Entity) {
				aim := systems.Aim{Entity: t.any(pieces), Point: t.point(), Weight: t.Range(0, 1)}
				ecs.Set(t.w, e, systems.IK{Feet: []string{"foot.l", "foot.r"}, Look: []systems.LookAt{{Node: "head", Aim: aim}}, Reach: []systems.Reach{{Node: "hand.r", Aim: aim}}})
			}),
			on(fighters, func(t turn, e ecs.Entity) {
				if ecs.Has[systems.Ragdoll](t.w, e) {
					ecs.Mut[systems.Ragdoll](t.w, e).Recover = t.Range(0, 0.3)
				} else {
					ecs.Set(t.w, e, systems.Ragdoll{Push: t.Direction()})
				}
			}),
			remove[systems.Ragdoll](),
		},
		observe: func(t turn) {
			for hit := range ecs.Events[systems.Struck](t.w) {
				t.note(uint64(hit.Target.Entity))
			}
		},
	})
}
