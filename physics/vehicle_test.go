package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

type testCar struct {
	*yard
	body physics.Body
	spec physics.VehicleDef
	physics.Vehicle
}

func newTestCar(y *yard, turn geom.Quat) *testCar {
	c := &testCar{yard: y, spec: physics.DefaultVehicle()}
	c.body = y.put(physics.Dynamic, physics.Box(1.8, 0.6, 4), geom.Pose{Position: turn.Rotate(geom.V(0, 0.65, 0)), Rotation: turn},
		func(d *physics.ColliderDef) { d.Density = 1200 / d.Shape.Volume() })
	return c
}

func (c *testCar) run(seconds float64, in physics.VehicleInput) {
	for range int(math.Round(seconds / c.dt)) {
		c.ok(c.DriveVehicle(c.body, &c.Vehicle, &c.spec, in, c.dt))
		c.Step(c.dt)
	}
}

// launch sets the car rolling at a speed.
func (c *testCar) launch(speed float64) {
	c.run(2, physics.VehicleInput{})
	c.ok(c.SetVelocity(c.body, geom.V(0, 0, -speed), geom.Vec3{}))
	for i := range 4 {
		c.Wheels[i].Spin = speed / 0.35
	}
}

func TestAVehicleSagsByItsSpringsAndSleeps(t *testing.T) {
	for _, rate := range []float64{30, 60, 240} {
		c := newTestCar(newYard(t, rate, true), geom.Identity())
		c.run(4, physics.VehicleInput{})
		for _, wheel := range c.Wheels[:4] {
			c.expect("sag", wheel.Compression, 9.81/(9*math.Pi*math.Pi), 0.003)
		}
		if c.IsAwake(c.body) {
			t.Errorf("at %v Hz a parked car stays awake", rate)
		}
		c.run(1, physics.VehicleInput{Throttle: 1})
		// 2,400 N·m at 0.35 m, less rolling drag, drives 1,200 kg and four wheels of 12 kg each.
		c.expect("speed after a second", c.Speed, 5.3, 0.2)
		c.expect("sideways drift", c.Pose(c.body).Position.X, 0, 0.005)
		c.expect("a driven wheel's slip", c.Wheels[2].SlipRatio, 0.06, 0.03)
	}
}

func TestBrakesHoldAVehicleOnASlope(t *testing.T) {
	for _, yaw := range []float64{0, math.Pi / 2} {
		y := newYard(t, 60, false)
		y.ramp(20)
		c := newTestCar(y, geom.AxisAngle(geom.V(0, 0, 1), 20*math.Pi/180).Mul(geom.Euler(yaw, 0, 0)))
		c.run(3, physics.VehicleInput{Brake: 1})
		start := c.Pose(c.body).Position
		c.run(10, physics.VehicleInput{Brake: 1})
		c.expect("creep", c.Pose(c.body).Position.Dist(start), 0, 0.005)
		if c.run(2, physics.VehicleInput{}); yaw != 0 {
			c.expect("speed of rolling down", c.Speed, 2*9.81*(geom.Sin(20*math.Pi/180)-0.012)/1.04, 0.3)
		}
	}
}

func TestLockedWheelsSlideAtTheSlidingGrip(t *testing.T) {
	c := newTestCar(newYard(t, 60, true), geom.Identity())
	c.spec.BrakeTorque = 1e5
	c.launch(20)
	c.run(1, physics.VehicleInput{Brake: 1})
	c.expect("speed", c.Speed, 20-1.1*0.8*9.81, 0.4)
	c.expect("slip ratio", c.Wheels[0].SlipRatio, -1, 1e-9)
	c.expect("skid", c.Wheels[0].Skid, c.Speed, 0.3)
	c.run(4, physics.VehicleInput{Brake: 1})
	c.expect("distance", -c.Pose(c.body).Position.Z, 400/(2*1.1*0.8*9.81), 1)
}

