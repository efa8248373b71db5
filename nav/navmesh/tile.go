package navmesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav/internal/bake"
)

type tileKey struct{ x, z int32 }

func keyOfCell(x, z int) tileKey {
	const down = TileCells - 1 // a power of two, so this rounds down
	return tileKey{int32(x &^ down / TileCells), int32(z &^ down / TileCells)}
}

func (k tileKey) word() uint64 { return uint64(uint32(k.x))<<32 | uint64(uint32(k.z)) }

func (k tileKey) compare(o tileKey) int { return cmp.Or(cmp.Compare(k.z, o.z), cmp.Compare(k.x, o.x)) }

// beside returns the tile to +X, +Z, -X or -Z.
func (k tileKey) beside(side int) tileKey {
	return tileKey{k.x + [4]int32{1, 0, -1, 0}[side], k.z + [4]int32{0, 1, 0, -1}[side]}
}

const (
	bucketCells = 8
	bucketsWide = TileCells / bucketCells
)

// A baked is a tile by itself, with what follows from it alone.
type baked struct {
	bake.Tile
	key         tileKey
	input, hash uint64 // of what it was baked from, and of what came out

	facts   []polyFacts
	parts   int
	borders [4][]border
	// The polygons whose boxes touch bucket i are members[buckets[i]:buckets[i+1]].
	buckets []uint32
	members []uint16
}

type polyFacts struct {
	first uint32 // in Edges
	// exit is the only way out of a dead end, which may have more dead ends off it, or else -1.
	exit                   int32
	part                   uint16 // polygons that are joined within the tile have the same one
	minX, minZ, maxX, maxZ uint8
}

// A border is an edge that leads out of its tile, as a stretch of the tile's side.
type border struct {
	low, high uint8
	poly      uint16
}

func newBaked(key tileKey, input uint64, from bake.Tile) *baked {
	t := &baked{Tile: from, key: key, input: input, facts: make([]polyFacts, len(from.Polys))}
	t.hash = xxh3.Hash(t.appendTo(nil))
	if len(t.Polys) == 0 {
		return t
	}
	first := 0
	for i, p := range t.Polys {
		f := polyFacts{first: uint32(first), exit: -1, minX: TileCells, minZ: TileCells}
		edges := t.Edges[first : first+int(p.Edges)]
		for k, e := range edges {
			f.minX, f.minZ, f.maxX, f.maxZ = min(f.minX, e.X), min(f.minZ, e.Z), max(f.maxX, e.X), max(f.maxZ, e.Z)
			if e.To == bake.Outside {
				side, from, to := sideOf(e, edges[(k+1)%len(edges)])
				t.borders[side] = append(t.borders[side], border{min(from, to), max(from, to), uint16(i)})
			}
		}
		t.facts[i], first = f, first+len(edges)
	}
	for _, borders := range t.borders {
		slices.SortFunc(borders, func(a, b border) int { return cmp.Or(cmp.Compare(a.low, b.low), cmp.Compare(a.poly, b.poly)) })
	}
	t.findParts()
	t.findDeadEnds()
	t.fillBuckets()
	return t
}

// sideOf returns the side of the tile that an edge lies on, and where its ends are along it.
func sideOf(a, b bake.Edge) (side int, from, to uint8) {
	switch {
	case b.Z > a.Z:
		return 0, a.Z, b.Z
	case b.X < a.X:
		return 1, a.X, b.X
	case b.Z < a.Z:
		return 2, a.Z, b.Z
	}
	return 3, a.X, b.X
}

func (t *baked) edgesOf(poly int) []bake.Edge {
	return t.Edges[t.facts[poly].first:][:t.Polys[poly].Edges]
}

func (t *baked) findParts() {
	sets := newSets(len(t.Polys))
	for i := range t.Polys {
		for _, e := range t.edgesOf(i) {
			if e.To >= 0 {
				sets.join(int32(i), e.To)
			}
		}
	}
	for i := range t.facts {
		if root := sets.find(int32(i)); int(root) != i {
			t.facts[i].part = t.facts[root].part
			continue
		}
		t.facts[i].part = uint16(t.parts)
		t.parts++
	}
}

// findDeadEnds peels off the polygons that have one neighbour left, until there are none.
func (t *baked) findDeadEnds() {
	for first := range t.Polys {
		for i := int32(first); i >= 0 && t.facts[i].exit < 0; i = t.facts[i].exit {
			ways, exit := 0, int32(bake.Wall)
			for _, e := range t.edgesOf(int(i)) {
				if e.To == bake.Outside || e.To >= 0 && t.facts[e.To].exit != i {
					ways, exit = ways+1, e.To
				}
			}
			if ways == 1 && exit >= 0 && t.facts[exit].exit < 0 {
				t.facts[i].exit = exit
			}
		}
	}
}

func (t *baked) fillBuckets() {
	each := func(visit func(bucket, poly int)) {
		for i, f := range t.facts {
			for z := int(f.minZ) / bucketCells; z <= (int(f.maxZ)-1)/bucketCells; z++ {
				for x := int(f.minX) / bucketCells; x <= (int(f.maxX)-1)/bucketCells; x++ {
					visit(z*bucketsWide+x, i)
				}
			}
		}
	}
	t.buckets = make([]uint32, bucketsWide*bucketsWide+2)
	each(func(bucket, _ int) { t.buckets[bucket+2]++ })
	for i := 1; i < len(t.buckets); i++ {
		t.buckets[i] += t.buckets[i-1]
	}
	t.members = make([]uint16, t.buckets[len(t.buckets)-1])
	each(func(bucket, poly int) {
		t.members[t.buckets[bucket+1]] = uint16(poly)
		t.buckets[bucket+1]++
	})
}

