package physics_test

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func TestFreeBodiesObeyNewton(t *testing.T) {
	r := newRig(t)
	falling := r.dynamic(cube, geom.Vec3{}, withVelocity(geom.V(3, 0, 0)))
	floating := r.dynamic(cube, geom.V(0, 0, 10), withMass(2), func(b *physics.BodyDef) { b.GravityScale = 0 })
	damped := r.dynamic(cube, geom.V(0, 0, 20), withVelocity(geom.V(4, 0, 0)), withSpin(geom.V(0, 2, 0)),
		func(b *physics.BodyDef) { b.LinearDamping, b.AngularDamping = 0.5, 1 })
	for range 60 {
		r.ok(r.ApplyForce(floating, geom.V(6, 0, 0), geom.V(0, 1, 0)))
		r.run(1)
	}
	r.nearVec("the fall", r.at(falling), geom.V(3, -9.81/2, 0), 0.025) // g t h / 2 more, from the integrator
	r.nearVec("F t / m", r.velocity(floating), geom.V(3, 0, 0), 1e-4)
	r.nearVec("τ t / I", r.spin(floating), geom.V(0, 3, 0), 1e-4) // I = m / 6
	r.near("damped speed", r.velocity(damped).X, 4*math.Exp(-0.5), 0.005)
	r.near("damped spin", r.spin(damped).Y, 2*math.Exp(-1), 0.005)
	r.run(10)
	r.nearVec("velocity once the force stops", r.velocity(floating), geom.V(3, 0, 0), 1e-4)
}

func TestAnImpulseOffCentreSpinsABodyAboutItsCentreOfMass(t *testing.T) {
	r := newRig(t, weightless)
	b := r.dynamic(cube, geom.Vec3{}, withMass(6), func(c *physics.ColliderDef) { c.Offset.Position = geom.V(2, 0, 0) })
	r.ok(r.ApplyImpulseAt(b, geom.V(0, 6, 0), geom.V(2.5, 0, 0)))
	r.nearVec("spin", r.spin(b), geom.V(0, 0, 3), 1e-5)
	r.nearVec("velocity of the struck point", r.VelocityAt(b, geom.V(2.5, 0, 0)), geom.V(0, 2.5, 0), 1e-5)
	r.run(60)
	r.nearVec("centre of mass", r.Pose(b).Apply(r.Mass(b).Center), geom.V(2, 1, 0), 1e-4)
	_, angle := r.Pose(b).Rotation.AxisAngle()
	r.near("angle", angle, 3, 1e-4)
}

func TestATumblingBodyFlipsAndKeepsItsEnergyAndMomentum(t *testing.T) {
	r := newRig(t, weightless)
	b := r.dynamic(physics.Box(0.2, 1, 2), geom.Vec3{}, withSpin(geom.V(0.05, 6, 0))) // Y is the middle axis
	momentum := r.angularMomentum(b)
	energy, flipped := momentum.Dot(r.spin(b)), false
	for range 1200 {
		r.run(1)
		flipped = flipped || r.Pose(b).Rotation.Rotate(geom.V(0, 1, 0)).Y < -0.9
	}
	r.nearVec("angular momentum", r.angularMomentum(b), momentum, 0.02*momentum.Len())
	r.near("twice the energy", r.angularMomentum(b).Dot(r.spin(b)), energy, 0.002*energy)
	if !flipped {
		t.Error("spin about the middle axis stayed stable")
	}
}

func TestLockedAxesHoldThroughImpacts(t *testing.T) {
	r := newRig(t)
	r.add(physics.Static, physics.Box(50, 1, 50), geom.V(0, -1, 0), withRotation(geom.AxisAngle(geom.V(1, 0, 1).Normalize(), 0.3)))
	b := r.dynamic(physics.Box(1, 0.5, 2), geom.V(0, 3, 0), withVelocity(geom.V(0, 0, 5)), withSpin(geom.V(1, 1, 1)),
		func(b *physics.BodyDef) { b.Locks = physics.LockZ | physics.LockTurnX | physics.LockTurnY })
	r.ok(r.ApplyImpulse(b, geom.V(0, 0, 900), geom.V(900, 900, 0)))
	r.run(180)
	if pose := r.Pose(b); pose.Position.Z != 0 || pose.Rotation.X != 0 || pose.Rotation.Y != 0 || pose.Position.Y < -3 || pose.Position.Y > 2 {
		t.Errorf("the body is at %v", pose)
	}
}

