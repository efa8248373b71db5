package collide

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// In these queries a is a solid or a compound, and b is any shape. The work is done in b's frame.

// setFrames gives b's frame in the world, and a's frame as seen from b.
func setFrames(fb, aInB *frame, pa, pb *geom.Pose) {
	fb.set(pb.Rotation, pb.Position)
	aInB.set(pb.Rotation.Inverse().Mul(pa.Rotation), fb.unapply(pa.Position))
}

// Nearest is the nearest pair of points of two shapes, in world space.
type Nearest struct {
	OnA, OnB geom.Vec3
	// Normal points out of b, towards a.
	Normal geom.Vec3
	// Distance is negative where the shapes overlap: moving a that far along Normal frees it from this part.
	Distance float64
	Part     int32
	Material uint8
}

// Distance finds the nearest points of two shapes, if they are within maxDistance. A sphere of radius 0 is a point.
func Distance(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, maxDistance float64, s *Scratch) (best Nearest, ok bool) {
	if b.Kind == None {
		return best, false
	}
	var fb, aInB frame
	setFrames(&fb, &aInB, pa, pb)
	for i := range a.solids() {
		var solid, part convex
		var w witness
		solid.setSolid(a, i, &aInB)
		bounds := solid.shape.boundsIn(&solid.frame)
		// The search widens until it finds something, so that a long range does not gather a whole mesh.
		for reach := min(max(maxDistance, 0), 0.25); ; reach = min(4*reach, maxDistance) {
			s.parts = b.partsIn(grown(bounds, reach), s.parts[:0])
			for _, index := range s.parts {
				part.setPart(b, index)
				w.closest(&part, &solid)
				if w.separation <= maxDistance {
					best = Nearest{fb.apply(w.onB), fb.apply(w.onA), fb.rotate(w.normal), w.separation, index, b.partMaterial(index)}
					maxDistance, ok = w.separation, true
				}
			}
			if reach >= maxDistance || reach > bvhRange || b.isConvex() {
				break
			}
		}
	}
	return best, ok
}

const bvhRange = 1e12

// Overlap reports whether two shapes share a point. A mesh or height field is its surface, with no inside.
func Overlap(a *Shape, pa *geom.Pose, b *Shape, pb *geom.Pose, s *Scratch) bool {
	if a.isSurface() {
		a, pa, b, pb = b, pb, a, pa
	}
	if b.Kind == None {
		return false
	}
	if b.Kind == Sphere {
		a, pa, b, pb = b, pb, a, pa
	}
	if a.Kind == Sphere && b.isConvex() {
		return s.reachesBall(b, pb.Rotation.Unrotate(pa.Position.Sub(pb.Position)), a.Size.X)
	}
	var fb, aInB frame
	var solid, part convex
	var w witness
	setFrames(&fb, &aInB, pa, pb)
	for i := range a.solids() {
		solid.setSolid(a, i, &aInB)
		s.parts = b.partsIn(solid.shape.boundsIn(&solid.frame), s.parts[:0])
		for _, index := range s.parts {
			part.setPart(b, index)
			if b.isSurface() && part.face.distance(solid.support(part.face.normal.Neg())) > solid.radius {
				continue
			}
			if !w.nearest(&part, &solid) || w.separation <= 0 {
				return true
			}
		}
	}
	return false
}

// reachesBall reports whether a convex shape shares a point with a ball that is given in its frame.
func (s *Scratch) reachesBall(shape *Shape, centre vec, radius float64) bool {
	switch shape.Kind {
	case Sphere, Capsule:
		centre.Y -= clamp(centre.Y, -shape.Size.Y, shape.Size.Y)
		return centre.LenSq() <= square(radius+shape.Size.X)
	case Box:
		return centre.Sub(clampTo(centre, shape.Size)).LenSq() <= square(radius)
	case Hull:
		if hull := &shape.Data.hull; centre.Sub(hull.centre).LenSq() <= square(radius+hull.inner) {
			return true
		}
	}
	return s.withSphere(shape, centre, radius, 0)
}

// castTolerance is how far short of touching a shape cast may stop, in metres.
const castTolerance = 1e-5

// ShapeCast finds where a, moving by up to translation·maxFraction, first touches b, and if it does sets hit. Where they
// touch or overlap from the start, that is a hit at fraction 0 only if the motion leads farther in. The back of a
// triangle is never hit.
func ShapeCast(a *Shape, pa *geom.Pose, translation geom.Vec3, b *Shape, pb *geom.Pose, maxFraction float64, hit *Hit) (ok bool) {
	if b.Kind == None {
		return false
	}
	var fb, aInB frame
	var solid, part convex
	var w witness
	setFrames(&fb, &aInB, pa, pb)
	motion := fb.unrotate(translation)
	visit := func(index int32) float64 {
		part.setPart(b, index)
		if t, met := w.cast(&part, &solid, motion, maxFraction); met && (!ok || t < maxFraction) {
			hit.Fraction, hit.Point, hit.Normal, hit.Part, hit.Material = t, fb.apply(w.onA), fb.rotate(w.normal), index, b.partMaterial(index)
			ok, maxFraction = true, t
		}
		return maxFraction
	}
	for i := range a.solids() {
		solid.setSolid(a, i, &aInB)
		if b.isConvex() {
			visit(0)
			continue
		}
		centre, half := middle(solid.shape.boundsIn(&solid.frame))
		b.partsAlong(centre, motion, half.Add(splat(castTolerance)), maxFraction, visit)
	}
	return ok
}

// cast advances a shape to the plane that separates it from a fixed one, again and again until they touch.
func (w *witness) cast(fixed, moving *convex, motion vec, limit float64) (t float64, ok bool) {
	start, grazing := moving.frame.origin, 1e-6*motion.Len()
	t, ok = castToFace(fixed, moving, motion, grazing)
	if !ok || t > limit {
		return 0, false
	}
	for range 32 {
		moving.frame.origin = along(start, motion, t)
		w.closest(fixed, moving)
		closing := -w.normal.Dot(motion)
		ok = closing > grazing
		if !ok || w.separation <= castTolerance {
			break
		}
		t += (w.separation - castTolerance/2) / closing
		if t > limit {
			ok = false
			break
		}
	}
	moving.frame.origin = start
	return t, ok
}

// castToFace is cast's first step, by a face's plane, which needs no search. It returns false if that is never reached.
func castToFace(fixed, moving *convex, motion vec, grazing float64) (t float64, ok bool) {
	var face plane
	switch fixed.shape.Kind {
	case triangleKind:
		face = fixed.face
		if face.normal.Dot(motion) >= 0 && face.distance(moving.centre()) < 0 {
			return 0, false
		}
	case Box:
		i, _ := bestBoxFace(fixed.frame.unapply(moving.frame.origin), fixed.shape.Size)
		face.normal = fixed.frame.rotate(boxFaces[i].normal)
		face.offset = math.Abs(boxFaces[i].normal.Dot(fixed.shape.Size)) + face.normal.Dot(fixed.frame.origin)
	default:
		return 0, true
	}
	gap := face.distance(moving.support(face.normal.Neg())) - moving.radius
	if gap <= castTolerance {
		return 0, true
	}
	closing := -face.normal.Dot(motion)
	return (gap - castTolerance/2) / max(closing, 1e-300), closing > grazing
}
