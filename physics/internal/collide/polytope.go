package collide

import (
	"math"
	"math/bits"
)

// MaxHullVertices is the most vertices that a hull keeps. Its faces and edges can then be numbered with a byte.
const MaxHullVertices = 64

// polytope is a convex polyhedron: a hull, or a box seen as one.
type polytope struct {
	vertices []vec
	planes   []plane // One for each face, pointing out.
	// Of a hull: how far each vertex is along a direction, and how deep a point is under each face.
	heights, depths cloud
	*topology
	centre vec
	inner  float64 // The distance from centre to the nearest face.
	half   vec     // A box's half extents; zero for a hull.
}

// topology is how a polytope's vertices, edges and faces join. All boxes share one.
type topology struct {
	loops       []uint8  // Every face's vertices, counter-clockwise from outside.
	sides       []vec    // For each entry of loops, the unit vector in the face that leaves it across the next edge.
	loopStart   []uint16 // Where each face starts in loops, and the end.
	around      []uint8  // Every vertex's faces.
	aroundStart []uint16
	edges       []edge
	edgesAt     []edgeSet // By vertex.
}

type edge struct{ from, to, left, right uint8 }

// An edgeSet has a bit for each edge of a polytope.
type edgeSet [3]uint64

func (s *edgeSet) isEmpty() bool { return s[0]|s[1]|s[2] == 0 }

// pop takes out the first edge of a set that is not empty.
func (s *edgeSet) pop() int {
	word := 0
	for s[word] == 0 {
		word++
	}
	edge := 64*word + bits.TrailingZeros64(s[word])
	s[word] &= s[word] - 1
	return edge
}

// edgesBelow returns the edges that have an end less than a limit along a direction.
func (p *polytope) edgesBelow(d vec, limit float64) edgeSet {
	var low, middle, high uint64
	for near := p.verticesBelow(d, limit); near != 0; near &= near - 1 {
		at := &p.edgesAt[bits.TrailingZeros64(near)]
		low, middle, high = low|at[0], middle|at[1], high|at[2]
	}
	return edgeSet{low, middle, high}
}

func (t *topology) loopOf(face int) []uint8 { return t.loops[t.loopStart[face]:t.loopStart[face+1]] }

func (t *topology) sidesOf(face int) []vec { return t.sides[t.loopStart[face]:t.loopStart[face+1]] }

func newTopology(vertices []vec, planes []plane, loops [][]uint8) *topology {
	t := &topology{loopStart: []uint16{0}, aroundStart: []uint16{0}}
	var faceOf [MaxHullVertices][MaxHullVertices]uint8 // Of the directed edge, plus one.
	for face, loop := range loops {
		for i, from := range loop {
			to := loop[(i+1)%len(loop)]
			faceOf[from][to] = uint8(face + 1)
			t.loops = append(t.loops, from)
			t.sides = append(t.sides, unitOr(vertices[to].Sub(vertices[from]).Cross(planes[face].normal), unitX))
		}
		t.loopStart = append(t.loopStart, uint16(len(t.loops)))
	}
	for from := range vertices {
		for to, face := range faceOf[from][:len(vertices)] {
			if face == 0 {
				continue
			}
			t.around = append(t.around, face-1)
			if from < to {
				t.edges = append(t.edges, edge{uint8(from), uint8(to), face - 1, faceOf[to][from] - 1})
			}
		}
		t.aroundStart = append(t.aroundStart, uint16(len(t.around)))
	}
	t.edgesAt = make([]edgeSet, len(vertices))
	for i, e := range t.edges {
		t.edgesAt[e.from][i/64] |= 1 << (i % 64)
		t.edgesAt[e.to][i/64] |= 1 << (i % 64)
	}
	return t
}

