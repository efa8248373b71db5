package collide

import (
	"math"
	"slices"
)

// triangle is one triangle of a surface, in the frame of the solid that meets it.
type triangle struct {
	corners [3]vec
	plane
	bends bends
}

// side returns the vector in the triangle that leaves it across edge i, as long as that edge.
func (t *triangle) side(i int) vec { return t.edge(i).span.Cross(t.normal) }

func (t *triangle) edge(i int) segment {
	return segment{t.corners[i], t.corners[next3[i]].Sub(t.corners[i])}
}

var next3 = [3]int{1, 2, 0}

func (t *triangle) under(point vec) bool { return isOver(point, &t.corners, t.normal) }

// isOver reports whether a point projects into a triangle.
func isOver(point vec, corners *[3]vec, normal vec) bool {
	a, b, c := corners[0].Sub(point), corners[1].Sub(point), corners[2].Sub(point)
	return a.Cross(b).Dot(normal) >= 0 && b.Cross(c).Dot(normal) >= 0 && c.Cross(a).Dot(normal) >= 0
}

// outside returns the square of how far two points both are beyond one side of the triangle, or 0 if they are not.
func (t *triangle) outside(p, q vec) (squared float64) {
	from := t.corners[2]
	for _, to := range &t.corners {
		side := to.Sub(from).Cross(t.normal)
		out := max(0, min(side.Dot(p.Sub(to)), side.Dot(q.Sub(to))))
		squared, from = max(squared, square(out)/side.LenSq()), to
	}
	return squared
}

// beyondReach reports whether a rounded shape's core, which is at least a height over the triangle's plane and the root
// of outside beyond a side, is too far away to touch, or would touch at more of a lean than any of its bends allows.
func (t *triangle) beyondReach(outside, height, reach float64) bool {
	// A bend is the sine of half its angle, so twice that bounds the sine of the whole.
	lean := float64(max(t.bends.corner[0], t.bends.corner[1], t.bends.corner[2])) * (2.0 / 255)
	return outside+square(max(height, 0)) > square(reach) || outside > square(float64(lean*reach)+float64(0.002*reach))
}

// bendAt returns the bend at a fraction of the way along an edge.
func (t *triangle) bendAt(edge int, fraction float64) bend {
	switch {
	case fraction <= 0:
		return t.bends.corner[edge]
	case fraction >= 1:
		return t.bends.corner[next3[edge]]
	}
	return t.bends.edge[edge]
}

func (t *triangle) cut(c *clipper) {
	for i := 0; i < 3 && len(c.polygon) > 0; i++ {
		c.cut(unitOr(t.side(i), unitX), t.corners[i], i)
	}
}

// solidSurface files the contacts of a solid with the triangles in s.parts, and returns a lower bound on the distance
// to those that gave none. Each routine below leaves a patch whose normal points from the triangle to the solid.
func (s *Scratch) solidSurface(solid *Shape, placed, inSurface *frame, surface *Shape, margin float64, index uint32, sign float64) float64 {
	var toSolid frame
	toSolid.setInverse(inSurface)
	scale, m := surface.Size.X, &surface.Data.mesh
	toSolid.x, toSolid.y, toSolid.z = toSolid.x.Scale(scale), toSolid.y.Scale(scale), toSolid.z.Scale(scale)
	centre, gap := solid.centre(), margin
	// Fetching all the triangles first, in a loop with no branch to mispredict, lets their cache misses overlap.
	s.triangles = slices.Grow(s.triangles[:0], len(s.parts))[:len(s.parts)]
	for i, part := range s.parts {
		t := &s.triangles[i]
		t.corners[0], t.corners[1], t.corners[2] = m.corners(part)
		t.bends = m.bendsOf(part)
	}
	for i := range s.triangles {
		t := &s.triangles[i]
		a, b, c := toSolid.apply(t.corners[0]), toSolid.apply(t.corners[1]), toSolid.apply(t.corners[2])
		t.corners[0], t.corners[1], t.corners[2] = a, b, c
		t.normal = unitOr(b.Sub(a).Cross(c.Sub(a)), unitY)
		t.offset = t.normal.Dot(a)
	}
	for i, part := range s.parts {
		t := &s.triangles[i]
		if t.distance(centre) < 0 {
			gap = 0
			continue
		}
		if !s.withTriangle(solid, t, margin) {
			gap = min(gap, s.Gap)
			continue
		}
		materialA, materialB := uint8(0), m.material(part)
		if sign < 0 {
			materialA, materialB = materialB, materialA
		}
		s.groups.add(&s.patch, placed, -sign, partsID(index, part), materialA, materialB)
	}
	return gap
}

func (s *Scratch) withTriangle(solid *Shape, t *triangle, margin float64) bool {
	switch solid.Kind {
	case Sphere:
		return s.triangleSphere(t, solid.Size.X, margin)
	case Capsule:
		return s.triangleCapsule(t, axisOf(solid, &identity), solid.Size.X, margin)
	case Cylinder:
		return s.triangleCylinder(t, solid, margin)
	}
	return s.trianglePolytope(t, s.boxes[0].of(solid), margin)
}

