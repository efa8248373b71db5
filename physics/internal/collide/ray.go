package collide

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// Hit is where a cast or sweep first meets a shape.
type Hit struct {
	// Fraction is how much of the motion comes before the hit.
	Fraction float64
	// Point and Normal are on the surface that was hit, in world space.
	Point, Normal geom.Vec3
	// Part is the triangle or child that was hit.
	Part int32
	// Material indexes the shape's table of materials, if it has one.
	Material uint8
}

// RayCast finds where the segment from origin to origin + translation·maxFraction first enters a shape, and if it does
// sets hit. A ray does not hit a solid that it starts in, nor the back of a triangle.
func RayCast(s *Shape, p *geom.Pose, origin, translation geom.Vec3, maxFraction float64, hit *Hit) (ok bool) {
	if s.Kind == None || translation == (vec{}) {
		return false
	}
	start, span := origin.Sub(p.Position), translation
	turned := s.Kind != Sphere && p.Rotation != geom.Identity()
	if turned {
		back := p.Rotation.Inverse()
		start, span = back.Rotate(start), back.Rotate(span)
	}
	var outward vec
	visit := func(part int32) float64 {
		if t, normal, met := s.rayPart(part, start, span); met && t >= 0 && t <= maxFraction {
			hit.Part, outward, ok, maxFraction = part, normal, true, t
		}
		return maxFraction
	}
	if s.isConvex() {
		visit(0)
	} else {
		s.partsAlong(start, span, vec{}, maxFraction, visit)
	}
	if !ok {
		return false
	}
	if turned {
		outward = p.Rotation.Rotate(outward)
	}
	hit.Fraction, hit.Point, hit.Normal = maxFraction, along(origin, translation, maxFraction), unitOr(outward, unitY)
	hit.Material = s.partMaterial(hit.Part)
	return true
}

// rayPart returns where a line enters a part, which may be before its start, and a normal of any length.
func (s *Shape) rayPart(part int32, start, span vec) (t float64, normal vec, ok bool) {
	switch s.Kind {
	case Sphere:
		t, _, ok = rayBall(start, span, s.Size.X)
		return t, along(start, span, t), ok
	case Capsule:
		return rayCapsule(start, span, s.Size.X, s.Size.Y)
	case Box:
		return rayBox(start, span, s.Size)
	case Cylinder:
		return rayCylinder(start, span, s.Size.X, s.Size.Y)
	case Hull:
		return rayPlanes(start, span, s.Data.hull.planes)
	case Compound:
		c := &s.Data.children[part]
		t, normal, ok = c.Shape.rayPart(0, c.frame.unapply(start), c.frame.unrotate(span))
		return t, c.frame.rotate(normal), ok
	}
	a, b, c := s.Data.mesh.corners(part)
	return rayTriangle(span, a.Scale(s.Size.X).Sub(start), b.Scale(s.Size.X).Sub(start), c.Scale(s.Size.X).Sub(start))
}

// rayBall returns where a line enters and leaves a ball at the origin. It measures from the line's nearest point, which
// stays accurate for a small ball far away.
func rayBall(start, span vec, radius float64) (enter, leave float64, ok bool) {
	speed := span.LenSq()
	if speed < 1e-200 {
		return -math.MaxFloat64, math.MaxFloat64, start.LenSq() <= square(radius)
	}
	t := -start.Dot(span) / speed
	inside := square(radius) - along(start, span, t).LenSq()
	if inside < 0 {
		return 0, 0, false
	}
	half := math.Sqrt(inside / speed)
	return t - half, t + half, true
}

// level returns v without its Y.
func level(v vec) vec { return vec{X: v.X, Z: v.Z} }

func rayCapsule(start, span vec, radius, halfLength float64) (t float64, normal vec, ok bool) {
	t, _, ok = rayBall(level(start), level(span), radius)
	if !ok {
		return 0, vec{}, false
	}
	// A line that enters the endless tube beyond one end can only enter the capsule through that end's ball.
	y := start.Y + float64(span.Y*max(t, -1e100))
	if math.Abs(y) <= halfLength {
		return t, level(along(start, span, t)), true
	}
	start.Y -= math.Copysign(halfLength, y)
	t, _, ok = rayBall(start, span, radius)
	return t, along(start, span, t), ok
}

// raySlab returns where a line along one axis enters and leaves the stretch from -half to half.
func raySlab(start, span, half float64) (enter, leave float64) {
	if span == 0 {
		forever := math.Copysign(math.MaxFloat64, half-math.Abs(start))
		return -forever, forever
	}
	half = math.Copysign(half, span)
	return (-half - start) / span, (half - start) / span
}

func rayBox(start, span, half vec) (t float64, normal vec, ok bool) {
	enterX, leaveX := raySlab(start.X, span.X, half.X)
	enterY, leaveY := raySlab(start.Y, span.Y, half.Y)
	enterZ, leaveZ := raySlab(start.Z, span.Z, half.Z)
	t = max(enterX, enterY, enterZ)
	switch {
	case t > min(leaveX, leaveY, leaveZ):
		return 0, vec{}, false
	case t == enterX:
		return t, vec{X: math.Copysign(1, -span.X)}, true
	case t == enterY:
		return t, vec{Y: math.Copysign(1, -span.Y)}, true
	}
	return t, vec{Z: math.Copysign(1, -span.Z)}, true
}

func rayCylinder(start, span vec, radius, halfHeight float64) (t float64, normal vec, ok bool) {
	enter, leave, met := rayBall(level(start), level(span), radius)
	enterY, leaveY := raySlab(start.Y, span.Y, halfHeight)
	ok = met && max(enter, enterY) <= min(leave, leaveY)
	if enterY > enter {
		return enterY, vec{Y: math.Copysign(1, -span.Y)}, ok
	}
	return enter, level(along(start, span, max(enter, 0))), ok
}

// rayPlanes finds where a line comes to be behind every plane.
func rayPlanes(start, span vec, planes []plane) (enter float64, normal vec, ok bool) {
	enter, leave := -math.MaxFloat64, math.MaxFloat64
	for i := range planes {
		height, rate := planes[i].distance(start), planes[i].normal.Dot(span)
		switch {
		case rate < 0:
			if t := -height / rate; t > enter {
				enter, normal = t, planes[i].normal
			}
		case height > 0:
			return 0, vec{}, false
		case rate > 0:
			leave = min(leave, -height/rate)
		}
	}
	return enter, normal, enter <= leave
}

// rayTriangle is for a line through the origin. It lets nothing through between neighbours: both compute their shared
// edge's test from the same numbers.
func rayTriangle(span, a, b, c vec) (t float64, normal vec, ok bool) {
	normal = b.Sub(a).Cross(c.Sub(a))
	rate := normal.Dot(span)
	if rate >= 0 || turnsAway(a, b, span) || turnsAway(b, c, span) || turnsAway(c, a, span) {
		return 0, vec{}, false
	}
	return normal.Dot(a) / rate, normal, true
}

// turnsAway reports whether a line through the origin passes outside the edge from a to b by more than rounding.
func turnsAway(a, b, direction vec) bool {
	turn := a.Cross(b).Dot(direction)
	return turn > 0 && square(turn) > 1e-30*a.LenSq()*b.LenSq()*direction.LenSq()
}
