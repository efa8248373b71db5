package main

import (
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

type runCommand struct {
	Args []string `arg:"" optional:"" name:"scene" help:"The scene file or glTF level, and the standard flags."`
}

func (c *runCommand) Run() error {
	app := newSceneApp()
	loop.Of(app).Flags.IsScene = isSceneFile
	return play(app, c.Args, "run SCENE.json [flags]", func(_ *loop.Loop, rest []string) error {
		if len(rest) != 1 {
			return loop.Usagef("run takes one scene file: takt run SCENE.json [flags]")
		}
		return addScene(app, rest[0])
	})
}

// newSceneApp returns a game with the plugins that a scene file may ask for.
func newSceneApp() *takt.App {
	app := takt.New()
	app.Use(nav.Plugin)
	return app
}

func addScene(app *takt.App, path string) error {
	store.DemosHidden.Store(true)
	l := loop.Of(app)
	l.Config.Title, l.Config.AssetDir = filepath.Base(path)+" - Takt", diskpath.Dir(path)
	add := addSceneFile
	if !isSceneFile(path) {
		add = addLevel
	}
	err := add(app, path)
	recording.Identity(l.World).Command = []string{"run", path, l.AssetDir()}
	return err
}

func isSceneFile(path string) bool {
	kind := strings.ToLower(filepath.Ext(path))
	return kind != ".gltf" && kind != ".glb"
}

func addSceneFile(app *takt.App, path string) error {
	s, err := scene.Open(path, loop.Of(app).AssetDir())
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

// addLevel plays a glTF file with its colliders and bodies, as a game would.
func addLevel(app *takt.App, path string) error {
	l := loop.Of(app)
	dir, name, err := pathInRoot(path, l.Flags.Assets)
	if err != nil {
		return err
	}
	l.Config.AssetDir = dir
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, 0, 0), scene.Level{Path: name}) }, ecs.Named("scene"))
	return nil
}