// lowest returns the vertex that lies least far along a direction, and how far that is.
func (p *polytope) lowest(d vec) (vertex int, height float64) {
	if p.half.X > 0 {
		vertex = int(^math.Float64bits(d.X)>>63 | ^math.Float64bits(d.Y)>>63<<1 | ^math.Float64bits(d.Z)>>63<<2)
		return vertex, p.vertices[vertex].Dot(d)
	}
	vertex = p.heights.least(d)
	return vertex, p.vertices[vertex].Dot(d)
}

// faceAgainst returns the face at a vertex whose normal most opposes a direction.
func (p *polytope) faceAgainst(vertex int, d vec) int {
	best, least := 0, math.MaxFloat64
	for _, face := range p.around[p.aroundStart[vertex]:p.aroundStart[vertex+1]] {
		if cos := p.planes[face].normal.Dot(d); cos < least {
			best, least = int(face), cos
		}
	}
	return best
}

// over reports whether a point projects into a face.
func (p *polytope) over(face int, point vec) bool {
	sides := p.sidesOf(face)
	for i, vertex := range p.loopOf(face) {
		if sides[i].Dot(point.Sub(p.vertices[vertex])) > 0 {
			return false
		}
	}
	return true
}

// spanIn returns the corners of the box around a hull.
func (p *polytope) spanIn(f *frame) (low, high vec) {
	span := func(axis vec) (lo, hi float64) {
		return p.vertices[p.heights.least(axis)].Dot(axis), p.vertices[p.heights.least(axis.Neg())].Dot(axis)
	}
	low.X, high.X = span(vec{X: f.x.X, Y: f.y.X, Z: f.z.X})
	low.Y, high.Y = span(vec{X: f.x.Y, Y: f.y.Y, Z: f.z.Y})
	low.Z, high.Z = span(vec{X: f.x.Z, Y: f.y.Z, Z: f.z.Z})
	return low.Add(f.origin), high.Add(f.origin)
}

// boxPolytope is storage for a box as a polytope. Bit i of a vertex's index is set where it is negative along axis i;
// face 2i looks along axis i, and face 2i+1 against it.
type boxPolytope struct {
	polytope
	corners [8]vec
	faces   [6]plane
}

var boxFaces = [6]plane{{normal: unitX}, {normal: vec{X: -1}}, {normal: unitY}, {normal: vec{Y: -1}}, {normal: unitZ}, {normal: vec{Z: -1}}}

var boxTopology = func() *topology {
	var b boxPolytope
	b.faces = boxFaces
	b.resize(splat(1))
	loops := [][]uint8{{0, 2, 6, 4}, {1, 5, 7, 3}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 6, 7, 5}}
	return newTopology(b.corners[:], b.faces[:], loops)
}()

func (b *boxPolytope) resize(half vec) {
	x, y, z := half.X, half.Y, half.Z
	b.corners[0], b.corners[1] = vec{X: x, Y: y, Z: z}, vec{X: -x, Y: y, Z: z}
	b.corners[2], b.corners[3] = vec{X: x, Y: -y, Z: z}, vec{X: -x, Y: -y, Z: z}
	b.corners[4], b.corners[5] = vec{X: x, Y: y, Z: -z}, vec{X: -x, Y: y, Z: -z}
	b.corners[6], b.corners[7] = vec{X: x, Y: -y, Z: -z}, vec{X: -x, Y: -y, Z: -z}
	b.faces[0].offset, b.faces[1].offset = x, x
	b.faces[2].offset, b.faces[3].offset = y, y
	b.faces[4].offset, b.faces[5].offset = z, z
	b.half, b.inner = half, min(x, y, z)
}

// of returns a box or hull as a polytope, using b for a box.
func (b *boxPolytope) of(s *Shape) *polytope {
	if s.Kind == Hull {
		return &s.Data.hull
	}
	if len(b.vertices) == 0 || &b.vertices[0] != &b.corners[0] { // New, or moved with its Scratch.
		b.faces = boxFaces
		b.polytope = polytope{vertices: b.corners[:], planes: b.faces[:], topology: boxTopology}
	}
	if b.half != s.Size {
		b.resize(s.Size)
	}
	return &b.polytope
}
