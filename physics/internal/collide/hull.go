package collide

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
)

// MaxHullPoints is the most points that NewHull accepts.
const MaxHullPoints = 1 << 20

// NewHull returns the convex hull of points, simplified to MaxHullVertices by leaving out those that matter least.
func NewHull(points []geom.Vec3) (Shape, error) {
	if len(points) < 4 || len(points) > MaxHullPoints {
		return Shape{}, fmt.Errorf("hull has %d points, but needs from 4 to %d", len(points), MaxHullPoints)
	}
	for i, p := range points {
		if !inRange(p) {
			return Shape{}, rangeError("hull point", i, p)
		}
	}
	// Building again until every point is a vertex makes the hull a function of its vertices alone, so that saving
	// those reproduces it exactly.
	for {
		key := keyOf(appendHull(nil, points))
		if data := lookUp(key); data != nil {
			return Shape{Kind: Hull, Data: data}, nil
		}
		bounds := boundsOf(points)
		q := quickhull{points: points, tolerance: 2e-6 * bounds.Max.Sub(bounds.Min).Len()}
		if !q.triangulate() {
			return Shape{}, errors.New("hull points lie in one plane, on one line or too close together to enclose a volume")
		}
		faces := q.faces()
		corners := q.corners(faces)
		if len(corners) == len(points) {
			data := &Data{hull: q.polytope(faces), bounds: bounds}
			data.mass = hullMass(&data.hull)
			data.hull.centre, data.hull.inner = data.mass.Centre, math.MaxFloat64
			for i := range data.hull.planes {
				data.hull.inner = min(data.hull.inner, -data.hull.planes[i].distance(data.mass.Centre))
			}
			return Shape{Kind: Hull, Data: intern(key, data)}, nil
		}
		points = corners
	}
}

// HullVertices returns a hull's vertices, which the caller must not change.
func (s *Shape) HullVertices() []geom.Vec3 { return s.Data.hull.vertices }

// hullFace is a convex polygon made of facets.
type hullFace struct {
	loop []int
	// The true points give the exact normal, except on a sliver, where only the grid's agrees with the neighbours.
	normal, gridNormal vec
}

// faces merges the facets into polygons. Nearly flat regions are merged too, since one face gives steadier contacts
// than two, unless that leaves a polygon concave. Merging only what is exactly flat cannot fail.
func (q *quickhull) faces() []hullFace {
	slices.SortStableFunc(q.facets, func(a, b *facet) int { return cmp.Compare(b.area, a.area) })
	for _, tolerance := range [2]float64{min(150*q.tolerance, Slop/5), min(10*q.tolerance, Slop/20)} {
		if faces, ok := q.merge(tolerance); ok && q.keepsCorners(faces, tolerance) {
			return faces
		}
	}
	faces, _ := q.merge(0)
	return faces
}

func (q *quickhull) merge(tolerance float64) (faces []hullFace, ok bool) {
	owner := map[[2]int]int{}
	for i, f := range q.facets {
		for j, from := range f.corners {
			owner[[2]int{from, f.corners[(j+1)%3]}] = i
		}
	}
	used := make([]bool, len(q.facets))
	for first, seed := range q.facets {
		if used[first] {
			continue
		}
		used[first] = true
		var edges [][2]int
		for region := []*facet{seed}; len(region) > 0; region = region[1:] {
			for j, from := range region[0].corners {
				to := region[0].corners[(j+1)%3]
				edges = append(edges, [2]int{from, to})
				if next := owner[[2]int{to, from}]; !used[next] && q.inPlane(q.facets[next], seed, tolerance) {
					used[next] = true
					region = append(region, q.facets[next])
				}
			}
		}
		face, ok := q.polygon(outline(edges), seed.plane.normal)
		if !ok && tolerance > 0 {
			return nil, false
		}
		faces = append(faces, face)
	}
	return faces, true
}

func (q *quickhull) inPlane(f, seed *facet, tolerance float64) bool {
	for _, corner := range f.corners {
		if float64(-q.height(seed, corner)) > tolerance*seed.area {
			return false
		}
	}
	return f.plane.normal.Dot(seed.plane.normal) > 0.999
}

// polygon chains edges into a face, and reports whether they make a single convex loop.
func (q *quickhull) polygon(edges [][2]int, roughNormal vec) (face hullFace, ok bool) {
	at := edges[0][0]
	for range edges {
		if slices.Contains(face.loop, at) {
			return face, false
		}
		face.loop = append(face.loop, at)
		at = edges[slices.IndexFunc(edges, func(e [2]int) bool { return e[0] == at })][1]
	}
	ok = true
	var area vec
	corner := func(i int) vec { return q.points[face.loop[i%len(face.loop)]] }
	for i := range face.loop {
		in, out := corner(i+1).Sub(corner(i)), corner(i+2).Sub(corner(i+1))
		ok = ok && in.Cross(out).Dot(roughNormal) >= -1e-3*in.Len()*out.Len()
		area = area.Add(corner(i).Sub(corner(0)).Cross(in))
	}
	face.normal, face.gridNormal = unitOr(area, roughNormal), roughNormal
	return face, ok
}

// meetings counts the faces at each point.
func (q *quickhull) meetings(faces []hullFace) []uint8 {
	counts := make([]uint8, len(q.points))
	for _, f := range faces {
		for _, point := range f.loop {
			counts[point]++
		}
	}
	return counts
}

// keepsCorners reports whether each point that merging left between just two faces is on a straight edge. On the rim
// of a thin hull it may be a true corner.
func (q *quickhull) keepsCorners(faces []hullFace, tolerance float64) bool {
	counts := q.meetings(faces)
	for _, f := range faces {
		for i, point := range f.loop {
			from, to := q.points[f.loop[(i+len(f.loop)-1)%len(f.loop)]], q.points[f.loop[(i+1)%len(f.loop)]]
			if line := to.Sub(from); counts[point] == 2 && q.points[point].Sub(from).Cross(line).Len() > tolerance*line.Len() {
				return false
			}
		}
	}
	return true
}

// corners returns the points where at least three faces meet.
func (q *quickhull) corners(faces []hullFace) []vec {
	var corners []vec
	for point, count := range q.meetings(faces) {
		if count >= 3 {
			corners = append(corners, q.points[point])
		}
	}
	return corners
}

func (q *quickhull) polytope(faces []hullFace) polytope {
	p := polytope{vertices: slices.Clone(q.points), planes: make([]plane, len(faces))}
	p.heights = newCloud(len(p.vertices), func(i int) (vec, float64) { return p.vertices[i], 0 })
	loops := make([][]uint8, len(faces))
	for i, f := range faces {
		for _, point := range f.loop {
			loops[i] = append(loops[i], uint8(point))
		}
		least := math.MaxFloat64
		for _, normal := range [2]vec{f.normal, f.gridNormal} {
			_, lowest := p.lowest(normal.Neg())
			candidate, misfit := plane{normal, -lowest}, 0.0
			for _, point := range f.loop {
				misfit = max(misfit, -candidate.distance(q.points[point]))
			}
			if misfit < float64(least/2)-1e-12 {
				p.planes[i], least = candidate, misfit
			}
		}
	}
	p.depths = newCloud(len(p.planes), func(i int) (vec, float64) { return p.planes[i].normal.Neg(), p.planes[i].offset })
	p.topology = newTopology(p.vertices, p.planes, loops)
	return p
}
