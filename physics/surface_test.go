package physics_test

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func withBelt(v geom.Vec3) withCollider {
	return func(c *physics.ColliderDef) { c.SurfaceVelocity = v }
}
func oneWay(c *physics.ColliderDef)  { c.OneWay = geom.V(0, 1, 0) }
func grouped(c *physics.ColliderDef) { c.Group = 7 }

func TestABeltCarriesBodiesAndCharactersAlongItsOwnAxes(t *testing.T) {
	for _, speed := range []float64{0.02, 2} {
		c := troop{rig: newRig(t)}
		belt := c.floor(withBelt(geom.V(speed, 5, 0)), withRotation(geom.AxisAngle(geom.V(0, 1, 0), math.Pi/2)))
		crate, walker := c.dynamic(cube, geom.V(0, 0.5, 0)), c.enlist(geom.V(5, 0, 0), geom.Vec3{})
		c.march(120)
		c.nearVec("the crate's velocity", c.velocity(crate), geom.V(0, 0, -speed), 1e-3)
		c.nearVec("the character's", walker.Velocity, geom.V(0, 0, -speed), 1e-3)
		c.moves[0].Input.Jump = 4
		c.march(10)
		c.near("its speed in a jump", walker.Velocity.Z, -speed, 1e-3)
		c.changeCollider(belt, withBelt(geom.Vec3{}))
		if c.march(120); c.IsAwake(crate) {
			t.Error("the crate does not sleep once the belt stops")
		}
	}
}

func TestABeltCarriesABrakedCar(t *testing.T) {
	r, def := newRig(t), physics.DefaultVehicle()
	r.floor(withBelt(geom.V(0, 0, 1)))
	chassis := r.dynamic(physics.Box(1.8, 0.6, 4), geom.V(0, 1, 0), withMass(1200))
	var car physics.Vehicle
	for range 240 {
		r.ok(r.DriveVehicle(chassis, &car, &def, physics.VehicleInput{Brake: 1}, tickLength))
		r.run(1)
	}
	r.nearVec("its velocity", r.velocity(chassis), geom.V(0, 0, 1), 0.02)
}

func TestATrackDrivesItsOwnBody(t *testing.T) {
	r := newRig(t)
	r.floor()
	tank := r.dynamic(physics.Box(2, 0.5, 2), geom.V(0, 0.25, 0), withBelt(geom.V(-1, 0, 0)))
	r.run(60)
	r.nearVec("its velocity", r.velocity(tank), geom.V(1, 0, 0), 1e-3)
}

func TestAOneWayPlatformIsSolidOnlyFromAbove(t *testing.T) {
	for _, platform := range []physics.Shape{physics.Box(8, 0.2, 8), physics.Box(8, 0.02, 8), flatMesh(8)} {
		top := 2 + platform.Size().Y/2
		for _, shape := range []physics.Shape{physics.Box(0.5, 0.5, 0.5), physics.Sphere(0.25)} {
			r := newRig(t)
			r.floor()
			r.add(physics.Static, platform, geom.V(0, 2, 0), oneWay)
			through := r.dynamic(shape, geom.V(0, 0.25, 0), withVelocity(geom.V(0, 8, 0)))
			short := r.dynamic(shape, geom.V(2, 0.25, 0), withVelocity(geom.V(0, 5.9, 0)))
			shot := r.dynamic(shape, geom.V(-2, 20, 0), withVelocity(geom.V(0, -200, 0)))
			sideways := r.dynamic(shape, geom.V(-6, 2, 2), withVelocity(geom.V(5, 0, 0)), func(b *physics.BodyDef) { b.GravityScale = 0 })
			r.run(180)
			r.near("a body thrown through", r.at(through).Y, top+0.25, 0.01)
			r.near("one that gets halfway", r.at(short).Y, 0.25, 0.01)
			r.near("one shot down", r.at(shot).Y, top+0.25, 0.01)
			r.nearVec("one from the side", r.at(sideways), geom.V(9, 2, 2), 0.01)
		}
		c := troop{rig: newRig(t)}
		c.floor()
		c.add(physics.Static, platform, geom.V(0, 2, 0), oneWay)
		high, low := c.enlist(geom.Vec3{}, geom.Vec3{}), c.enlist(geom.V(2, 0, 0), geom.Vec3{})
		c.moves[0].Input.Jump, c.moves[1].Input.Jump = 7.5, 5
		c.march(150)
		c.nearVec("a character that jumps through", high.Position, geom.V(0, top, 0), 0.01)
		c.nearVec("one that gets halfway", low.Position, geom.V(2, 0, 0), 0.01)
	}
}

