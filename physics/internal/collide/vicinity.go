package collide

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// A Vicinity is the convex parts and triangles around an upright capsule. A character asks many questions of the same
// few, so they are found and placed once. The zero value is empty.
type Vicinity struct {
	origin  vec // Parts are in world axes, relative to this.
	parts   []nearPart
	touches []Touch
	capsule convex
	w       witness
}

type nearPart struct {
	convex
	bounds geom.AABB
	// shield is a plane that the part lies behind: the last that was found to part it from the capsule. It answers most
	// later questions by itself.
	shield      plane
	bends       bends
	material    uint8
	owner, part int32
}

// A Touch is where the capsule is nearest to a part. Its Fraction is unused.
type Touch struct {
	Hit
	Owner int32
	// Separation is negative for an overlap.
	Separation float64
}

// Reset empties the vicinity, for parts that are near a point.
func (v *Vicinity) Reset(origin geom.Vec3) { v.origin, v.parts = origin, v.parts[:0] }

// Add takes in the parts of a shape that are in a world box. Owner is the caller's name for the shape, and is not 0.
func (v *Vicinity) Add(owner int32, shape *Shape, pose *geom.Pose, box *geom.AABB, s *Scratch) {
	var f frame
	f.set(pose.Rotation, pose.Position.Sub(v.origin))
	low, high := box.Min.Sub(v.origin), box.Max.Sub(v.origin)
	s.parts = append(s.parts[:0], 0)
	if !shape.isConvex() {
		var back frame
		back.setInverse(&f)
		centre, half := low.Add(high).Scale(0.5), high.Sub(low).Scale(0.5)
		s.parts = shape.partsIn(boxAround(back.apply(centre), back.reach(half)), s.parts[:0])
	}
	for _, index := range s.parts {
		if len(v.parts) == cap(v.parts) {
			v.parts = append(v.parts, nearPart{})[:len(v.parts)]
		}
		p := &v.parts[:len(v.parts)+1][len(v.parts)]
		p.owner = owner
		p.place(shape, index, &f)
		if p.isIn(low, high) {
			v.parts = v.parts[:len(v.parts)+1]
		}
	}
}

func (p *nearPart) place(shape *Shape, index int32, f *frame) {
	p.part, p.material = index, shape.partMaterial(index)
	if !shape.isSurface() {
		p.setSolid(shape, int(index), f)
		p.bounds.Min, p.bounds.Max = p.shape.spanIn(&p.frame)
		p.shield = plane{}
		return
	}
	a, b, c := shape.Data.mesh.corners(index)
	a, b, c = f.apply(a.Scale(shape.Size.X)), f.apply(b.Scale(shape.Size.X)), f.apply(c.Scale(shape.Size.X))
	p.setTriangle(a, b, c)
	p.bounds, p.shield, p.bends = triangleBounds(a, b, c), p.face, shape.Data.mesh.bendsOf(index)
}

// isIn reports whether the part's box overlaps another.
func (p *nearPart) isIn(low, high vec) bool {
	b := &p.bounds
	return b.Min.Y <= high.Y && low.Y <= b.Max.Y && b.Min.X <= high.X && low.X <= b.Max.X && b.Min.Z <= high.Z && low.Z <= b.Max.Z
}

// clearance is how far the capsule is in front of the part's shield. It is negative if there is none yet.
func (p *nearPart) clearance(c *convex) float64 {
	return p.shield.distance(c.frame.origin) - math.Abs(p.shield.normal.Y*c.shape.Size.Y) - c.radius
}

func (p *nearPart) learn(w *witness) {
	if w.separation > -Slop {
		p.shield = plane{w.normal, w.normal.Dot(w.onA)}
	}
}

