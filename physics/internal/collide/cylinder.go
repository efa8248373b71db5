package collide

import "math"

// A cylinder is truly round, so that it rolls smoothly. Its contacts start from the nearest points of the two shapes,
// and spread over the features found there: a cap, as an octagon; a line along its side; or the other's face or edge.

// feature is the part of a shape's core that leads in some direction.
type feature struct {
	corners [MaxHullVertices]vec // Counter-clockwise about normal.
	count   int
	normal  vec // Of a polygon.
}

const diagonal = math.Sqrt2 / 2

var octagon = [8][2]float64{{1, 0}, {diagonal, diagonal}, {0, 1}, {-diagonal, diagonal}, {-1, 0}, {-diagonal, -diagonal}, {0, -1}, {diagonal, -diagonal}}

func (f *feature) setSegment(from, to vec) {
	f.corners[0], f.corners[1], f.count, f.normal = from, to, 2, vec{}
}

func (s *Scratch) findFeature(f *feature, c *convex, d vec) {
	switch c.shape.Kind {
	case Capsule:
		axis := axisOf(&c.shape, &c.frame)
		f.setSegment(axis.start, axis.end())
	case Cylinder:
		f.setCylinder(c, d)
	case triangleKind:
		f.count, f.normal = copy(f.corners[:], c.corners[:]), c.face.normal
	default:
		p, inward := s.boxes[0].of(&c.shape), c.frame.unrotate(d.Neg())
		vertex, _ := p.lowest(inward)
		face := p.faceAgainst(vertex, inward)
		f.count, f.normal = len(p.loopOf(face)), c.frame.rotate(p.planes[face].normal)
		for i, corner := range p.loopOf(face) {
			f.corners[i] = c.frame.apply(p.vertices[corner])
		}
	}
}

func (f *feature) setCylinder(c *convex, d vec) {
	radius, halfHeight, axis := c.shape.Size.X, c.shape.Size.Y, c.frame.y
	cos := d.Dot(axis)
	lean := along(d, axis, -cos)
	if math.Abs(cos) < diagonal {
		side := along(c.frame.origin, unitOr(lean, c.frame.x), radius)
		f.setSegment(along(side, axis, -halfHeight), along(side, axis, halfHeight))
		return
	}
	// A cap that lies flat keeps its corners still. One that leans puts a corner at the lowest point of its rim.
	u := c.frame.x
	if lean.Len()*radius > Slop/2 {
		u = unitOr(lean, u)
	}
	f.count, f.normal = len(octagon), axis.Scale(math.Copysign(1, cos))
	centre, v := along(c.frame.origin, f.normal, halfHeight), f.normal.Cross(u)
	for i, corner := range octagon {
		f.corners[i] = along(along(centre, u, corner[0]*radius), v, corner[1]*radius)
	}
}

// leadingEdge returns the edge that is farthest in a direction.
func (f *feature) leadingEdge(d vec) (best segment) {
	most := -math.MaxFloat64
	for i, from := range f.corners[:f.count] {
		to := f.corners[(i+1)%f.count]
		if reach := from.Add(to).Dot(d); reach > most {
			best, most = segment{from, to.Sub(from)}, reach
		}
		if f.count == 2 {
			break
		}
	}
	return best
}

// onFeature clips the shape's leading feature to a polygon of the other shape.
func (s *Scratch) onFeature(reference *feature, c *convex, margin float64, id uint32) bool {
	incident := &s.features[2]
	s.findFeature(incident, c, reference.normal.Neg())
	for i := range incident.count {
		incident.corners[i] = along(incident.corners[i], reference.normal, -c.radius)
	}
	clip := s.clipCorners(incident.corners[:incident.count])
	for i, from := range reference.corners[:reference.count] {
		to := reference.corners[(i+1)%reference.count]
		clip.cut(unitOr(to.Sub(from).Cross(reference.normal), unitX), from, i)
	}
	return s.land(clip.polygon, &plane{reference.normal, reference.normal.Dot(reference.corners[0])}, margin, id)
}

// withCylinder collides two convex shapes of which at least one is a cylinder.
func (s *Scratch) withCylinder(a, b *convex, margin float64, cache *Cache) bool {
	var w witness
	switch {
	case a.shape.Kind == b.shape.Kind && w.nearestCylinders(a, b, margin, cache), s.overFace(&w, a, b, margin):
	case s.overFace(&w, b, a, margin):
		w.onA, w.onB, w.normal = w.onB, w.onA, w.normal.Neg()
	default:
		w.closest(a, b)
	}
	if w.separation > margin {
		return s.apart(w.separation)
	}
	s.spread(a, b, &w, margin)
	return true
}

