package collide

import "math"

// segment is the points from start to start + span.
type segment struct{ start, span vec }

func (g segment) at(t float64) vec { return along(g.start, g.span, t) }

func (g segment) end() vec { return g.start.Add(g.span) }

func axisOf(capsule *Shape, f *frame) segment {
	half := f.y.Scale(capsule.Size.Y)
	return segment{f.origin.Sub(half), half.Add(half)}
}

func (s *Scratch) balls(a vec, radiusA float64, b vec, radiusB, margin float64) bool {
	d := b.Sub(a)
	distance := d.Len()
	separation := distance - radiusA - radiusB
	if separation > margin {
		return s.apart(separation)
	}
	normal := unitY
	if distance > 1e-12 {
		normal = d.Scale(1 / distance)
	}
	s.patch.single(normal, along(a, normal, radiusA), separation, 0)
	return true
}

// withSphere collides a convex shape with a sphere given in its frame.
func (s *Scratch) withSphere(a *Shape, centre vec, radius, margin float64) bool {
	switch a.Kind {
	case Sphere, Capsule:
		return s.balls(vec{Y: clamp(centre.Y, -a.Size.Y, a.Size.Y)}, a.Size.X, centre, radius, margin)
	case Box:
		if nearest := clampTo(centre, a.Size); nearest.Sub(centre).LenSq() > 1e-20 {
			return s.balls(nearest, 0, centre, radius, margin)
		}
	case Cylinder:
		return s.cylinderSphere(a.Size.X, a.Size.Y, centre, radius, margin)
	}
	return s.polytopeSphere(s.boxes[0].of(a), centre, radius, margin)
}

func (s *Scratch) cylinderSphere(radiusA, halfHeight float64, centre vec, radius, margin float64) bool {
	out := unitOr(vec{X: centre.X, Z: centre.Z}, unitX)
	side, end := out.Dot(centre)-radiusA, math.Abs(centre.Y)-halfHeight
	if side > 1e-9 && end > 1e-9 {
		return s.balls(along(vec{Y: math.Copysign(halfHeight, centre.Y)}, out, radiusA), 0, centre, radius, margin)
	}
	if end > side {
		out, side = vec{Y: math.Copysign(1, centre.Y)}, end
	}
	if side-radius > margin {
		return s.apart(side - radius)
	}
	s.patch.single(out, along(centre, out, -side), side-radius, 0)
	return true
}

func (s *Scratch) polytopeSphere(p *polytope, centre vec, radius, margin float64) bool {
	face, height := p.faceUnder(centre)
	if height-radius > margin {
		return s.apart(height - radius)
	}
	if height <= 1e-9 || p.over(face, centre) {
		normal := p.planes[face].normal
		s.patch.single(normal, along(centre, normal, -height), height-radius, 0)
		return true
	}
	// The nearest point is on an edge that the centre is beyond, of a face that it is in front of.
	nearest, least := p.vertices[0], math.MaxFloat64
	for faces := p.facesUnder(centre, 0); faces != (faceSet{}); {
		face, faces = faces.pop()
		loop, sides := p.loopOf(face), p.sidesOf(face)
		to := p.vertices[loop[0]]
		for i := len(loop) - 1; i >= 0; i-- {
			from := p.vertices[loop[i]]
			if sides[i].Dot(centre.Sub(from)) > 0 {
				point := along(from, to.Sub(from), closestOnSegment(from, to.Sub(from), centre))
				if d := point.Sub(centre).LenSq(); d < least {
					nearest, least = point, d
				}
			}
			to = from
		}
	}
	return s.balls(nearest, 0, centre, radius, margin)
}

// capsules collides two rounded segments. Where they lie side by side it gives two points, so that they can rest.
func (s *Scratch) capsules(a segment, radiusA float64, b segment, radiusB, margin float64) bool {
	ta, tb := closestOnSegments(a.start, a.span, b.start, b.span)
	onA, onB := a.at(ta), b.at(tb)
	if !s.balls(onA, radiusA, onB, radiusB, margin) {
		return false
	}
	if onB.Sub(onA).LenSq() <= 1e-24 {
		normal := unitOr(a.span.Cross(b.span), perpendicular(a.span))
		s.patch.single(normal, along(onA, normal, radiusA), -radiusA-radiusB, 0)
	}
	s.sideBySide(a, radiusA, b, radiusB, margin)
	return true
}

// sideBySide replaces the patch's one point by the ends of the stretch that two nearly parallel segments share.
func (s *Scratch) sideBySide(a segment, radiusA float64, b segment, radiusB, margin float64) {
	aa, ab, normal := a.span.LenSq(), a.span.Dot(b.span), s.patch.normal
	if square(ab) <= 0.995*aa*b.span.LenSq() || square(normal.Dot(a.span)) > 0.01*aa {
		return
	}
	first := b.start.Sub(a.start).Dot(a.span) / aa
	rate := ab / aa
	lo, hi := max(0, min(first, first+rate)), min(1, max(first, first+rate))
	if hi <= lo || square(hi-lo)*aa < 4*Slop*Slop {
		return
	}
	nearest := s.patch.points[0]
	s.patch.count = 0
	for i, t := range [2]float64{lo, hi} {
		onA := a.at(t)
		d := b.at((t - first) / rate).Sub(onA)
		// Where the segments cross, their ends are also apart sideways.
		sideways := max(0, d.LenSq()-square(d.Dot(normal)))
		separation := d.Dot(normal) - radiusA - radiusB
		if separation <= margin && sideways < Slop*max(Slop, (radiusA+radiusB)/4) {
			s.patch.add(along(onA, normal, radiusA), separation, uint32(1+i))
		}
	}
	if s.patch.deepest() > nearest.Separation+Slop/10 {
		s.patch.points[s.patch.count] = nearest
		s.patch.count++
	}
}

