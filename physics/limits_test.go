package physics_test

import (
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func withSubsteps(n int) func(*physics.Settings) { return func(s *physics.Settings) { s.Substeps = n } }

// These tests hold the figures of docs/physics-limits.md; run them with -v to see them.

func TestPublishedMassRatiosHold(t *testing.T) {
	for _, test := range []struct {
		substeps    int
		ratio, sink float64
	}{{4, 10, 0.005}, {4, 100, 0.04}, {4, 300, 0.03}, {4, 1000, 0.025}, {8, 100, 0.01}, {8, 1000, 0.025}, {16, 1000, 0.025}} {
		r := newRig(t, withSubsteps(test.substeps))
		r.floor()
		r.dynamic(cube, geom.V(0, 0.5, 0), withMass(1))
		heavy := r.dynamic(cube, geom.V(0, 1.6, 0), withMass(test.ratio))
		r.run(300)
		t.Logf("%+v: at %.4f, speed %.4f", test, r.at(heavy), r.velocity(heavy).Len())
		r.nearVec("the heavy box", r.at(heavy), geom.V(0, 1.5, 0), test.sink)
	}
}

func TestPublishedStacksStand(t *testing.T) {
	for _, test := range []struct {
		substeps, boxes int
		sink            float64
	}{{4, 10, 0.03}, {4, 15, 0.07}, {8, 25, 0.05}, {16, 40, 0.04}} {
		r := newRig(t, withSubsteps(test.substeps), sleepless)
		r.floor()
		random := geom.NewRand(1)
		top := r.stack(geom.Vec3{}, test.boxes, func(b *physics.BodyDef) {
			b.Pose.Position.X, b.Pose.Position.Z = random.Range(-0.01, 0.01), random.Range(-0.01, 0.01)
		})[test.boxes-1]
		r.run(3600)
		t.Logf("%+v: at %.4f", test, r.at(top))
		r.near("the height of the top", r.at(top).Y, float64(test.boxes)-0.5, test.sink)
	}
}

func TestPublishedChainsHold(t *testing.T) {
	for _, test := range []struct {
		substeps   int
		ratio, gap float64
	}{{4, 1, 0.025}, {4, 10, 0.05}, {4, 100, 0.035}, {8, 100, 0.035}, {16, 1000, 0.05}} {
		r := newRig(t, withSubsteps(test.substeps), sleepless)
		var joints []physics.Joint
		previous := physics.Body(0)
		for i := range 20 { // released level, so it swings
			mass := 1.0
			if i == 19 {
				mass = test.ratio
			}
			link := r.dynamic(physics.Box(0.5, 0.2, 0.2), geom.V(0.25+float64(i)/2, 0, 0), withMass(mass))
			joints, previous = append(joints, r.join(r.JointAt(physics.BallJoint, previous, link, geom.V(float64(i)/2, 0, 0), geom.Vec3{}))), link
		}
		widest := 0.0
		for range 600 {
			r.run(1)
			for _, j := range joints {
				widest = max(widest, r.JointState(j).Slide.Len())
			}
		}
		t.Logf("%+v: widest gap %.4f", test, widest)
		r.near("the widest gap", widest, 0, test.gap)
	}
}
