package collide

import (
	"math"
)

// Two polytopes collide by the separating axis test: the axis of greatest separation is a face normal of either, or is
// at right angles to an edge of each. A face gives up to four points by clipping, and a pair of edges gives one.

// The kinds of Cache.
const (
	cachedFaceA = 1 + iota
	cachedFaceB
	cachedEdges
	cachedRims  // Of two cylinders. The other three bytes are the direction between them.
	cachedApart // Of shapes with parts.
)

const (
	// bias is how much better another axis must be to displace the preferred one.
	bias = Slop / 10
	// sameFace is the cosine within which an edge contact is as well described by a face: about 10 degrees.
	sameFace = 0.985
	edgeID   = 1 << 25
	faceBID  = 1 << 24
)

// stamp encodes a separation in half millimetres.
func stamp(separation float64) uint8 {
	return uint8(int32(clamp(float64(separation*2000), -128, 127) + 128.5))
}

// fresh reports whether the separation along the cached axis is still about what it was when the axis was chosen.
func (c *Cache) fresh(separation float64) bool {
	return c.Age != 0 && math.Abs(float64(separation*2000)+128-float64(c.Age)) < 2.5
}

// faceAxis is a face of one polytope, with the other's lowest vertex and its height.
type faceAxis struct {
	face, vertex int
	separation   float64
}

func faceSeparation(a *polytope, face int, b *polytope, bInA *frame) faceAxis {
	p := &a.planes[face]
	vertex, height := b.lowest(bInA.unrotate(p.normal))
	return faceAxis{face, vertex, height + p.distance(bInA.origin)}
}

// bestFace returns the face of a that b is highest over, or the first found that it is more than margin over.
func bestFace(a, b *polytope, bInA *frame, margin float64) faceAxis {
	// The ball inside b, and b's lowest vertex so far, each bound a face's separation and rule most faces out.
	centre := bInA.apply(b.centre)
	face, _ := a.faceUnder(centre)
	best := faceSeparation(a, face, b, bInA)
	if best.separation > margin {
		return best
	}
	// The pad keeps rounding from bringing back a face that has been tried.
	const pad = 1e-9
	rivals := a.facesUnder(centre, best.separation+b.inner).and(a.facesUnder(bInA.apply(b.vertices[best.vertex]), best.separation+pad))
	for rivals != (faceSet{}) {
		face, rivals = rivals.pop()
		axis := faceSeparation(a, face, b, bInA)
		if axis.separation > margin {
			return axis
		}
		if axis.separation > best.separation {
			best = axis
		}
		if rivals != (faceSet{}) {
			rivals = rivals.and(a.facesUnder(bInA.apply(b.vertices[axis.vertex]), best.separation))
		}
	}
	return best
}

// faceContact clips the face of b that opposes a face of a, in a's frame.
func (s *Scratch) faceContact(a, b *polytope, bInA *frame, axis faceAxis, margin float64, id uint32) bool {
	reference := &a.planes[axis.face]
	c := s.clipFace(b, b.faceAgainst(axis.vertex, bInA.unrotate(reference.normal)), bInA)
	c.cutToFace(a, axis.face)
	return s.land(c.polygon, reference, margin, id|uint32(axis.face)<<16)
}

// polytopePair is two polytopes with each one's frame as seen from the other.
type polytopePair struct {
	a, b       *polytope
	bInA, aInB *frame
	margin     float64
}

// touchFace makes the patch for a face of either polytope, in a's frame.
func (s *Scratch) touchFace(p *polytopePair, kind uint8, axis faceAxis) bool {
	if kind == cachedFaceA {
		return s.faceContact(p.a, p.b, p.bInA, axis, p.margin, 0)
	}
	touching := s.faceContact(p.b, p.a, p.aInB, axis, p.margin, faceBID)
	s.patch.turn(p.bInA)
	return touching
}

