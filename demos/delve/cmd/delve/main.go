// Delve is the demo as a program of its own, for takt build, takt dev and --edit.
package main

import (
	"github.com/takt3d/takt/demos/delve"
	"github.com/takt3d/takt/editor"
)

func main() {
	app := delve.New()
	app.Use(editor.Plugin)
	app.Main()
}
