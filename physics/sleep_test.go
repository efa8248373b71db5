package physics_test

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

var up = geom.V(0, 1, 0)

// motorised adds a cube on a hinge or slider along Y.
func (r *rig) motorised(kind physics.JointType, motor physics.Axis) (physics.Body, physics.Joint) {
	b := r.dynamic(cube, geom.Vec3{})
	def := r.JointAt(kind, 0, b, geom.Vec3{}, up)
	if kind == physics.HingeJoint {
		def.Turn[0] = motor
	} else {
		def.Slide[0] = motor
	}
	return b, r.join(def)
}

func TestASlowMotorKeepsGoing(t *testing.T) {
	for _, speed := range []float64{0.03, -0.03, 0.001} {
		for _, kind := range []physics.JointType{physics.SliderJoint, physics.HingeJoint} {
			r := newRig(t)
			_, j := r.motorised(kind, physics.Axis{Speed: speed, MaxForce: 1e6})
			r.run(600)
			state := r.JointState(j)
			r.near("its travel in 10 s", state.Slide.X+state.Turn.X, 10*speed, 0.01*math.Abs(10*speed))
		}
	}
}

func TestAMotorThatIsSwitchedOnLaterKeepsGoing(t *testing.T) {
	r := newRig(t)
	b, j := r.motorised(physics.SliderJoint, physics.Axis{MaxForce: 1e6})
	r.run(10)
	def := r.JointDef(j)
	def.Slide[0].Speed = 0.04
	r.ok(r.SetJointDef(j, def))
	r.run(300)
	r.near("its height after 5 s", r.at(b).Y, 0.2, 0.002)
}

// Each meets its stop after 0.1 m, at 2.5 s, and rests for half a second.
func TestAStalledMotorSleeps(t *testing.T) {
	for _, limited := range []bool{true, false} {
		r, motor := newRig(t), physics.Axis{Speed: 0.04, MaxForce: 2e4}
		if motor.Limited = limited; limited {
			motor.Upper = 0.1
		} else {
			r.add(physics.Static, cube, geom.V(0, 1.1, 0))
		}
		b, _ := r.motorised(physics.SliderJoint, motor)
		if r.run(190); r.IsAwake(b) {
			t.Errorf("with a limit %v, it is awake", limited)
		}
		r.near("its height", r.at(b).Y, 0.1, 0.001)
	}
}

func TestABodyFallsUnderFaintGravity(t *testing.T) {
	for _, c := range []struct{ gravity, thrown float64 }{{0.05, 0}, {0.05, 0.1}, {1e-4, 0}} {
		r := newRig(t, func(s *physics.Settings) { s.Gravity.Y = -c.gravity })
		b := r.dynamic(cube, geom.Vec3{}, withVelocity(up.Scale(c.thrown)))
		r.run(600)
		r.near("its height after 10 s", r.at(b).Y, 10*c.thrown-50*c.gravity, 0.1*c.gravity)
	}
}

// A tilt grows as cosh(t √(3g/2L)), so from 0.03° a pole of 4 m is down in about 4.5 s.
func TestAPoleFallsFromItsTipAndThenSleeps(t *testing.T) {
	for _, degrees := range []float64{0.3, 0.03} {
		r := newRig(t)
		r.floor()
		pole := r.dynamic(physics.Capsule(0.1, 4), geom.V(0, 2, 0), withRotation(geom.AxisAngle(geom.V(0, 0, 1), degrees*math.Pi/180)))
		r.run(600)
		if r.near("its height", r.at(pole).Y, 0.1, 0.002); r.IsAwake(pole) {
			t.Errorf("from %v° it is still awake", degrees)
		}
	}
}

// It gains 5/7 g sin θ = 0.035 m/s².
func TestABallRollsDownAFaintSlope(t *testing.T) {
	r := newRig(t, func(s *physics.Settings) { s.Gravity.X = 0.049 })
	r.floor()
	ball := r.dynamic(physics.Sphere(0.5), geom.V(0, 0.5, 0), withVelocity(geom.V(-0.001, 0, 0)))
	r.run(600)
	r.near("its travel in 10 s", r.at(ball).X, 1.75, 0.02)
}

func TestWhatIsSlowAndGainsNothingSleepsInHalfASecond(t *testing.T) {
	r := newRig(t)
	r.floor()
	stack := r.stack(geom.Vec3{}, 3)
	drifter := r.dynamic(cube, geom.V(5, 5, 0), withVelocity(geom.V(0.02, 0, 0)), func(b *physics.BodyDef) { b.GravityScale = 0 })
	if r.run(33); r.IsAwake(stack[0]) || r.IsAwake(drifter) {
		t.Errorf("awake: the stack %v, the drifter %v", r.IsAwake(stack[0]), r.IsAwake(drifter))
	}
}
