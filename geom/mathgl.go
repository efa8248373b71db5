package geom

import "github.com/go-gl/mathgl/mgl32"

// Mgl converts to mathgl, for presentation only. Subtract the camera's position
// first: float32 has 1 mm steps at 10 km.
func (v Vec3) Mgl() mgl32.Vec3 { return mgl32.Vec3{float32(v.X), float32(v.Y), float32(v.Z)} }

// Mgl converts to mathgl, for presentation only.
func (q Quat) Mgl() mgl32.Quat { return mgl32.Quat{W: float32(q.W), V: Vec3{q.X, q.Y, q.Z}.Mgl()} }

// Vec3FromMgl converts from mathgl.
func Vec3FromMgl(v mgl32.Vec3) Vec3 { return Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// QuatFromMgl converts from mathgl.
func QuatFromMgl(q mgl32.Quat) Quat {
	return Quat{float64(q.V[0]), float64(q.V[1]), float64(q.V[2]), float64(q.W)}
}
