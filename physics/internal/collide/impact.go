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

// impact is the search for the first time that one solid of a moving shape runs into one part of another.
type impact struct {
	a, b       *Sweep
	start, end frame // Of a as seen from b, at time 0 and at time limit.
	limit      float64
	local      frame // Of the solid within a.
	solid      convex
	part       convex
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
func TimeOfImpact(a *Shape, sa *Sweep, b *Shape, sb *Sweep, maxT float64, s *Scratch) (hit Impact, ok bool) {
	if b.Kind == None {
		return hit, false
	}
	m := impact{a: sa, b: sb}
	m.start = m.frameAt(0)
	m.stopAt(maxT)
	for i := range a.solids() {
		shape := *a.solid(i, &identity, &m.local)
		inner, outer := shape.Extent(m.local.unapply(sa.Centre))
		m.allowance = min(inner/4, 2*Slop)
		s.parts = m.partsNear(&shape, outer, b, s.parts[:0])
		for _, index := range s.parts {
			m.solid.set(&shape, &identity)
			m.part.setPart(b, index)
			if t, w, met := m.find(inner); met {
				pose := sb.At(t)
				hit, ok = Impact{Hit{t, pose.Apply(w.onA), pose.Rotation.Rotate(w.normal), index, b.partMaterial(index)}, m.core, pose.Apply(w.onB)}, true
				m.stopAt(t)
			}
		}
	}
	return hit, ok
}

func (m *impact) stopAt(limit float64) { m.limit, m.end = limit, m.frameAt(limit) }

func (m *impact) frameAt(t float64) frame {
	pa, pb := m.a.At(t), m.b.At(t)
	_, aInB := frames(&pa, &pb)
	return aInB
}

// partsNear lists the parts of b along the solid's path.
func (m *impact) partsNear(solid *Shape, outer float64, b *Shape, out []int32) []int32 {
	if b.isConvex() {
		return append(out, 0)
	}
	var first, last frame
	first.setProduct(&m.start, &m.local)
	last.setProduct(&m.end, &m.local)
	from, halfFrom := middle(solid.boundsIn(&first))
	to, halfTo := middle(solid.boundsIn(&last))
	// The path bulges from the straight line by what either shape turns.
	lever := max(m.a.C0.Sub(m.b.C0).Len(), m.a.C1.Sub(m.b.C1).Len()) + outer
	half := halfFrom.Max(halfTo).Add(splat(float64(0.5*outer*m.a.turn()) + float64(lever*m.b.turn()) + Slop))
	if to.Sub(from).LenSq() < 16*half.LenSq() {
		return b.partsIn(boxAround(from, half).Union(boxAround(to, half)), out)
	}
	b.partsAlong(from, to.Sub(from), half, 1, func(part int32) float64 {
		out = append(out, part)
		return 1
	})
	return out
}

func (m *impact) place(t float64) {
	switch t {
	case 0:
		m.solid.frame.setProduct(&m.start, &m.local)
	case m.limit:
		m.solid.frame.setProduct(&m.end, &m.local)
	default:
		f := m.frameAt(t)
		m.solid.frame.setProduct(&f, &m.local)
	}
}

func (m *impact) separationAt(t float64, normal vec) float64 {
	m.place(t)
	return separationAlong(&m.part, &m.solid, normal)
}

// skims reports whether, from a time on, the solid stays over a plane of the part to within the allowance.
func (m *impact) skims(from float64, normal vec) bool {
	return m.separationAt(m.limit, normal) > -m.allowance && m.separationAt(from, normal) > -m.allowance
}

func (m *impact) find(inner float64) (t float64, w witness, ok bool) {
	m.place(0)
	centre := m.solid.centre()
	if m.part.shape.Kind == triangleKind {
		if face := m.part.plane(); face.distance(centre) < 0 || m.skims(0, face.normal) {
			return 0, w, false
		}
		m.place(0)
	}
	w, apart := nearest(&m.part, &m.solid)
	if m.core = !apart || w.separation <= 1.5*Slop; !m.core {
		if t, w, ok = m.advance(w, Slop); !ok || m.skims(t, w.normal) {
			return 0, w, false
		}
		for i := range m.part.faces() {
			if normal := m.part.faceNormal(i); normal.Dot(w.normal) > -0.1 && m.skims(t, normal) {
				return 0, w, false
			}
		}
		return t, w, true
	}

	local := m.local
	defer func() { m.local = local }()
	m.local.origin = local.apply(m.solid.shape.centre())
	m.solid.set(&Shape{Kind: Sphere}, &identity)
	m.place(0)
	if w, apart = nearest(&m.part, &m.solid); !apart || w.separation <= 0 {
		return 0, w, false
	}
	// Halving the gap tick after tick would end in rounding it away.
	return m.advance(w, max(float64(min(inner, w.separation)/2), min(float64(inner/8), w.separation)))
}

// advance moves on to when the gap along the current normal closes to target, finds a new normal there, and repeats
// until the shapes themselves are that near (Catto, GDC 2013).
func (m *impact) advance(w witness, target float64) (float64, witness, bool) {
	t, tolerance := 0.0, float64(target/4)
	for range 24 {
		lo, hi := t, m.limit
		above, below := w.separation-target, m.separationAt(hi, w.normal)-target
		if below > -tolerance {
			return 0, w, false
		}
		for step := range 40 {
			if t = float64(0.5 * (lo + hi)); step%2 == 0 {
				t = lo + (hi-lo)*above/(above-below)
			}
			gap := m.separationAt(t, w.normal) - target
			if math.Abs(gap) < tolerance/2 {
				break
			}
			if gap > 0 {
				lo, above = t, gap
			} else {
				hi, below = t, gap
			}
		}
		next, apart := nearest(&m.part, &m.solid)
		if !apart {
			break
		}
		if w = next; w.separation < target+tolerance {
			break
		}
	}
	return t, w, true
}
