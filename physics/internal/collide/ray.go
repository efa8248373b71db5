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

// RayCast finds where the segment from origin to origin + translation·maxFraction first enters a shape. A ray does not
// hit a solid that it starts in, nor the back of a triangle.
func RayCast(s *Shape, p *geom.Pose, origin, translation geom.Vec3, maxFraction float64) (hit Hit, ok bool) {
	if s.Kind == None || translation == (vec{}) {
		return hit, false
	}
	var f frame
	f.set(p.Rotation, p.Position)
	ray := segment{f.unapply(origin), f.unrotate(translation)}
	s.partsAlong(ray.start, ray.span, vec{}, maxFraction, func(part int32) float64 {
		if t, normal, met := s.rayPart(part, ray); met && t >= 0 && t <= maxFraction {
			hit, ok, maxFraction = Hit{Fraction: t, Normal: normal, Part: part}, true, t
		}
		return maxFraction
	})
	if ok {
		hit.Point, hit.Normal = along(origin, translation, hit.Fraction), f.rotate(unitOr(hit.Normal, unitY))
		hit.Material = s.partMaterial(hit.Part)
	}
	return hit, ok
}

// rayPart returns where the ray's line enters a part, which may be before its start, and a normal of any length.
func (s *Shape) rayPart(part int32, ray segment) (t float64, normal vec, ok bool) {
	switch s.Kind {
	case Sphere:
		t, _, ok = rayBall(ray, s.Size.X)
		return t, ray.at(t), ok
	case Capsule:
		return rayCapsule(ray, s.Size.X, s.Size.Y)
	case Box:
		faces := boxFaces
		for i := range faces {
			faces[i].offset = array(s.Size)[i/2]
		}
		return rayPlanes(ray, faces[:], -math.MaxFloat64, math.MaxFloat64, vec{})
	case Cylinder:
		flat := segment{vec{X: ray.start.X, Z: ray.start.Z}, vec{X: ray.span.X, Z: ray.span.Z}}
		enter, leave, met := rayBall(flat, s.Size.X)
		t, normal, ok = rayPlanes(ray, []plane{{unitY, s.Size.Y}, {vec{Y: -1}, s.Size.Y}}, enter, leave, flat.at(max(enter, 0)))
		return t, normal, ok && met
	case Hull:
		return rayPlanes(ray, s.Data.hull.planes, -math.MaxFloat64, math.MaxFloat64, vec{})
	case Compound:
		c := &s.Data.children[part]
		t, normal, ok = c.Shape.rayPart(0, segment{c.frame.unapply(ray.start), c.frame.unrotate(ray.span)})
		return t, c.frame.rotate(normal), ok
	}
	a, b, c := s.Data.mesh.corners(part)
	return rayTriangle(ray, a.Scale(s.Size.X), b.Scale(s.Size.X), c.Scale(s.Size.X))
}

// rayBall returns where a line enters and leaves a ball at the origin. It measures from the line's nearest point, which
// stays accurate for a small ball far away.
func rayBall(ray segment, radius float64) (enter, leave float64, ok bool) {
	speed := ray.span.LenSq()
	if speed < 1e-200 {
		return -math.MaxFloat64, math.MaxFloat64, ray.start.LenSq() <= square(radius)
	}
	t := -ray.start.Dot(ray.span) / speed
	inside := square(radius) - ray.at(t).LenSq()
	if inside < 0 {
		return 0, 0, false
	}
	half := math.Sqrt(inside / speed)
	return t - half, t + half, true
}

func rayCapsule(ray segment, radius, halfLength float64) (t float64, normal vec, ok bool) {
	flat := segment{vec{X: ray.start.X, Z: ray.start.Z}, vec{X: ray.span.X, Z: ray.span.Z}}
	if t, _, ok = rayBall(flat, radius); !ok {
		return 0, vec{}, false
	}
	// A line that enters the endless tube beyond one end can only enter the capsule through that end's ball.
	y := ray.start.Y + float64(ray.span.Y*max(t, -1e100))
	if math.Abs(y) <= halfLength {
		return t, flat.at(t), true
	}
	toBall := segment{ray.start.Sub(vec{Y: math.Copysign(halfLength, y)}), ray.span}
	t, _, ok = rayBall(toBall, radius)
	return t, toBall.at(t), ok
}

// rayPlanes narrows the stretch of a line from enter to leave to what is behind every plane.
func rayPlanes(ray segment, planes []plane, enter, leave float64, normal vec) (float64, vec, bool) {
	for i := range planes {
		height, rate := planes[i].distance(ray.start), planes[i].normal.Dot(ray.span)
		switch {
		case rate < 0:
			if t := -height / rate; t > enter {
				enter, normal = t, planes[i].normal
			}
		case rate > 0:
			leave = min(leave, -height/rate)
		case height > 0:
			return 0, vec{}, false
		}
	}
	return enter, normal, enter <= leave
}

// rayTriangle lets nothing through between neighbours: both compute their shared edge's test from the same numbers.
func rayTriangle(ray segment, a, b, c vec) (t float64, normal vec, ok bool) {
	normal = b.Sub(a).Cross(c.Sub(a))
	rate := normal.Dot(ray.span)
	a, b, c = a.Sub(ray.start), b.Sub(ray.start), c.Sub(ray.start)
	if rate >= 0 || turnsAway(a, b, ray.span) || turnsAway(b, c, ray.span) || turnsAway(c, a, ray.span) {
		return 0, vec{}, false
	}
	return normal.Dot(a) / rate, normal, true
}

// turnsAway reports whether a line through the origin passes outside the edge from a to b by more than rounding.
func turnsAway(a, b, direction vec) bool {
	turn := a.Cross(b).Dot(direction)
	return turn > 0 && square(turn) > 1e-30*a.LenSq()*b.LenSq()*direction.LenSq()
}
