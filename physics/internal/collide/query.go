package collide

import "github.com/takt3d/takt/geom"

// In these queries a is a solid or a compound, and b is any shape. The work is done in b's frame.

// frames returns b's frame in the world, and a's frame as seen from b.
func frames(pa, pb *geom.Pose) (fb, aInB frame) {
	fb.set(pb.Rotation, pb.Position)
	aInB.set(pb.Rotation.Inverse().Mul(pa.Rotation), fb.unapply(pa.Position))
	return fb, aInB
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
	fb, aInB := frames(pa, pb)
	for i := range a.solids() {
		var solid, part convex
		var placed frame
		solid.set(a.solid(i, &aInB, &placed), &placed)
		bounds := solid.shape.boundsIn(&placed)
		// The search widens until it finds something, so that a long range does not gather a whole mesh.
		for reach := min(max(maxDistance, 0), 0.25); ; reach = min(4*reach, maxDistance) {
			s.parts = b.partsIn(grown(bounds, reach), s.parts[:0])
			for _, index := range s.parts {
				part.setPart(b, index)
				if w := closest(&part, &solid); w.separation <= maxDistance {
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
	_, aInB := frames(pa, pb)
	for i := range a.solids() {
		var solid, part convex
		var placed frame
		solid.set(a.solid(i, &aInB, &placed), &placed)
		s.parts = b.partsIn(solid.shape.boundsIn(&placed), s.parts[:0])
		for _, index := range s.parts {
			part.setPart(b, index)
			if w, apart := nearest(&part, &solid); !apart || w.separation <= 0 {
				return true
			}
		}
	}
	return false
}

// castTolerance is how far short of touching a shape cast may stop, in metres.
const castTolerance = 1e-5

// ShapeCast finds where a, moving by up to translation·maxFraction, first touches b. Where they touch or overlap from
// the start, that is a hit at fraction 0 only if the motion leads farther in. The back of a triangle is never hit.
func ShapeCast(a *Shape, pa *geom.Pose, translation geom.Vec3, b *Shape, pb *geom.Pose, maxFraction float64) (hit Hit, ok bool) {
	if b.Kind == None {
		return hit, false
	}
	fb, aInB := frames(pa, pb)
	motion := fb.unrotate(translation)
	for i := range a.solids() {
		var solid, part convex
		var placed frame
		solid.set(a.solid(i, &aInB, &placed), &placed)
		centre, half := middle(grown(solid.shape.boundsIn(&placed), castTolerance))
		b.partsAlong(centre, motion, half, maxFraction, func(index int32) float64 {
			part.setPart(b, index)
			if b.isSurface() {
				if face := part.plane(); face.distance(solid.centre()) < 0 && face.normal.Dot(motion) >= 0 {
					return maxFraction
				}
			}
			if t, w, met := castConvex(&part, solid, motion, maxFraction); met && (!ok || t < maxFraction) {
				hit, ok, maxFraction = Hit{t, fb.apply(w.onA), fb.rotate(w.normal), index, b.partMaterial(index)}, true, t
			}
			return maxFraction
		})
	}
	return hit, ok
}

// castConvex advances a shape to the plane that separates it from a fixed one, again and again until they touch.
func castConvex(fixed *convex, moving convex, motion vec, limit float64) (t float64, w witness, ok bool) {
	start, grazing := moving.frame.origin, 1e-6*motion.Len()
	w = closest(fixed, &moving)
	for range 32 {
		closing := -w.normal.Dot(motion)
		if closing <= grazing {
			return 0, w, false
		}
		if w.separation <= castTolerance {
			break
		}
		if t += (w.separation - castTolerance/2) / closing; t > limit {
			return 0, w, false
		}
		moving.frame.origin = along(start, motion, t)
		w = closest(fixed, &moving)
	}
	return t, w, true
}
