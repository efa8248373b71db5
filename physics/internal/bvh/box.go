// Package bvh is the four-wide bounding volume hierarchy under both the broad phase and triangle meshes:
// its node layout, its bulk build and its traversals.
package bvh

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// Limit is the largest coordinate that a Box holds, in metres. Areas of such boxes still fit a float32.
const Limit = 1e18

// Box is an axis-aligned box in single precision.
type Box struct{ Min, Max [3]float32 }

// BoxOf returns a Box that contains b, clamped to Limit.
func BoxOf(b geom.AABB) (box Box) {
	box.Set(b.Min, b.Max)
	return box
}

// Set is BoxOf in place, for hot paths: Go copies a struct this large through memory, and stalls on its stores.
func (b *Box) Set(low, high geom.Vec3) {
	b.Min[0], b.Min[1], b.Min[2] = below(low.X), below(low.Y), below(low.Z)
	b.Max[0], b.Max[1], b.Max[2] = -below(-high.X), -below(-high.Y), -below(-high.Z)
}

// below returns a float32 that is at most x and within two units in the last place of it.
func below(x float64) float32 {
	size := math.Abs(x)
	if size < Limit/2 {
		return float32(x - float64(size*0x1p-23) - 0x1p-100)
	}
	if x > 0 {
		return Limit / 4
	}
	return -Limit
}

// AABB returns the box in double precision.
func (b Box) AABB() geom.AABB {
	return geom.AABB{
		Min: geom.Vec3{X: float64(b.Min[0]), Y: float64(b.Min[1]), Z: float64(b.Min[2])},
		Max: geom.Vec3{X: float64(b.Max[0]), Y: float64(b.Max[1]), Z: float64(b.Max[2])},
	}
}

// Overlaps reports whether the boxes share a point.
func (b Box) Overlaps(o Box) bool {
	return b.Min[0] <= o.Max[0] && o.Min[0] <= b.Max[0] &&
		b.Min[2] <= o.Max[2] && o.Min[2] <= b.Max[2] &&
		b.Min[1] <= o.Max[1] && o.Min[1] <= b.Max[1]
}

// Contains reports whether o lies wholly inside b.
func (b Box) Contains(o Box) bool {
	return b.Min[0] <= o.Min[0] && o.Max[0] <= b.Max[0] &&
		b.Min[1] <= o.Min[1] && o.Max[1] <= b.Max[1] &&
		b.Min[2] <= o.Min[2] && o.Max[2] <= b.Max[2]
}

// Grow enlarges b to contain o.
func (b *Box) Grow(o *Box) {
	for axis := range 3 {
		b.Min[axis] = min(b.Min[axis], o.Min[axis])
		b.Max[axis] = max(b.Max[axis], o.Max[axis])
	}
}

// Area returns half the surface area, which is in proportion to the chance that a query meets the box.
func (b *Box) Area() float32 {
	x, y, z := b.Max[0]-b.Min[0], b.Max[1]-b.Min[1], b.Max[2]-b.Min[2]
	return float32(x*(y+z)) + float32(y*z)
}

// Valid reports whether the box is the right way out and within Limit.
func (b *Box) Valid() bool {
	for axis := range 3 {
		if ok := -Limit <= b.Min[axis] && b.Min[axis] <= b.Max[axis] && b.Max[axis] <= Limit; !ok {
			return false
		}
	}
	return true
}
