package main

import (
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gen/mannequin"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

const fightersLevel = `{"version": 1,
	"prefabs": {"fighter": {
		"character": {}, "anim.rootMotion": {"node": "root", "turn": true},
		"anim.ik": {"feet": ["foot.l", "foot.r"], "look": [{"node": "head", "entity": "ramp"}], "reach": [{"node": "hand.l", "entity": "ramp"}]},
		"anim.controller": {"model": "figure.glb", "params": [{"name": "x", "value": 0.6}], "graph": {
			"states": [{"name": "move", "x": "x", "blend": [{"clip": "Run"}, {"clip": "Circle", "x": 1}]}, "Walk"],
			"transitions": [{"from": "move", "to": "Walk", "exit": 0.7}],
			"layers": [{"mask": "spine", "states": ["Strike"]}, {"additive": true, "states": ["Flinch"]}]}}}},
	"entities": [
		{"name": "ramp", "transform": {"position": [0, -1, 0], "rotation": [0, 0, 0.1, 1]}, "collider": {"box": [30, 1, 30]}},
		{"name": "a", "prefab": "fighter"},
		{"name": "b", "prefab": "fighter", "transform": {"position": [0.3, 0, 1]}},
		{"parent": "a", "bone": "sword", "anim.hitBox": {"shape": {"box": [0.3, 0.3, 1]}, "clip": "Strike"}},
		{"name": "c", "transform": {"position": [5, 1, 0]}, "tickAnimator": {"model": "bare.glb", "clip": "Run"}, "anim.retarget": ["figure.glb"]},
		{"parent": "c", "bone": "hand.r"}]}`

// fighters makes a ragdoll of one of them, and has it get up.
func fighters() *takt.App {
	app := takt.New(takt.Assets(fstest.MapFS{
		"figure.glb": {Data: mannequin.GLB()}, "bare.glb": {Data: mannequin.WithoutClips()}, "level.json": {Data: []byte(fightersLevel)},
	}))
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, 0, 0), scene.Level{Path: "level.json"}) })
	app.FixedUpdate(func(w *ecs.World) {
		switch b, _ := w.Find("b"); w.Tick() {
		case 40:
			ecs.Set(w, b, systems.Ragdoll{Push: geom.V(1, 2, 0)})
		case 130:
			ecs.Mut[systems.Ragdoll](w, b).Recover = 1
		}
	})
	return app
}