func TestMassComesFromCollidersAndOverrides(t *testing.T) {
	r := newRig(t)
	moments := func(b physics.Body) geom.Vec3 { m := r.Mass(b).Inertia; return geom.V(m.X.X, m.Y.Y, m.Z.Z) }
	b := r.dynamic(physics.Sphere(1), geom.Vec3{})
	r.changeCollider(b, func(c *physics.ColliderDef) {
		c.Shape, c.Offset.Position = mustShape(cube.Scaled(geom.V(2, 1, 3))), geom.V(2, 0, 0)
	})
	r.near("mass", r.Mass(b).Mass, 6000, 0.01)
	r.nearVec("inertia", moments(b), geom.V(5000, 6500, 2500), 0.01)

	second := r.ColliderDef(r.collider(b))
	second.Offset.Position = geom.V(-4, 0, 0)
	c, err := r.AddCollider(b, second)
	r.ok(err)
	r.nearVec("centre of two", r.Mass(b).Center, geom.V(-1, 0, 0), 1e-9)
	r.nearVec("inertia of two", moments(b), geom.V(10000, 13000+108000, 5000+108000), 0.1)
	r.DestroyCollider(c)

	q := geom.Euler(0.3, 0.7, -1.1)
	r.changeCollider(b, func(c *physics.ColliderDef) { c.Offset.Rotation = q })
	for _, axis := range []struct {
		direction geom.Vec3
		moment    float64
	}{{geom.V(1, 0, 0), 5000}, {geom.V(0, 1, 0), 6500}, {geom.V(0, 0, 1), 2500}} {
		u := q.Rotate(axis.direction)
		r.nearVec("turned inertia", r.Mass(b).Inertia.MulVec(u), u.Scale(axis.moment), 0.01)
	}

	def := r.BodyDef(b)
	def.Mass, def.Inertia, def.CenterOfMass, def.OverrideCenter = 3, geom.V(1, 2, 2), geom.V(0, -1, 0), true
	r.ok(r.SetBodyDef(b, def))
	if m := r.Mass(b); m.Mass != 3 || m.Center != def.CenterOfMass || moments(b) != def.Inertia || r.BodyDef(b) != def {
		t.Errorf("overridden mass is %+v", m)
	}
}

func TestResultsHoldFarFromTheOrigin(t *testing.T) {
	for _, x := range []float64{1e4, 1e5, 9e5} {
		r := newRig(t, weightless)
		slow := r.dynamic(cube, geom.V(x, 0, 0), withVelocity(geom.V(0.02, 0, 0)))
		r.run(600)
		r.near("distance covered", r.at(slow).X-x, 0.2, 1e-5)

		r = newRig(t)
		r.add(physics.Static, physics.Box(10, 2, 10), geom.V(x, -1, x))
		top := r.stack(geom.V(x, 0, x), 5)[4]
		bob := r.dynamic(physics.Sphere(0.1), geom.V(x+1.0123, 20, x))
		hook := geom.V(x+0.0123, 20, x)
		r.join(r.JointAt(physics.BallJoint, 0, bob, hook, geom.Vec3{}))
		r.run(300)
		r.nearVec("top of the stack", r.at(top), geom.V(x, 4.5, x), 0.01)
		r.near("length of the pendulum", r.at(bob).Dist(hook), 1, 0.002)
		if r.IsAwake(top) {
			t.Errorf("the stack at %g is awake after 5 s", x)
		}
	}
}

func TestFallingForAnHourRaisesOneEvent(t *testing.T) {
	r := newRig(t)
	b := r.dynamic(cube, geom.Vec3{}, func(b *physics.BodyDef) { b.Tag = 7 })
	r.run(3600 * 60)
	if len(r.events) != 1 || r.events[0].Kind != physics.OutOfBounds || r.events[0].A.BodyTag != 7 || r.IsAwake(b) {
		t.Fatalf("events are %+v", r.events)
	}
	r.ok(r.SetPose(b, geom.PoseAt(geom.Vec3{})))
	r.run(30)
	r.near("the fall after being put back", r.at(b).Y, -1.226, 0.02)
}

func TestKinematicPlatformsCarryWhatRestsOnThem(t *testing.T) {
	for _, substeps := range []int{1, 4, 8} {
		r := newRig(t, func(s *physics.Settings) { s.Substeps = substeps })
		platform := r.add(physics.Kinematic, physics.Box(10, 1, 10), geom.V(0, -0.5, 0), withFriction(0.5))
		box := r.dynamic(cube, geom.V(0, 0.5, 0), withFriction(0.5))
		r.run(120)
		if r.IsAwake(box) || r.IsAwake(platform) {
			t.Fatal("nothing should be awake")
		}
		drive := func(velocity geom.Vec3) {
			r.ok(r.MoveTo(platform, geom.PoseAt(r.at(platform).AddScaled(velocity, tickLength))))
			r.run(1)
		}
		ticks := 0
		for ; ticks < 60 && r.velocity(box).X < 0.99; ticks++ {
			drive(geom.V(1, 0, 0))
		}
		r.near("time to match speed", float64(ticks)*tickLength, 0.2, 0.03)
		for range 30 {
			drive(geom.V(1, 0, 0))
		}
		r.near("slip", r.at(platform).X-r.at(box).X, 0.1, 0.02)
		for range 120 {
			drive(geom.V(0, -2, 0))
		}
		r.nearVec("velocity on a lift", r.velocity(box), geom.V(0, -2, 0), 0.01)
		for range 180 {
			drive(geom.V(0, 0.01, 0))
		}
		r.near("height above a creeping lift", r.at(box).Y-r.at(platform).Y, 1, 0.005)
		stop := r.Pose(platform)
		if r.run(120); r.Pose(platform) != stop || r.Counts().Awake != 0 {
			t.Error("with no target the platform should stop, and everything sleep")
		}
	}
}

func TestMovedListsJustTheBodiesThatWereAwake(t *testing.T) {
	r := newRig(t)
	r.floor()
	r.stack(geom.Vec3{}, 3)
	r.run(120)
	ball := r.dynamic(physics.Sphere(1), geom.V(9, 9, 0), func(b *physics.BodyDef) { b.Tag = 5 })
	r.run(1)
	var m physics.Motion
	if r.Moved(0, &m); r.MovedCount() != 1 || m != (physics.Motion{Body: ball, Tag: 5, Pose: r.Pose(ball), Velocity: r.velocity(ball)}) {
		t.Errorf("%d moved, the first %+v", r.MovedCount(), m)
	}
}