func (s *Scratch) polytopes(a, b *polytope, bInA *frame, margin float64, cache *Cache) bool {
	var aInB frame
	aInB.setInverse(bInA)
	p := polytopePair{a, b, bInA, &aInB, margin}
	if settled, touching := s.tryCache(&p, cache); settled {
		return touching
	}
	onA := bestFace(a, b, bInA, margin)
	if onA.separation > margin {
		*cache = Cache{Kind: cachedFaceA, A: uint8(onA.face)}
		return s.apart(onA.separation)
	}
	onB := bestFace(b, a, &aInB, margin)
	if onB.separation > margin {
		*cache = Cache{Kind: cachedFaceB, A: uint8(onB.face)}
		return s.apart(onB.separation)
	}
	kind, face := chooseFace(onA, onB, cache)
	*cache = Cache{Kind: kind, A: uint8(face.face), Age: stamp(face.separation)}
	touching := s.touchFace(&p, kind, face)
	if touching && s.faceIsExact(face.separation) {
		return true
	}
	if edges, ok := s.bestEdges(&p, onA.face, onB.face, face.separation); ok {
		if edges.separation > margin || s.prefersEdges(touching, face.separation, &edges) {
			*cache = Cache{cachedEdges, edges.a, edges.b, stamp(edges.separation)}
			return s.touchEdges(&edges, margin)
		}
	}
	return touching || s.apart(max(0, face.separation))
}

// chooseFace keeps to the polytope that gave the last reference face unless the other's is clearly better.
func chooseFace(onA, onB faceAxis, cache *Cache) (kind uint8, axis faceAxis) {
	lead := bias
	if cache.Kind == cachedFaceB {
		lead = -bias
	}
	if onB.separation > onA.separation+lead {
		return cachedFaceB, onB
	}
	return cachedFaceA, onA
}

// faceIsExact reports whether the patch holds the lowest vertex at a small depth, which no pair of edges can better.
func (s *Scratch) faceIsExact(separation float64) bool {
	return separation > -2*Slop && s.patch.deepest() < separation+bias
}

// prefersEdges reports whether a pair of edges describes the contact better than the face's patch does.
func (s *Scratch) prefersEdges(touching bool, faceSeparation float64, edges *edgePair) bool {
	if !touching {
		return true
	}
	if edges.normal.Dot(s.patch.normal) < sameFace {
		return edges.separation > faceSeparation+bias
	}
	return math.Abs(edges.separation-s.patch.deepest()) > Slop/2 && edges.separation > faceSeparation+bias
}

// tryCache settles the pair by the last axis if that still separates it, or still joins it as it did.
func (s *Scratch) tryCache(p *polytopePair, cache *Cache) (settled, touching bool) {
	var axis faceAxis
	switch {
	case cache.Kind == cachedFaceA && int(cache.A) < len(p.a.planes):
		axis = faceSeparation(p.a, int(cache.A), p.b, p.bInA)
	case cache.Kind == cachedFaceB && int(cache.A) < len(p.b.planes):
		axis = faceSeparation(p.b, int(cache.A), p.a, p.aInB)
	case cache.Kind == cachedEdges && int(cache.A) < len(p.a.edges) && int(cache.B) < len(p.b.edges):
		return s.tryCachedEdges(p, cache)
	default:
		return false, false
	}
	if axis.separation > p.margin {
		return true, s.apart(axis.separation)
	}
	touching = cache.fresh(axis.separation) && s.touchFace(p, cache.Kind, axis)
	return touching, touching
}

func (s *Scratch) tryCachedEdges(p *polytopePair, cache *Cache) (settled, touching bool) {
	var ea, eb placedEdge
	ea.set(p.a, cache.A)
	eb.set(p.b, cache.B)
	eb.move(p.bInA)
	normal, ok := edgeAxis(ea.span, eb.span, ea.left.Add(ea.right))
	if !ok {
		return false, false
	}
	edges := edgePair{cache.A, cache.B, ea.segment, eb.segment, normal, p.separationAlong(normal)}
	if edges.separation > p.margin {
		return true, s.apart(edges.separation)
	}
	if !cache.fresh(edges.separation) || normal.Dot(eb.start.Sub(ea.start)) > edges.separation+bias {
		return false, false
	}
	ta, tb := closestOnSegments(ea.start, ea.span, eb.start, eb.span)
	if min(ta, tb, 1-ta, 1-tb) <= 0 {
		return false, false
	}
	s.patch.single(normal, ea.at(ta), edges.separation, edges.id())
	return true, true
}

func (p *polytopePair) separationAlong(normal vec) float64 {
	_, behind := p.a.lowest(normal.Neg())
	_, ahead := p.b.lowest(p.bInA.unrotate(normal))
	return ahead + normal.Dot(p.bInA.origin) + behind
}

