package bake

import (
	"cmp"
	"math"
	"slices"
)

// A half is one side of an edge: of a triangle at first, and then of the polygon that triangles merge into.
type half struct {
	from, to   point
	prev, next int32
	twin       int32 // or -1 on an outline
	beyond     int32 // on an outline, as a vertex's
	poly       int32 // or -1 until it is known
	merged     bool
}

// A seam is an edge between two regions, whose two sides have yet to find each other.
type seam struct {
	key        [6]int32 // the regions and the ends, each lesser first
	edge, poly int32
}

// maxPolys is what a tile's numbering holds. It takes hundreds of storeys to pass it.
const maxPolys = math.MaxUint16

func (b *Baker) polygons() (t Tile) {
	b.seams = b.seams[:0]
	for id, g := range b.regions {
		if g.lastRing == 0 {
			continue
		}
		b.triangulate(b.outline[b.rings[g.firstRing].first:b.rings[g.lastRing-1].end])
		if len(t.Polys)+len(b.halves)/3 > maxPolys {
			t.Overflow = true
			break
		}
		b.merge()
		b.emit(&t, int32(id))
		t.Floors = append(t.Floors, b.floorOf(int32(id)))
	}
	slices.SortFunc(b.seams, func(a, b seam) int { return cmp.Or(slices.Compare(a.key[:], b.key[:]), cmp.Compare(a.edge, b.edge)) })
	for i := 1; i < len(b.seams); i++ {
		if one, other := b.seams[i-1], b.seams[i]; one.key == other.key {
			t.Edges[one.edge].To, t.Edges[other.edge].To = other.poly, one.poly
		}
	}
	return t
}

// triangulate makes the constrained Delaunay triangulation of an outline by gift wrapping: each edge of the front takes
// the vertex that it can see at the widest angle. Holes and touching rings need no special care.
func (b *Baker) triangulate(outline []vertex) {
	b.halves, b.front = b.halves[:0], b.front[:0]
	open := func(from, to point, twin, beyond int32) int32 {
		b.halves = append(b.halves, half{from: from, to: to, next: -1, twin: twin, beyond: beyond, poly: -1})
		return int32(len(b.halves) - 1)
	}
	for _, v := range outline {
		if !v.gone {
			b.front = append(b.front, open(v.point, b.outline[v.next].point, -1, v.beyond))
		}
	}
	// take returns the half from one point to another: off the front if it is there, or else new, with its twin put on.
	take := func(from, to point) int32 {
		for at, i := range b.front {
			if b.halves[i].from == from && b.halves[i].to == to {
				b.front = slices.Delete(b.front, at, at+1)
				return i
			}
		}
		i := open(from, to, int32(len(b.halves)+1), 0)
		b.front = append(b.front, open(to, from, i, 0))
		return i
	}
	for len(b.front) > 0 {
		base := b.front[len(b.front)-1]
		b.front = b.front[:len(b.front)-1]
		p, q := b.halves[base].from, b.halves[base].to
		apex, found := b.apex(p, q, false)
		if found && !b.isClear(p, q, apex) {
			apex, found = b.apex(p, q, true)
		}
		if !found {
			panic("bake: an outline crosses itself")
		}
		corners := [3]int32{base, take(q, apex), take(apex, p)}
		for k, i := range corners {
			b.halves[i].next, b.halves[i].prev = corners[(k+1)%3], corners[(k+2)%3]
		}
	}
}

// apex returns the vertex of the front from which an edge subtends the widest angle, of those that are clear if checked.
func (b *Baker) apex(p, q point, checked bool) (best point, found bool) {
	var bestDot, bestTurn int64
	for _, i := range b.front {
		c := b.halves[i].from
		area := int64(turn(p, q, c))
		if area <= 0 {
			continue
		}
		dot := int64((p.x-c.x)*(q.x-c.x) + (p.z-c.z)*(q.z-c.z)) // over area, the angle's cotangent
		if (!found || dot*bestTurn < bestDot*area) && (!checked || b.isClear(p, q, c)) {
			best, bestDot, bestTurn, found = c, dot, area, true
		}
	}
	return best, found
}

// isClear reports whether no part of the front is in a triangle.
func (b *Baker) isClear(p, q, c point) bool {
	for _, i := range b.front {
		from, to := b.halves[i].from, b.halves[i].to
		if from != p && from != q && from != c && turn(p, q, from) >= 0 && turn(q, c, from) >= 0 && turn(c, p, from) >= 0 {
			return false
		}
		if crosses(p, c, from, to) || crosses(q, c, from, to) {
			return false
		}
	}
	return true
}

func crosses(a, b, c, d point) bool {
	return int64(turn(a, b, c))*int64(turn(a, b, d)) < 0 && int64(turn(c, d, a))*int64(turn(c, d, b)) < 0
}

// merge removes each inner edge that leaves both its ends convex, the longest first (Hertel and Mehlhorn).
func (b *Baker) merge() {
	halves, order := b.halves, b.front[:0]
	for i := range halves {
		if halves[i].twin > int32(i) {
			order = append(order, int32(i))
		}
	}
	slices.SortFunc(order, func(i, j int32) int {
		return cmp.Or(cmp.Compare(distanceSq(halves[j].from, halves[j].to), distanceSq(halves[i].from, halves[i].to)), cmp.Compare(i, j))
	})
	for _, i := range order {
		h, twin := &halves[i], &halves[halves[i].twin]
		if !isConvex(halves[h.prev].from, h.from, halves[twin.next].to) || !isConvex(halves[twin.prev].from, h.to, halves[h.next].to) {
			continue
		}
		halves[h.prev].next, halves[twin.next].prev = twin.next, h.prev
		halves[twin.prev].next, halves[h.next].prev = h.next, twin.prev
		h.merged, twin.merged = true, true
	}
	b.front = order
}

// isConvex allows going straight on at b, but not straight back.
func isConvex(a, b, c point) bool {
	bend := turn(a, b, c)
	return bend > 0 || bend == 0 && (b.x-a.x)*(c.x-b.x)+(b.z-a.z)*(c.z-b.z) > 0
}

func (b *Baker) emit(t *Tile, region int32) {
	halves, order := b.halves, b.front[:0]
	for first := range halves {
		if halves[first].merged || halves[first].poly >= 0 {
			continue
		}
		poly := Poly{Floor: uint16(len(t.Floors)), Area: b.regions[region].area}
		for i := int32(first); halves[i].poly < 0; i = halves[i].next {
			halves[i].poly = int32(len(t.Polys))
			order = append(order, i)
			poly.Edges++
		}
		t.Polys = append(t.Polys, poly)
	}
	for _, i := range order {
		h := &halves[i]
		edge := Edge{uint8(h.from.x), uint8(h.from.z), Wall}
		switch {
		case h.twin >= 0:
			edge.To = halves[h.twin].poly
		case h.beyond <= Outside:
			edge.To = Outside
		case h.beyond > 0:
			from, to := h.from, h.to
			if to.before(from) {
				from, to = to, from
			}
			key := [6]int32{min(region, h.beyond), max(region, h.beyond), from.x, from.z, to.x, to.z}
			b.seams = append(b.seams, seam{key, int32(len(t.Edges)), h.poly})
		}
		t.Edges = append(t.Edges, edge)
	}
	b.front = order
}
