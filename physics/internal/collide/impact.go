package collide

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// Sweep is a shape's motion over a tick: its centre moves in a straight line while it turns about that centre.
type Sweep struct {
	// Centre is the centre of mass in the shape's frame.
	Centre geom.Vec3
	// C0 and C1 are where Centre starts and ends in the world.
	C0, C1 geom.Vec3
	// Q0 and Q1 are the shape's rotation at the start and the end.
	Q0, Q1 geom.Quat
}

// Still returns the sweep of a shape that stays at a pose.
func Still(p geom.Pose) Sweep {
	return Sweep{C0: p.Position, C1: p.Position, Q0: p.Rotation, Q1: p.Rotation}
}

// At returns the shape's pose at a fraction of the sweep.
func (w *Sweep) At(t float64) geom.Pose {
	q := w.Q0
	if w.Q1 != q {
		q = q.Nlerp(w.Q1, t)
	}
	return geom.Pose{Position: w.C0.Lerp(w.C1, t).Sub(q.Rotate(w.Centre)), Rotation: q}
}

// turn returns a bound on how far a point 1 m from the centre strays by rotation.
func (w *Sweep) turn() float64 { return 2 * math.Sqrt(max(0, 1-square(w.Q0.Dot(w.Q1)))) }

// impact is the search for the first time that one solid of a moving shape runs into one part of a still one.
type impact struct {
	sweep      *Sweep
	still      *geom.Pose
	start, end frame // Of the moving shape as seen from the still one, at time 0 and at time limit.
	limit      float64
	local      frame // Of the solid within its shape.
	// first and last are the solid at time 0 and at time limit, and solid is it at the time being tried.
	first, last, solid convex
	part               convex
	w                  witness
	// allowance is the depth that is left to the contact solver. It keeps a body that slides or rolls from being
	// stopped by the seams of the ground.
	allowance float64
	core      bool // The last find went by the core.
}

// An Impact is where a moving shape must stop.
type Impact struct {
	Hit
	// Deep is set if the shapes touched from the start. What was stopped is then Core, the middle of a solid, in the world.
	Deep bool
	Core geom.Vec3
}

// TimeOfImpact finds when a must stop, before maxT, so as not to run into b: just short of touching it. Where they
// touch from the start, the contact solver has already had its say, and only a's core is kept from passing through.
func TimeOfImpact(a *Shape, sa *Sweep, b *Shape, pb *geom.Pose, maxT float64, s *Scratch) (hit Impact, ok bool) {
	if b.Kind == None {
		return hit, false
	}
	m := &s.impact
	m.sweep, m.still, m.limit = sa, pb, maxT
	m.setFrame(&m.start, 0)
	m.setFrame(&m.end, maxT)
	turn := sa.turn()
	for i := range a.solids() {
		shape := a.solid(i, &identity, &m.local)
		inner, outer := shape.Extent(m.local.unapply(sa.Centre))
		m.allowance = min(inner/4, 2*Slop)
		m.setSolid(shape)
		// One part of a long compound may barely move while another flies. Its contacts are enough for it.
		if a.Kind == Compound && m.travel() < inner/2 {
			continue
		}
		// The path bulges from the straight line by what the shape turns.
		s.parts = m.partsNear(float64(0.5*outer*turn*turn)+Slop, b, s.parts[:0])
		for _, index := range s.parts {
			m.part.setPart(b, index)
			if t, met := m.find(inner); met {
				hit = Impact{Hit{t, pb.Apply(m.w.onA), pb.Rotation.Rotate(m.w.normal), index, b.partMaterial(index)}, m.core, pb.Apply(m.w.onB)}
				ok, m.limit = true, t
				m.setFrame(&m.end, t)
				m.setSolid(shape)
			}
		}
	}
	m.sweep, m.still = nil, nil
	return hit, ok
}

func (m *impact) setFrame(f *frame, t float64) {
	pose, back := m.sweep.At(t), m.still.Rotation.Inverse()
	f.set(back.Mul(pose.Rotation), back.Rotate(pose.Position.Sub(m.still.Position)))
}

func (m *impact) setSolid(shape *Shape) {
	m.first.setShape(shape)
	m.last.setShape(shape)
	m.solid.setShape(shape)
	m.first.frame.setProduct(&m.start, &m.local)
	m.last.frame.setProduct(&m.end, &m.local)
}

