package collide

import "math"

// witness is the nearest pair of points of two convex shapes, on their surfaces.
type witness struct {
	onA, onB vec
	normal   vec // From a to b.
	// separation is negative where the rounded shapes overlap.
	separation float64
}

// simplex is up to three points of b - a, with the weights that give its point nearest the origin.
type simplex struct {
	points, onA [3]vec
	weights     [3]float64
	count       int
}

// nearest sets w to the nearest points of two shapes, or returns false if their cores overlap.
func (w *witness) nearest(a, b *convex) bool {
	if b.shape.Kind <= Capsule {
		if settled, apart := w.nearestToRound(a, b); settled {
			return apart
		}
	}
	return w.search(a, b, b.centre().Sub(a.centre()))
}

// join sets w from the nearest points of two cores, or returns false if those are one point.
func (w *witness) join(onA, onB vec, radiusA, radiusB float64) bool {
	between := onB.Sub(onA)
	squared := between.LenSq()
	if squared < 1e-18 {
		return false
	}
	distance := math.Sqrt(squared)
	normal := between.Scale(1 / distance)
	w.normal, w.separation = normal, distance-radiusA-radiusB
	w.onA, w.onB = along(onA, normal, radiusA), along(onB, normal, -radiusB)
	return true
}

// nearestToRound has the closed forms for a sphere or capsule as b.
func (w *witness) nearestToRound(a, b *convex) (settled, apart bool) {
	half := b.frame.y.Scale(b.shape.Size.Y)
	switch a.shape.Kind {
	case Sphere, Capsule:
		halfA := a.frame.y.Scale(a.shape.Size.Y)
		fromA, spanA, fromB, spanB := a.frame.origin.Sub(halfA), halfA.Add(halfA), b.frame.origin.Sub(half), half.Add(half)
		onA, onB := closestOnSegments(fromA, spanA, fromB, spanB)
		return true, w.join(along(fromA, spanA, onA), along(fromB, spanB, onB), a.radius, b.radius)
	case Box:
		// An end of b's axis is nearest if the axis leads no nearer from there.
		centre, axis, size := a.frame.unapply(b.frame.origin), a.frame.unrotate(half), a.shape.Size
		if axis.Dot(centre.Sub(clampTo(centre, size))) < 0 {
			axis = axis.Neg()
		}
		end := centre.Sub(axis)
		if onA := clampTo(end, size); axis.Dot(end.Sub(onA)) >= 0 {
			return true, w.join(a.frame.apply(onA), a.frame.apply(end), 0, b.radius)
		}
	case triangleKind:
		if half.Dot(a.face.normal) < 0 {
			half = half.Neg()
		}
		end := b.frame.origin.Sub(half)
		if height := a.face.distance(end); height > 1e-9 && isOver(end, &a.corners, a.face.normal) {
			w.normal, w.separation = a.face.normal, height-b.radius
			w.onA, w.onB = along(end, w.normal, -height), along(end, w.normal, -b.radius)
			return true, true
		}
	}
	return false, false
}

// search is nearest for any two shapes, from a guess at the direction between them (Gilbert, Johnson and Keerthi, 1988).
func (w *witness) search(a, b *convex, v vec) bool {
	if v.LenSq() < 1e-20 {
		return false
	}
	var s simplex
	s.onA[0], s.weights[0], s.count = a.support(v), 1, 1
	v = b.support(v.Neg()).Sub(s.onA[0])
	s.points[0] = v
	for range 48 {
		squared := v.LenSq()
		if squared < 1e-18 {
			return false
		}
		onA := a.support(v)
		point := b.support(v.Neg()).Sub(onA)
		if squared-point.Dot(v) <= 1e-9*squared {
			break
		}
		closer, ok := s.add(point, onA, squared)
		if !ok {
			break
		}
		v = closer
	}
	var onA vec
	for i := range s.count {
		onA = along(onA, s.onA[i], s.weights[i])
	}
	squared := v.LenSq()
	if squared < 1e-18 {
		return false
	}
	distance := math.Sqrt(squared)
	w.normal, w.separation = v.Scale(1/distance), distance-a.radius-b.radius
	w.onA, w.onB = along(onA, w.normal, a.radius), along(onA.Add(v), w.normal, -b.radius)
	return true
}

// add takes in a point, drops those that are then of no use, and returns the simplex's point nearest the origin. Unless
// the square of that distance is less than least, it changes nothing and returns false.
func (s *simplex) add(p, onA vec, least float64) (closest vec, ok bool) {
	var i, j int
	var u, v float64
	switch s.count {
	case 1:
		span := s.points[0].Sub(p)
		u = closestOnSegment(p, span, vec{})
		closest = along(p, span, u)
	case 2:
		j = 1
		closest, u, v = closestOnFace(p, s.points[0], s.points[1])
	default:
		// The origin is not beyond the face of the three older points, or p would not have been chosen.
		best := math.MaxFloat64
		for from, to := range &next3 {
			normal := s.points[from].Sub(p).Cross(s.points[to].Sub(p))
			inward := normal.Dot(s.points[3-from-to].Sub(p))
			if inward*normal.Dot(p) < 0 && square(inward) > 1e-22*normal.LenSq() {
				continue
			}
			if point, onFrom, onTo := closestOnFace(p, s.points[from], s.points[to]); point.LenSq() < best {
				closest, u, v, i, j, best = point, onFrom, onTo, from, to, point.LenSq()
			}
		}
	}
	if closest.LenSq() >= least {
		return closest, false
	}
	second, secondOnA := s.points[j], s.onA[j]
	s.count = 0
	s.keep(s.points[i], s.onA[i], u)
	s.keep(second, secondOnA, v)
	s.keep(p, onA, 1-u-v)
	return closest, true
}

