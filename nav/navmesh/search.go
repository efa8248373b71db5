package navmesh

import (
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
)

// A searcher is the working memory of one thread. Nothing that it keeps affects a later result.
type searcher struct {
	m      *mesh
	filter *Filter

	nodes    []node // by polygon
	open     uint32 // the stamp of a node that this search has reached; one more once it is settled
	heap     heap
	settled  []ref
	corridor []ref
	corners  []corner
	fan      []ref
	nearby   []nearPoly
	walls    []wall
	tries    [maxEdges]try
	// thorough has searches go into dead ends that they do not want.
	thorough bool
	// work counts the polygons that searches have settled.
	work int
}

// maxEdges is the most that a polygon can have: one for each cell round a tile.
const maxEdges = 4 * TileCells

// A try is an edge to cross, by the index of its end, and the node beyond it.
type try struct{ end, node int32 }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

type node struct {
	at          geom.Vec3 // where the way comes into the polygon
	cost, total float64
	stamp       uint32
	parent      ref
	jump        ref // by which it was reached, or 0
	// wanted is the open stamp if the search is for it, or one more if it leads into a dead end that the search is for.
	wanted uint32
}

// A heap holds polygons under their priorities as float32 bits, so that one comparison orders them and breaks ties.
type heap []uint64

func heapKey(priority float64, r ref) uint64 {
	return uint64(math.Float32bits(float32(priority)))<<32 | uint64(r)
}

func (h *heap) push(key uint64) {
	*h = append(*h, 0)
	items := *h
	i := len(items) - 1
	for i > 0 && items[(i-1)/2] > key {
		items[i] = items[(i-1)/2]
		i = (i - 1) / 2
	}
	items[i] = key
}

func (h *heap) pop() ref {
	last := len(*h) - 1
	key := (*h)[last]
	*h = (*h)[:last]
	return h.exchange(key)
}

// exchange is a push and then a pop.
func (h heap) exchange(key uint64) ref {
	if len(h) == 0 || key <= h[0] {
		return ref(key)
	}
	top, i := h[0], 0
	for child := 1; child < len(h); child = 2*i + 1 {
		least := h[child]
		if child+1 < len(h) {
			least, child = min(least, h[child+1]), child+bit(h[child+1] < least)
		}
		if key <= least {
			break
		}
		h[i], i = least, child
	}
	h[i] = key
	return ref(top)
}

func (s *searcher) node(r ref) *node { return &s.nodes[int(s.m.tiles[r.slot()].firstPoly)+r.index()] }

func (s *searcher) isSettled(r ref) bool { return s.node(r).stamp == s.open+1 }

// begin forgets the last search, and starts one from a place.
func (s *searcher) begin(start place) {
	s.open += 2
	if len(s.nodes) < s.m.polygons || s.open == 0 {
		s.nodes, s.open = make([]node, s.m.polygons+s.m.polygons/4), 2
	}
	s.heap, s.settled = append(s.heap[:0], heapKey(0, start.poly)), s.settled[:0]
	*s.node(start.poly) = node{at: start.at, stamp: s.open, parent: noPoly}
}

// want has the search go on until a polygon is settled. It returns 1 if that is news.
func (s *searcher) want(r ref) int {
	n := s.node(r)
	if n.wanted == s.open {
		return 0
	}
	n.wanted = s.open
	facts := s.m.tiles[r.slot()].facts
	for i := facts[r.index()].exit; i >= 0; i = facts[i].exit {
		way := s.node(refOf(r.slot(), int(i)))
		if way.wanted >= s.open {
			break
		}
		way.wanted = s.open + 1
	}
	return 1
}

