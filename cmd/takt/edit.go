package main

import (
	"path/filepath"

	"github.com/takt3d/takt/editor"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/internal/core/store"
)

type editCommand struct {
	Args []string `arg:"" optional:"" name:"scene" help:"The scene file, which need not exist yet, and the standard flags."`
}

func (c *editCommand) Run() error {
	app := newSceneApp()
	app.Use(editor.Plugin)
	return play(app, c.Args, "edit SCENE.json [flags]", func(l *loop.Loop, rest []string) error {
		if len(rest) != 1 {
			return loop.Usagef("edit takes one scene file: takt edit SCENE.json [flags]")
		}
		store.DemosHidden.Store(true)
		l.Config.Title, l.Config.AssetDir = filepath.Base(rest[0])+" - Takt", diskpath.Dir(rest[0])
		return app.Flags().Set("edit", rest[0])
	})
}
