// Command probe runs a scene with every feature of the physics, then the sandbox,
// with the standard flags given, and prints their hashes.
package main

import (
	"embed"
	"fmt"
	"log"
	"os"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/demos/sandbox"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/scene"
)

//go:embed physics.json
var files embed.FS

func main() {
	everything, err := scene.Read(files, "physics.json")
	if err != nil {
		log.Fatal(err)
	}
	app := takt.New()
	app.Setup(func(w *ecs.World) { everything.Spawn(w) })
	run(app, "240")
	run(sandbox.New(), "20")
}

func run(app *takt.App, ticks string) {
	if err := app.Run(append(os.Args[1:], "--ticks", ticks)...); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%016x\n", app.World().Hash())
}
