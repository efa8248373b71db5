package collide

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/bvh"
)

// MaxManifolds is the most manifolds that one pair of shapes gives.
const MaxManifolds = 8

// Point is a place where two shapes touch or nearly do.
type Point struct {
	// Position is midway between the surfaces, in world axes, relative to the first shape's origin.
	Position geom.Vec3
	// Separation is the gap along the normal, negative where the shapes overlap.
	Separation float64
	// ID names the features that meet here. It lasts while they do, and is unique within the pair.
	ID uint32
}

// Manifold is a set of contact points that share a normal.
type Manifold struct {
	// Normal points from the first shape to the second, in world axes.
	Normal geom.Vec3
	Points [4]Point
	Count  int
	// MaterialA and MaterialB index each shape's table of materials, if it has one.
	MaterialA, MaterialB uint8
}

// Cache remembers which features last separated or joined a pair. It affects results, so it is state. Any value is
// safe, and the zero value is empty.
type Cache struct {
	Kind, A, B uint8
	// Age stamps the separation at which the features were chosen, to tell when the choice has grown stale.
	Age uint8
}

// Scratch is one worker's working memory. The zero value is ready.
type Scratch struct {
	// Gap is set by a Collide that finds no points. The shapes are at least that far apart; 0 if nothing is known.
	Gap float64

	patch     patch
	manifolds [MaxManifolds]Manifold
	groups    groups
	boxes     [2]boxPolytope
	polygons  [2][maxPolygon]clipVertex
	heights   [2][2 * MaxHullVertices]float64
	edges     [2][3 * MaxHullVertices]placedEdge
	pair      [2]convex
	features  [3]feature
	region    bvh.Region
	edgeList  [3 * MaxHullVertices]uint8
	parts     []int32
	triangles []triangle
	impact    impact
}

// patch is the contact of two convex shapes in the frame of the first.
type patch struct {
	normal vec
	count  int
	points [maxPolygon]Point
}

// single makes the patch one point, given on the first shape's surface.
func (p *patch) single(normal, onA vec, separation float64, id uint32) {
	p.normal, p.count = normal, 0
	p.add(onA, separation, id)
}

func (p *patch) add(onA vec, separation float64, id uint32) {
	p.points[p.count] = Point{along(onA, p.normal, 0.5*separation), separation, id}
	p.count++
}

// turn moves the patch out of the second shape's frame, where it was found with the shapes' roles swapped.
func (p *patch) turn(bInA *frame) {
	p.normal = bInA.rotate(p.normal).Neg()
	for i := range p.points[:p.count] {
		p.points[i].Position = bInA.apply(p.points[i].Position)
	}
}

func (p *patch) deepest() float64 {
	least := MaxSize
	for i := range p.points[:p.count] {
		least = min(least, p.points[i].Separation)
	}
	return least
}

// apart records that the shapes are at least gap apart, and returns false, for a routine that has found no contact.
func (s *Scratch) apart(gap float64) bool {
	s.Gap = gap
	return false
}

// Collide returns the contacts of two shapes whose separation is at most margin. They live in s until its next use.
func Collide(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, margin float64, cache *Cache, s *Scratch) []Manifold {
	offset := pb.Position.Sub(pa.Position)
	var fa, fb frame
	switch {
	case a.Kind == None || b.Kind == None:
		s.Gap = 0
		return nil
	case a.Kind == Sphere && b.Kind == Sphere:
		if !s.balls(vec{}, a.Size.X, offset, b.Size.X, margin) {
			return nil
		}
		m := &s.manifolds[0]
		m.Normal, m.Points[0], m.Count, m.MaterialA, m.MaterialB = s.patch.normal, s.patch.points[0], 1, 0, 0
		return s.manifolds[:1]
	case !a.isConvex() || !b.isConvex():
		fa.set(pa.Rotation, vec{})
		fb.set(pb.Rotation, offset)
		return s.composite(a, &fa, b, &fb, margin, cache)
	}

	// The more complex shape goes first and lends its frame, so that less has to be moved.
	qa, qb, origin, sign := pa.Rotation, pb.Rotation, vec{}, 1.0
	if a.Kind < b.Kind {
		a, b, qa, qb, origin, offset, sign = b, a, qb, qa, offset, offset.Neg(), -1
	}
	fa.set(qa, origin)
	if b.Kind == Sphere {
		fb = identity
		fb.origin = fa.unrotate(offset)
	} else {
		fb.set(qa.Inverse().Mul(qb), fa.unrotate(offset))
	}
	if !s.convexPair(a, b, &fb, margin, cache) {
		return nil
	}
	m, points := &s.manifolds[0], reduce(s.patch.points[:s.patch.count], s.patch.normal, flatLevel)
	m.Normal, m.Count, m.MaterialA, m.MaterialB = fa.rotate(s.patch.normal.Scale(sign)), len(points), 0, 0
	for i := range points {
		m.Points[i] = Point{fa.apply(points[i].Position), points[i].Separation, points[i].ID}
	}
	return s.manifolds[:1]
}