func TestGroupsAndFilterJointsKeepPairsFromTouching(t *testing.T) {
	c := troop{rig: newRig(t)}
	c.floor()
	shelf := c.add(physics.Static, physics.Box(20, 0.2, 2), geom.V(0, 2, 0), grouped)
	sensor := c.add(physics.Static, physics.Box(1, 1, 1), geom.V(2, 0.5, 0), sensing)
	plain, member, named := c.dynamic(cube, geom.V(-2, 3, 0)), c.dynamic(cube, geom.V(0, 3, 0), grouped), c.dynamic(cube, geom.V(2, 3, 0))
	ghost, solid := c.enlist(geom.V(4, 3, 0), geom.Vec3{}), c.enlist(geom.V(6, 3, 0), geom.Vec3{})
	c.join(physics.JointDef{Type: physics.FilterJoint, A: shelf, B: named})
	c.join(physics.JointDef{Type: physics.FilterJoint, A: shelf, B: ghost.Body})
	unseen := c.join(physics.JointDef{Type: physics.FilterJoint, A: sensor, B: named})
	c.march(120)
	for i, y := range []float64{c.at(plain).Y - 2.6, c.at(member).Y - 0.5, c.at(named).Y - 0.5, ghost.Position.Y, solid.Position.Y - 2.1} {
		c.near([]string{"a plain body", "one of the group", "a filtered one", "a filtered character", "a plain one"}[i], y, 0, 0.01)
	}
	before := c.count(physics.SensorEnter)
	c.DestroyJoint(unseen)
	if c.march(2); before != 0 || c.count(physics.SensorEnter) != 1 {
		t.Errorf("%d enters with the filter, and %d without", before, c.count(physics.SensorEnter))
	}
}

func TestNothingCrossesASensorUnseen(t *testing.T) {
	thin, ball := physics.Box(0.02, 4, 4), physics.Sphere(0.05)
	for name, build := range map[string]func(r *rig, speed geom.Vec3, miss float64){
		"a fast body": func(r *rig, speed geom.Vec3, miss float64) {
			r.add(physics.Static, thin, geom.Vec3{}, sensing)
			r.dynamic(ball, geom.V(-3.3, miss, 0), withVelocity(speed))
		},
		"a fast sensor": func(r *rig, speed geom.Vec3, miss float64) {
			r.add(physics.Static, thin, geom.Vec3{})
			r.add(physics.Kinematic, ball, geom.V(-3.3, miss, 0), withVelocity(speed), sensing)
		},
		"both fast": func(r *rig, speed geom.Vec3, miss float64) {
			r.add(physics.Kinematic, thin, geom.V(4, 0, 0), withVelocity(speed.Neg()), sensing)
			r.dynamic(ball, geom.V(-3.3, miss, 0), withVelocity(speed))
		},
		"a swing": func(r *rig, _ geom.Vec3, miss float64) {
			r.add(physics.Static, ball, geom.V(1.95+miss/10, 0, 0))
			arm := func(angle float64) geom.Pose {
				return geom.Pose{Rotation: geom.AxisAngle(geom.V(0, 1, 0), angle)}.Mul(geom.PoseAt(geom.V(1.5, 0, 0)))
			}
			blade := r.add(physics.Kinematic, physics.Box(1, 0.05, 0.02), arm(-0.7).Position, withRotation(arm(-0.7).Rotation), sensing)
			r.ok(r.MoveTo(blade, arm(0.9)))
		},
	} {
		for _, speed := range []float64{10, 100, 900} {
			for want, miss := range []float64{2.2, 0} {
				r := newRig(t, weightless)
				build(r, geom.V(speed, 0, 0), miss)
				if r.run(60); r.count(physics.SensorEnter) != want || r.count(physics.SensorExit) != want {
					t.Errorf("%s at %v m/s: %d enters and %d exits, want %d", name, speed, r.count(physics.SensorEnter), r.count(physics.SensorExit), want)
				}
			}
		}
	}
}