// travel bounds how far any point of the solid ends from where it starts.
func (m *impact) travel() float64 {
	from, to := &m.first.frame, &m.last.frame
	change := frame{to.x.Sub(from.x), to.y.Sub(from.y), to.z.Sub(from.z), to.origin.Sub(from.origin)}
	centre, half := middle(m.first.shape.localBounds())
	return change.apply(centre).Abs().Add(change.reach(half)).Len()
}

// partsNear lists the parts of b that are within a distance of the solid's path.
func (m *impact) partsNear(distance float64, b *Shape, out []int32) []int32 {
	from, halfFrom := middle(m.first.shape.boundsIn(&m.first.frame))
	to, halfTo := middle(m.last.shape.boundsIn(&m.last.frame))
	half := halfFrom.Max(halfTo).Add(splat(distance))
	swept := geom.AABB{Min: from.Min(to).Sub(half), Max: from.Max(to).Add(half)}
	if b.isConvex() && !swept.Overlaps(b.localBounds()) {
		return out
	}
	if to.Sub(from).LenSq() < 16*half.LenSq() {
		return b.partsIn(swept, out)
	}
	b.partsAlong(from, to.Sub(from), half, 1, func(part int32) float64 {
		out = append(out, part)
		return 1
	})
	return out
}

// at returns the solid at a time.
func (m *impact) at(t float64) *convex {
	switch t {
	case 0:
		return &m.first
	case m.limit:
		return &m.last
	}
	var f frame
	m.setFrame(&f, t)
	m.solid.frame.setProduct(&f, &m.local)
	return &m.solid
}

// skims reports whether, from a place on, the solid stays over a plane of the part to within the allowance.
func (m *impact) skims(from *convex, normal vec) bool {
	return separationAlong(&m.part, &m.last, normal) > -m.allowance && separationAlong(&m.part, from, normal) > -m.allowance
}

func (m *impact) find(inner float64) (t float64, ok bool) {
	centre := m.first.centre()
	switch m.part.shape.Kind {
	case triangleKind:
		if m.part.face.distance(centre) < 0 || m.skims(&m.first, m.part.face.normal) {
			return 0, false
		}
	case Box:
		if face, _ := bestBoxFace(m.part.frame.unapply(centre), m.part.shape.Size); m.skims(&m.first, m.part.faceNormal(face)) {
			return 0, false
		}
	}
	m.core = !m.w.nearest(&m.part, &m.first) || m.w.separation <= 1.5*Slop
	if m.core {
		return m.findByCore(inner)
	}
	t, ok = m.advance(Slop)
	if !ok {
		return 0, false
	}
	there := m.at(t)
	if m.skims(there, m.w.normal) {
		return 0, false
	}
	for i := range m.part.faces() {
		if normal := m.part.faceNormal(i); normal.Dot(m.w.normal) > -0.1 && m.skims(there, normal) {
			return 0, false
		}
	}
	return t, true
}

// findByCore is find for the solid's middle alone.
func (m *impact) findByCore(inner float64) (t float64, ok bool) {
	shape, origin := m.first.shape, m.local.origin
	m.local.origin = m.local.apply(shape.centre())
	m.setSolid(&Shape{Kind: Sphere})
	if m.w.nearest(&m.part, &m.first) && m.w.separation > 0 {
		// Halving the gap tick after tick would end in rounding it away.
		gap := m.w.separation
		t, ok = m.advance(max(float64(min(inner, gap)/2), min(float64(inner/8), gap)))
	}
	m.local.origin = origin
	m.setSolid(&shape)
	return t, ok
}

// advance moves on to when the gap along the current normal closes to target, finds a new normal there, and repeats
// until the shapes themselves are that near (Catto, GDC 2013).
func (m *impact) advance(target float64) (float64, bool) {
	t, tolerance, w := 0.0, float64(target/4), &m.w
	for range 24 {
		lo, hi, there := t, m.limit, &m.last
		above, below := w.separation-target, separationAlong(&m.part, there, w.normal)-target
		if below > -tolerance {
			return 0, false
		}
		for step := range 40 {
			t = float64(0.5 * (lo + hi))
			if step%2 == 0 {
				t = lo + (hi-lo)*above/(above-below)
			}
			there = m.at(t)
			gap := separationAlong(&m.part, there, w.normal) - target
			if math.Abs(gap) < tolerance/2 {
				break
			}
			if gap > 0 {
				lo, above = t, gap
			} else {
				hi, below = t, gap
			}
		}
		if !w.nearest(&m.part, there) || w.separation < target+tolerance {
			break
		}
	}
	return t, true
}