// sets are disjoint, and each is named by its least member.
type sets []int32

func newSets(n int) sets {
	s := make(sets, n)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

func (s sets) find(i int32) int32 {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

func (s sets) join(a, b int32) {
	a, b = s.find(a), s.find(b)
	s[max(a, b)] = min(a, b)
}

// A tile is a baked one in its place in a mesh, joined to its neighbours.
type tile struct {
	polys []poly
	edges []edge
	// firstPoly and firstPart number its polygons and parts within the whole mesh.
	firstPoly, firstPart int32
	jumps                []int32 // that start or end in it
	*baked
	origin vec // in cells
	joins  []join
}

type poly struct {
	first uint32 // in edges, where the first vertex is repeated after the last
	count uint16
	area  uint8
}

// An edge has one polygon beyond it, or none. One that leads out of the tile is cut to make that so.
type edge struct {
	from    vec
	y       float64
	to      ref
	area    uint8 // of to
	onWall  bool  // a wall meets its vertex
	deadEnd bool  // it is the only way into to and what lies beyond
}

// A join says that a part of a tile leads to one of another.
type join struct {
	part, otherPart uint16
	other           int32
}

// link fills in a tile's polygons and edges.
func (m *mesh) link(slot int) {
	t := &m.tiles[slot]
	t.polys, t.edges, t.joins = make([]poly, len(t.Polys)), make([]edge, 0, len(t.Edges)+2*len(t.Polys)), nil
	var walls [TileCells + 1][TileCells + 1]uint16 // 1 + the last floor that has a wall at each vertex
	for i, p := range t.Polys {
		first, edges := len(t.edges), t.edgesOf(i)
		for k, e := range edges {
			next := edges[(k+1)%len(edges)]
			switch e.To {
			case bake.Outside:
				m.linkBorder(t, i, e, next)
			case bake.Wall:
				m.addEdge(t, i, e.X, e.Z, noPoly)
				walls[e.Z][e.X], walls[next.Z][next.X] = p.Floor+1, p.Floor+1
			default:
				m.addEdge(t, i, e.X, e.Z, refOf(slot, int(e.To)))
				t.edges[len(t.edges)-1].deadEnd = t.facts[e.To].exit == int32(i)
			}
		}
		t.polys[i] = poly{uint32(first), uint16(len(t.edges) - first), p.Area}
		t.edges = append(t.edges, t.edges[first])
	}
	// Where two storeys have a wall at one vertex, one is missed. That costs only a look.
	for i, p := range t.polys {
		edges := m.outline(refOf(slot, i))
		for k := range p.count + 1 {
			cell := edges[k].from.scale(m.perCell).sub(t.origin)
			edges[k].onWall = walls[int(cell.z+0.5)][int(cell.x+0.5)] == t.Polys[i].Floor+1
		}
	}
}

func (m *mesh) addEdge(t *tile, poly int, x, z uint8, to ref) {
	cell := vec{float64(x), float64(z)}
	e := edge{from: t.origin.add(cell).scale(m.settings.CellSize), y: m.unit * t.Floors[t.Polys[poly].Floor].At(cell.x, cell.z), to: to}
	if to != noPoly {
		e.area = m.tiles[to.slot()].Polys[to.index()].Area
	}
	t.edges = append(t.edges, e)
}

// linkBorder adds an edge that leads out of a tile, in as many pieces as there are polygons beyond it.
func (m *mesh) linkBorder(t *tile, poly int, start, end bake.Edge) {
	side, from, to := sideOf(start, end)
	add := func(at uint8, beyond ref) {
		if side%2 == 0 {
			m.addEdge(t, poly, start.X, at, beyond)
		} else {
			m.addEdge(t, poly, at, start.Z, beyond)
		}
	}
	var (
		slot = m.slotAt(t.key.beside(side))
		last ref
	)
	for at := from; at != to; {
		next, cell := at+1, at
		if to < from {
			next, cell = at-1, at-1
		}
		beyond := m.across(t, poly, side, cell, slot)
		if at == from || beyond != last {
			add(at, beyond)
			m.noteJoin(t, poly, beyond)
		}
		at, last = next, beyond
	}
}

// across returns the polygon that lies over a tile's side from one of its cells.
func (m *mesh) across(t *tile, poly, side int, cell uint8, slot int) ref {
	if slot < 0 {
		return noPoly
	}
	height := func(t *tile, poly, side int) float64 {
		along := float64(cell) + 0.5
		p := [4]vec{{TileCells, along}, {along, TileCells}, {0, along}, {along, 0}}[side]
		return t.Floors[t.Polys[poly].Floor].At(p.x, p.z)
	}
	other, opposite := &m.tiles[slot], (side+2)%4
	for _, b := range other.borders[opposite] {
		if b.low > cell {
			break
		}
		if cell < b.high && math.Abs(height(t, poly, side)-height(other, int(b.poly), opposite)) <= m.climb {
			return refOf(slot, int(b.poly))
		}
	}
	return noPoly
}

func (m *mesh) noteJoin(t *tile, poly int, beyond ref) {
	if beyond == noPoly {
		return
	}
	j := join{t.facts[poly].part, m.tiles[beyond.slot()].facts[beyond.index()].part, int32(beyond.slot())}
	if !slices.Contains(t.joins, j) {
		t.joins = append(t.joins, j)
	}
}

// ground returns the point of a polygon's floor that is over or under p.
func (m *mesh) ground(r ref, p vec) geom.Vec3 {
	t := &m.tiles[r.slot()]
	cell := p.scale(m.perCell).sub(t.origin)
	return p.at(float64(m.unit * t.Floors[t.Polys[r.index()].Floor].At(cell.x, cell.z)))
}
