package assets

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// Transform scales, then rotates, then moves.
type Transform struct {
	Position geom.Vec3
	Rotation geom.Quat
	Scale    geom.Vec3
}

// Affine is a 3x4 matrix: the images of the three axes and of the origin. Unlike a Transform it
// can hold the shear that an uneven scale puts on a turned child.
type Affine struct{ X, Y, Z, Position geom.Vec3 }

// IdentityAffine changes nothing.
var IdentityAffine = Affine{X: geom.Vec3{X: 1}, Y: geom.Vec3{Y: 1}, Z: geom.Vec3{Z: 1}}

var identityTransform = Transform{Rotation: geom.Quat{W: 1}, Scale: geom.Vec3{X: 1, Y: 1, Z: 1}}

// Affine returns the transform as a matrix.
func (t Transform) Affine() Affine {
	q := t.Rotation
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x2), float64(q.Y*y2), float64(q.Z*z2)
	xy, xz, yz := float64(q.X*y2), float64(q.X*z2), float64(q.Y*z2)
	wx, wy, wz := float64(q.W*x2), float64(q.W*y2), float64(q.W*z2)
	return Affine{
		X:        geom.Vec3{X: 1 - yy - zz, Y: xy + wz, Z: xz - wy}.Scale(t.Scale.X),
		Y:        geom.Vec3{X: xy - wz, Y: 1 - xx - zz, Z: yz + wx}.Scale(t.Scale.Y),
		Z:        geom.Vec3{X: xz + wy, Y: yz - wx, Z: 1 - xx - yy}.Scale(t.Scale.Z),
		Position: t.Position,
	}
}

// Vector applies the matrix to a direction.
func (a *Affine) Vector(v geom.Vec3) geom.Vec3 {
	return a.X.Scale(v.X).Add(a.Y.Scale(v.Y)).Add(a.Z.Scale(v.Z))
}

// Point applies the matrix to a position.
func (a *Affine) Point(p geom.Vec3) geom.Vec3 { return a.Vector(p).Add(a.Position) }

// Mul returns the matrix that applies b, then a.
func (a *Affine) Mul(b *Affine) Affine {
	return Affine{a.Vector(b.X), a.Vector(b.Y), a.Vector(b.Z), a.Point(b.Position)}
}

// Inverse returns the inverse, or false if the matrix flattens space.
func (a *Affine) Inverse() (Affine, bool) {
	x, y, z := a.Y.Cross(a.Z), a.Z.Cross(a.X), a.X.Cross(a.Y)
	k := 1 / a.X.Dot(x)
	if math.IsInf(k, 0) || math.IsNaN(k) {
		return IdentityAffine, false
	}
	inv := Affine{
		X: geom.Vec3{X: x.X, Y: y.X, Z: z.X}.Scale(k),
		Y: geom.Vec3{X: x.Y, Y: y.Y, Z: z.Y}.Scale(k),
		Z: geom.Vec3{X: x.Z, Y: y.Z, Z: z.Z}.Scale(k),
	}
	inv.Position = inv.Vector(a.Position).Scale(-1)
	return inv, true
}

// Box returns the smallest axis-aligned box that holds the transformed b.
func (a *Affine) Box(b geom.AABB) geom.AABB {
	centre, half := a.Point(b.Min.Add(b.Max).Scale(0.5)), b.Max.Sub(b.Min).Scale(0.5)
	reach := abs(a.X).Scale(half.X).Add(abs(a.Y).Scale(half.Y)).Add(abs(a.Z).Scale(half.Z))
	return geom.AABB{Min: centre.Sub(reach), Max: centre.Add(reach)}
}

func abs(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: math.Abs(v.X), Y: math.Abs(v.Y), Z: math.Abs(v.Z)}
}

// Transform splits the matrix up, dropping any shear. A mirroring matrix gets a negative X scale.
func (a *Affine) Transform() Transform {
	t := identityTransform
	t.Position = a.Position
	t.Scale = geom.Vec3{X: math.Sqrt(a.X.Dot(a.X)), Y: math.Sqrt(a.Y.Dot(a.Y)), Z: math.Sqrt(a.Z.Dot(a.Z))}
	if a.X.Dot(a.Y.Cross(a.Z)) < 0 {
		t.Scale.X = -t.Scale.X
	}
	x, y, z := a.X.Scale(1/t.Scale.X), a.Y.Scale(1/t.Scale.Y), a.Z.Scale(1/t.Scale.Z)
	// One flattened axis follows from the other two.
	switch {
	case t.Scale.X == 0:
		x = y.Cross(z)
	case t.Scale.Y == 0:
		y = z.Cross(x)
	case t.Scale.Z == 0:
		z = x.Cross(y)
	}
	// Build on the largest component, which keeps the others accurate.
	var q geom.Quat
	switch trace := x.X + y.Y + z.Z; {
	case math.IsNaN(trace):
		return t
	case trace > 0:
		q = geom.Quat{X: y.Z - z.Y, Y: z.X - x.Z, Z: x.Y - y.X, W: 1 + trace}
	case x.X > y.Y && x.X > z.Z:
		q = geom.Quat{X: 1 + x.X - y.Y - z.Z, Y: x.Y + y.X, Z: z.X + x.Z, W: y.Z - z.Y}
	case y.Y > z.Z:
		q = geom.Quat{X: x.Y + y.X, Y: 1 + y.Y - x.X - z.Z, Z: y.Z + z.Y, W: z.X - x.Z}
	default:
		q = geom.Quat{X: z.X + x.Z, Y: y.Z + z.Y, Z: 1 + z.Z - x.X - y.Y, W: x.Y - y.X}
	}
	t.Rotation = unitQuat(q)
	return t
}

// unitQuat normalises q; what cannot be normalised becomes the identity.
func unitQuat(q geom.Quat) geom.Quat {
	n := math.Sqrt(float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z) + float64(q.W*q.W))
	if !(n > 0) || math.IsInf(n, 0) {
		return geom.Quat{W: 1}
	}
	return geom.Quat{X: q.X / n, Y: q.Y / n, Z: q.Z / n, W: q.W / n}
}

// unit normalises v; what cannot be normalised becomes fallback.
func unit(v, fallback geom.Vec3) geom.Vec3 {
	n := math.Sqrt(v.Dot(v))
	if !(n > 1e-30) || math.IsInf(n, 0) {
		return fallback
	}
	return v.Scale(1 / n)
}
