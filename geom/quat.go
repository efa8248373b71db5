package geom

import "math"

// Quat is a rotation, as a unit quaternion. The zero value is not a rotation:
// start from [Identity].
type Quat struct{ X, Y, Z, W float64 }

// Identity returns the rotation that turns nothing.
func Identity() Quat { return Quat{W: 1} }

// AxisAngle returns a counter-clockwise turn about axis, which need not be of
// unit length.
func AxisAngle(axis Vec3, angle float64) Quat {
	if axis == (Vec3{}) {
		return Identity()
	}
	sin, cos := Sincos(float64(angle * 0.5))
	v := axis.Normalize().Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// Euler returns a roll about Z, then a pitch about X, then a yaw about Y.
// Positive yaw turns left and positive pitch looks up.
func Euler(yaw, pitch, roll float64) Quat {
	return AxisAngle(Vec3{Y: 1}, yaw).Mul(AxisAngle(Vec3{X: 1}, pitch)).Mul(AxisAngle(Vec3{Z: 1}, roll))
}

// LookRotation turns -Z to forward, keeping +Y as near to up as it can.
func LookRotation(forward, up Vec3) Quat {
	z := forward.Normalize().Neg()
	if z == (Vec3{}) {
		return Identity()
	}
	x := up.Cross(z)
	if x.LenSq() < 1e-24 {
		x = z.Perpendicular()
	}
	x = x.Normalize()
	return Mat3{x, z.Cross(x), z}.Quat()
}

// RotationBetween returns the shortest turn from one direction to another.
func RotationBetween(from, to Vec3) Quat {
	from, to = from.Normalize(), to.Normalize()
	w := 1 + from.Dot(to)
	axis := from.Cross(to)
	if w < 1e-14 {
		axis, w = from.Perpendicular(), 0
	}
	return Quat{axis.X, axis.Y, axis.Z, w}.Normalize()
}

// Mul returns the rotation that applies r, then q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		float64(q.W*r.X) + float64(q.X*r.W) + float64(q.Y*r.Z) - float64(q.Z*r.Y),
		float64(q.W*r.Y) + float64(q.Y*r.W) + float64(q.Z*r.X) - float64(q.X*r.Z),
		float64(q.W*r.Z) + float64(q.Z*r.W) + float64(q.X*r.Y) - float64(q.Y*r.X),
		float64(q.W*r.W) - float64(q.X*r.X) - float64(q.Y*r.Y) - float64(q.Z*r.Z),
	}
}

// Inverse returns the opposite rotation.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Dot returns the four-dimensional dot product.
func (q Quat) Dot(r Quat) float64 {
	return float64(q.X*r.X) + float64(q.Y*r.Y) + float64(q.Z*r.Z) + float64(q.W*r.W)
}

// Normalize returns q at length 1, or the identity if q has no length.
func (q Quat) Normalize() Quat {
	l := math.Sqrt(q.Dot(q))
	if l == 0 {
		return Identity()
	}
	return q.scale(1 / l)
}

func (q Quat) scale(s float64) Quat {
	return Quat{float64(q.X * s), float64(q.Y * s), float64(q.Z * s), float64(q.W * s)}
}

func (q Quat) add(r Quat) Quat { return Quat{q.X + r.X, q.Y + r.Y, q.Z + r.Z, q.W + r.W} }

// Rotate turns v by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := Vec3{q.X, q.Y, q.Z}
	t := axis.Cross(v)
	t = t.Add(t)
	return v.AddScaled(t, q.W).Add(axis.Cross(t))
}

// Unrotate turns v by the inverse of q.
func (q Quat) Unrotate(v Vec3) Vec3 { return q.Inverse().Rotate(v) }

// Nlerp blends towards r along the shortest arc. It is cheaper than
// [Quat.Slerp], and uneven in speed only over wide angles.
func (q Quat) Nlerp(r Quat, t float64) Quat {
	return q.scale(1 - float64(t)).add(r.scale(math.Copysign(1, q.Dot(r)) * t)).Normalize()
}

// Slerp blends towards r along the shortest arc at constant angular speed.
// Outside 0 to 1 it carries on along the arc.
func (q Quat) Slerp(r Quat, t float64) Quat {
	cos := q.Dot(r)
	if cos < 0 {
		r, cos = r.scale(-1), -cos
	}
	if cos > 1-1e-9 {
		return q.Nlerp(r, t)
	}
	angle := Acos(cos)
	return q.scale(Sin(float64((1 - t) * angle))).add(r.scale(Sin(float64(t * angle)))).Normalize()
}

// AxisAngle returns the unit axis and the angle, from 0 to π.
func (q Quat) AxisAngle() (axis Vec3, angle float64) {
	if q.W < 0 {
		q = q.scale(-1)
	}
	axis = Vec3{q.X, q.Y, q.Z}
	sin := axis.Len()
	if sin == 0 {
		return Vec3{X: 1}, 0
	}
	return axis.Normalize(), float64(2 * Atan2(sin, q.W))
}

// Mat3 returns the rotation as a matrix.
func (q Quat) Mat3() Mat3 {
	x, y, z := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x), float64(q.Y*y), float64(q.Z*z)
	xy, xz, yz := float64(q.X*y), float64(q.X*z), float64(q.Y*z)
	wx, wy, wz := float64(q.W*x), float64(q.W*y), float64(q.W*z)
	return Mat3{
		Vec3{1 - (yy + zz), xy + wz, xz - wy},
		Vec3{xy - wz, 1 - (xx + zz), yz + wx},
		Vec3{xz + wy, yz - wx, 1 - (xx + yy)},
	}
}

// IsFinite reports whether no component is NaN or infinite.
func (q Quat) IsFinite() bool { return Vec3{q.X, q.Y, q.Z}.IsFinite() && IsFinite(q.W) }
