package collide

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// roundSteps is the number of straight pieces in a drawn circle.
const roundSteps = 24

// Triangles visits a surface that draws the shape, counter-clockwise from outside, with a normal for each corner.
func (s *Shape) Triangles(visit func(corners, normals [3]geom.Vec3)) {
	switch s.Kind {
	case Sphere, Capsule, Cylinder, Box, Hull:
		s.solidTriangles(visit)
	case Mesh, HeightField:
		for i := range s.Data.mesh.count() {
			if a, b, c := s.Data.mesh.corners(i); hasArea(a, b, c) {
				visit(flatShaded(a.Scale(s.Size.X), b.Scale(s.Size.X), c.Scale(s.Size.X)))
			}
		}
	case Compound:
		for i := range s.Data.children {
			c := &s.Data.children[i]
			c.Shape.solidTriangles(func(corners, normals [3]vec) {
				for j := range 3 {
					corners[j], normals[j] = c.frame.apply(corners[j]), c.frame.rotate(normals[j])
				}
				visit(corners, normals)
			})
		}
	}
}

func flatShaded(a, b, c vec) (corners, normals [3]vec) {
	n := unitOr(b.Sub(a).Cross(c.Sub(a)), unitY)
	return [3]vec{a, b, c}, [3]vec{n, n, n}
}

func (s *Shape) solidTriangles(visit func(corners, normals [3]vec)) {
	var box boxPolytope
	vertices, t := box.corners[:], boxTopology
	switch s.Kind {
	case Box:
		box.resize(s.Size)
	case Hull:
		vertices, t = s.Data.hull.vertices, s.Data.hull.topology
	default:
		s.lathe(visit)
		return
	}
	for face := range len(t.loopStart) - 1 {
		for loop, i := t.loopOf(face), 2; i < len(loop); i++ {
			visit(flatShaded(vertices[loop[0]], vertices[loop[i-1]], vertices[loop[i]]))
		}
	}
}

// ring is a point of a round shape's profile in the XY plane.
type ring struct{ point, normal vec }

// profile appends a round shape's rings from bottom to top.
func (s *Shape) profile(rings []ring) []ring {
	r, h := s.Size.X, s.Size.Y
	if s.Kind == Cylinder {
		down, low, high := vec{Y: -1}, vec{X: r, Y: -h}, vec{X: r, Y: h}
		return append(rings, ring{vec{Y: -h}, down}, ring{low, down}, ring{low, unitX}, ring{high, unitX}, ring{high, unitY}, ring{vec{Y: h}, unitY})
	}
	for half, y := range [2]float64{-h, h} {
		for step := range roundSteps/4 + 1 {
			n := circle[(step+(3+half)*roundSteps/4)%roundSteps]
			rings = append(rings, ring{along(vec{Y: y}, n, r), n})
		}
	}
	return rings
}

var circle = func() (points [roundSteps]vec) {
	for i := range points {
		sin, cos := geom.Sincos(2 * math.Pi * float64(i) / roundSteps)
		points[i] = vec{X: math.Round(cos*0x1p40) / 0x1p40, Y: math.Round(sin*0x1p40) / 0x1p40} // Exact at the poles.
	}
	return points
}()

func spun(p vec, step int) vec {
	turn := circle[step%roundSteps]
	return vec{X: float64(p.X * turn.X), Y: p.Y, Z: float64(p.X * turn.Y)}
}

func (s *Shape) lathe(visit func(corners, normals [3]vec)) {
	var buffer [roundSteps]ring
	rings := s.profile(buffer[:0])
	for i := 1; i < len(rings); i++ {
		low, high := rings[i-1], rings[i]
		for step := 0; step < roundSteps && low.point != high.point; step++ {
			if low.point.X != 0 {
				visit([3]vec{spun(low.point, step), spun(high.point, step), spun(low.point, step+1)},
					[3]vec{spun(low.normal, step), spun(high.normal, step), spun(low.normal, step+1)})
			}
			if high.point.X != 0 {
				visit([3]vec{spun(low.point, step+1), spun(high.point, step), spun(high.point, step+1)},
					[3]vec{spun(low.normal, step+1), spun(high.normal, step), spun(high.normal, step+1)})
			}
		}
	}
}

// Lines visits a wire outline of the shape at a pose, without allocating.
func (s *Shape) Lines(p *geom.Pose, visit func(from, to geom.Vec3)) {
	var f frame
	f.set(p.Rotation, p.Position)
	if s.isSurface() {
		for i := range s.Data.mesh.count() {
			a, b, c := s.Data.mesh.corners(i)
			corners := [3]vec{a, b, c}
			for j, from := range corners {
				// Of the two triangles at an inner edge, only one draws it.
				to := corners[next3[j]]
				if to.Sub(from).Dot(vec{X: 1, Y: math.Pi, Z: math.E}) > 0 || s.Data.mesh.bendsOf(i).edge[j] == openBend {
					visit(f.apply(from.Scale(s.Size.X)), f.apply(to.Scale(s.Size.X)))
				}
			}
		}
	}
	for i := range s.solids() {
		var placed frame
		s.solid(i, &f, &placed).solidLines(&placed, visit)
	}
}

func (s *Shape) solidLines(f *frame, visit func(from, to vec)) {
	switch s.Kind {
	case Box:
		var box boxPolytope
		box.resize(s.Size)
		for _, e := range boxTopology.edges {
			visit(f.apply(box.corners[e.from]), f.apply(box.corners[e.to]))
		}
	case Hull:
		for _, e := range s.Data.hull.edges {
			visit(f.apply(s.Data.hull.vertices[e.from]), f.apply(s.Data.hull.vertices[e.to]))
		}
	default:
		var buffer [roundSteps]ring
		rings := s.profile(buffer[:0])
		for i := 1; i < len(rings); i++ {
			low, high := rings[i-1].point, rings[i].point
			if low == high && s.Kind == Cylinder {
				continue
			}
			for step := range roundSteps {
				if step%(roundSteps/4) == 0 && low != high {
					visit(f.apply(spun(low, step)), f.apply(spun(high, step)))
				}
				if high.X == s.Size.X && low != high {
					visit(f.apply(spun(high, step)), f.apply(spun(high, step+1)))
				}
			}
		}
	}
}
