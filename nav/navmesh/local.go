package navmesh

import (
	"math"
	"slices"
	"sort"
)

// ray walks from a place towards a point. It returns where it ends, and the normal of the wall there if it met one.
func (s *searcher) ray(start place, to vec) (end place, normal vec) {
	m, r, from := s.m, start.poly, plan(start.at)
	along := to.sub(from)
	side := func(p vec) float64 {
		if c := along.cross(p.sub(from)); math.Abs(c) > onEdge {
			return c
		}
		return 0
	}
	for range m.polygons {
		edges, area := m.outline(r), m.areaOf(r)
		if holds(edges, to) {
			return place{r, m.ground(r, to)}, vec{}
		}
		// It leaves by an edge that goes from its left to its right. Through a vertex there are two, and one may be open.
		exit, open := 0, false
		for k, a := 1, side(edges[0].from); k < len(edges) && !open; k++ {
			b, e := side(edges[k].from), &edges[k-1]
			if a <= 0 && b >= 0 && a != b {
				exit, open = k, e.to != noPoly && s.filter.allows(area, e.area)
			}
			a = b
		}
		if open {
			r = edges[exit-1].to
			continue
		}
		if exit == 0 {
			break
		}
		a, wall := edges[exit-1].from, edges[exit].from.sub(edges[exit-1].from)
		part := clamp(wall.cross(a.sub(from))/wall.cross(along), 0, 1)
		return place{r, m.ground(r, from.add(along.scale(part)))}, wall.right().unit()
	}
	return place{r, m.ground(r, closest(m.outline(r), from))}, along.unit().scale(-1)
}

// spread settles the polygons that can be reached within a radius of a place, the nearest first, and visits the walls that
// are within it. The visitor may shrink the radius.
func (s *searcher) spread(start place, radius *float64, byLinks bool, visit func(r ref, a, b vec)) {
	m, centre := s.m, plan(start.at)
	s.begin(start)
	reach := func(r ref, distance float64) {
		if n := s.node(r); n.stamp != s.open+1 && (n.stamp != s.open || distance < n.total) {
			n.stamp, n.total = s.open, distance
			s.heap.push(heapKey(distance, r))
		}
	}
	for len(s.heap) > 0 {
		r := s.heap.pop()
		n := s.node(r)
		if n.stamp != s.open || n.total > *radius {
			continue
		}
		n.stamp++
		s.settled = append(s.settled, r)
		edges, area := m.outline(r), m.areaOf(r)
		for k := 1; k < len(edges); k++ {
			e := &edges[k-1]
			switch distance := centre.closest(e.from, edges[k].from).sub(centre).len(); {
			case distance > *radius:
			case e.to != noPoly && s.filter.allows(area, e.area):
				reach(e.to, distance)
			default:
				visit(r, e.from, edges[k].from)
			}
		}
		for _, i := range m.tiles[r.slot()].jumps {
			j := &m.jumps[i]
			if byLinks && j.from.poly == r && !s.filter.excludes(j.Area) && s.filter.allows(area, m.areaOf(j.to.poly)) {
				reach(j.to.poly, max(plan(j.from.at).sub(centre).len(), plan(j.to.at).sub(centre).len()))
			}
		}
	}
}

// boxWithin returns the part of a polygon's box that is in a circle's.
func (m *mesh) boxWithin(r ref, centre vec, radius float64) (low, high vec) {
	t := &m.tiles[r.slot()]
	f := &t.facts[r.index()]
	corner := func(x, z uint8) vec {
		p := t.origin.add(vec{float64(x), float64(z)}).scale(m.settings.CellSize)
		return vec{clamp(p.x, centre.x-radius, centre.x+radius), clamp(p.z, centre.z-radius, centre.z+radius)}
	}
	return corner(f.minX, f.minZ), corner(f.maxX, f.maxZ)
}

// settledAt returns the first settled polygon whose total is above a value, or else the last.
func (s *searcher) settledAt(total float64) ref {
	return s.settled[sort.Search(len(s.settled)-1, func(i int) bool { return s.node(s.settled[i]).total > total })]
}

type nearPoly struct {
	poly   ref
	parent int32 // in nearby
}

type wall struct {
	a, b  vec
	owner int32 // in nearby
}

// look lists the polygons and the walls within a short way of a point. It is quicker than spread, for a few polygons.
func (s *searcher) look(start ref, centre vec, radius float64) {
	const maxNearby = 32
	s.nearby, s.walls = append(s.nearby[:0], nearPoly{start, -1}), s.walls[:0]
	for i := 0; i < len(s.nearby); i++ {
		r := s.nearby[i].poly
		edges, area := s.m.outline(r), s.m.areaOf(r)
		for k := 1; k < len(edges); k++ {
			e, b := &edges[k-1], edges[k].from
			if along := b.sub(e.from); square(along.cross(centre.sub(e.from))) > along.lenSq()*square(radius) {
				continue
			}
			if centre.closest(e.from, b).sub(centre).lenSq() > square(radius) {
				continue
			}
			if e.to == noPoly || !s.filter.allows(area, e.area) {
				s.walls = append(s.walls, wall{e.from, b, int32(i)})
			} else if len(s.nearby) < maxNearby && !slices.ContainsFunc(s.nearby, func(n nearPoly) bool { return n.poly == e.to }) {
				s.nearby = append(s.nearby, nearPoly{e.to, int32(i)})
			}
		}
	}
}

// slide moves a short way from a place towards a point, along any wall that it meets. It returns where it ends, and the
// index of that polygon in nearby, whose parents lead back to the start.
func (s *searcher) slide(start ref, from, to vec) (vec, int32) {
	if holds(s.m.outline(start), to) {
		s.nearby = append(s.nearby[:0], nearPoly{start, -1})
		return to, 0
	}
	s.look(start, from, to.sub(from).len()+1e-6)
	best, index, least := from, int32(0), to.sub(from).lenSq()
	for i, n := range s.nearby {
		p := closest(s.m.outline(n.poly), to)
		if d := p.sub(to).lenSq(); d < least {
			best, index, least = p, int32(i), d
		}
	}
	return best, index
}
