package navmesh

import (
	"slices"

	"github.com/takt3d/takt/geom"
)

// A corridor is a list of polygons, each of which borders the last or is joined to it by a jump between them.

// A corner is where the shortest line through a corridor bends, or stops.
type corner struct {
	at    geom.Vec3
	index int // in the corridor, of what comes after it
	kind  cornerKind
	// onWall is set if the line cannot pass on the other side.
	onWall bool
}

type cornerKind uint8

const (
	turnLeft cornerKind = iota
	turnRight
	takeOff
	landing
	finish
	// broken means that the corridor is not of this mesh.
	broken
)

// nextCorner pulls a line from a point in corridor[first] towards the end, through the narrowing funnel of the edges
// between (Lee and Preparata). The corridor's first polygon must exist; the rest are checked.
func (m *mesh) nextCorner(corridor []ref, first int, from vec, end geom.Vec3) corner {
	var (
		left, right           vec
		leftEdge, rightEdge   *edge
		leftIndex, rightIndex int
	)
	stop := corner{at: end, index: len(corridor), kind: finish}
	for i := first + 1; i < len(corridor); i++ {
		if corridor[i].isJump() {
			if j := corridor[i].index(); j >= len(m.jumps) || m.jumps[j].from.poly != corridor[i-1] || i+1 < len(corridor) && m.jumps[j].to.poly != corridor[i+1] {
				return corner{kind: broken}
			}
			stop = corner{at: m.jumps[corridor[i].index()].from.at, index: i, kind: takeOff}
			break
		}
		edges, k := m.outline(corridor[i-1]), 1
		for k < len(edges) && edges[k-1].to != corridor[i] {
			k++
		}
		if k == len(edges) {
			return corner{kind: broken}
		}
		l, r := edges[k-1].from.sub(from), edges[k].from.sub(from)
		if leftEdge == nil {
			if l.cross(r) > onEdge || l.dot(r) > onEdge { // or else the point is on this edge, and as good as past it
				left, right, leftEdge, rightEdge, leftIndex, rightIndex = l, r, &edges[k-1], &edges[k], i, i
			}
			continue
		}
		if left.cross(l) >= 0 {
			if right.cross(l) > 0 {
				return corner{rightEdge.from.at(rightEdge.y), rightIndex, turnRight, rightEdge.onWall}
			}
			left, leftEdge, leftIndex = l, &edges[k-1], i
		}
		if right.cross(r) <= 0 {
			if left.cross(r) < 0 {
				return corner{leftEdge.from.at(leftEdge.y), leftIndex, turnLeft, leftEdge.onWall}
			}
			right, rightEdge, rightIndex = r, &edges[k], i
		}
	}
	if to := plan(stop.at).sub(from); leftEdge != nil {
		// Past both sides is only possible behind the funnel, where the nearer in angle is the one to turn at.
		pastLeft, pastRight := left.cross(to) < 0, right.cross(to) > 0
		if pastRight && (!pastLeft || right.unit().dot(to) > left.unit().dot(to)) {
			return corner{rightEdge.from.at(rightEdge.y), rightIndex, turnRight, rightEdge.onWall}
		}
		if pastLeft {
			return corner{leftEdge.from.at(leftEdge.y), leftIndex, turnLeft, leftEdge.onWall}
		}
	}
	return stop
}

// pull sets corners to those of the line through the corridor, as far as the first that is past an index in it. Where
// the line bends on open ground, as at the corner of a tile, it moves the corridor to the other side.
func (s *searcher) pull(start, end geom.Vec3, until int) {
	s.corners = s.corners[:0]
	for flips := 2 * len(s.corridor); ; {
		last := corner{at: start}
		if len(s.corners) > 0 {
			last = s.corners[len(s.corners)-1]
		}
		c := s.m.nextCorner(s.corridor, last.index, plan(last.at), end)
		if c.kind <= turnRight && !c.onWall && flips > 0 {
			if changed, ok := s.flip(c); ok {
				// The last corner that stands may no longer be needed either.
				kept := len(s.corners)
				for kept > 0 && s.corners[kept-1].index > changed {
					kept--
				}
				if kept > 0 && s.corners[kept-1].kind != landing {
					kept--
				}
				s.corners, flips = s.corners[:kept], flips-1
				continue
			}
		}
		s.corners = append(s.corners, c)
		if c.kind >= finish || c.index >= until || c.kind == takeOff && c.index+1 == len(s.corridor) {
			return
		}
		if c.kind == takeOff {
			s.corners = append(s.corners, corner{at: s.m.jumps[s.corridor[c.index].index()].to.at, index: c.index + 1, kind: landing})
		}
	}
}

// edgeAt returns the edge of a polygon that starts at a vertex, or that ends there, or nil.
func (m *mesh) edgeAt(r ref, vertex vec, starts bool) *edge {
	if !m.has(r) {
		return nil
	}
	edges := m.outline(r)
	for k := 1; k < len(edges); k++ {
		if starts && edges[k-1].from == vertex || !starts && edges[k].from == vertex {
			return &edges[k-1]
		}
	}
	return nil
}

// flip takes the corridor round the other side of a corner, if that is open and no dearer. It returns the index of the
// last polygon before the change.
func (s *searcher) flip(c corner) (int, bool) {
	const maxFan = 16
	m, vertex, onLeft := s.m, plan(c.at), c.kind == turnLeft
	leads := func(i int) bool { // whether the corridor's ith edge has the vertex on that side
		e := m.edgeAt(s.corridor[i-1], vertex, onLeft)
		return e != nil && e.to == s.corridor[i]
	}
	first, last := c.index-1, c.index
	for first > 0 && leads(first) {
		first--
	}
	for last+1 < len(s.corridor) && leads(last+1) {
		last++
	}
	cheapest := s.filter.cost(m.areaOf(s.corridor[first]))
	for _, r := range s.corridor[first+1 : last+1] {
		cheapest = min(cheapest, s.filter.cost(m.areaOf(r)))
	}
	s.fan = s.fan[:0]
	for r := s.corridor[first]; len(s.fan) < maxFan; {
		e := m.edgeAt(r, vertex, !onLeft)
		if e == nil || e.to == noPoly || !s.filter.allows(m.areaOf(r), e.area) || s.filter.cost(e.area) > cheapest {
			break
		}
		if e.to == s.corridor[last] {
			s.corridor = slices.Replace(s.corridor, first+1, last, s.fan...)
			return first, true
		}
		r, s.fan = e.to, append(s.fan, e.to)
	}
	return 0, false
}
