package collide

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// VolumeBelow returns how much of a solid at a pose lies below a height, and the centre of that part. It is exact but
// for capsules and cylinders, which are measured as they are drawn.
func (s *Shape) VolumeBelow(p *geom.Pose, level float64) (volume float64, centre geom.Vec3) {
	var f frame
	f.set(p.Rotation, vec{Y: p.Position.Y - level})
	var moment vec
	for i := range s.solids() {
		var placed frame
		part, partCentre := s.solid(i, &f, &placed).volumeBelowZero(&placed)
		volume, moment = volume+part, along(moment, partCentre, part)
	}
	if volume <= 0 {
		return 0, p.Position
	}
	return volume, along(vec{X: p.Position.X, Y: level, Z: p.Position.Z}, moment, 1/volume)
}

func (s *Shape) volumeBelowZero(f *frame) (volume float64, centre vec) {
	bounds, whole := s.boundsIn(f), s.unitMass()
	switch {
	case bounds.Min.Y >= 0:
		return 0, centre
	case bounds.Max.Y <= 0:
		return whole.Mass, f.apply(whole.Centre)
	case s.Kind == Sphere:
		r, depth := s.Size.X, -bounds.Min.Y
		rest := float64(3*r) - depth
		return float64(math.Pi / 3 * square(depth) * rest), f.origin.Sub(vec{Y: 0.75 * square(rest-r) / rest})
	}
	// Tetrahedra from a point of the surface plane to the sunken part of each triangle fill the volume, with no lid needed.
	apex, drawn := vec{X: f.origin.X, Z: f.origin.Z}, 0.0
	s.solidTriangles(func(corners, _ [3]vec) {
		drawn += corners[0].Dot(corners[1].Cross(corners[2]))
		var sunken [4]vec
		count, from := 0, f.apply(corners[2]).Sub(apex)
		for _, corner := range corners {
			to := f.apply(corner).Sub(apex)
			if (from.Y < 0) != (to.Y < 0) {
				sunken[count], count = from.Lerp(to, from.Y/(from.Y-to.Y)), count+1
			}
			if from = to; to.Y < 0 {
				sunken[count], count = to, count+1
			}
		}
		for i := 2; i < count; i++ {
			part := sunken[0].Dot(sunken[i-1].Cross(sunken[i]))
			volume, centre = volume+part, along(centre, sunken[0].Add(sunken[i-1]).Add(sunken[i]), part)
		}
	})
	if volume <= 0 {
		return 0, vec{}
	}
	return whole.Mass * volume / drawn, along(apex, centre, 0.25/volume)
}
