package geom

import "math"

// AABB is an axis-aligned box, its faces included.
type AABB struct{ Min, Max Vec3 }

// EmptyAABB returns the box that holds nothing, from which others are grown.
func EmptyAABB() AABB {
	inf := math.Inf(1)
	return AABB{Vec3{inf, inf, inf}, Vec3{-inf, -inf, -inf}}
}

// IsEmpty reports whether b holds no point.
func (b AABB) IsEmpty() bool { return b.Min.X > b.Max.X || b.Min.Y > b.Max.Y || b.Min.Z > b.Max.Z }

// Center returns the middle of b.
func (b AABB) Center() Vec3 { return b.Min.Add(b.Max).Scale(0.5) }

// Size returns the full extent along each axis.
func (b AABB) Size() Vec3 { return b.Max.Sub(b.Min) }

// Include grows b to hold p.
func (b AABB) Include(p Vec3) AABB { return AABB{b.Min.Min(p), b.Max.Max(p)} }

// Union returns the smallest box that holds both.
func (b AABB) Union(c AABB) AABB { return AABB{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Expand moves every face outwards by margin.
func (b AABB) Expand(margin float64) AABB {
	m := Vec3{margin, margin, margin}
	return AABB{b.Min.Sub(m), b.Max.Add(m)}
}

// Contains reports whether p is in b.
func (b AABB) Contains(p Vec3) bool { return b.Overlaps(AABB{p, p}) }

// Overlaps reports whether the boxes share a point.
func (b AABB) Overlaps(c AABB) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z
}

// Placed returns the bounds of b once moved to a pose.
func (b AABB) Placed(p Pose) AABB {
	if b.IsEmpty() {
		return b
	}
	m := p.Rotation.Mat3()
	half := Mat3{m.X.Abs(), m.Y.Abs(), m.Z.Abs()}.MulVec(b.Size().Scale(0.5))
	center := m.MulVec(b.Center()).Add(p.Position)
	return AABB{center.Sub(half), center.Add(half)}
}
