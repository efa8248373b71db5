package geom

// Mat3 is a 3x3 matrix given by its columns: the images of the three axes.
type Mat3 struct{ X, Y, Z Vec3 }

// Diagonal returns the matrix that scales each axis by d.
func Diagonal(d Vec3) Mat3 { return Mat3{Vec3{X: d.X}, Vec3{Y: d.Y}, Vec3{Z: d.Z}} }

// MulVec returns m times v.
func (m Mat3) MulVec(v Vec3) Vec3 { return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z) }

// Mul returns the matrix that applies n, then m.
func (m Mat3) Mul(n Mat3) Mat3 { return Mat3{m.MulVec(n.X), m.MulVec(n.Y), m.MulVec(n.Z)} }

// Add returns m + n.
func (m Mat3) Add(n Mat3) Mat3 { return Mat3{m.X.Add(n.X), m.Y.Add(n.Y), m.Z.Add(n.Z)} }

// Scale returns m times s.
func (m Mat3) Scale(s float64) Mat3 { return Mat3{m.X.Scale(s), m.Y.Scale(s), m.Z.Scale(s)} }

// Transpose swaps rows and columns.
func (m Mat3) Transpose() Mat3 {
	return Mat3{Vec3{m.X.X, m.Y.X, m.Z.X}, Vec3{m.X.Y, m.Y.Y, m.Z.Y}, Vec3{m.X.Z, m.Y.Z, m.Z.Z}}
}

// Det returns the determinant.
func (m Mat3) Det() float64 { return m.X.Dot(m.Y.Cross(m.Z)) }

// Inverse returns the inverse, or the zero matrix if there is none.
func (m Mat3) Inverse() Mat3 {
	det := m.Det()
	if det == 0 {
		return Mat3{}
	}
	return Mat3{m.Y.Cross(m.Z), m.Z.Cross(m.X), m.X.Cross(m.Y)}.Transpose().Scale(1 / det)
}

// Quat returns the rotation of a matrix whose columns are orthonormal.
func (m Mat3) Quat() Quat {
	// Each branch is the quaternion times its largest component, which avoids cancellation.
	switch {
	case m.X.X+m.Y.Y+m.Z.Z > 0:
		return Quat{m.Y.Z - m.Z.Y, m.Z.X - m.X.Z, m.X.Y - m.Y.X, 1 + m.X.X + m.Y.Y + m.Z.Z}.Normalize()
	case m.X.X >= m.Y.Y && m.X.X >= m.Z.Z:
		return Quat{1 + m.X.X - m.Y.Y - m.Z.Z, m.Y.X + m.X.Y, m.Z.X + m.X.Z, m.Y.Z - m.Z.Y}.Normalize()
	case m.Y.Y >= m.Z.Z:
		return Quat{m.Y.X + m.X.Y, 1 + m.Y.Y - m.X.X - m.Z.Z, m.Z.Y + m.Y.Z, m.Z.X - m.X.Z}.Normalize()
	}
	return Quat{m.Z.X + m.X.Z, m.Z.Y + m.Y.Z, 1 + m.Z.Z - m.X.X - m.Y.Y, m.X.Y - m.Y.X}.Normalize()
}
