// Package props has the scenery and controls that the physics demos share.
package props

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// The demos' paints.
var (
	Grass  = systems.Paint(assets.Hex(0x7d9463))
	Stone  = systems.Paint(assets.Hex(0xb5b0a6))
	Dark   = systems.Paint(assets.Hex(0x33373d))
	Wood   = systems.Paint(assets.Hex(0xc2904e))
	Red    = systems.Paint(assets.Hex(0xd9483b))
	Blue   = systems.Paint(assets.Hex(0x3d7fd1))
	Yellow = systems.Paint(assets.Hex(0xf0c230))
)

// The directions of the world's axes.
var (
	X = geom.V(1, 0, 0)
	Y = geom.V(0, 1, 0)
	Z = geom.V(0, 0, 1)
)

// Weighing returns a dynamic body of a mass.
func Weighing(kilograms float64) systems.Body {
	body := systems.Dynamic()
	body.Mass = kilograms
	return body
}

// CrateWall stacks light crates in a triangle that stands on a point and runs along X.
func CrateWall(w *ecs.World, base geom.Vec3, rows int, side float64) {
	for row := range rows {
		for i := range rows - row {
			offset := geom.V(float64(2*i+row-rows+1)*1.02, float64(2*row+1), 0)
			w.Spawn(systems.AtPoint(base.AddScaled(offset, side/2)), systems.Box(side, side, side), Weighing(15), Wood)
		}
	}
}

// DebugLines is a plugin that shows and hides the physics as lines with G, or from the start with --lines.
func DebugLines(app *takt.App) {
	shown := app.Flags().Bool("lines", false, "draw shapes, contacts, joints and sleep as lines")
	app.Update(func(w *ecs.World) {
		*shown = *shown != input.DevicesOf(w).Pressed(input.KeyG)
		var debug systems.PhysicsDebug
		if *shown {
			debug.Show = physics.DebugAll
		}
		ecs.SetResource(w, debug)
	}, ecs.Named("debug lines"))
}

// Bot adds the --bot flag, with which a script plays in each frame.
func Bot(app *takt.App, play func(w *ecs.World, devices *input.Devices)) {
	on := app.Flags().Bool("bot", false, "let a script play")
	app.Update(func(w *ecs.World) {
		if *on {
			play(w, input.DevicesOf(w))
		}
	}, ecs.Named("bot"))
}
