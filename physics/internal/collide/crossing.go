package collide

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// SweptBounds returns a world box around all of a shape's motion.
func (s *Shape) SweptBounds(path *Sweep) geom.AABB {
	from, to := path.At(0), path.At(1)
	_, outer := s.Extent(path.Centre)
	return grown(s.Bounds(&from).Union(s.Bounds(&to)), float64(outer*square(path.turn())*0.5))
}

// Screw makes the motion one about a fixed axis and along it, between the same two poses (Chasles' theorem).
func (w *Sweep) Screw() {
	turn := w.Q1.Mul(w.Q0.Inverse())
	axis, sinSquared := vec{X: turn.X, Y: turn.Y, Z: turn.Z}, 1-square(turn.W)
	if sinSquared < 1e-4 { // About a degree: the arc is as good as straight.
		return
	}
	from, to, shift := w.At(0), w.At(1), w.C1.Sub(w.C0)
	across := along(shift, axis, -shift.Dot(axis)/sinSquared)
	w.C0 = along(w.C0, along(across, axis.Cross(across), turn.W/sinSquared), 0.5)
	w.Centre = from.Unapply(w.C0)
	w.C1 = to.Apply(w.Centre)
}

// spin bounds how fast turning moves a point of the shape, in metres a sweep.
func (s *Shape) spin(path *Sweep) float64 {
	_, outer := s.Extent(path.Centre)
	// Halfway, where it is fastest, a blend of two rotations turns at four times the tangent of a quarter of the angle.
	cos := min(math.Abs(path.Q0.Dot(path.Q1)), 1)
	return float64(4 * outer * math.Sqrt((1-cos)/(1+cos)))
}

// Crosses reports whether two shapes that start apart overlap at some time in their sweeps. It advances by as long as
// they cannot close their gap in (Mirtich, 1996), plus a millimetre, and by at least a thousandth of the way.
func Crosses(a *Shape, sa *Sweep, b *Shape, sb *Sweep, s *Scratch) bool {
	if a.isSurface() {
		a, sa, b, sb = b, sb, a, sa
	}
	speed := sa.C1.Sub(sa.C0).Sub(sb.C1.Sub(sb.C0)).Len() + a.spin(sa) + b.spin(sb)
	for t := 0.0; t < 1 && speed > 0; {
		pa, pb := sa.At(t), sb.At(t)
		// A short range keeps a mesh from offering all its triangles.
		reach := min(float64(speed*(1-t)), max(1, float64(speed*0x1p-6)))
		if near, ok := Distance(a, &pa, b, &pb, reach, s); ok {
			if near.Distance <= 0 {
				return t > 0
			}
			reach = near.Distance
		}
		t += max((reach+Slop/5)/speed, 1e-3)
	}
	return false
}
