package physics_test

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// period measures the time between upward zero crossings of a signal.
func (r *rig) period(cycles int, signal func() float64) float64 {
	var crossings []float64
	for tick := 0; len(crossings) <= cycles && tick < 6000; tick++ {
		before := signal()
		if r.run(1); before < 0 && signal() >= 0 {
			crossings = append(crossings, float64(tick)+before/(before-signal()))
		}
	}
	return (crossings[len(crossings)-1] - crossings[0]) * tickLength / float64(cycles)
}

func TestPendulumsKeepTime(t *testing.T) {
	for _, kind := range []physics.JointType{physics.BallJoint, physics.HingeJoint, physics.DistanceJoint} {
		r := newRig(t, sleepless)
		start := geom.V(math.Sin(0.1), -math.Cos(0.1), 0).Scale(2)
		bob := r.dynamic(physics.Sphere(0.3), start)
		def, length := r.JointAt(kind, 0, bob, geom.Vec3{}, geom.V(0, 0, 1)), 2+0.4*0.3*0.3/2 // I / m l
		if kind == physics.DistanceJoint {
			def, length = r.JointBetween(0, bob, geom.Vec3{}, start), 2
		}
		r.join(def)
		r.near("period", r.period(4, func() float64 { return r.at(bob).X }), 2*math.Pi*math.Sqrt(length/9.81)*(1+0.01/16), 0.005)
		r.near("energy kept, as amplitude", math.Hypot(r.at(bob).X, r.velocity(bob).X/math.Sqrt(9.81/length)), start.X, 0.05*start.X)
	}
}

func TestSpringsFollowHooke(t *testing.T) {
	for _, kind := range []physics.JointType{physics.SliderJoint, physics.DistanceJoint, physics.SixDOFJoint} {
		r := newRig(t, sleepless)
		weight := r.dynamic(cube, geom.V(0, -2, 0), withMass(2))
		def := r.JointAt(kind, 0, weight, r.at(weight), geom.V(0, -1, 0))
		if kind == physics.DistanceJoint {
			def = r.JointBetween(0, weight, geom.Vec3{}, r.at(weight))
		}
		def.Slide[0] = physics.Axis{Target: def.Slide[0].Target, Stiffness: 50}
		j, rest := r.join(def), -2-2*9.81/50
		r.near("period", r.period(3, func() float64 { return r.at(weight).Y - rest }), 2*math.Pi*math.Sqrt(2.0/50), 0.005)
		def.Slide[0].Damping = 20
		r.ok(r.SetJointDef(j, def))
		r.run(300)
		r.near("sag", r.at(weight).Y, rest, 1e-3)
		r.nearVec("reaction", r.JointState(j).Force, geom.V(0, 2*9.81, 0), 0.02)
	}
}

func TestMotorsAndLimitsGovernEachAxis(t *testing.T) {
	type test struct {
		kind physics.JointType
		axis int // slide X, Y, Z, then turn X, Y, Z
	}
	tests := []test{{physics.SliderJoint, 0}, {physics.HingeJoint, 3}, {physics.BallJoint, 3}, {physics.BallJoint, 4}, {physics.BallJoint, 5}}
	for axis := range 6 {
		tests = append(tests, test{physics.SixDOFJoint, axis})
	}
	for _, test := range tests {
		r := newRig(t, weightless)
		base := r.add(physics.Static, cube, geom.V(1, 2, 3), withRotation(geom.Euler(1, 2, 3)))
		b := r.dynamic(cube, geom.V(1, 2, 3), withMass(6), withRotation(geom.Euler(0.3, -1, 0.5))) // I = 1
		def := r.JointAt(test.kind, base, b, r.at(b), geom.V(1, 2, -1))
		axes := [6]*physics.Axis{&def.Slide[0], &def.Slide[1], &def.Slide[2], &def.Turn[0], &def.Turn[1], &def.Turn[2]}
		for _, a := range axes {
			a.Locked = test.kind == physics.SixDOFJoint
		}
		inertia := [2]float64{6, 1}[test.axis/3]
		*axes[test.axis] = physics.Axis{Limited: true, Lower: -0.5, Upper: 2, Speed: 1, MaxForce: 2 * inertia}
		j := r.join(def)
		expect := func(what string, want, tolerance float64) {
			t.Helper()
			s := r.JointState(j)
			for i, got := range [6]float64{s.Slide.X, s.Slide.Y, s.Slide.Z, s.Turn.X, s.Turn.Y, s.Turn.Z} {
				if i == test.axis && math.Abs(got-want) > tolerance || i != test.axis && math.Abs(got) > 0.01 {
					t.Errorf("%+v %s: axis %d is at %.4f", test, what, i, got)
				}
			}
		}
		r.run(60)
		expect("after half a second of acceleration and half at speed", 0.75, 0.01)
		r.run(120)
		expect("at the upper limit", 2, 0.002)
		axes[test.axis].Speed = -3
		r.ok(r.SetJointDef(j, def))
		r.run(180)
		expect("at the lower limit", -0.5, 0.002)
		*axes[test.axis] = physics.Axis{Target: 1.25, Stiffness: 100 * inertia, Damping: 20 * inertia}
		r.ok(r.SetJointDef(j, def))
		r.run(120)
		expect("at the spring's target", 1.25, 0.002)
		if got := r.JointDef(j); got.Slide != def.Slide || got.Turn != def.Turn || got.A != base {
			t.Errorf("the definition reads back as %+v", got)
		}
	}
}

