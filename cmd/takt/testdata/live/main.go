// A game whose code a test edits while takt dev runs it. It writes what it has to status.json on each frame.
package main

import (
	"encoding/json"
	"os"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
)

const build, reward, fault = 1, 1, ""

type Score struct {
	Ticks, Points int
	// more fields
}

var (
	earn  = input.NewAction("earn", input.KeySpace)
	crash = input.NewAction("crash", input.KeyX)
)

func main() {
	app := takt.New(takt.Title("Live"), takt.Size(320, 200))
	var camera ecs.Entity
	app.Setup(func(w *ecs.World) {
		if fault == "setup" {
			panic("a planted fault in setup")
		}
		println("setting up build", build)
		ecs.SetResource(w, Score{})
		camera = w.SpawnVisual(systems.At(0, 0, 0), systems.Camera{})
	})
	app.FixedUpdate(func(w *ecs.World) {
		score := ecs.Resource[Score](w)
		score.Ticks++
		if earn.Pressed(w) {
			score.Points += reward
		}
		if crash.Pressed(w) && fault == "tick" {
			score.Points = -1000
			panic("a planted fault in a tick")
		}
	})
	app.Update(func(w *ecs.World) {
		if fault == "frame" {
			panic("a planted fault in a frame")
		}
		at := ecs.Mut[systems.Transform](w, camera)
		if input.DevicesOf(w).Pressed(input.KeyC) {
			at.Position.X = 7
		}
		status, _ := json.Marshal(map[string]any{"Build": build, "Score": ecs.Resource[Score](w), "Camera": at.Position.X, "Process": os.Getpid()})
		app.Fail(os.WriteFile("status.tmp", status, 0o644))
		app.Fail(os.Rename("status.tmp", "status.json"))
	})
	app.Use(editor.Plugin)
	app.Main()
}
