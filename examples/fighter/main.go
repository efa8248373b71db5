// Fighter walks with WASD, runs with Shift, strikes with Space, and falls and gets up with F. What it strikes falls too.
package main

import (
	"embed"
	"math"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

//go:generate go run ../../internal/gen/mannequin/write

//go:embed mannequin.glb
var files embed.FS

const model = "mannequin.glb"

var moves = systems.NewGraph(systems.AnimationGraph{
	States: []systems.GraphState{{Name: "move", X: "speed", Blend: []systems.BlendClip{{Clip: "Idle"}, {Clip: "Walk", X: 1.5}, {Clip: "Run", X: 4.5}}}},
	Layers: []systems.GraphLayer{{
		Mask:   "spine", // the legs run on
		States: []systems.GraphState{{Name: "none"}, {Clip: "Strike", Once: true}},
		Transitions: []systems.Transition{
			{From: "none", To: "Strike", When: "strike", Fade: 0.1},
			{From: "Strike", To: "none", Exit: 0.8},
		},
	}},
})

var (
	forward = input.NewAxis("forward", input.KeyW, input.KeyS.Times(-1), input.PadLeftY)
	right   = input.NewAxis("right", input.KeyD, input.KeyA.Times(-1), input.PadLeftX)
	run     = input.NewAction("run", input.KeyLeftShift, input.PadLeftBumper)
	strike  = input.NewAction("strike", input.KeySpace, input.PadX)
	fall    = input.NewAction("fall", input.KeyF, input.PadB)

	players = ecs.NewQuery4(ecs.Write[systems.Transform](), ecs.Write[systems.Character](), ecs.Write[systems.AnimationController](), ecs.Read[systems.Look]())
	cameras = ecs.NewQuery1(ecs.Write[systems.FollowCamera]())
)

func main() { newGame().Main() }

func newGame() *takt.App {
	app := takt.New(takt.Title("Fighter"), takt.Assets(files))
	app.Setup(build)
	app.FixedUpdate(control)
	app.FixedUpdate(fell)
	app.Update(func(w *ecs.World) {
		for range ecs.Events[systems.Struck](w) {
			cameras.Each(w, func(_ ecs.Entity, c *systems.FollowCamera) { c.Shake += 0.6 })
		}
	})
	return app
}

func build(w *ecs.World) {
	w.Spawn(systems.At(0, -0.5, 0), systems.Box(60, 1, 60), systems.Paint(assets.Hex(0x7fa668)))
	w.Spawn(systems.At(4, 0, -3).Rotated(geom.V(0, 0, 1), 0.3), systems.Box(5, 0.5, 5))
	fighter := ecs.Prefab{systems.Walker(), systems.Model{Path: model}, systems.AnimationController{Model: model, Graph: moves}}
	feet := []string{"foot.l", "foot.r"}
	// A glTF model faces +Z, so the player is turned about to face away from the camera.
	player := w.Spawn(fighter, systems.At(0, 0, 0).Rotated(geom.V(0, 1, 0), math.Pi), systems.Look{Pitch: -0.3}, systems.IK{Feet: feet},
		ecs.Child{systems.At(0, 0, 0), systems.Bone{Node: "sword"}, systems.HitBox{Shape: physics.Box(0.1, 0.1, 1), Clip: "Strike", From: 0.2, To: 0.35}})
	for x := -3.0; x <= 3; x += 3 {
		w.Spawn(fighter, systems.At(x, 1, -5), systems.Model{Path: model, Hide: "sword"},
			systems.IK{Feet: feet, Look: []systems.LookAt{{Node: "head", Aim: systems.Aim{Entity: player, Point: geom.V(0, 1.6, 0), Weight: 1}}}})
	}
	w.SpawnVisual(systems.At(0, 0, 0), systems.Camera{},
		systems.FollowCamera{Target: player, Offset: geom.V(0, 1.4, 0), Distance: 4, Shoulder: 0.6, Lag: 0.05, FadeHiders: true})
}

func control(w *ecs.World) {
	players.Each(w, func(e ecs.Entity, t *systems.Transform, c *systems.Character, a *systems.AnimationController, look *systems.Look) {
		if ecs.Has[systems.Ragdoll](w, e) {
			if fall.Pressed(w) {
				ecs.Mut[systems.Ragdoll](w, e).Recover = 0.6
			}
			return
		}
		c.Input.Move = look.Walk(right.Value(w), forward.Value(w)).Scale(1.5)
		if run.Down(w) {
			c.Input.Move = c.Input.Move.Scale(3)
		}
		if c.Input.Move != (geom.Vec3{}) {
			t.Rotation = t.Rotation.Slerp(geom.LookRotation(c.Input.Move.Neg(), geom.V(0, 1, 0)), 0.2)
		}
		a.Set("speed", c.Input.Move.Len())
		if strike.Pressed(w) {
			a.Trigger("strike")
		}
		if fall.Pressed(w) {
			ecs.Set(w.Defer(), e, systems.Ragdoll{})
		}
	})
}

func fell(w *ecs.World) {
	for hit := range ecs.Events[systems.Struck](w) {
		if foe := hit.Target.Body; ecs.Has[systems.AnimationController](w, foe) {
			away := systems.WorldTransform(w, foe).Position.Sub(systems.WorldTransform(w, hit.Attacker).Position)
			ecs.Set(w, foe, systems.Ragdoll{Push: away.Normalize().Scale(3)})
			ecs.Remove[systems.Character](w, foe) // so that the player can walk over it
		}
	}
}