func TestAHingeTurnsForEverAndKeepsItsAxis(t *testing.T) {
	r := newRig(t)
	wheel := r.dynamic(physics.Box(0.2, 1, 1), geom.V(0.5, 0, 0))
	def := r.JointAt(physics.HingeJoint, 0, wheel, geom.Vec3{}, geom.V(1, 0, 0))
	def.Turn[0] = physics.Axis{Speed: 40, MaxForce: 1e5}
	j := r.join(def)
	r.run(600)
	r.nearVec("spin", r.spin(wheel), geom.V(40, 0, 0), 0.05)
	r.nearVec("position", r.at(wheel), geom.V(0.5, 0, 0), 0.002)
	r.nearVec("moment of the overhang", r.JointState(j).Torque, geom.V(0, 0, 200*9.81*0.5), 30)
}

func TestAConeLimitsSwingInEveryDirection(t *testing.T) {
	random := geom.NewRand(4)
	for range 10 {
		r := newRig(t, weightless)
		limb := r.dynamic(physics.Box(1, 0.3, 0.3), geom.V(0.5, 0, 0), withSpin(random.Direction().Scale(8)))
		def := r.JointAt(physics.BallJoint, 0, limb, geom.Vec3{}, geom.V(1, 0, 0))
		def.Cone, def.Turn[0] = 0.6, physics.Axis{Limited: true, Lower: -0.2, Upper: 0.2}
		j, widest, push := r.join(def), 0.0, random.Direction().Scale(300)
		for range 180 {
			r.ok(r.ApplyForce(limb, geom.V(0, push.Y, push.Z), geom.V(push.X/30, 0, 0)))
			r.run(1)
			widest = max(widest, math.Acos(r.at(limb).Normalize().X))
			r.near("twist", r.JointState(j).Turn.X, 0, 0.22)
		}
		r.near("widest swing", widest, 0.6, 0.02)
	}
}

func TestARopeIsSlackUntilItIsTaut(t *testing.T) {
	r := newRig(t)
	weight := r.dynamic(physics.Sphere(0.2), geom.V(0, -1, 0))
	def := r.JointBetween(weight, 0, r.at(weight), geom.Vec3{})
	def.Slide[0].Lower, def.Slide[0].Upper = 0, 3
	j := r.join(def)
	r.run(30)
	r.near("free fall", r.at(weight).Y, -2.226, 0.02)
	r.run(90)
	r.near("length", r.JointState(j).Slide.X, 3, 0.002)
}