func (s *simplex) keep(point, onA vec, weight float64) {
	if weight > 0 {
		s.points[s.count], s.onA[s.count], s.weights[s.count] = point, onA, weight
		s.count++
	}
}

// closestOnFace returns the point of a triangle that is nearest the origin, and the weights of b and c in it.
func closestOnFace(a, b, c vec) (closest vec, u, v float64) {
	ab, ac := b.Sub(a), c.Sub(a)
	normal := ab.Cross(ac)
	area := normal.LenSq()
	u, v = ac.Cross(a).Dot(normal), a.Cross(ab).Dot(normal)
	switch {
	case u > 0 && v > 0 && u+v < area && area > 1e-40:
		return normal.Scale(a.Dot(normal) / area), u / area, v / area
	case u > 0 && v > 0:
		v = closestOnSegment(b, c.Sub(b), vec{})
		return along(b, c.Sub(b), v), 1 - v, v
	case v <= 0 && (u > 0 || a.Dot(ab) < 0):
		u = closestOnSegment(a, ab, vec{})
		return along(a, ab, u), u, 0
	}
	v = closestOnSegment(a, ac, vec{})
	return along(a, ac, v), 0, v
}

// maxEdgePairs bounds the work of deepest on two detailed hulls.
const maxEdgePairs = 1024

// deepest finds a short way out for two shapes whose cores overlap. It starts from the best of their face normals, edge
// pairs and the directions between them, and then slides b over a's surface: lifted clear, b's nearest points give a
// normal that is at least as good, and so on to a local least depth.
func deepest(a, b *convex) witness {
	best := witness{normal: unitY, separation: -math.MaxFloat64}
	try := func(normal vec) {
		if separation := separationAlong(a, b, normal); separation > best.separation {
			best.normal, best.separation = normal, separation
		}
	}
	for i := range a.faces() {
		try(a.faceNormal(i))
	}
	for i := range b.faces() {
		try(b.faceNormal(i).Neg())
	}
	between := b.centre().Sub(a.centre())
	try(unitOr(between, unitY))
	for _, axis := range [2]vec{a.frame.y, b.frame.y} {
		try(unitOr(along(between, axis, -between.Dot(axis)), perpendicular(axis)))
	}
	if edgesA, edgesB := a.edges(), b.edges(); edgesA*edgesB <= maxEdgePairs {
		for i := range edgesA * edgesB {
			if across, ok := edgeAxis(a.edgeSpan(i/edgesB), b.edgeSpan(i%edgesB), between); ok {
				try(across)
			}
		}
	}
	// A curved rim has no axis to offer, but a slimmer cylinder may be clear of the other shape and show the way.
	if a.shape.Kind == Cylinder || b.shape.Kind == Cylinder {
		var w witness
		if w.nearest(a.slimmed(new(convex)), b.slimmed(new(convex))) {
			try(w.normal)
		}
	}
	best.onA = along(a.support(best.normal), best.normal, a.radius)
	for range 8 {
		lift := Slop - best.separation - a.radius - b.radius
		lifted := *b
		lifted.shift(best.normal.Scale(lift))
		var w witness
		if !w.search(a, &lifted, best.normal) {
			break
		}
		previous := best.separation
		best.onA = w.onA
		if try(w.normal); best.separation < previous+Slop/100 {
			break
		}
	}
	best.onB = along(best.onA, best.normal, best.separation)
	return best
}

// slimmed returns c, or for a cylinder a somewhat smaller one in spare.
func (c *convex) slimmed(spare *convex) *convex {
	if c.shape.Kind != Cylinder {
		return c
	}
	by := min(4*Slop, float64(c.shape.Size.X/2), float64(c.shape.Size.Y/2))
	*spare = *c
	spare.shape.Size = c.shape.Size.Sub(vec{X: by, Y: by})
	return spare
}

func (c *convex) shift(by vec) {
	if c.shape.Kind != triangleKind {
		c.frame.origin = c.frame.origin.Add(by)
		return
	}
	for i := range c.corners {
		c.corners[i] = c.corners[i].Add(by)
	}
	c.face.offset += c.face.normal.Dot(by)
}

// closest sets w to the nearest points of two shapes, or the deepest where they overlap.
func (w *witness) closest(a, b *convex) {
	if !w.nearest(a, b) {
		*w = deepest(a, b)
	}
}