// triangleSphere collides a triangle with a sphere at the origin.
func (s *Scratch) triangleSphere(t *triangle, radius, margin float64) bool {
	height := -t.offset
	if height-radius > margin {
		return s.apart(height - radius)
	}
	if out := t.outside(vec{}, vec{}); out > 0 {
		if t.beyondReach(out, height, radius+margin) {
			return s.apart(0)
		}
		nearest, least, limit := vec{}, math.MaxFloat64, bend(0)
		for i := range 3 {
			e := t.edge(i)
			fraction := closestOnSegment(e.start, e.span, vec{})
			if point := e.at(fraction); point.LenSq() < least {
				nearest, least, limit = point, point.LenSq(), t.bendAt(i, fraction)
			}
		}
		if !s.balls(nearest, 0, vec{}, radius, margin) {
			return false
		}
		cos := s.patch.normal.Dot(t.normal)
		if limit.allows(cos) {
			return true
		}
		if cos < 1-1e-6 { // A neighbour is nearer.
			return s.apart(0)
		}
	}
	s.patch.single(t.normal, t.normal.Scale(-height), height-radius, 0)
	return true
}

func (s *Scratch) triangleCapsule(t *triangle, axis segment, radius, margin float64) bool {
	start, end := t.distance(axis.start), t.distance(axis.end())
	if gap := min(start, end) - radius; gap > margin {
		return s.apart(gap)
	}
	if t.beyondReach(t.outside(axis.start, axis.end()), min(start, end), radius+margin) {
		return s.apart(0)
	}
	lo, hi := 0.0, 1.0
	for i := range 3 {
		side := t.side(i)
		out := side.Dot(axis.start.Sub(t.corners[i])) - float64(1e-9*side.LenSq())
		lo, hi = clipSpan(lo, hi, out, out+side.Dot(axis.span))
	}
	// Unless the lower end is over the triangle, or the axis passes through it, the nearest feature is an edge.
	heightLo, heightHi := start+float64((end-start)*lo), start+float64((end-start)*hi)
	if lo <= hi && (lo == 0 && start <= end || hi == 1 && end <= start || heightLo*heightHi < 0) {
		return s.planeCapsule(&t.plane, axis, lo, hi, radius, margin)
	}
	var away vec
	var nearest segment
	least, limit := math.MaxFloat64, bend(0)
	for i := range 3 {
		e := t.edge(i)
		fraction, onAxis := closestOnSegments(e.start, e.span, axis.start, axis.span)
		if d := axis.at(onAxis).Sub(e.at(fraction)); d.LenSq() < least {
			away, nearest, least, limit = d, e, d.LenSq(), t.bendAt(i, fraction)
		}
	}
	distance := math.Sqrt(least)
	if distance-radius > margin {
		return s.apart(distance - radius)
	}
	cos := away.Dot(t.normal) / max(distance, 1e-12)
	leans := limit.allows(cos) && distance > 1e-9
	if leans && cos < sameNormal {
		return s.capsules(nearest, 0, axis, radius, margin)
	}
	if lo > hi && cos >= 1-1e-6 { // Over an edge that counts as flat, but is not quite.
		touching := s.capsules(nearest, 0, axis, radius, margin)
		s.patch.normal = t.normal
		return touching
	}
	if s.planeCapsule(&t.plane, axis, lo, hi, radius, margin) && (!leans || s.patch.deepest() < distance-radius+Slop/2) {
		return true
	}
	return leans && s.capsules(nearest, 0, axis, radius, margin)
}

func (s *Scratch) trianglePolytope(t *triangle, p *polytope, margin float64) bool {
	vertex, separation := p.lowest(t.normal)
	separation -= t.offset
	if separation > margin {
		return s.apart(separation)
	}
	if separation > -2*Slop && (t.bends == bends{} || t.under(p.vertices[vertex])) {
		return s.triangleFace(t, p, vertex, margin)
	}

	onSolid := faceAxis{separation: -math.MaxFloat64}
	for i := range p.planes {
		n := p.planes[i].normal
		height := min(n.Dot(t.corners[0]), n.Dot(t.corners[1]), n.Dot(t.corners[2])) - p.planes[i].offset
		if height > onSolid.separation {
			if height > margin {
				return s.apart(height)
			}
			onSolid.face, onSolid.separation = i, height
		}
	}
	edges, crossed := s.triangleEdges(t, p, max(separation, onSolid.separation)+bias, margin, max(separation, onSolid.separation) > -2*Slop)
	if crossed && edges.separation > margin {
		return s.apart(edges.separation)
	}
	overlap := max(separation, onSolid.separation, edges.separation)
	crossed = crossed && t.bends.edge[edges.a].allows(edges.normal.Dot(t.normal))

	touching := onSolid.separation > separation+bias && s.solidFace(t, p, onSolid.face, margin) && s.dropBelow(min(overlap, 0)-2*Slop)
	if touching {
		separation = onSolid.separation
	} else {
		touching = s.triangleFace(t, p, vertex, margin) && s.dropFalseDepth(t, p.vertices[vertex], overlap)
	}
	if crossed && s.prefersEdges(touching, separation, &edges) {
		return s.touchEdges(&edges, margin)
	}
	return touching || s.apart(0)
}