func TestSteeringFollowsTheWheelbaseUntilGripRunsOut(t *testing.T) {
	c := newTestCar(newYard(t, 60, true), geom.Identity())
	c.launch(3)
	c.run(2, physics.VehicleInput{Steer: 0.5, Throttle: 0.02})
	_, spin := c.Velocity(c.body)
	c.expect("radius of a slow right turn", c.Speed/-spin.Y, 2.7/geom.Tan(0.275), 0.4)

	roll := func(antiRoll float64) float64 {
		c := newTestCar(newYard(t, 60, true), geom.Identity())
		c.spec.AntiRoll = antiRoll
		c.launch(25)
		c.run(1.5, physics.VehicleInput{Steer: 1})
		before, _ := c.Velocity(c.body)
		c.run(c.dt, physics.VehicleInput{Steer: 1})
		after, _ := c.Velocity(c.body)
		c.expect("acceleration in g", after.Dist(before)/c.dt/9.81, 0.9, 0.2)
		if c.Wheels[0].Skid == 0 || math.Abs(c.Wheels[0].SlipAngle) < 0.12 {
			t.Errorf("the front tire does not slide: %+v", c.Wheels[0])
		}
		return c.Wheels[0].Compression - c.Wheels[1].Compression
	}
	if loose, stiff := roll(0), roll(1); stiff <= 0 || stiff > 0.6*loose {
		t.Errorf("the car leans by %g m without a bar and %g m with one", loose, stiff)
	}
}

func TestAVehicleSurvivesADropAndFallsWhenItsGroundGoes(t *testing.T) {
	y := newYard(t, 60, false)
	floor := y.block(geom.V(0, -6, 0), geom.V(50, 2, 50))
	c := newTestCar(y, geom.Identity())
	c.run(6, physics.VehicleInput{})
	c.expect("height", c.Pose(c.body).Position.Y, -4.41, 0.01)
	y.DestroyBody(floor)
	c.run(0.5, physics.VehicleInput{})
	c.expect("height", c.Pose(c.body).Position.Y, -4.41-1.23, 0.05)
	if allocs := testing.AllocsPerRun(20, func() { _ = c.DriveVehicle(c.body, &c.Vehicle, &c.spec, physics.VehicleInput{Throttle: 1}, c.dt) }); allocs != 0 {
		t.Errorf("driving allocates %v times", allocs)
	}
	if c.DriveVehicle(c.body, &c.Vehicle, &c.spec, physics.VehicleInput{Steer: math.NaN()}, c.dt) == nil {
		t.Error("a NaN is accepted")
	}
}

func TestABrakedVehicleKeepsItsPlaceWhileAwake(t *testing.T) {
	for _, rate := range []float64{20, 60} {
		for _, ground := range []struct {
			name                 string
			tilt                 float64
			velocity, spin, load geom.Vec3
		}{
			{name: "level ground"},
			{name: "a slope", tilt: 0.25},
			{name: "level ground with a passenger", load: geom.V(0, -800, 0)},
			{name: "a lift", velocity: geom.V(0, 1, 0)},
			{name: "a slow platform", velocity: geom.V(0.004, 0, 0)},
			{name: "a turntable", spin: geom.V(0, 0.7, 0)},
		} {
			y, turn := newYard(t, rate, false), geom.AxisAngle(geom.V(1, 0, 0), ground.tilt)
			floor := y.put(physics.Kinematic, physics.Box(30, 2, 30), geom.Pose{Position: turn.Rotate(geom.V(3, -1, 0)), Rotation: turn})
			y.ok(y.SetVelocity(floor, ground.velocity, ground.spin))
			c := newTestCar(y, turn)
			place := func(seconds float64) geom.Vec3 {
				for range int(seconds * rate) {
					if ground.velocity == (geom.Vec3{}) {
						c.Wake(c.body)
					}
					c.ok(c.ApplyForceAt(c.body, ground.load, c.Pose(c.body).Apply(geom.V(0.3, 0.3, 1))))
					c.run(c.dt, physics.VehicleInput{Brake: 1, Handbrake: 1})
				}
				return c.Pose(floor).Unapply(c.Pose(c.body).Position)
			}
			start := place(5)
			c.expect(fmt.Sprint("creep on ", ground.name, " at ", rate, " Hz"), place(60).Dist(start), 0, 0.001)
		}
	}
}
