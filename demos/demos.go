// Package demos lists the games that are built into the takt command.
package demos

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/demos/character"
	"github.com/takt3d/takt/demos/delve"
	"github.com/takt3d/takt/demos/joints"
	"github.com/takt3d/takt/demos/sandbox"
	"github.com/takt3d/takt/demos/topple"
	"github.com/takt3d/takt/demos/vehicle"
	"github.com/takt3d/takt/netplay"
)

// Demo is a built-in game.
type Demo struct {
	Name, Summary string
	// New returns the game, ready to run. It adds a --bot flag if it has a bot.
	New func() *takt.App
}

// All lists the demos. The first is the default.
var All = []Demo{
	{"topple", "a whole game: bring down towers against the clock, alone, on a split screen or online", topple.New},
	{"delve", "a co-op dungeon for one to four: fight down three floors to the Ember King", delve.New},
	{"sandbox", "2,000 bodies, a spawner and a force field, to fly through and throw balls at", networked(sandbox.New)},
	{"joints", "a bridge, a wrecking ball, a windmill and more, to pull at with the mouse", joints.New},
	{"character", "stairs, slopes, moving platforms and crates to walk, jump and crouch through", character.New},
	{"vehicle", "a car to drive over hills, ice, a ramp and crates", vehicle.New},
}

// networked shows all that it takes to play a game between machines.
func networked(newGame func() *takt.App) func() *takt.App {
	return func() *takt.App {
		app := newGame()
		app.Use(netplay.Plugin(netplay.Lockstep))
		return app
	}
}
