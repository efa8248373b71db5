package instances

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// Matrix is an assets.Affine as the vertex shader reads a joint.
type Matrix struct{ Rows [3][4]float32 }

// MatrixOf rounds a matrix.
func MatrixOf(a *assets.Affine) Matrix {
	x, y, z, p := narrow(a.X), narrow(a.Y), narrow(a.Z), narrow(a.Position)
	return Matrix{[3][4]float32{{x[0], y[0], z[0], p[0]}, {x[1], y[1], z[1], p[1]}, {x[2], y[2], z[2], p[2]}}}
}

func (m *Matrix) column(i int) geom.Vec3 {
	return geom.Vec3{X: float64(m.Rows[0][i]), Y: float64(m.Rows[1][i]), Z: float64(m.Rows[2][i])}
}

// Affine is the inverse of MatrixOf.
func (m *Matrix) Affine() assets.Affine {
	return assets.Affine{X: m.column(0), Y: m.column(1), Z: m.column(2), Position: m.column(3)}
}

// widened returns joints as package assets takes them. They are good until the next call.
func (t *Table) widened(joints []Matrix) []assets.Affine {
	t.affines = t.affines[:0]
	for i := range joints {
		t.affines = append(t.affines, joints[i].Affine())
	}
	return t.affines
}