func TestAFixedJointCarriesABeamUntilItBreaks(t *testing.T) {
	r := newRig(t)
	wall := r.add(physics.Static, cube, geom.Vec3{})
	beam := r.dynamic(physics.Box(2, 0.4, 0.4), geom.V(1, 0, 0), withMass(10))
	def := r.JointAt(physics.FixedJoint, wall, beam, geom.Vec3{}, geom.Vec3{})
	def.BreakTorque, def.Tag = 300, 9
	j := r.join(def)
	r.run(120)
	r.nearVec("position", r.at(beam), geom.V(1, 0, 0), 0.005)
	r.nearVec("force", r.JointState(j).Force, geom.V(0, 98.1, 0), 1)
	r.nearVec("torque", r.JointState(j).Torque, geom.V(0, 0, 98.1), 1)
	if r.Counts().Manifolds != 0 {
		t.Error("joined bodies collide")
	}
	for range 10 {
		r.ok(r.ApplyForceAt(beam, geom.V(0, -200, 0), geom.V(2, 0, 0)))
		r.run(1)
	}
	if len(r.events) != 1 || r.events[0].Kind != physics.JointBreak || r.events[0].Joint != j || r.events[0].JointTag != 9 || r.HasJoint(j) {
		t.Errorf("events are %+v", r.events)
	}
	if r.Counts().Manifolds == 0 {
		t.Error("the bodies do not collide once the joint has gone")
	}
}

func TestJointsHoldBodiesThatHaveLockedAxes(t *testing.T) {
	r := newRig(t)
	var links []physics.Body
	for i, previous := 0, physics.Body(0); i < 5; i, previous = i+1, links[i] {
		links = append(links, r.dynamic(physics.Box(1, 0.2, 0.2), geom.V(float64(i)+0.5, 0, 0),
			func(b *physics.BodyDef) { b.Locks = physics.LockZ | physics.LockTurnX | physics.LockTurnY }))
		r.join(r.JointAt(physics.HingeJoint, previous, links[i], geom.V(float64(i), 0, 0), geom.V(0, 0, 1)))
	}
	r.run(300)
	for _, link := range links {
		for j := range r.Joints(link) {
			r.near("gap", r.JointState(j).Slide.Len(), 0, 0.01)
		}
	}
}

func TestAKinematicBodyTowsASleeper(t *testing.T) {
	r := newRig(t)
	crane := r.add(physics.Kinematic, cube, geom.V(0, 5, 0))
	load := r.dynamic(cube, geom.V(0, 2, 0))
	j := r.join(r.JointAt(physics.FixedJoint, crane, load, r.at(load), geom.Vec3{}))
	r.run(90)
	r.ok(r.SetVelocity(crane, geom.V(0, 1, 0), geom.V(0, 1, 0)))
	r.run(120)
	r.nearVec("the load", r.at(load), geom.V(0, 4, 0), 0.005)
	r.nearVec("its spin", r.spin(load), geom.V(0, 1, 0), 0.005)
	if r.DestroyBody(crane); r.HasJoint(j) {
		t.Error("the joint outlived its body")
	}
}

func TestTwistLimitsHoldAtHalfATurn(t *testing.T) {
	for _, kind := range []physics.JointType{physics.HingeJoint, physics.BallJoint, physics.SixDOFJoint} {
		for _, limits := range [][2]float64{{0, math.Pi}, {-math.Pi, 0}, {-math.Pi, math.Pi}, {-3.14, 3.14}} {
			r := newRig(t, weightless)
			b := r.dynamic(cube, geom.Vec3{}, withMass(6))
			def := r.JointAt(kind, 0, b, geom.Vec3{}, geom.V(0, 1, 0))
			j, turned := r.join(def), 0.0
			for _, speed := range []float64{2, -10, 10, -2} {
				def.Turn[0] = physics.Axis{Limited: true, Lower: limits[0], Upper: limits[1], Speed: speed, MaxForce: 100}
				r.ok(r.SetJointDef(j, def))
				for range 240 {
					before := r.JointState(j).Turn.X
					r.run(1)
					turned += geom.WrapAngle(r.JointState(j).Turn.X - before)
				}
				want := geom.Clamp(100*speed, limits[0], limits[1])
				r.near("angle turned through", turned, want, 0.005)
				r.near("angle reported", r.JointState(j).Turn.X, want, 0.005)
				r.near("spin", r.spin(b).Len(), 0, 0.001)
			}
			// The short way from the lower limit to this target is through that limit.
			def.Turn[0] = physics.Axis{Limited: true, Lower: limits[0], Upper: limits[1], Target: limits[1] - 0.1, Stiffness: 25, Damping: 10}
			r.ok(r.SetJointDef(j, def))
			r.run(240)
			r.near("angle that a spring finds", r.JointState(j).Turn.X, limits[1]-0.1, 0.005)
		}
	}
}
