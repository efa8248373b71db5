package geom

import "math"

// Ray is a half-line. Distances along it are in lengths of Direction.
type Ray struct{ Origin, Direction Vec3 }

// At returns the point at distance t.
func (r Ray) At(t float64) Vec3 { return r.Origin.AddScaled(r.Direction, t) }

// HitAABB returns where the ray enters b: 0 if it starts inside.
func (r Ray) HitAABB(b AABB) (t float64, ok bool) {
	enter, leave := 0.0, math.Inf(1)
	for _, slab := range [3][3]float64{
		{b.Min.X - r.Origin.X, b.Max.X - r.Origin.X, r.Direction.X},
		{b.Min.Y - r.Origin.Y, b.Max.Y - r.Origin.Y, r.Direction.Y},
		{b.Min.Z - r.Origin.Z, b.Max.Z - r.Origin.Z, r.Direction.Z},
	} {
		low, high, speed := slab[0], slab[1], slab[2]
		switch {
		case speed > 0:
			enter, leave = max(enter, low/speed), min(leave, high/speed)
		case speed < 0:
			enter, leave = max(enter, high/speed), min(leave, low/speed)
		case low > 0 || high < 0:
			return 0, false
		}
	}
	return enter, enter <= leave
}

// HitPlane returns where the ray crosses the plane through point.
func (r Ray) HitPlane(point, normal Vec3) (t float64, ok bool) {
	t = point.Sub(r.Origin).Dot(normal) / r.Direction.Dot(normal)
	if t >= 0 && IsFinite(t) {
		return t, true
	}
	return 0, false
}

// HitTriangle returns where the ray crosses a triangle, from either side.
func (r Ray) HitTriangle(a, b, c Vec3) (t float64, ok bool) {
	a, b, c = a.Sub(r.Origin), b.Sub(r.Origin), c.Sub(r.Origin)
	u, v, w := r.Direction.Dot(a.Cross(b)), r.Direction.Dot(b.Cross(c)), r.Direction.Dot(c.Cross(a))
	if min(u, v, w) < 0 && max(u, v, w) > 0 {
		return 0, false
	}
	return Ray{Direction: r.Direction}.HitPlane(a, b.Sub(a).Cross(c.Sub(a)))
}