// polytopeCapsule collides a polytope with a rounded segment given in its frame.
func (s *Scratch) polytopeCapsule(p *polytope, axis segment, radius, margin float64, cache *Cache) bool {
	end := axis.end()
	if cache.Kind == cachedFaceA && int(cache.A) < len(p.planes) {
		face := &p.planes[cache.A]
		if gap := min(face.distance(axis.start), face.distance(end)) - radius; gap > margin {
			return s.apart(gap)
		}
	}
	starts, ends := s.heights[0][:len(p.planes)], s.heights[1][:len(p.planes)]
	face, height := 0, -math.MaxFloat64
	for i := range p.planes {
		starts[i], ends[i] = p.planes[i].distance(axis.start), p.planes[i].distance(end)
		if h := min(starts[i], ends[i]); h > height {
			face, height = i, h
		}
	}
	*cache = Cache{Kind: cachedFaceA, A: uint8(face)}
	if height-radius > margin {
		return s.apart(height - radius)
	}
	lowest := axis.start
	if ends[face] < starts[face] {
		lowest = end
	}
	if height > 0 && p.over(face, lowest) {
		return s.faceCapsule(p, face, axis, radius, margin)
	}
	if height <= 0 && pierces(starts, ends) {
		return s.piercedPolytope(p, face, height, axis, radius, margin)
	}

	var nearest segment
	least := math.MaxFloat64
	for _, e := range p.edges {
		if min(-starts[e.left], -starts[e.right], -ends[e.left], -ends[e.right]) >= 0 {
			continue
		}
		g := segment{p.vertices[e.from], p.vertices[e.to].Sub(p.vertices[e.from])}
		te, ta := closestOnSegments(g.start, g.span, axis.start, axis.span)
		if d := axis.at(ta).Sub(g.at(te)).LenSq(); d < least {
			nearest, least = g, d
		}
	}
	if !s.capsules(nearest, 0, axis, radius, margin) {
		return false
	}
	if s.patch.normal.Dot(p.planes[face].normal) < sameNormal {
		return true
	}
	// The capsule lies nearly flat on the face and hangs over its edge.
	if s.faceCapsule(p, face, axis, radius, margin) && s.patch.deepest() < math.Sqrt(least)-radius+Slop/2 {
		return true
	}
	return s.capsules(nearest, 0, axis, radius, margin)
}

// pierces reports whether a segment enters a polytope, given the heights of its ends over each face.
func pierces(starts, ends []float64) bool {
	lo, hi := 0.0, 1.0
	for i := range starts {
		lo, hi = clipSpan(lo, hi, starts[i]-1e-9, ends[i]-1e-9)
	}
	return lo <= hi
}

// clipSpan narrows the fractions [lo, hi] of a segment to those behind a plane, given the heights of its ends.
func clipSpan(lo, hi, start, end float64) (float64, float64) {
	switch {
	case start > 0 && end > 0:
		return 1, 0
	case start > 0:
		return max(lo, start/(start-end)), hi
	case end > 0:
		return lo, min(hi, start/(start-end))
	}
	return lo, hi
}

// piercedPolytope finds the shortest way out for a capsule whose axis is inside: through a face, or past an edge.
func (s *Scratch) piercedPolytope(p *polytope, face int, height float64, axis segment, radius, margin float64) bool {
	var best segment
	var normal vec
	most := height + Slop/10
	for _, e := range p.edges {
		left, right := p.planes[e.left].normal, p.planes[e.right].normal
		if left.Dot(axis.span)*right.Dot(axis.span) >= 0 {
			continue
		}
		g := segment{p.vertices[e.from], p.vertices[e.to].Sub(p.vertices[e.from])}
		if n, ok := edgeAxis(g.span, axis.span, left.Add(right)); ok && n.Dot(axis.start.Sub(g.start)) > most {
			best, normal, most = g, n, n.Dot(axis.start.Sub(g.start))
		}
	}
	if normal != (vec{}) {
		t, _ := closestOnSegments(best.start, best.span, axis.start, axis.span)
		s.patch.single(normal, best.at(t), most-radius, 0)
		return true
	}
	return s.faceCapsule(p, face, axis, radius, margin)
}

// faceCapsule makes a patch of the ends of the part of a capsule's axis that is over a face.
func (s *Scratch) faceCapsule(p *polytope, face int, axis segment, radius, margin float64) bool {
	lo, hi, sides := 0.0, 1.0, p.sidesOf(face)
	for i, vertex := range p.loopOf(face) {
		start := sides[i].Dot(axis.start.Sub(p.vertices[vertex])) - 1e-9
		lo, hi = clipSpan(lo, hi, start, start+sides[i].Dot(axis.span))
	}
	return s.planeCapsule(&p.planes[face], axis, lo, hi, radius, margin)
}

func (s *Scratch) planeCapsule(face *plane, axis segment, lo, hi, radius, margin float64) bool {
	s.patch.normal, s.patch.count = face.normal, 0
	if lo > hi {
		return s.apart(0)
	}
	for i, t := range [2]float64{lo, hi} {
		point := axis.at(t)
		height := face.distance(point)
		if i == 1 && s.patch.count == 1 && square(hi-lo)*axis.span.LenSq() < Slop*Slop/25 {
			break
		}
		if height-radius <= margin {
			s.patch.add(along(point, face.normal, -height), height-radius, uint32(1+i))
		}
	}
	return s.patch.count > 0 || s.apart(0)
}
