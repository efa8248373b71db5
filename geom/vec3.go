package geom

import "math"

// The conversions in this package that look idle round a value. They stop the
// compiler from fusing a product, ours or an inlined caller's, with a sum.

// Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float64 }

// V returns the vector (x, y, z).
func V(x, y, z float64) Vec3 { return Vec3{x, y, z} }

// Add returns v + u.
func (v Vec3) Add(u Vec3) Vec3 {
	return Vec3{float64(v.X) + float64(u.X), float64(v.Y) + float64(u.Y), float64(v.Z) + float64(u.Z)}
}

// Sub returns v - u.
func (v Vec3) Sub(u Vec3) Vec3 {
	return Vec3{float64(v.X) - float64(u.X), float64(v.Y) - float64(u.Y), float64(v.Z) - float64(u.Z)}
}

// Neg returns -v.
func (v Vec3) Neg() Vec3 { return Vec3{-v.X, -v.Y, -v.Z} }

// Scale returns v times s.
func (v Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(v.X * s), float64(v.Y * s), float64(v.Z * s)}
}

// AddScaled returns v + u*s.
func (v Vec3) AddScaled(u Vec3, s float64) Vec3 {
	return Vec3{float64(v.X) + float64(u.X*s), float64(v.Y) + float64(u.Y*s), float64(v.Z) + float64(u.Z*s)}
}

// Mul multiplies component by component.
func (v Vec3) Mul(u Vec3) Vec3 {
	return Vec3{float64(v.X * u.X), float64(v.Y * u.Y), float64(v.Z * u.Z)}
}

// Dot returns the dot product.
func (v Vec3) Dot(u Vec3) float64 { return float64(v.X*u.X) + float64(v.Y*u.Y) + float64(v.Z*u.Z) }

// Cross returns the cross product.
func (v Vec3) Cross(u Vec3) Vec3 {
	return Vec3{
		float64(v.Y*u.Z) - float64(v.Z*u.Y),
		float64(v.Z*u.X) - float64(v.X*u.Z),
		float64(v.X*u.Y) - float64(v.Y*u.X),
	}
}

// LenSq returns the squared length.
func (v Vec3) LenSq() float64 { return v.Dot(v) }

// Len returns the length.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance between two points.
func (v Vec3) Dist(u Vec3) float64 { return v.Sub(u).Len() }

// Normalize returns v at length 1, or the zero vector if v has no length.
func (v Vec3) Normalize() Vec3 {
	l := v.Len()
	if l == 0 {
		return Vec3{}
	}
	return Vec3{v.X / l, v.Y / l, v.Z / l}
}

// ClampLen shortens v to at most limit.
func (v Vec3) ClampLen(limit float64) Vec3 {
	if l := v.Len(); l > limit {
		return v.Scale(limit / l)
	}
	return v
}

// Lerp returns v at t = 0 and u at t = 1.
func (v Vec3) Lerp(u Vec3, t float64) Vec3 {
	return Vec3{Lerp(v.X, u.X, t), Lerp(v.Y, u.Y, t), Lerp(v.Z, u.Z, t)}
}

// Min returns the smaller of each component.
func (v Vec3) Min(u Vec3) Vec3 { return Vec3{min(v.X, u.X), min(v.Y, u.Y), min(v.Z, u.Z)} }

// Max returns the larger of each component.
func (v Vec3) Max(u Vec3) Vec3 { return Vec3{max(v.X, u.X), max(v.Y, u.Y), max(v.Z, u.Z)} }

// Abs returns the magnitude of each component.
func (v Vec3) Abs() Vec3 { return Vec3{math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)} }

// Perpendicular returns some unit vector at a right angle to v.
func (v Vec3) Perpendicular() Vec3 {
	if math.Abs(v.X) > math.Abs(v.Z) {
		return Vec3{-v.Y, v.X, 0}.Normalize()
	}
	return Vec3{0, -v.Z, v.Y}.Normalize()
}

// IsFinite reports whether no component is NaN or infinite.
func (v Vec3) IsFinite() bool { return IsFinite(v.X) && IsFinite(v.Y) && IsFinite(v.Z) }
