package physics

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// A fence is a few half-spaces, each holding the points p with normal·p >= offset. Solving for all at once, rather than
// sliding along one after another, gives a character in a corner one exact place to rest.
type fence struct {
	normals [6]geom.Vec3
	offsets [6]float64
	count   int
}

// add ignores a half-space that there is no room for.
func (f *fence) add(normal geom.Vec3, offset float64) {
	if f.count < len(f.normals) {
		f.normals[f.count], f.offsets[f.count] = normal, offset
		f.count++
	}
}

func (f *fence) holds(p geom.Vec3) bool {
	for i, n := range f.normals[:f.count] {
		if n.Dot(p) < f.offsets[i]-1e-9 {
			return false
		}
	}
	return true
}

// nearest returns the point inside the fence that is nearest to p, or false if there is none. It lies on at most three
// of the planes, so all such choices are tried.
func (f *fence) nearest(p geom.Vec3) (best geom.Vec3, ok bool) {
	if f.holds(p) {
		return p, true
	}
	least := math.MaxFloat64
	// onto moves a point along a direction to plane i, and considers the result.
	onto := func(i int, point, direction geom.Vec3) (geom.Vec3, bool) {
		rate := f.normals[i].Dot(direction)
		if math.Abs(rate) < 1e-8 {
			return point, false
		}
		point = point.AddScaled(direction, (f.offsets[i]-f.normals[i].Dot(point))/rate)
		if d := point.Sub(p).LenSq(); d < least && f.holds(point) {
			best, least, ok = point, d, true
		}
		return point, true
	}
	for i, n := range f.normals[:f.count] {
		onPlane, _ := onto(i, p, n)
		for j := range i {
			crease := n.Cross(f.normals[j])
			onCrease, meet := onto(j, onPlane, crease.Cross(n))
			for k := 0; k < j && meet; k++ {
				onto(k, onCrease, crease)
			}
		}
	}
	return best, ok
}