// placeCapsule returns the corners of the capsule's box.
func (v *Vicinity) placeCapsule(capsule *Shape, centre vec, margin float64) (low, high vec) {
	c := &v.capsule
	c.frame.x, c.frame.y, c.frame.z, c.frame.origin = unitX, unitY, unitZ, centre.Sub(v.origin)
	c.setShape(capsule)
	half := vec{X: c.radius + margin, Y: c.radius + capsule.Size.Y + margin, Z: c.radius + margin}
	return c.frame.origin.Sub(half), c.frame.origin.Add(half)
}

// Cast is ShapeCast for the capsule against every part. It returns the owner of the first that blocks it, or 0.
func (v *Vicinity) Cast(capsule *Shape, centre, motion geom.Vec3, hit *Hit, blocks func(owner int32, normal geom.Vec3, separation float64) bool) (owner int32) {
	low, high := v.placeCapsule(capsule, centre, castTolerance)
	behind, ahead, limit, w := motion.Min(vec{}), motion.Max(vec{}), 1.0, &v.w
	from, to := low.Add(behind), high.Add(ahead)
	for i := range v.parts {
		p := &v.parts[i]
		if !p.isIn(from, to) {
			continue
		}
		if gap := p.clearance(&v.capsule); gap > castTolerance && gap+float64(limit*p.shield.normal.Dot(motion)) > castTolerance {
			continue
		}
		w.separation = -MaxSize
		t, met := w.cast(&p.convex, &v.capsule, motion, limit)
		p.learn(w)
		if met && (owner == 0 || t < limit) && blocks(p.owner, w.normal, w.separation) {
			hit.Fraction, hit.Point, hit.Normal, hit.Part, hit.Material = t, w.onA.Add(v.origin), w.normal, p.part, p.material
			owner, limit, from, to = p.owner, t, along(low, behind, t), along(high, ahead, t)
		}
	}
	return owner
}

// Touches returns where the capsule is within a margin of the parts: for each owner, the deepest place with each
// normal. As in Collide, a mesh's inner edges give none. The result lasts until the next call.
func (v *Vicinity) Touches(capsule *Shape, centre geom.Vec3, margin float64, s *Scratch) []Touch {
	low, high := v.placeCapsule(capsule, centre, margin)
	w := &v.w
	v.touches = v.touches[:0]
	for i := range v.parts {
		p := &v.parts[i]
		if !p.isIn(low, high) || p.clearance(&v.capsule) > margin {
			continue
		}
		if p.shape.Kind != triangleKind {
			w.closest(&p.convex, &v.capsule)
			p.learn(w)
		} else if !v.touchTriangle(p, margin, s) {
			continue
		}
		if w.separation <= margin {
			v.note(p)
		}
	}
	return v.touches
}

func (v *Vicinity) touchTriangle(p *nearPart, margin float64, s *Scratch) bool {
	c := &v.capsule
	if p.face.distance(c.frame.origin) < 0 || !s.triangleCapsule(&triangle{p.corners, p.face, p.bends}, axisOf(&c.shape, &c.frame), c.radius, margin) {
		return false
	}
	deepest := &s.patch.points[0]
	for i := 1; i < s.patch.count; i++ {
		if s.patch.points[i].Separation < deepest.Separation {
			deepest = &s.patch.points[i]
		}
	}
	v.w.normal, v.w.separation, v.w.onA = s.patch.normal, deepest.Separation, along(deepest.Position, s.patch.normal, -0.5*deepest.Separation)
	return true
}

// note lists the witness as a touch of a part, unless a deeper one is like it.
func (v *Vicinity) note(p *nearPart) {
	at := len(v.touches)
	for i := at - 1; i >= 0 && v.touches[i].Owner == p.owner; i-- {
		if like := &v.touches[i]; like.Normal.Dot(v.w.normal) > sameGroup {
			if like.Separation <= v.w.separation {
				return
			}
			at = i
		}
	}
	if at == len(v.touches) {
		v.touches = append(v.touches, Touch{})
	}
	t := &v.touches[at]
	t.Point, t.Normal, t.Part, t.Material, t.Owner, t.Separation = v.w.onA.Add(v.origin), v.w.normal, p.part, p.material, p.owner, v.w.separation
}
