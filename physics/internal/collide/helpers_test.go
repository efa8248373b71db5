package collide

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
)

const margin = 0.02

func must(s Shape, err error) Shape {
	if err != nil {
		panic(err)
	}
	return s
}

func ball(radius float64) Shape { return Shape{Kind: Sphere, Size: vec{X: radius}} }

func box(x, y, z float64) Shape { return Shape{Kind: Box, Size: geom.V(x/2, y/2, z/2)} }

func rod(kind Kind, radius, halfLength float64) Shape {
	return Shape{Kind: kind, Size: vec{X: radius, Y: halfLength}}
}

func at(x, y, z float64) *geom.Pose {
	p := geom.PoseAt(geom.V(x, y, z))
	return &p
}

// frustum is a twelve-point hull whose sides are not quite flat, as typed coordinates give.
func frustum() Shape {
	var points []vec
	for _, ring := range [2][2]float64{{0.42, -0.2}, {0.28, 0.3}} {
		for i := range 6 {
			sin, cos := geom.Sincos(float64(i) * math.Pi / 3)
			points = append(points, geom.V(math.Round(ring[0]*cos*1e4)/1e4, ring[1], math.Round(ring[0]*sin*1e4)/1e4))
		}
	}
	return must(NewHull(points))
}

var (
	convexKinds = []Kind{Sphere, Capsule, Box, Cylinder, Hull}
	kindNames   = []string{"none", "sphere", "capsule", "box", "cylinder", "hull", "mesh", "heightField", "compound"}
)

func randomShape(r *geom.Rand, kind Kind) Shape {
	size := func() float64 { return r.Range(0.1, 0.7) }
	switch kind {
	case Sphere:
		return ball(size())
	case Capsule, Cylinder:
		return rod(kind, size(), size())
	case Box:
		return box(2*size(), 2*size(), 2*size())
	case Hull:
		points, stretch := make([]vec, 6+r.IntN(20)), geom.V(size(), size(), size())
		for i := range points {
			points[i] = r.Direction().Mul(stretch)
		}
		return must(NewHull(points))
	case Compound:
		children := make([]Child, 2+r.IntN(5))
		for i := range children {
			children[i] = Child{randomShape(r, convexKinds[r.IntN(5)]), geom.Pose{Position: r.Direction(), Rotation: r.Rotation()}}
		}
		return must(NewCompound(children))
	}
	def := HeightFieldDef{Heights: make([]float64, 7*6), Columns: 7, CellX: size(), CellZ: size()}
	for i := range def.Heights {
		def.Heights[i] = r.Range(-0.2, 0.2)
	}
	field := must(NewHeightField(def))
	if kind == Mesh {
		field = asMesh(field)
	}
	return must(field.Scaled(splat(r.Range(0.5, 2))))
}

// asMesh returns a shape's drawn triangles as a mesh, with no vertex shared.
func asMesh(s Shape) Shape {
	var def MeshDef
	s.Triangles(func(corners, _ [3]vec) {
		first := uint32(len(def.Vertices))
		def.Vertices, def.Triangles = append(def.Vertices, corners[:]...), append(def.Triangles, [3]uint32{first, first + 1, first + 2})
	})
	return must(NewMesh(def))
}

func ground(side int, height func(x, z float64) float64) Shape {
	def := HeightFieldDef{Columns: side + 1, CellX: 1, CellZ: 1}
	for i := range (side + 1) * (side + 1) {
		def.Heights = append(def.Heights, height(float64(i%(side+1)-side/2), float64(i/(side+1)-side/2)))
	}
	return must(NewHeightField(def))
}

func placed(s *Shape, p *geom.Pose) *convex {
	var f frame
	var c convex
	f.set(p.Rotation, p.Position)
	c.set(s, &f)
	return &c
}

// searchSeparation finds the greatest separation over all directions by trying them, sharing only the support
// functions with the code under test. It is the distance, or minus the depth.
func searchSeparation(r *geom.Rand, a, b *convex) float64 {
	best, most := unitY, -math.MaxFloat64
	for step := 2.0; step > 1e-5; step *= 0.7 {
		for range 30 + int(100*step) {
			n := along(best, r.Direction(), step).Normalize()
			if separation := separationAlong(a, b, n); separation > most {
				best, most = n, separation
			}
		}
	}
	return most
}

// poseAtGap turns b at random and brings it up to a until about gap is left.
func poseAtGap(r *geom.Rand, a *Shape, pa *geom.Pose, b *Shape, gap float64) *geom.Pose {
	pb := &geom.Pose{Position: along(pa.Position, r.Direction(), 8), Rotation: r.Rotation()}
	if r.IntN(4) == 0 {
		pb.Rotation = pa.Rotation.Mul(geom.AxisAngle(r.Direction(), float64(r.IntN(2))*r.Range(0, 0.03)))
	}
	toward := pa.Apply(a.centre()).Sub(pb.Apply(b.centre()))
	hit, _ := castShape(b, pb, toward, a, pa, 1)
	pb.Position = along(along(pb.Position, toward, hit.Fraction), hit.Normal, gap)
	return pb
}

func leastSeparation(manifolds []Manifold) float64 {
	least := math.Inf(1)
	for _, m := range manifolds {
		for _, p := range m.Points[:m.Count] {
			least = min(least, p.Separation)
		}
	}
	return least
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.7g, want %.7g ± %g", what, got, want, tolerance)
	}
}

func eachConvexPair(t *testing.T, test func(t *testing.T, r *geom.Rand, a, b Kind)) {
	for _, a := range convexKinds {
		for _, b := range convexKinds {
			r := geom.NewRand(uint64(a)<<8 | uint64(b))
			t.Run(kindNames[a]+"-"+kindNames[b], func(t *testing.T) { test(t, &r, a, b) })
		}
	}
}

func castShape(a *Shape, pa *geom.Pose, translation vec, b *Shape, pb *geom.Pose, limit float64) (hit Hit, ok bool) {
	ok = ShapeCast(a, pa, translation, b, pb, limit, &hit)
	return hit, ok
}

func castRay(s *Shape, p *geom.Pose, origin, translation vec, limit float64) (hit Hit, ok bool) {
	ok = RayCast(s, p, origin, translation, limit, &hit)
	return hit, ok
}
