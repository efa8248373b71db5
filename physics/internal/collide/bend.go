package collide

import (
	"cmp"
	"math"
	"slices"
)

// bend says how far a surface falls away from a triangle at one of its edges or corners, as 255 times the sine of half
// the angle. A contact there may lean that far from the triangle's normal and no farther. That is what keeps bodies
// from catching on the inner edges of a mesh: where it is flat or concave, the bend is 0.
type bend uint8

const (
	openBend  bend = 255 // At the border of a mesh any normal will do.
	rightBend bend = 180 // A right angle.
	// A vertex with more triangles than this is not searched, and counts as border.
	maxValence = 128
)

// bends holds a triangle's bends. Edge i runs from corner i to the next.
type bends struct{ edge, corner [3]bend }

func bendOf(cos float64) bend {
	steps := 255 * math.Sqrt(max(0, (1-cos)*0.5))
	if steps < 0.1 { // A twentieth of a degree.
		return 0
	}
	return bend(min(255, math.Ceil(steps)))
}

// allows reports whether a contact normal may make an angle of that cosine with the triangle's.
func (b bend) allows(cos float64) bool {
	return b != 0 && cos >= 1-float64(2.0/(255*255)*square(float64(b)))
}

// adjacency lists the triangles at each vertex, with vertices at one place counted as one.
type adjacency struct {
	vertices  []vec
	triangles [][3]uint32
	normals   []vec
	start     []int32
	corners   []int32 // Three times the triangle, plus the corner.
}

func (a *adjacency) at(vertex uint32) []int32 { return a.corners[a.start[vertex]:a.start[vertex+1]] }

// weld returns, for each vertex, the first one that is at the same place.
func weld(vertices []vec) []uint32 {
	order, first := make([]uint32, len(vertices)), make([]uint32, len(vertices))
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortFunc(order, func(i, j uint32) int {
		p, q := &vertices[i], &vertices[j]
		return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Z, q.Z), cmp.Compare(p.Y, q.Y), cmp.Compare(i, j))
	})
	for n, i := range order {
		if first[i] = i; n > 0 && vertices[i] == vertices[order[n-1]] {
			first[i] = first[order[n-1]]
		}
	}
	return first
}

func newAdjacency(vertices []vec, triangles [][3]uint32) *adjacency {
	welded := weld(vertices)
	a := &adjacency{vertices: vertices, triangles: make([][3]uint32, len(triangles)), normals: make([]vec, len(triangles))}
	a.start = make([]int32, len(vertices)+2)
	for i, t := range triangles {
		if p, q, r := vertices[t[0]], vertices[t[1]], vertices[t[2]]; hasArea(p, q, r) {
			a.normals[i] = unitOr(q.Sub(p).Cross(r.Sub(p)), unitY)
			for j, vertex := range t {
				a.triangles[i][j] = welded[vertex]
				a.start[welded[vertex]+2]++
			}
		}
	}
	for i := 1; i < len(a.start); i++ {
		a.start[i] += a.start[i-1]
	}
	a.corners = make([]int32, a.start[len(a.start)-1])
	for i, t := range a.triangles {
		for j, vertex := range t {
			if a.normals[i] != (vec{}) {
				a.corners[a.start[vertex+1]] = int32(3*i + j)
				a.start[vertex+1]++
			}
		}
	}
	return a
}

// edgeBend finds the triangle across an edge. Where there are several, the one that falls away least decides.
func (a *adjacency) edgeBend(triangle int, from, to uint32) bend {
	pivot, other, step := to, from, int32(1)
	if len(a.at(from)) < len(a.at(to)) {
		pivot, other, step = from, to, 2
	}
	least := openBend
	if len(a.at(pivot)) > maxValence {
		return least
	}
	for _, corner := range a.at(pivot) {
		neighbour := &a.triangles[corner/3]
		if neighbour[(corner+step)%3] != other {
			continue
		}
		cos := a.normals[triangle].Dot(a.normals[corner/3])
		tip := a.vertices[neighbour[(corner+3-step)%3]].Sub(a.vertices[from])
		if tip.Dot(a.normals[triangle]) > 0 && cos > -0.9999 {
			return 0
		}
		least = min(least, bendOf(cos))
	}
	return least
}

func findBends(vertices []vec, triangles [][3]uint32) []bends {
	a := newAdjacency(vertices, triangles)
	all := make([]bends, len(triangles))
	sharpest := make([]bend, len(vertices))
	for i, t := range a.triangles {
		for j, from := range t {
			if a.normals[i] != (vec{}) {
				to := t[(j+1)%3]
				b := a.edgeBend(i, from, to)
				all[i].edge[j], sharpest[from], sharpest[to] = b, max(sharpest[from], b), max(sharpest[to], b)
			}
		}
	}
	for vertex, b := range sharpest {
		fan := a.at(uint32(vertex))
		for _, corner := range fan {
			cos := -1.0
			if b != 0 && b != openBend && len(fan) <= maxValence {
				cos = 1
				for _, other := range fan {
					cos = min(cos, a.normals[corner/3].Dot(a.normals[other/3]))
				}
			}
			if b != 0 {
				all[corner/3].corner[corner%3] = bendOf(cos)
			}
		}
	}
	return all
}
