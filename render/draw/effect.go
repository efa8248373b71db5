package draw

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/internal/gfx/instances"
)

// Effect sets one instance apart from the others of its draw call. The zero value is none.
type Effect struct {
	// Flash covers the surface, whatever the light, by the share that its alpha gives.
	Flash assets.Color
	// Glow is light that the surface gives off. Above 1 it blooms.
	Glow assets.Color
	// Fade goes from 0, solid, to 1, gone. An opaque surface loses pixels in a fine pattern, so it needs no sorting.
	Fade       float32
	KeepShadow bool // however far it has faded
	// Outline is drawn around its silhouette, OutlineWidth pixels wide in a view that is 720 high.
	Outline      assets.Color
	OutlineWidth float32
	ThroughWalls bool // the outline shows even where the instance is hidden
}

// MaxOutlineWidth is the widest outline.
const MaxOutlineWidth = 10

// SetEffect changes an instance's effect, without splitting its draw call.
func (s *Instances) SetEffect(id ID, e Effect) {
	within := func(v, most float32) float32 {
		if v > 0 { // and so not NaN
			return min(v, most)
		}
		return 0
	}
	light := func(c assets.Color) [3]float32 {
		return [3]float32{within(c.R, math.MaxUint16), within(c.G, math.MaxUint16), within(c.B, math.MaxUint16)}
	}
	packed := instances.Effect{
		Flash: light(e.Flash), FlashShare: within(e.Flash.A, 1), Glow: light(e.Glow), Fade: within(e.Fade, 1),
		Outline: light(e.Outline), OutlineWidth: within(e.OutlineWidth, MaxOutlineWidth),
	}
	if e.KeepShadow {
		packed.Fade = -packed.Fade
	}
	if e.ThroughWalls {
		packed.OutlineWidth = -packed.OutlineWidth
	}
	s.table().SetEffect(uint32(id)-1, packed)
}

// Decal projects a picture onto the opaque meshes inside a box, but not onto skinned ones. Decals
// are drawn in order, and neighbours with the same Image share a draw call.
type Decal struct {
	// Box places a cube of side 1. The picture is projected along its -Y, with the top towards its -Z.
	Box       assets.Affine
	Image     *assets.Image // nil for a disc
	Color     assets.Color  // multiplies the picture
	Glow      assets.Color  // multiplies the picture, to give light of its own
	Roughness float32
	Layers    Layers
}