// search is A* towards a goal, if guess is 1. If it is 0, it is Dijkstra's search backwards from where agents are going,
// and the goal only says roughly where they are. It ends when a number of wanted polygons are settled.
//
// A way crosses each edge where the line on to the goal is shortest, since the usual midpoints zigzag over large polygons.
// It keeps a little way from the edge's ends, which costs least when the real way turns out to lead elsewhere.
func (s *searcher) search(goal place, guess float64, wanted int) {
	const none, endMargin = math.MaxUint64, 0.15
	tiles, nodes, filter, open, backwards := s.m.tiles, s.nodes, s.filter, s.open, guess == 0
	aim, next := plan(goal.at), uint64(none) // the best of a polygon's neighbours is often next, and need not go in the heap
	for next != none || len(s.heap) > 0 {
		var r ref
		if next != none {
			r, next = s.heap.exchange(next), none
		} else {
			r = s.heap.pop()
		}
		t := &tiles[r.slot()]
		n := &nodes[int(t.firstPoly)+r.index()]
		if n.stamp != open {
			continue
		}
		n.stamp++
		s.settled = append(s.settled, r)
		if n.wanted == open {
			wanted--
			if wanted == 0 {
				break
			}
		}
		p := t.polys[r.index()]
		edges, rate, from := t.edges[p.first:p.first+uint32(p.count)+1], filter.cost(p.area), plan(n.at)
		// Which edges are worth trying is hard to predict, so they are gathered without branches.
		count, leastWanted := 0, open
		if s.thorough || len(t.jumps) > 0 {
			leastWanted = 0
		}
		for i := range edges[:len(edges)-1] {
			e, to := &edges[i], edges[i].to
			if to == noPoly {
				to = r
			}
			index := tiles[to.slot()].firstPoly + int32(to.index())
			s.tries[uint(count)%maxEdges] = try{int32(i + 1), index}
			count += bit(nodes[index].stamp != open+1) &^ (bit(e.deadEnd) & bit(nodes[index].wanted < leastWanted))
		}
		for _, try := range s.tries[:min(count, maxEdges)] {
			i, e, o := try.end, &edges[try.end-1], &nodes[try.node]
			if e.area != p.area && (backwards && filter.excludes(p.area) || !backwards && filter.excludes(e.area)) {
				continue
			}
			along, near, far := edges[i].from.sub(e.from), from.sub(e.from), aim.sub(e.from)
			nearOff, farOff := math.Abs(along.cross(near)), math.Abs(along.cross(far))+1e-9
			part := (float64(along.dot(near)*farOff) + float64(along.dot(far)*nearOff)) / ((nearOff + farOff) * along.lenSq())
			part = min(max(part, endMargin), 1-endMargin)
			at := e.from.add(along.scale(part)).at(geom.Lerp(e.y, edges[i].y, part))
			cost, left := n.cost+float64(at.Dist(n.at)*rate), at.Dist(goal.at)
			if e.to == goal.poly {
				left *= filter.cost(e.area)
			}
			total := cost + float64(left*guess)
			if o.stamp == open && total >= o.total {
				continue
			}
			o.at, o.cost, o.total, o.stamp, o.parent, o.jump = at, cost, total, open, r, 0
			key := heapKey(total, e.to)
			if next != none {
				s.heap.push(max(key, next))
			}
			next = min(key, next)
		}
		for _, i := range t.jumps {
			s.tryJump(r, i, goal, guess)
		}
	}
	s.work += len(s.settled)
}

func (s *searcher) tryJump(r ref, index int32, goal place, guess float64) {
	j := &s.m.jumps[index]
	from, to := j.from, j.to
	if guess == 0 {
		from, to = to, from
	}
	if from.poly != r || s.filter.excludes(j.Area) || !s.filter.allows(s.m.areaOf(j.from.poly), s.m.areaOf(j.to.poly)) {
		return
	}
	n, o := s.node(r), s.node(to.poly)
	cost := n.cost + float64(n.at.Dist(from.at)*s.filter.cost(s.m.areaOf(r))) + float64(from.at.Dist(to.at)*s.filter.cost(j.Area)) + j.Cost
	total := cost + float64(to.at.Dist(goal.at)*guess)
	if o.stamp == s.open+1 || o.stamp == s.open && total >= o.total {
		return
	}
	o.at, o.cost, o.total, o.stamp, o.parent, o.jump = to.at, cost, total, s.open, r, firstJump+ref(index)
	s.heap.push(heapKey(total, to.poly))
}

// trace sets the corridor to the way from a settled polygon to where the search began.
func (s *searcher) trace(r ref) {
	s.corridor = s.corridor[:0]
	for r != noPoly {
		n := s.node(r)
		s.corridor = append(s.corridor, r)
		if n.jump != 0 {
			s.corridor = append(s.corridor, n.jump)
		}
		r = n.parent
	}
}

// destination returns where to head for a target, whose place on the mesh is goal, and whether that is the target.
// Otherwise it is the nearest place on the island of start.
func (s *searcher) destination(start, goal place, target geom.Vec3) (place, bool) {
	m, area := s.m, s.m.areaOf(start.poly)
	if goal.poly != noPoly && m.islandOf(goal.poly) == m.islandOf(start.poly) && s.filter.allows(area, m.areaOf(goal.poly)) {
		return goal, true
	}
	return m.nearest(target, math.Inf(1), &restriction{m.islandOf(start.poly), s.filter.Exclude &^ (1 << area)}), false
}

// route sets the corridor to the way to a goal, or failing that to the reachable place nearest to the target, and
// returns where it ends.
func (s *searcher) route(start, goal place, target geom.Vec3) place {
	s.begin(start)
	s.search(goal, 1, s.want(goal.poly))
	if !s.isSettled(goal.poly) {
		s.begin(start)
		s.thorough = true
		s.search(goal, 1, 0)
		s.thorough = false
		near := nearestSearch{m: s.m, p: target, best: start, leastSq: start.at.Sub(target).LenSq()}
		for _, r := range s.settled {
			near.poly(r)
		}
		goal = near.best
	}
	s.trace(goal.poly)
	slices.Reverse(s.corridor)
	return goal
}
