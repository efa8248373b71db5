// Flags shows the cloth plugin, set up by a scene file.
package main

import (
	"embed"

	"example.com/cloth"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

//go:embed flags.json
var files embed.FS

func main() {
	app := takt.New(takt.Assets(files))
	app.Use(cloth.Plugin)
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, 0, 0), scene.Level{Path: "flags.json"}) })
	app.Main()
}
