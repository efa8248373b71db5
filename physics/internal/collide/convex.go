package collide

import "math"

// convex is any convex shape or triangle, placed in a working frame, for the routines that need only its extremes. It
// is a core with a rounding radius: a sphere's core is a point, and a capsule's a segment.
type convex struct {
	shape  Shape
	frame  frame
	radius float64
	// Of a triangle, in the working frame.
	corners [3]vec
	face    plane
}

func (c *convex) set(s *Shape, f *frame) {
	c.frame.x, c.frame.y, c.frame.z, c.frame.origin = f.x, f.y, f.z, f.origin
	c.setShape(s)
}

// setShape leaves the frame as it is.
func (c *convex) setShape(s *Shape) {
	c.shape.Kind, c.shape.Size, c.shape.Data, c.radius = s.Kind, s.Size, s.Data, 0
	if s.Kind <= Capsule {
		c.radius = s.Size.X
	}
}

// setSolid makes c a convex shape, or one child of a compound, when the whole is at f.
func (c *convex) setSolid(s *Shape, i int, f *frame) { c.setShape(s.solid(i, f, &c.frame)) }

func (c *convex) setTriangle(a, b, d vec) {
	c.shape.Kind, c.radius, c.frame.y = triangleKind, 0, unitY
	c.corners[0], c.corners[1], c.corners[2] = a, b, d
	normal := unitOr(b.Sub(a).Cross(d.Sub(a)), unitY)
	c.face = plane{normal, normal.Dot(a)}
}

// setPart makes c a part of a shape, in that shape's frame.
func (c *convex) setPart(s *Shape, part int32) {
	switch {
	case s.isSurface():
		a, b, d := s.Data.mesh.corners(part)
		c.setTriangle(a.Scale(s.Size.X), b.Scale(s.Size.X), d.Scale(s.Size.X))
	case s.Kind == Compound:
		c.set(&s.Data.children[part].Shape, &s.Data.children[part].frame)
	default:
		c.set(s, &identity)
	}
}

func (c *convex) centre() vec {
	if c.shape.Kind == triangleKind {
		return c.corners[0].Add(c.corners[1]).Add(c.corners[2]).Scale(1.0 / 3)
	}
	return c.frame.apply(c.shape.centre())
}

// support returns a point of the core that is farthest in a direction.
func (c *convex) support(d vec) vec {
	size := c.shape.Size
	switch c.shape.Kind {
	case Sphere:
		return c.frame.origin
	case Capsule:
		return along(c.frame.origin, c.frame.y, math.Copysign(size.Y, c.frame.y.Dot(d)))
	case triangleKind:
		best, most := 0, c.corners[0].Dot(d)
		if reach := c.corners[1].Dot(d); reach > most {
			best, most = 1, reach
		}
		if c.corners[2].Dot(d) > most {
			best = 2
		}
		return c.corners[best]
	}
	d = c.frame.unrotate(d)
	switch c.shape.Kind {
	case Box:
		return c.frame.apply(vec{X: math.Copysign(size.X, d.X), Y: math.Copysign(size.Y, d.Y), Z: math.Copysign(size.Z, d.Z)})
	case Cylinder:
		return c.frame.apply(along(vec{Y: math.Copysign(size.Y, d.Y)}, unitOr(vec{X: d.X, Z: d.Z}, vec{}), size.X))
	}
	hull := &c.shape.Data.hull
	return c.frame.apply(hull.vertices[hull.heights.least(d.Neg())])
}

// separationAlong returns the gap between two shapes as seen along a unit vector from a to b.
func separationAlong(a, b *convex, normal vec) float64 {
	return b.support(normal.Neg()).Sub(a.support(normal)).Dot(normal) - a.radius - b.radius
}

// faces returns the number of flat faces.
func (c *convex) faces() int {
	switch c.shape.Kind {
	case Box:
		return 6
	case Hull:
		return len(c.shape.Data.hull.planes)
	case Cylinder, triangleKind:
		return 2
	}
	return 0
}

func (c *convex) faceNormal(i int) vec {
	switch c.shape.Kind {
	case Box:
		return c.frame.rotate(boxFaces[i].normal)
	case Hull:
		return c.frame.rotate(c.shape.Data.hull.planes[i].normal)
	case Cylinder:
		return c.frame.y.Scale(float64(1 - 2*i))
	}
	return c.face.normal.Scale(float64(1 - 2*i))
}

// edges returns the number of directions that straight edges run in.
func (c *convex) edges() int {
	switch c.shape.Kind {
	case Sphere:
		return 0
	case Capsule, Cylinder:
		return 1
	case Hull:
		return len(c.shape.Data.hull.edges)
	}
	return 3
}

func (c *convex) edgeSpan(i int) vec {
	switch c.shape.Kind {
	case Box:
		return c.frame.rotate(boxFaces[2*i].normal)
	case Hull:
		hull := &c.shape.Data.hull
		return c.frame.rotate(hull.vertices[hull.edges[i].to].Sub(hull.vertices[hull.edges[i].from]))
	case triangleKind:
		return c.corners[next3[i]].Sub(c.corners[i])
	}
	return c.frame.y
}