// overFace settles the common cases without iterating: a face of a box or hull separates it from the cylinder, or has
// the cylinder's lowest point just over or under it.
func (s *Scratch) overFace(w *witness, flat, cylinder *convex, margin float64) bool {
	if flat.shape.Kind != Box && flat.shape.Kind != Hull {
		return false
	}
	p, face, size := s.boxes[0].of(&flat.shape), 0, cylinder.shape.Size
	centre, axis := flat.frame.unapply(cylinder.frame.origin), flat.frame.unrotate(cylinder.frame.y)
	w.separation = -math.MaxFloat64
	for i := range p.planes {
		cos := p.planes[i].normal.Dot(axis)
		if height := p.planes[i].distance(centre) - math.Abs(cos*size.Y); height > w.separation {
			height -= float64(size.X * along(p.planes[i].normal, axis, -cos).Len())
			if height > w.separation {
				face, w.separation = i, height
			}
		}
	}
	w.normal = flat.frame.rotate(p.planes[face].normal)
	w.onB = cylinder.support(w.normal.Neg())
	w.onA = along(w.onB, w.normal, -w.separation)
	return w.separation > margin || w.separation > -min(size.X, size.Y)/4 && p.over(face, flat.frame.unapply(w.onB))
}

// nearFace is the cosine within which a contact spreads over a face: 25 degrees. With 5, two caps under a heavy load
// rock for ever between the two places where their rims cross.
const nearFace = 0.9

// spread makes a patch around the nearest points of two shapes.
func (s *Scratch) spread(a, b *convex, w *witness, margin float64) {
	onA, onB := &s.features[0], &s.features[1]
	s.findFeature(onA, a, w.normal)
	s.findFeature(onB, b, w.normal.Neg())
	cosA, cosB := onA.normal.Dot(w.normal), -onB.normal.Dot(w.normal)
	touching := false
	// A flat face is a better reference than a cap, whose octagon falls short of its rim.
	lead := 1e-4
	if a.shape.Kind == Cylinder && b.shape.Kind != Cylinder {
		lead = -lead
	}
	if cosA > nearFace && cosA+lead > cosB {
		touching = s.onFeature(onA, b, margin, 0)
	} else if cosB > nearFace {
		touching = s.onFeature(onB, a, margin, faceBID)
		s.patch.normal = s.patch.normal.Neg()
	}
	if cos := s.patch.normal.Dot(w.normal); touching && (cos < sameNormal || a.shape.Kind == b.shape.Kind) {
		s.patch.normal = w.normal
		for i := range s.patch.points[:s.patch.count] {
			s.patch.points[i].Separation *= cos
		}
	}
	if touching && s.patch.deepest() > w.separation-Slop {
		if s.patch.deepest() > w.separation+Slop/2 {
			s.patch.add(w.onA, w.separation, edgeID)
		}
		return
	}
	s.patch.single(w.normal, w.onA, w.separation, edgeID)
	if onA.count == 2 || onB.count == 2 {
		edgeA := onA.leadingEdge(w.normal)
		edgeB := onB.leadingEdge(w.normal.Neg())
		s.sideBySide(edgeA, a.radius, edgeB, b.radius, margin)
	}
	if s.patch.count == 1 && a.shape.Kind == b.shape.Kind {
		s.flank(a, b, w, margin)
	}
}

func (s *Scratch) triangleCylinder(t *triangle, cylinder *Shape, margin float64) bool {
	var a, b convex
	a.setTriangle(t.corners[0], t.corners[1], t.corners[2])
	b.set(cylinder, &identity)
	lowest := b.support(t.normal.Neg())
	height := t.distance(lowest)
	if height > margin {
		return s.apart(height)
	}
	overlap := height
	if height < -2*Slop || t.bends != (bends{}) && !t.under(lowest) {
		var w witness
		w.closest(&a, &b)
		if w.separation > margin {
			return s.apart(w.separation)
		}
		if t.bendNear(w.onA).allows(w.normal.Dot(t.normal)) {
			s.spread(&a, &b, &w, margin)
			return true
		}
		overlap = w.separation
	}
	face := feature{normal: t.normal}
	face.count = copy(face.corners[:], t.corners[:])
	return s.onFeature(&face, &b, margin, 0) && s.dropFalseDepth(t, lowest, overlap) || s.apart(0)
}

// bendNear returns the bend of the corner or edge that a point of the triangle is on, and 0 inside.
func (t *triangle) bendNear(point vec) bend {
	const near = Slop * Slop / 100
	for i, corner := range t.corners {
		if corner.Sub(point).LenSq() < near {
			return t.bends.corner[i]
		}
	}
	for i := range 3 {
		if e := t.edge(i); e.at(closestOnSegment(e.start, e.span, point)).Sub(point).LenSq() < near {
			return t.bends.edge[i]
		}
	}
	return 0
}
