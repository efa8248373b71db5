package draw

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// Line is a debug line, one pixel wide, seen by every view that is not stacked.
type Line struct {
	From, To geom.Vec3
	Color    assets.Color
	OnTop    bool // shows through whatever is in front
}

// Line draws a line in this frame.
func (l *List) Line(from, to geom.Vec3, color assets.Color) {
	l.Lines = append(l.Lines, Line{From: from, To: to, Color: color})
}

// Box draws the edges of a box of the given full size in this frame.
func (l *List) Box(centre geom.Vec3, rotation geom.Quat, size geom.Vec3, color assets.Color) {
	a := assets.Transform{Position: centre, Rotation: rotation, Scale: size}.Affine()
	corner := func(i int) geom.Vec3 {
		return a.Point(geom.Vec3{X: float64(i&1) - 0.5, Y: float64(i>>1&1) - 0.5, Z: float64(i>>2) - 0.5})
	}
	for i := range 8 {
		for axis := 1; axis < 8; axis <<= 1 {
			if i&axis == 0 {
				l.Line(corner(i), corner(i|axis), color)
			}
		}
	}
}

// Sphere draws three circles in this frame.
func (l *List) Sphere(centre geom.Vec3, radius float64, color assets.Color) {
	const segments = 24
	c0, s0 := radius, 0.0
	for i := 1; i <= segments; i++ {
		s, c := math.Sincos(2 * math.Pi * float64(i) / segments)
		s, c = s*radius, c*radius
		l.Line(centre.Add(geom.Vec3{X: c0, Y: s0}), centre.Add(geom.Vec3{X: c, Y: s}), color)
		l.Line(centre.Add(geom.Vec3{Y: c0, Z: s0}), centre.Add(geom.Vec3{Y: c, Z: s}), color)
		l.Line(centre.Add(geom.Vec3{Z: c0, X: s0}), centre.Add(geom.Vec3{Z: c, X: s}), color)
		c0, s0 = c, s
	}
}

// Axes draws X in red, Y in green and Z in blue in this frame, over everything.
func (l *List) Axes(origin geom.Vec3, rotation geom.Quat, length float64) {
	for _, axis := range [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		color := assets.RGB(float32(axis.X), float32(axis.Y), float32(axis.Z))
		l.Lines = append(l.Lines, Line{origin, origin.Add(rotation.Rotate(axis.Scale(length))), color, true})
	}
}
