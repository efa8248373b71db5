package collide

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// Mass is the mass of a solid shape and how it is spread.
type Mass struct {
	Mass    float64   // kg
	Centre  geom.Vec3 // In the shape's frame.
	Inertia geom.Mat3 // kg·m², about Centre, in the shape's frame.
}

// Mass returns the shape's mass properties at a density in kg/m³. Meshes and height fields have none.
func (s *Shape) Mass(density float64) Mass {
	m := s.unitMass()
	m.Mass = float64(m.Mass * density)
	m.Inertia = geom.Mat3{X: m.Inertia.X.Scale(density), Y: m.Inertia.Y.Scale(density), Z: m.Inertia.Z.Scale(density)}
	return m
}

func (s *Shape) unitMass() Mass {
	r, h := s.Size.X, s.Size.Y
	rr, hh := square(r), square(h)
	ball, tube := float64(4*math.Pi/3*rr*r), float64(2*math.Pi*rr*h)
	tubeAxial, tubeAcross := float64(0.5*tube*rr), tube*(float64(3*rr)+float64(4*hh))/12
	switch s.Kind {
	case Sphere:
		return principal(ball, splat(float64(0.4*ball*rr)))
	case Capsule:
		across := tubeAcross + float64(ball*(float64(0.4*rr)+hh+float64(0.75*h*r)))
		return principal(ball+tube, vec{X: across, Y: tubeAxial + float64(0.4*ball*rr), Z: across})
	case Cylinder:
		return principal(tube, vec{X: tubeAcross, Y: tubeAxial, Z: tubeAcross})
	case Box:
		volume, zz := float64(8*r*h*s.Size.Z), square(s.Size.Z)
		return principal(volume, vec{X: hh + zz, Y: rr + zz, Z: rr + hh}.Scale(volume/3))
	case Hull, Compound:
		return s.Data.mass
	}
	return Mass{}
}

func principal(mass float64, moments vec) Mass {
	return Mass{Mass: mass, Inertia: geom.Mat3{X: vec{X: moments.X}, Y: vec{Y: moments.Y}, Z: vec{Z: moments.Z}}}
}

// addPointMass adds the inertia about the origin of a mass at p.
func addPointMass(inertia *geom.Mat3, mass float64, p vec) {
	weighted := p.Scale(mass)
	trace := weighted.Dot(p)
	inertia.X = along(inertia.X.Add(vec{X: trace}), weighted, -p.X)
	inertia.Y = along(inertia.Y.Add(vec{Y: trace}), weighted, -p.Y)
	inertia.Z = along(inertia.Z.Add(vec{Z: trace}), weighted, -p.Z)
}

// hullMass sums the tetrahedra between one vertex and every face. A tetrahedron has the inertia of a twentieth of its
// mass at each corner and the rest at its centre.
func hullMass(h *polytope) Mass {
	var m Mass
	apex := h.vertices[0]
	for face := range h.planes {
		loop := h.loopOf(face)
		a := h.vertices[loop[0]].Sub(apex)
		for i := 2; i < len(loop); i++ {
			b, c := h.vertices[loop[i-1]].Sub(apex), h.vertices[loop[i]].Sub(apex)
			volume, centre := a.Dot(b.Cross(c))/6, a.Add(b).Add(c).Scale(0.25)
			m.Mass += volume
			m.Centre = along(m.Centre, centre, volume)
			for _, corner := range [3]vec{a, b, c} {
				addPointMass(&m.Inertia, volume/20, corner)
			}
			addPointMass(&m.Inertia, 0.8*volume, centre)
		}
	}
	m.Centre = m.Centre.Scale(1 / m.Mass)
	addPointMass(&m.Inertia, -m.Mass, m.Centre)
	m.Centre = m.Centre.Add(apex)
	return m
}

func compoundMass(children []child) Mass {
	var sum Mass
	for i := range children {
		m := children[i].Shape.unitMass()
		sum.Mass += m.Mass
		sum.Centre = along(sum.Centre, children[i].frame.apply(m.Centre), m.Mass)
	}
	sum.Centre = sum.Centre.Scale(1 / sum.Mass)
	for i := range children {
		f, m := &children[i].frame, children[i].Shape.unitMass()
		local := frame{x: m.Inertia.X, y: m.Inertia.Y, z: m.Inertia.Z}
		column := func(axis vec) vec { return f.rotate(local.rotate(f.unrotate(axis))) }
		sum.Inertia.X = sum.Inertia.X.Add(column(unitX))
		sum.Inertia.Y = sum.Inertia.Y.Add(column(unitY))
		sum.Inertia.Z = sum.Inertia.Z.Add(column(unitZ))
		addPointMass(&sum.Inertia, m.Mass, f.apply(m.Centre).Sub(sum.Centre))
	}
	return sum
}