// placedEdge is an edge with the normals of its two faces.
type placedEdge struct {
	segment
	left, right vec
	index       uint8
}

func (e *placedEdge) set(p *polytope, index uint8) {
	source := p.edges[index]
	e.start, e.span = p.vertices[source.from], p.vertices[source.to].Sub(p.vertices[source.from])
	e.left, e.right, e.index = p.planes[source.left].normal, p.planes[source.right].normal, index
}

func (e *placedEdge) move(f *frame) {
	e.start, e.span, e.left, e.right = f.apply(e.start), f.rotate(e.span), f.rotate(e.left), f.rotate(e.right)
}

// edgePair is an edge of each polytope, with the axis at right angles to both.
type edgePair struct {
	a, b       uint8
	onA, onB   segment
	normal     vec
	separation float64
}

func (e *edgePair) id() uint32 { return edgeID | uint32(e.a)<<8 | uint32(e.b) }

// edgeAxis returns the unit vector at right angles to two edges that agrees with outward, unless they are parallel.
func edgeAxis(a, b, outward vec) (vec, bool) {
	cross := a.Cross(b)
	length := cross.LenSq()
	if length <= 1e-8*a.LenSq()*b.LenSq() {
		return vec{}, false
	}
	return cross.Scale(math.Copysign(1/math.Sqrt(length), cross.Dot(outward))), true
}

// edgesNear lists the edges of p that come within reach of a face of the other polytope, whose frame is f.
func (s *Scratch) edgesNear(p *polytope, face *plane, f *frame, reach float64, out []placedEdge) []placedEdge {
	normal := f.rotate(face.normal)
	offset := face.offset + normal.Dot(f.origin) + reach
	count := 0
	for near := p.edgesBelow(normal, offset); !near.isEmpty(); count++ {
		out[count].set(p, uint8(near.pop()))
	}
	return out[:count]
}

// bestEdges returns the pair of edges with the greatest separation, if that is more than the best face's. An edge can
// win only where it is about as near to the other polytope as that separation, which rules out most.
func (s *Scratch) bestEdges(p *polytopePair, faceA, faceB int, separation float64) (best edgePair, ok bool) {
	reach := max(-separation, 2*p.margin) + Slop
	edgesA := s.edgesNear(p.a, &p.b.planes[faceB], p.bInA, reach, s.edges[0][:])
	edgesB := s.edgesNear(p.b, &p.a.planes[faceA], p.aInB, reach, s.edges[1][:])
	best.separation = separation
	for j := range edgesB {
		eb := &edgesB[j]
		eb.move(p.bInA)
		for i := range edgesA {
			// The axis must lie between the face normals at both edges (Gregorius, GDC 2013).
			ea := &edgesA[i]
			acrossA, acrossB := ea.left.Dot(eb.span)*ea.right.Dot(eb.span), eb.left.Dot(ea.span)*eb.right.Dot(ea.span)
			if !bothNegative(acrossA, acrossB) || acrossA == 0 || acrossB == 0 {
				continue
			}
			cross, outward := ea.span.Cross(eb.span), ea.left.Add(ea.right)
			if cross.Dot(outward)*cross.Dot(eb.left.Add(eb.right)) >= 0 {
				continue
			}
			if normal, crossed := edgeAxis(ea.span, eb.span, outward); crossed {
				if gap := normal.Dot(eb.start.Sub(ea.start)); gap > best.separation {
					// Faces that were merged are not quite flat, so the edges may not quite be the extremes.
					if gap = p.separationAlong(normal); gap > best.separation {
						best, ok = edgePair{ea.index, eb.index, ea.segment, eb.segment, normal, gap}, true
					}
				}
			}
		}
	}
	return best, ok
}

func (s *Scratch) touchEdges(e *edgePair, margin float64) bool {
	if e.separation > margin {
		return s.apart(e.separation)
	}
	ta, tb := closestOnSegments(e.onA.start, e.onA.span, e.onB.start, e.onB.span)
	onA := e.onA.at(ta)
	if e.separation > 0 && e.onB.at(tb).Sub(onA).LenSq() > square(margin) {
		return s.apart(e.separation) // The edges pass each other beyond their ends.
	}
	s.patch.single(e.normal, onA, e.separation, e.id())
	return true
}
