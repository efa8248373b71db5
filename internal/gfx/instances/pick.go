package instances

import (
	"math"
	"math/bits"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// RayCast returns the nearest shown instance on the given layers whose triangles the ray meets.
// The direction has unit length, and levels of detail are those seen from the ray's origin.
func (t *Table) RayCast(origin, direction geom.Vec3, layers uint32) (slot uint32, distance float64, normal geom.Vec3, ok bool) {
	t.Refresh()
	distance = math.Inf(1)
	ray, eye := geom.Ray{Origin: origin, Direction: direction}, narrow(origin)
	slack := 1e-6 * math.Sqrt(origin.Dot(origin))
	for _, b := range t.batches {
		if b.Layers&layers == 0 {
			continue
		}
		for _, index := range b.chunks {
			c, base := &t.chunks[index], uint32(index)*ChunkSize
			box := geom.AABB{Min: widen(c.low), Max: widen(c.high)}.Expand(float64(c.radius) + slack)
			if entry, hit := ray.HitAABB(box); !hit || entry > distance {
				continue
			}
			for m := t.cullDistance(&b.Key, &eye, base, c.live&^c.hidden); m != 0; m &= m - 1 {
				i := uint32(bits.TrailingZeros32(m))
				s := t.spheres[base+i]
				to, radius := widen([3]float32{s.x, s.y, s.z}).Sub(origin), float64(s.radius)+slack
				along := to.Dot(direction)
				if along+radius < 0 || along-radius > distance || to.Dot(to)-along*along > radius*radius {
					continue
				}
				if d, n, hit := t.raycastMesh(c, base+i, origin, direction); hit && d < distance {
					slot, distance, normal, ok = base+i, d, n, true
				}
			}
		}
	}
	return slot, distance, normal, ok
}

func (t *Table) raycastMesh(c *chunk, slot uint32, origin, direction geom.Vec3) (float64, geom.Vec3, bool) {
	placed := t.Affine(slot)
	inverse, ok := placed.Inverse()
	if !ok {
		return 0, geom.Vec3{}, false
	}
	var d Deformation
	if c.deformations != nil {
		d = c.deformations[slot%ChunkSize]
	}
	distance, n, ok := c.batch.Mesh.RayCast(inverse.Vector(origin.Sub(placed.Position)), inverse.Vector(direction), t.widened(d.Joints), d.Weights)
	// Normals go by the inverse transpose; the result faces the ray.
	n = geom.Vec3{X: inverse.X.Dot(n), Y: inverse.Y.Dot(n), Z: inverse.Z.Dot(n)}
	return distance, n.Scale(math.Copysign(1/math.Sqrt(n.Dot(n)), -n.Dot(direction))), ok
}

// Bounds returns the box around the shown instances on the given layers, or false if there is none.
func (t *Table) Bounds(layers uint32) (box geom.AABB, ok bool) {
	for _, b := range t.batches {
		if b.Layers&layers == 0 {
			continue
		}
		for _, index := range b.chunks {
			c := &t.chunks[index]
			for m := c.live &^ c.hidden; m != 0; m &= m - 1 {
				i := bits.TrailingZeros32(m)
				var joints []assets.Affine
				var weights []float32
				if c.deformations != nil {
					joints, weights = t.widened(c.deformations[i].Joints), c.deformations[i].Weights
				}
				placed := t.Affine(uint32(index)*ChunkSize + uint32(i))
				one := placed.Box(b.Mesh.DeformedBounds(joints, weights))
				if ok {
					one = one.Union(box)
				}
				box, ok = one, true
			}
		}
	}
	return box, ok
}
