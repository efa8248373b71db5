package visual

import (
	"cmp"
	"math/bits"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/camera"
	"github.com/takt3d/takt/systems/display"
)

// PhysicsDebug is a resource that draws physics as lines, as of the last tick. Colliders are grey if static, blue if
// kinematic, green if awake, violet if asleep and yellow if sensors; contacts are red, and joints orange.
//
//	ecs.SetResource(w, systems.PhysicsDebug{Show: physics.DebugAll})
type PhysicsDebug struct {
	ecs.Presentation
	Show physics.DebugKind
	// Range is how far from the camera things are drawn, in metres; 60 if zero.
	Range float64
}

var debugColors = [...]assets.Color{
	assets.Hex(0xb0b0b0), assets.Hex(0x3090ff), assets.Hex(0x20ff40), assets.Hex(0xb050ff),
	assets.Hex(0xffe020), assets.Hex(0xff2020), assets.Hex(0xff9000),
}

func drawPhysics(w *ecs.World) {
	if !ecs.HasResource[PhysicsDebug](w) || ecs.Resource[PhysicsDebug](w).Show == 0 {
		return
	}
	debug, screen, list := ecs.Resource[PhysicsDebug](w), ecs.Resource[display.Screen](w), DrawList(w)
	view, _ := camera.ScreenRay(w, geom.Vec2{X: screen.Width, Y: screen.Height}.Scale(0.5))
	region := geom.AABB{Min: view.Origin, Max: view.Origin}.Expand(cmp.Or(debug.Range, 60))
	body.DebugLines(w, debug.Show, region, func(from, to geom.Vec3, kind physics.DebugKind) {
		// Drawn a little nearer to the eye, a line shows over the surface that it outlines.
		const lift = 0.003
		list.Line(from.Lerp(view.Origin, lift), to.Lerp(view.Origin, lift), debugColors[bits.TrailingZeros32(uint32(kind))])
	})
}
