package bvh

import "github.com/takt3d/takt/geom"

// MaxPlanes is the most planes of a Region.
const MaxPlanes = 8

// A Region is the part of a box that is behind some planes. The assembly relies on this layout.
type Region struct {
	Box    Box
	count  int
	planes [MaxPlanes]struct {
		normal [3]float32
		offset float32
	}
}

// Set makes the region a whole box.
func (r *Region) Set(low, high geom.Vec3) {
	r.Box.Set(low, high)
	r.count = 0
}

// Cut leaves out the points p with normal·p > offset, for a unit normal. Rounding errs towards keeping them.
func (r *Region) Cut(normal geom.Vec3, offset float64) {
	reach := float32(0)
	for axis := range 3 {
		reach += max(-r.Box.Min[axis], r.Box.Max[axis])
	}
	p := &r.planes[r.count]
	p.normal[0], p.normal[1], p.normal[2] = float32(normal.X), float32(normal.Y), float32(normal.Z)
	p.offset = float32(offset) + float32(reach*0x1p-20)
	r.count++
}

// excludes reports whether a plane has all of a slot's box in front of it. The box is first cut to the region's, so
// that the rounding is that of the region's coordinates.
func (r *Region) excludes(n *Node, slot int) bool {
	var low, high [3]float32
	for axis := range 3 {
		low[axis], high[axis] = max(n.Min[axis][slot], r.Box.Min[axis]), min(n.Max[axis][slot], r.Box.Max[axis])
	}
	for i := range r.count {
		p := &r.planes[i]
		least := func(axis int) float32 {
			return min(float32(low[axis]*p.normal[axis]), float32(high[axis]*p.normal[axis]))
		}
		if least(0)+least(1)+least(2) > p.offset {
			return true
		}
	}
	return false
}
