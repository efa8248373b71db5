package collide

import (
	"math"
	"slices"
)

// gridPoint is a point snapped to a grid of 2^20 steps an axis, where orientation tests are exact in 64 bits. The hull
// of such points is therefore always a closed, convex surface, however degenerate the input.
type gridPoint [3]int64

const gridSteps = 1 << 20

func (p gridPoint) sub(q gridPoint) gridPoint {
	return gridPoint{p[0] - q[0], p[1] - q[1], p[2] - q[2]}
}

func (p gridPoint) dot(q gridPoint) int64 { return p[0]*q[0] + p[1]*q[1] + p[2]*q[2] }

func (p gridPoint) cross(q gridPoint) gridPoint {
	return gridPoint{p[1]*q[2] - p[2]*q[1], p[2]*q[0] - p[0]*q[2], p[0]*q[1] - p[1]*q[0]}
}

func (p gridPoint) vec() vec { return vec{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])} }

// facet is a triangle of a hull being built.
type facet struct {
	corners  [3]int
	normal   gridPoint
	plane    plane   // In metres.
	area     float64 // In proportion to square metres.
	outside  []int   // The points assigned to it that are not yet in the hull.
	farthest int
	height   float64 // Of farthest.
}

// quickhull grows a hull by always adding the point that lies farthest outside it (Barber, Dobkin and Huhdanpaa, 1996).
type quickhull struct {
	points    []vec
	grid      []gridPoint
	perMetre  vec // Grid steps.
	facets    []*facet
	tolerance float64 // A point nearer to the hull than this is left out.
}

// triangulate builds the hull's facets, or returns false if the points do not span a volume.
func (q *quickhull) triangulate() bool {
	bounds := boundsOf(q.points)
	size := bounds.Max.Sub(bounds.Min)
	if min(size.X, size.Y, size.Z) < MinSize {
		return false
	}
	q.perMetre = vec{X: gridSteps / size.X, Y: gridSteps / size.Y, Z: gridSteps / size.Z}
	q.grid = make([]gridPoint, len(q.points))
	all := make([]int, len(q.points))
	for i, p := range q.points {
		g := p.Sub(bounds.Min).Mul(q.perMetre)
		q.grid[i], all[i] = gridPoint{int64(math.Round(g.X)), int64(math.Round(g.Y)), int64(math.Round(g.Z))}, i
	}
	if !q.seed() {
		return false
	}
	q.assign(all, q.facets)
	// A closed surface of triangles has two more vertices than half its faces.
	for added := 0; len(q.facets)/2+2 < MaxHullVertices && added < 8*MaxHullVertices; added++ {
		var next *facet
		for _, f := range q.facets {
			if len(f.outside) > 0 && (next == nil || f.height > next.height) {
				next = f
			}
		}
		if next == nil {
			break
		}
		q.add(next.farthest)
	}
	return true
}

// seed starts the hull with a large tetrahedron.
func (q *quickhull) seed() bool {
	farthest := func(measure func(p vec) float64) (index int, most float64) {
		for i, p := range q.points {
			if m := measure(p); m > most {
				index, most = i, m
			}
		}
		return index, most
	}
	p := q.points
	a, _ := farthest(func(v vec) float64 { return v.Sub(p[0]).LenSq() })
	b, _ := farthest(func(v vec) float64 { return v.Sub(p[a]).LenSq() })
	line := p[b].Sub(p[a])
	c, _ := farthest(func(v vec) float64 { return v.Sub(p[a]).Cross(line).LenSq() })
	normal := unitOr(line.Cross(p[c].Sub(p[a])), vec{})
	d, thickness := farthest(func(v vec) float64 { return math.Abs(v.Sub(p[a]).Dot(normal)) })
	side := q.height(q.facet(a, b, c), d)
	if side == 0 || thickness < max(MinSize/2, 1e-5*line.Len()) {
		return false
	}
	if side > 0 {
		b, c = c, b
	}
	q.facets = []*facet{q.facet(a, b, c), q.facet(b, a, d), q.facet(c, b, d), q.facet(a, c, d)}
	return true
}

func (q *quickhull) facet(a, b, c int) *facet {
	f := &facet{corners: [3]int{a, b, c}, normal: q.grid[b].sub(q.grid[a]).cross(q.grid[c].sub(q.grid[a]))}
	normal := f.normal.vec().Mul(q.perMetre)
	f.area = normal.Len()
	f.plane.normal = unitOr(normal, unitY)
	f.plane.offset = f.plane.normal.Dot(q.points[a])
	return f
}

// height is positive exactly where a point lies outside a facet.
func (q *quickhull) height(f *facet, point int) int64 {
	return f.normal.dot(q.grid[point].sub(q.grid[f.corners[0]]))
}

// assign gives each point to the facet that it is farthest outside.
func (q *quickhull) assign(points []int, facets []*facet) {
	for _, point := range points {
		var best *facet
		most := q.tolerance
		for _, f := range facets {
			if height := float64(q.height(f, point)) / f.area; height > most {
				best, most = f, height
			}
		}
		if best == nil {
			continue
		}
		best.outside = append(best.outside, point)
		if most > best.height {
			best.farthest, best.height = point, most
		}
	}
}

// add replaces the facets that a point sees by a cone from their outline to the point.
func (q *quickhull) add(point int) {
	var edges [][2]int
	var orphans []int
	q.facets = slices.DeleteFunc(q.facets, func(f *facet) bool {
		if q.height(f, point) <= 0 {
			return false
		}
		c := f.corners
		edges = append(edges, [2]int{c[0], c[1]}, [2]int{c[1], c[2]}, [2]int{c[2], c[0]})
		orphans = append(orphans, f.outside...)
		return true
	})
	kept := len(q.facets)
	for _, e := range outline(edges) {
		q.facets = append(q.facets, q.facet(e[0], e[1], point))
	}
	q.assign(orphans, q.facets[kept:])
}

// outline returns the directed edges whose reverse is absent.
func outline(edges [][2]int) [][2]int {
	var out [][2]int
	for _, e := range edges {
		if !slices.Contains(edges, [2]int{e[1], e[0]}) {
			out = append(out, e)
		}
	}
	return out
}
