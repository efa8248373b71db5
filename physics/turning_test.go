package physics_test

import (
	"fmt"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

var disc = physics.Box(8, 1, 8)

// rider adds a crate 2 m from the middle of a disc at the origin, and moving with it.
func (r *rig) rider(rate float64) physics.Body {
	return r.dynamic(cube, geom.V(2, 1, 0), withVelocity(geom.V(0, 0, -2*rate)), withSpin(geom.V(0, rate, 0)))
}

func (r *rig) stillRides(platform, crate physics.Body) {
	r.t.Helper()
	place := r.Pose(platform).Unapply(r.at(crate))
	r.near("the crate's distance from the axis", place.X, 2, 0.001)
	r.nearVec("its place", place, geom.V(2, 1, 0), 0.02)
}

// The crate needs at most 1.5² × 2 = 4.5 m/s², and friction has 5.9, so it keeps its place.
func TestACrateKeepsItsPlaceOnATurningPlatform(t *testing.T) {
	for _, substeps := range []int{4, 16} {
		for _, rate := range []float64{0.05, 1, -1.5} {
			for _, byPose := range []bool{false, true} {
				t.Run(fmt.Sprint(substeps, rate, byPose), func(t *testing.T) {
					r := newRig(t, func(s *physics.Settings) { s.Substeps = substeps })
					platform, crate := r.add(physics.Kinematic, disc, geom.Vec3{}, withSpin(geom.V(0, rate, 0))), r.rider(rate)
					for tick := range 3600 {
						if byPose {
							r.ok(r.MoveTo(platform, geom.Pose{Rotation: geom.AxisAngle(geom.V(0, 1, 0), rate*tickLength*float64(tick+1))}))
						}
						r.run(1)
					}
					r.stillRides(platform, crate)
				})
			}
		}
	}
}

// Nothing slides and the hinge is free, so nothing changes the rate either.
func TestACrateKeepsItsPlaceOnAFreeTurntable(t *testing.T) {
	for _, crateFirst := range []bool{false, true} {
		r := newRig(t)
		var crate physics.Body
		if crateFirst {
			crate = r.rider(1)
		}
		table := r.dynamic(disc, geom.Vec3{}, withSpin(geom.V(0, 1, 0)), withMass(5000))
		if !crateFirst {
			crate = r.rider(1)
		}
		r.join(r.JointAt(physics.HingeJoint, 0, table, geom.Vec3{}, geom.V(0, 1, 0)))
		r.run(3600)
		r.stillRides(table, crate)
		r.near("the rate", r.spin(table).Y, 1, 0.002)
	}
}

// At 2 rad/s the crate needs 8 m/s².
func TestACrateSlidesOffAPlatformThatTurnsTooFast(t *testing.T) {
	r := newRig(t)
	r.add(physics.Kinematic, disc, geom.Vec3{}, withSpin(geom.V(0, 2, 0)))
	crate := r.rider(2)
	if r.run(240); r.at(crate).Y > 0 {
		t.Errorf("the crate is still at %v", r.at(crate))
	}
}
