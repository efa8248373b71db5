package draw

import (
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// Sprite is a particle that can be animated and stretched.
type Sprite struct {
	Particle
	Frame int // of the style's flipbook, along its rows from the top left
	// Stretch, unless it is zero, lays the picture's top along this vector, and lengthens it by that much.
	Stretch geom.Vec3
}

// SpriteStyle says how a group of sprites, or a ribbon, looks.
type SpriteStyle struct {
	ParticleStyle
	Columns, Rows int     // of frames in the Image; 1 if zero
	Soft          float32 // metres over which it fades out in front of a surface, to hide where it cuts it
}

// SpriteGroup is a run of List.Sprites or List.RibbonPoints that is drawn in one call.
type SpriteGroup struct {
	SpriteStyle
	First, Count int
}

// RibbonPoint is a point on the middle line of a ribbon.
type RibbonPoint struct {
	Position geom.Vec3
	Across   geom.Vec3 // the direction of its width; zero turns it to face the camera
	Width    float32   // metres
	U        float32   // how far along the picture it is, from 0 to 1
	Color    assets.Color
}

// AddSprites starts a group of n sprites for this frame, and returns them to be filled in.
func (l *List) AddSprites(style SpriteStyle, n int) []Sprite {
	l.SpriteGroups = append(l.SpriteGroups, SpriteGroup{style, len(l.Sprites), n})
	return extend(&l.Sprites, n)
}

// AddRibbon starts a strip through n points for this frame, and returns them to be filled in.
func (l *List) AddRibbon(style SpriteStyle, n int) []RibbonPoint {
	l.Ribbons = append(l.Ribbons, SpriteGroup{style, len(l.RibbonPoints), n})
	return extend(&l.RibbonPoints, n)
}

// extend appends n zero values, and returns them.
func extend[T any](list *[]T, n int) []T {
	first := len(*list)
	*list = slices.Grow(*list, n)[:first+n]
	clear((*list)[first:])
	return (*list)[first:]
}
