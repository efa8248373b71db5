package physics_test

import (
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func TestAChainOfLightLinksBearsAHeavyEnd(t *testing.T) {
	for _, test := range []struct {
		links      int
		link, load float64
	}{{20, 0.1, 80}, {10, 0.5, 500}, {40, 0.2, 50}} {
		r, length, previous := newRig(t), 0.25*float64(test.links), physics.Body(0)
		for i := range test.links {
			link := r.dynamic(physics.Capsule(0.05, 0.25), geom.V(0, -0.125-0.25*float64(i), 0), withMass(test.link))
			r.join(r.JointAt(physics.BallJoint, previous, link, geom.V(0, -0.25*float64(i), 0), geom.Vec3{}))
			previous = link
		}
		load := r.dynamic(physics.Sphere(0.3), geom.V(0, -length-0.3, 0), withMass(test.load))
		r.join(r.JointAt(physics.BallJoint, previous, load, geom.V(0, -length, 0), geom.Vec3{}))
		most := 0.0
		for range 600 {
			r.run(1)
			most = max(most, -r.at(load).Y-length-0.3)
		}
		t.Logf("%+v: stretches by at most %.3f m, and at last %.3f", test, most, -r.at(load).Y-length-0.3)
		r.near("the greatest stretch", most, 0, 0.05*length)
	}
}

func TestAStackOfThinBoardsKeepsItsHeight(t *testing.T) {
	for _, test := range []struct {
		boards    int
		thickness float64
	}{{20, 0.02}, {40, 0.03}, {12, 0.01}} {
		r := newRig(t)
		r.floor()
		var top physics.Body
		for i := range test.boards {
			top = r.dynamic(physics.Box(1.2, test.thickness, 0.8), geom.V(0, (float64(i)+0.5)*test.thickness, 0))
		}
		r.run(300)
		want := (float64(test.boards) - 0.5) * test.thickness
		t.Logf("%+v: %.3f of %.3f", test, r.at(top).Y, want)
		r.near("the height of the top", r.at(top).Y, want, 0.06*want)
		if r.IsAwake(top) {
			t.Errorf("%+v does not sleep", test)
		}
	}
}

func TestMotorsAndSpringsStopAtTheirLimits(t *testing.T) {
	for _, drive := range []physics.Axis{
		{Speed: 2, MaxForce: 1e6}, {Speed: 30, MaxForce: 1e12}, {Speed: -2, MaxForce: 1e6}, {Target: 3, Stiffness: 1e6, Damping: 1e3},
	} {
		for _, kind := range []physics.JointType{physics.HingeJoint, physics.SliderJoint, physics.BallJoint} {
			r := newRig(t, weightless)
			def := r.JointAt(kind, 0, r.dynamic(physics.Box(1, 2, 0.05), geom.V(0, 1, 0), withMass(25)), geom.V(0, 1, 0), geom.V(0, 1, 0))
			axis, want := &def.Turn[0], 1.0
			if kind == physics.SliderJoint {
				axis = &def.Slide[0]
			}
			*axis = drive
			axis.Limited, axis.Lower, axis.Upper = true, -1, 1
			if drive.Speed < 0 {
				want = -1
			}
			j := r.join(def)
			for range 2 { // there, and at once back
				r.run(90)
				state := r.JointState(j)
				r.near("the joint's position", state.Slide.X+state.Turn.X, want, 0.01)
				axis.Speed, axis.Target, want = -axis.Speed, -axis.Target, -want
				r.ok(r.SetJointDef(j, def))
			}
		}
	}
}
