// Command probe runs a scene with every feature of the physics, one with every feature of navigation,
// one of animation, and then the sandbox, with the standard flags given, and prints their hashes.
package main

import (
	"embed"
	"fmt"
	"log"
	"os"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/demos/sandbox"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/scene"
)

//go:embed physics.json nav.json
var files embed.FS

func main() {
	run(play("physics.json"), "240")
	run(play("nav.json", nav.Plugin), "240")
	run(fighters(), "150")
	run(sandbox.New(), "20")
}

func play(name string, plugins ...takt.Plugin) *takt.App {
	everything, err := scene.Read(files, name)
	if err != nil {
		log.Fatal(err)
	}
	app := takt.New()
	app.Use(plugins...)
	app.Setup(func(w *ecs.World) { everything.Spawn(w) })
	return app
}

func run(app *takt.App, ticks string) {
	if err := app.Run(append(os.Args[1:], "--ticks", ticks)...); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%016x\n", app.World().Hash())
}