// convexPair fills the patch for two convex shapes, the first of a kind no simpler than the second.
func (s *Scratch) convexPair(a, b *Shape, bInA *frame, margin float64, cache *Cache) bool {
	switch {
	case b.Kind == Sphere:
		return s.withSphere(a, bInA.origin, b.Size.X, margin)
	case a.Kind == Cylinder || b.Kind == Cylinder:
		ca, cb := &s.pair[0], &s.pair[1]
		ca.set(a, &identity)
		cb.set(b, bInA)
		return s.withCylinder(ca, cb, margin, cache)
	case a.Kind == Capsule:
		axis := segment{vec{Y: -a.Size.Y}, vec{Y: 2 * a.Size.Y}}
		return s.capsules(axis, a.Size.X, axisOf(b, bInA), b.Size.X, margin)
	case b.Kind == Capsule:
		return s.polytopeCapsule(s.boxes[0].of(a), axisOf(b, bInA), b.Size.X, margin, cache)
	case a.Kind == Box:
		return s.boxBox(a, b, bInA, margin, cache)
	}
	return s.polytopes(s.boxes[0].of(a), s.boxes[1].of(b), bInA, margin, cache)
}

// In reduce, a point that is this much higher than the deepest counts for half. The points of one face lie in a plane,
// so its widest four stand for all. Those of many triangles do not: dropping one that is about to bear weight would let
// it sink unseen, and pushing it out again would keep the body rocking for ever.
const flatLevel, roughLevel = 2 * Slop, Slop / 10

// reduce moves to the front, and returns, at most four points that keep the deepest and span the most area. A later
// point must be clearly better to displace an earlier one, so that the choice does not flicker.
func reduce(points []Point, normal vec, level float64) []Point {
	if len(points) <= 4 {
		return points
	}
	const better = 1.02
	best := 0
	for i := range points {
		if points[i].Separation < points[best].Separation-Slop/20 {
			best = i
		}
	}
	points[0], points[best] = points[best], points[0]
	a, lowest := points[0].Position, points[0].Separation
	// A point that is still some way off counts for less, so that it does not displace one that bears weight.
	worth := func(i int) float64 { return 1 / (1 + square((points[i].Separation-lowest)*(1/level))) }

	best, most := 1, 0.0
	for i := 1; i < len(points); i++ {
		if d := points[i].Position.Sub(a).LenSq() * worth(i); d > better*most {
			best, most = i, d
		}
	}
	points[1], points[best] = points[best], points[1]
	b := points[1].Position

	across := normal.Cross(b.Sub(a))
	best, most = 2, 0
	for i := 2; i < len(points); i++ {
		if area := square(points[i].Position.Sub(a).Dot(across)) * worth(i); area > better*most {
			best, most = i, area
		}
	}
	points[2], points[best] = points[best], points[2]
	c := points[2].Position
	if c.Sub(a).Dot(across) < 0 {
		normal, across = normal.Neg(), across.Neg()
	}

	inBC, inCA := normal.Cross(c.Sub(b)), normal.Cross(a.Sub(c))
	best, most = -1, -Slop*Slop/25
	for i := 3; i < len(points); i++ {
		p := points[i].Position
		if area := min(p.Sub(a).Dot(across), p.Sub(b).Dot(inBC), p.Sub(c).Dot(inCA)) * worth(i); area < better*most {
			best, most = i, area
		}
	}
	if best < 0 {
		return points[:3]
	}
	points[3] = points[best]
	return points[:4]
}
