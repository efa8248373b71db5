package collide

import "math"

// witness is the nearest pair of points of two convex shapes, on their surfaces.
type witness struct {
	onA, onB vec
	normal   vec // From a to b.
	// separation is negative where the rounded shapes overlap.
	separation float64
}

// simplex is up to four points of b - a, with the weights that give its point nearest the origin.
type simplex struct {
	points, onA [4]vec
	weights     [4]float64
	count       int
}

// nearest finds the nearest points of two shapes, or returns false if their cores overlap (Gilbert, Johnson and
// Keerthi, 1988).
func nearest(a, b *convex) (w witness, ok bool) {
	var s simplex
	v := b.centre().Sub(a.centre())
	if v.LenSq() < 1e-20 {
		return w, false
	}
	squared := math.MaxFloat64
	for range 48 {
		onA := a.support(v)
		point := b.support(v.Neg()).Sub(onA)
		if s.count > 0 && squared-point.Dot(v) <= 1e-9*squared {
			break
		}
		s.points[s.count], s.onA[s.count] = point, onA
		s.count++
		closer := s.solve()
		if s.count == 4 || closer.LenSq() < 1e-18 {
			return w, false
		}
		if closer.LenSq() >= squared {
			break
		}
		v, squared, w.onA = closer, closer.LenSq(), vec{}
		for i := range s.count {
			w.onA = along(w.onA, s.onA[i], s.weights[i])
		}
	}
	distance := math.Sqrt(squared)
	w.normal, w.separation = v.Scale(1/distance), distance-a.radius-b.radius
	w.onA, w.onB = along(w.onA, w.normal, a.radius), along(w.onA.Add(v), w.normal, -b.radius)
	return w, true
}

// solve returns the simplex's point nearest the origin, and drops the points that take no part in it.
func (s *simplex) solve() vec {
	var closest vec
	switch s.count {
	case 1:
		s.weights[0] = 1
		return s.points[0]
	case 2:
		closest, s.weights = s.onEdge(0, 1)
	case 3:
		closest, s.weights = s.onFace(0, 1, 2)
	default:
		// The origin is not beyond the face of the three older points, or the newest would not have been chosen.
		least := math.MaxFloat64
		for _, face := range [3][3]int{{0, 1, 2}, {1, 2, 0}, {2, 0, 1}} {
			p, q, opposite, apex := s.points[face[0]], s.points[face[1]], s.points[face[2]], s.points[3]
			normal := p.Sub(apex).Cross(q.Sub(apex))
			inward := normal.Dot(opposite.Sub(apex))
			if inward*normal.Dot(apex) < 0 && square(inward) > 1e-22*normal.LenSq() {
				continue
			}
			if point, weights := s.onFace(face[0], face[1], 3); point.LenSq() < least {
				closest, s.weights, least = point, weights, point.LenSq()
			}
		}
		if least == math.MaxFloat64 {
			return vec{}
		}
	}
	kept := 0
	for i := range s.count {
		if s.weights[i] > 0 {
			s.points[kept], s.onA[kept], s.weights[kept] = s.points[i], s.onA[i], s.weights[i]
			kept++
		}
	}
	s.count = kept
	return closest
}

func (s *simplex) onEdge(i, j int) (closest vec, weights [4]float64) {
	span := s.points[j].Sub(s.points[i])
	t := closestOnSegment(s.points[i], span, vec{})
	weights[i], weights[j] = 1-t, t
	return along(s.points[i], span, t), weights
}

func (s *simplex) onFace(i, j, k int) (closest vec, weights [4]float64) {
	a, b, c := s.points[i], s.points[j], s.points[k]
	normal := b.Sub(a).Cross(c.Sub(a))
	shares := [3]float64{b.Cross(c.Sub(b)).Dot(normal), c.Cross(a.Sub(c)).Dot(normal), a.Cross(b.Sub(a)).Dot(normal)}
	if area := normal.LenSq(); min(shares[0], shares[1], shares[2]) > 0 && area > 1e-40 {
		total := shares[0] + shares[1] + shares[2]
		weights[i], weights[j], weights[k] = shares[0]/total, shares[1]/total, shares[2]/total
		return normal.Scale(a.Dot(normal) / area), weights
	}
	least := math.MaxFloat64
	for n, e := range [3][2]int{{j, k}, {k, i}, {i, j}} {
		if shares[n] > 0 && least < math.MaxFloat64 {
			continue
		}
		if point, w := s.onEdge(e[0], e[1]); point.LenSq() < least {
			closest, weights, least = point, w, point.LenSq()
		}
	}
	return closest, weights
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
		if w, ok := nearest(a.slimmed(new(convex)), b.slimmed(new(convex))); ok {
			try(w.normal)
		}
	}
	best.onA = along(a.support(best.normal), best.normal, a.radius)
	for range 8 {
		lift := Slop - best.separation - a.radius - b.radius
		lifted := *b
		lifted.shift(best.normal.Scale(lift))
		w, ok := nearest(a, &lifted)
		if !ok {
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
}

// closest returns the nearest points of two shapes, or the deepest where they overlap.
func closest(a, b *convex) witness {
	if w, ok := nearest(a, b); ok {
		return w
	}
	return deepest(a, b)
}