// triangleFace clips to the triangle the solid's face that opposes it at the lowest vertex.
func (s *Scratch) triangleFace(t *triangle, p *polytope, vertex int, margin float64) bool {
	c := s.clipFace(p, p.faceAgainst(vertex, t.normal), &identity)
	t.cut(&c)
	return s.land(c.polygon, &t.plane, margin, 0) || s.apart(0)
}

// dropFalseDepth removes the points that are far deeper than the shapes' true separation. They belong to a solid that
// reaches around a sharp or open edge, and so is under the triangle without being inside the surface.
func (s *Scratch) dropFalseDepth(t *triangle, lowest vec, separation float64) bool {
	if t.bends == (bends{}) || separation < 0 && t.under(lowest) && max(t.bends.corner[0], t.bends.corner[1], t.bends.corner[2]) < rightBend {
		return true
	}
	return s.dropBelow(min(separation, 0) - Slop)
}

func (s *Scratch) dropBelow(floor float64) bool {
	s.patch.count = len(slices.DeleteFunc(s.patch.points[:s.patch.count], func(p Point) bool { return p.Separation < floor }))
	return s.patch.count > 0
}

// solidFace clips the triangle to a face of the solid, keeping the points where the surface may push that way.
func (s *Scratch) solidFace(t *triangle, p *polytope, face int, margin float64) bool {
	c := s.clipCorners(t.corners[:])
	c.cutToFace(p, face)
	cos, kept := -p.planes[face].normal.Dot(t.normal), c.polygon[:0]
	for _, v := range c.polygon {
		var limit bend
		switch {
		case v.in < sideLabel && v.out < sideLabel:
			limit = t.bends.corner[v.out]
		case v.in < sideLabel || v.out < sideLabel:
			limit = t.bends.edge[min(v.in, v.out)]
		}
		if cos > sameNormal && t.bends != (bends{}) || limit.allows(cos) {
			kept = append(kept, v)
		}
	}
	touching := s.land(kept, &p.planes[face], margin, faceBID|uint32(face)<<16)
	s.patch.normal = s.patch.normal.Neg()
	return touching
}

// edgesAgainst lists the edges of a solid that can matter to a triangle. In a shallow contact with gentle ground those
// are the few that come near its plane, and lie along it to within its bends.
func (s *Scratch) edgesAgainst(t *triangle, p *polytope, margin float64, shallow bool) []uint8 {
	list, sharpest := s.edgeList[:0], max(t.bends.edge[0], t.bends.edge[1], t.bends.edge[2])
	if !shallow || sharpest >= rightBend/2 {
		for j := range p.edges {
			list = append(list, uint8(j))
		}
		return list
	}
	sinSquared := square(float64(sharpest) * (2.0 / 255))
	for near := p.edgesBelow(t.normal, t.offset+float64(2*margin)); sharpest > 0 && !near.isEmpty(); {
		j := near.pop()
		if span := p.vertices[p.edges[j].to].Sub(p.vertices[p.edges[j].from]); square(span.Dot(t.normal)) <= sinSquared*span.LenSq() {
			list = append(list, uint8(j))
		}
	}
	return list
}

// triangleEdges returns the edge of the triangle and the edge of the solid with the greatest separation above a least.
// Edges with no bend cannot make a contact, and matter only to measure a deep overlap.
func (s *Scratch) triangleEdges(t *triangle, p *polytope, least, margin float64, shallow bool) (best edgePair, ok bool) {
	best.separation = least
	candidates := s.edgesAgainst(t, p, margin, shallow)
	for i := 0; i < 3 && len(candidates) > 0; i++ {
		if shallow && t.bends.edge[i] == 0 {
			continue
		}
		// Seen along the triangle's edge, only the solid's outline matters: its edges between a front and a back face.
		onA, opposite := t.edge(i), t.corners[next3[next3[i]]]
		for _, j := range candidates {
			e := p.edges[j]
			if math.Signbit(p.planes[e.left].normal.Dot(onA.span)) == math.Signbit(p.planes[e.right].normal.Dot(onA.span)) {
				continue
			}
			onB := segment{p.vertices[e.from], p.vertices[e.to].Sub(p.vertices[e.from])}
			outward, cross := p.planes[e.left].normal.Add(p.planes[e.right].normal), onA.span.Cross(onB.span)
			if cross.Dot(outward)*cross.Dot(opposite.Sub(onA.start)) < 0 {
				continue
			}
			if normal, crossed := edgeAxis(onA.span, onB.span, outward.Neg()); crossed && normal.Dot(onB.start.Sub(onA.start)) > best.separation {
				if _, height := p.lowest(normal); height-normal.Dot(onA.start) > best.separation {
					best, ok = edgePair{uint8(i), j, onA, onB, normal, height - normal.Dot(onA.start)}, true
				}
			}
		}
	}
	return best, ok
}
