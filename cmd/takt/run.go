package main

import (
	"path/filepath"
	"runtime/debug"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/loop"
	"github.com/takt3d/takt/internal/recording"
	"github.com/takt3d/takt/scene"
)

type runCommand struct {
	Args []string `arg:"" optional:"" name:"scene" help:"The scene file, and the standard flags."`
}

func (c *runCommand) Run() error {
	app := takt.New()
	return play(app, c.Args, "run SCENE.json [flags]", func(_ *loop.Loop, rest []string) error {
		if len(rest) != 1 {
			return loop.Usagef("run takes one scene file: takt run SCENE.json [flags]")
		}
		return addScene(app, rest[0])
	})
}

func addScene(app *takt.App, path string) error {
	l := loop.Of(app)
	l.Config.Title, l.Config.AssetDir = filepath.Base(path)+" - Takt", filepath.Dir(path)
	recording.Identity(l.World).Command = []string{"run", path, l.AssetDir()}
	s, err := scene.Open(path, l.AssetDir())
	if err != nil {
		return err
	}
	app.Setup(func(w *ecs.World) {
		s.Spawn(w)
		s = nil
		debug.FreeOSMemory() // the file's text may be larger than the world
	}, ecs.Named("scene"))
	return nil
}
