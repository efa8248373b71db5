package lane

import "fmt"

// Vec is a 3D vector for each item.
type Vec [3]F

// Quat is a quaternion for each item.
type Quat struct {
	V Vec
	W F
}

// Sym is a symmetric 3x3 matrix for each item: xx, xy, xz, yy, yz, zz.
type Sym [6]F

// A Getter reads one value by name: Program.Load, Program.Uniform or Record.Get.
type Getter func(name string) F

// A Setter writes one value by name: Program.Store or Record.Set.
type Setter func(name string, v F)

// At is the name of element i of an array.
func At(name string, i int) string { return fmt.Sprintf("%s[%d]", name, i) }

// Vec reads three elements.
func (get Getter) Vec(name string) Vec { return Each(func(i int) F { return get(At(name, i)) }) }

// Quat reads four elements.
func (get Getter) Quat(name string) Quat { return Quat{get.Vec(name), get(At(name, 3))} }

// Sym reads six elements.
func (get Getter) Sym(name string) (m Sym) {
	for i := range m {
		m[i] = get(At(name, i))
	}
	return m
}

// Vec writes three elements.
func (set Setter) Vec(name string, v Vec) { set.all(name, v[:]) }

// Quat writes four elements.
func (set Setter) Quat(name string, q Quat) { set.all(name, append(q.V[:], q.W)) }

// Sym writes six elements.
func (set Setter) Sym(name string, m Sym) { set.all(name, m[:]) }

func (set Setter) all(name string, values []F) {
	for i, v := range values {
		set(At(name, i), v)
	}
}

// Each builds a vector from its components.
func Each(component func(i int) F) Vec { return Vec{component(0), component(1), component(2)} }

// Zero is the zero vector.
func (p *Program) Zero() Vec { return Each(func(int) F { return p.Const(0) }) }

// Axis is the unit vector along axis i.
func (p *Program) Axis(i int) Vec {
	v := p.Zero()
	v[i] = p.Const(1)
	return v
}

// Add is a + b.
func (a Vec) Add(b Vec) Vec { return Each(func(i int) F { return a[i].Add(b[i]) }) }

// Sub is a - b.
func (a Vec) Sub(b Vec) Vec { return Each(func(i int) F { return a[i].Sub(b[i]) }) }

// Mul multiplies component by component.
func (a Vec) Mul(b Vec) Vec { return Each(func(i int) F { return a[i].Mul(b[i]) }) }

// Scale is a * s.
func (a Vec) Scale(s F) Vec { return Each(func(i int) F { return a[i].Mul(s) }) }

// AddScaled is a + b*s.
func (a Vec) AddScaled(b Vec, s F) Vec { return Each(func(i int) F { return a[i].Add(b[i].Mul(s)) }) }

// Tidy is F.Tidy on each component.
func (a Vec) Tidy() Vec { return Each(func(i int) F { return a[i].Tidy() }) }

// Dot is the dot product.
func (a Vec) Dot(b Vec) F { return a[0].Mul(b[0]).Add(a[1].Mul(b[1])).Add(a[2].Mul(b[2])) }

// Cross is the cross product.
func (a Vec) Cross(b Vec) Vec {
	return Each(func(i int) F {
		j, k := (i+1)%3, (i+2)%3
		return a[j].Mul(b[k]).Sub(a[k].Mul(b[j]))
	})
}

// Len is the length.
func (a Vec) Len() F { return a.Dot(a).Sqrt() }

// ClampLen shortens a to at most limit.
func (a Vec) ClampLen(limit F) Vec {
	length := a.Len()
	return a.Scale(limit.Less(length).Select(limit.Div(length), limit.Const(1)))
}

// Tangents completes a unit vector to a right-handed basis (Duff et al.,
// "Building an Orthonormal Basis, Revisited", 2017).
func (a Vec) Tangents() (Vec, Vec) {
	x, y, z := a[0], a[1], a[2]
	sign := z.Less(z.Const(0)).Select(z.Const(-1), z.Const(1))
	k := z.Const(-1).Div(sign.Add(z))
	xy := x.Mul(y).Mul(k)
	return Vec{sign.Mul(x).Mul(x).Mul(k).Plus(1), sign.Mul(xy), sign.Mul(x).Neg()},
		Vec{xy, sign.Add(y.Mul(y).Mul(k)), y.Neg()}
}

// Mul is the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{q.V.Cross(r.V).AddScaled(r.V, q.W).AddScaled(q.V, r.W), q.W.Mul(r.W).Sub(q.V.Dot(r.V))}
}

// Inverse is the opposite of a unit rotation.
func (q Quat) Inverse() Quat { return Quat{Each(func(i int) F { return q.V[i].Neg() }), q.W} }

// Normalize scales q to unit length.
func (q Quat) Normalize() Quat {
	scale := q.V.Dot(q.V).Add(q.W.Mul(q.W)).Sqrt().Inverse()
	return Quat{q.V.Scale(scale), q.W.Mul(scale)}
}

// Rotate turns v by q.
func (q Quat) Rotate(v Vec) Vec {
	t := q.V.Cross(v)
	t = t.Add(t)
	return v.AddScaled(t, q.W).Add(q.V.Cross(t))
}

// Axis is axis i turned by q.
func (q Quat) Axis(i int) Vec { return q.Rotate(q.W.p.Axis(i)) }

var symIndex = [3][3]int{{0, 1, 2}, {1, 3, 4}, {2, 4, 5}}

// SymOf builds a symmetric matrix from its upper triangle.
func SymOf(element func(i, j int) F) (m Sym) {
	for i := range 3 {
		for j := i; j < 3; j++ {
			m[symIndex[i][j]] = element(i, j)
		}
	}
	return m
}

// ZeroSym is the zero matrix.
func (p *Program) ZeroSym() Sym { return SymOf(func(int, int) F { return p.Const(0) }) }

// Row is row i, which is also column i.
func (m Sym) Row(i int) Vec { return Each(func(j int) F { return m[symIndex[i][j]] }) }

// Apply is m * v.
func (m Sym) Apply(v Vec) Vec { return Each(func(i int) F { return m.Row(i).Dot(v) }) }

// Add is m + n.
func (m Sym) Add(n Sym) Sym { return SymOf(func(i, j int) F { return m.Row(i)[j].Add(n.Row(i)[j]) }) }

// AddOuter is m + s v vᵀ.
func (m Sym) AddOuter(v Vec, s F) Sym {
	return SymOf(func(i, j int) F { return m.Row(i)[j].Add(v[i].Mul(s).Mul(v[j])) })
}

// Trace is the sum of the diagonal.
func (m Sym) Trace() F { return m[0].Add(m[3]).Add(m[5]) }
