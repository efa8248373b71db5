package physics

import (
	"errors"
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
)

// MaxWheels is the most wheels of a vehicle.
const MaxWheels = 8

// WheelDef describes a wheel: a ray down the chassis's -Y, with a spring and a tire.
type WheelDef struct {
	// Position is the wheel's centre, in the chassis's frame, with the spring fully compressed.
	Position geom.Vec3
	// Radius is in metres. Zero leaves the wheel out.
	Radius float64
	// Steer, Drive, Brake and Handbrake are the wheel's shares of the vehicle's steering angle, drive torque, brake torque
	// and handbrake torque. A negative Steer turns it the other way.
	Steer, Drive, Brake, Handbrake float64
}

// Tire is a slip curve. Grip rises in a straight line to its peak, and then falls in another to SlidingGrip at three
// times that slip. The two kinds of slip share one budget, so a spinning or locked wheel loses its hold sideways.
type Tire struct {
	// Grip is the peak friction coefficient on ground of the default friction, 0.6. It follows the root of the ground's.
	Grip float64
	// PeakSlipRatio and PeakSlipAngle, in radians, are the slips that give the most grip, along and across.
	PeakSlipRatio, PeakSlipAngle float64
	// SlidingGrip is the share of Grip that is left in a full slide.
	SlidingGrip float64
}

// VehicleDef describes a vehicle that faces -Z, with +Y up. Start from [DefaultVehicle].
type VehicleDef struct {
	// Wheels 0 and 1 share an axle, as do 2 and 3, and so on.
	Wheels [MaxWheels]WheelDef
	Tire   Tire
	// WheelInertia is each wheel's, about its axle, in kg·m².
	WheelInertia float64
	// Travel is the suspension's range, in metres. Frequency, in Hz, and DampingRatio set its springs to suit the chassis's
	// mass: it sags by g / (2π·Frequency)².
	Travel, Frequency, DampingRatio float64
	// AntiRoll is the stiffness of the bar on each axle, as a share of one spring's.
	AntiRoll float64
	// MaxSteer is in radians. The inner wheel turns more and the outer less, so that they share a centre.
	MaxSteer float64
	// DriveTorque is the total at the wheels from rest, in N·m. It fades to nothing as the tread nears TopSpeed, in m/s.
	DriveTorque, TopSpeed float64
	// BrakeTorque and HandbrakeTorque are totals, in N·m.
	BrakeTorque, HandbrakeTorque float64
	// SkipLayers is the layers that the wheels do not stand on.
	SkipLayers uint32
}

// DefaultVehicle returns a car with four driven wheels, for a chassis of about 1,200 kg and 1.8 by 0.6 by 4 m.
func DefaultVehicle() VehicleDef {
	def := VehicleDef{
		Tire: Tire{Grip: 1.1, PeakSlipRatio: 0.12, PeakSlipAngle: 0.12, SlidingGrip: 0.8}, WheelInertia: 1.5,
		Travel: 0.3, Frequency: 1.5, DampingRatio: 0.5, AntiRoll: 0.5, MaxSteer: 0.55,
		DriveTorque: 2400, TopSpeed: 50, BrakeTorque: 4200, HandbrakeTorque: 5000,
	}
	for i, x := range [2]float64{-0.85, 0.85} {
		def.Wheels[i] = WheelDef{Position: geom.V(x, -0.05, -1.35), Radius: 0.35, Steer: 1, Drive: 0.2, Brake: 0.35}
		def.Wheels[2+i] = WheelDef{Position: geom.V(x, -0.05, 1.35), Radius: 0.35, Drive: 0.3, Brake: 0.15, Handbrake: 0.5}
	}
	return def
}

// Validate reports a field that is out of range.
func (d *VehicleDef) Validate() error {
	var c checker
	wheels := 0
	for i := range d.Wheels {
		wheel := &d.Wheels[i]
		if wheel.Radius == 0 {
			continue
		}
		wheels++
		c.within("radius", wheel.Radius, 1e-3, 100)
		c.pose("", geom.PoseAt(wheel.Position))
		c.within("steer", wheel.Steer, -1, 1)
		c.within("drive", wheel.Drive, 0, 1)
		c.within("brake", wheel.Brake, 0, 1)
		if c.within("handbrake", wheel.Handbrake, 0, 1); c.err != nil {
			return fmt.Errorf("wheels[%d] %w", i, c.err)
		}
	}
	if wheels == 0 {
		return errors.New("wheels: none has a radius; start from DefaultVehicle")
	}
	c.within("tire grip", d.Tire.Grip, 0, 100)
	c.within("tire peakSlipRatio", d.Tire.PeakSlipRatio, 1e-3, 10)
	c.within("tire peakSlipAngle", d.Tire.PeakSlipAngle, 1e-3, 1.5)
	c.within("tire slidingGrip", d.Tire.SlidingGrip, 0, 1)
	c.within("wheelInertia", d.WheelInertia, 1e-9, 1e9)
	c.within("travel", d.Travel, 1e-3, 100)
	c.within("frequency", d.Frequency, 0.01, 100)
	c.within("dampingRatio", d.DampingRatio, 0, 100)
	c.within("antiRoll", d.AntiRoll, 0, 100)
	c.within("maxSteer", d.MaxSteer, 0, 1.5)
	c.within("driveTorque", d.DriveTorque, 0, 1e12)
	c.within("topSpeed", d.TopSpeed, 1e-3, 1e6)
	c.within("brakeTorque", d.BrakeTorque, 0, 1e12)
	c.within("handbrakeTorque", d.HandbrakeTorque, 0, 1e12)
	return c.err
}

// VehicleInput is the driver's controls for one tick. Values beyond their range are clamped.
type VehicleInput struct {
	// Throttle runs from -1, full reverse, to 1. Steer runs from -1, full left, to 1.
	Throttle, Steer float64
	// Brake and Handbrake run from 0 to 1.
	Brake, Handbrake float64
}

// Wheel is the state of a wheel.
type Wheel struct {
	// Pose places the wheel in the chassis's frame, with its axle along X.
	Pose geom.Pose
	// Spin is in rad/s, positive when rolling forward. Roll is the angle that it has turned through.
	Spin, Roll float64
	// Steer is in radians, positive to the right.
	Steer float64
	// Compression is how far the spring is from hanging free, in metres, and Load its force in N.
	Compression, Load float64
	// SlipRatio is how much faster the tread goes than the ground, as a share of the ground's speed: -1 when locked.
	// SlipAngle is the angle between where the wheel points and where it goes, in radians.
	SlipRatio, SlipAngle float64
	// Skid is the speed at which the tread slides once past its peak grip, in m/s, and otherwise 0: for smoke and squeal.
	Skid     float64
	Grounded bool
	// Ground is what the wheel stands on, if Grounded.
	Ground Hit

	// heldOn is the body that a still, gripping tire has hold of, and hold the place in that body's frame.
	heldOn Body
	hold   geom.Vec3
}

// Vehicle is the state of a vehicle. It is plain data that the caller keeps, and saves beside the world's snapshot.
// The zero value is ready.
type Vehicle struct {
	Wheels [MaxWheels]Wheel
	// Speed is the chassis's, forward, in m/s.
	Speed float64

	input VehicleInput // The last, which a sleeping vehicle is content with.
}

// DriveVehicle applies a vehicle's suspension and tire forces to its chassis, and to the ground, for the next step of
// dt seconds. Call it before each [World.Step]. A parked vehicle sleeps. It does not allocate, and after an error
// nothing has changed.
func (w *World) DriveVehicle(chassis Body, v *Vehicle, def *VehicleDef, in VehicleInput, dt float64) error {
	c := checker{def.Validate()}
	c.number("throttle", in.Throttle)
	c.number("steer", in.Steer)
	c.number("brake", in.Brake)
	c.number("handbrake", in.Handbrake)
	c.within("dt", dt, 1e-6, 1)
	for i := range v.Wheels {
		c.number("a wheel's spin", v.Wheels[i].Spin)
		c.number("a wheel's roll", v.Wheels[i].Roll)
	}
	if w.BodyType(chassis) != Dynamic {
		c.fail("type must be dynamic for the body of a vehicle")
	}
	if c.err != nil {
		return c.err
	}
	w.weighBodies()
	in = VehicleInput{geom.Clamp(in.Throttle, -1, 1), geom.Clamp(in.Steer, -1, 1), geom.Clamp(in.Brake, 0, 1), geom.Clamp(in.Handbrake, 0, 1)}
	d := driving{world: w, chassis: chassis, Vehicle: v, def: def, in: in, dt: dt, pose: w.Pose(chassis)}
	mover := w.moverOf(chassis)
	if disturbed := d.findGround(); disturbed || in != v.input || in.Throttle != 0 {
		w.wake(mover)
	}
	v.input = in
	if w.motions.Items[mover].awake == 0 {
		for i := range v.Wheels {
			v.Wheels[i].Spin = 0
		}
		v.Speed = 0
		return nil
	}
	d.linear, d.angular = w.Velocity(chassis)
	v.Speed = -d.pose.Rotation.Unrotate(d.linear).Z
	d.response, d.centre = w.responseOf(mover), w.centreOf(w.bodySlot(chassis))
	d.steer()
	d.suspend(float64(w.movers.Items[mover].mass))
	d.grip(w.settings.Items[0].gravity.Scale(float64(w.movers.Items[mover].gravityScale)))
	d.finish()
	return nil
}

// driving is the work on one vehicle for one tick.
type driving struct {
	*Vehicle
	def      *VehicleDef
	in       VehicleInput
	world    *World
	chassis  Body
	dt       float64
	pose     geom.Pose
	centre   geom.Vec3
	response response
	// linear and angular become the velocities that the chassis will have after the step.
	linear, angular geom.Vec3
	treads          [MaxWheels]tread
}

// groundFilter finds what the chassis's solid colliders, taken together, could touch.
func (d *driving) groundFilter() Filter {
	w, filter := d.world, Filter{SkipBody: d.chassis, asBody: true}
	mask, solid := uint32(0), false
	for id := w.bodies.Items[w.bodySlot(d.chassis)].collider; id != 0; id = w.colliders.Items[id].next {
		if c := &w.colliders.Items[id]; c.flags&isSensor == 0 {
			mask, filter.toucher, solid = mask|c.mask, filter.toucher|c.layer, true
		}
	}
	filter.SkipLayers = d.def.SkipLayers | flag(solid, ^mask)
	return filter
}

// findGround casts each wheel's ray, and reports whether the ground has changed in a way that should wake the vehicle.
func (d *driving) findGround() (disturbed bool) {
	down := d.pose.Rotation.Rotate(geom.Vec3{Y: -1})
	filter := d.groundFilter()
	for i := range d.Wheels {
		def, wheel := &d.def.Wheels[i], &d.Wheels[i]
		if def.Radius == 0 {
			*wheel = Wheel{}
			continue
		}
		reach, before := d.def.Travel+def.Radius, wheel.Compression
		wheel.Ground, wheel.Grounded = d.world.RayCast(geom.Ray{Origin: d.pose.Apply(def.Position), Direction: down}, reach, filter)
		if wheel.Grounded && !d.world.bears(&d.world.colliders.Items[d.world.colliderSlot(wheel.Ground.Collider)], wheel.Ground.Normal) {
			wheel.Ground, wheel.Grounded = Hit{}, false
		}
		if wheel.Compression, wheel.Load = 0, 0; wheel.Grounded {
			wheel.Compression = reach - wheel.Ground.Distance
			belt := d.world.surfaceVelocityAt(d.world.colliderSlot(wheel.Ground.Collider), wheel.Ground.Normal)
			d.treads[i].groundVelocity = d.world.VelocityAt(wheel.Ground.Body, wheel.Ground.Point).Add(belt)
		}
		disturbed = disturbed || math.Abs(wheel.Compression-before) > 0.002 || d.isCarried(i)
	}
	return disturbed
}

// isCarried reports whether a wheel's ground is going somewhere. Dynamic ground is never quite still while it is awake.
func (d *driving) isCarried(i int) bool {
	const jitter = 0.005 // m/s
	speed := d.treads[i].groundVelocity.Len()
	return speed > jitter || speed > 0 && d.world.BodyType(d.Wheels[i].Ground.Body) == Kinematic
}

// steer turns each wheel about one centre, which lies on the line of the wheels that do not steer (Ackermann's rule).
func (d *driving) steer() {
	pivot, fixed := 0.0, 0.0
	for i := range d.def.Wheels {
		if def := &d.def.Wheels[i]; def.Radius != 0 && def.Steer == 0 {
			pivot, fixed = pivot+def.Position.Z, fixed+1
		}
	}
	pivot /= max(fixed, 1)
	for i := range d.def.Wheels {
		def := &d.def.Wheels[i]
		sin, cos := geom.Sincos(d.in.Steer * def.Steer * d.def.MaxSteer)
		lead := pivot - def.Position.Z
		if math.Abs(lead) > 1e-3 {
			cos = max(cos-def.Position.X*sin/lead, 0.1)
		}
		d.Wheels[i].Steer = geom.Atan2(sin, cos)
	}
}

// suspend works out each wheel's load.
func (d *driving) suspend(mass float64) {
	wheels := 0.0
	for i := range d.def.Wheels {
		if d.def.Wheels[i].Radius != 0 {
			wheels++
		}
	}
	omega := float64(2 * math.Pi * d.def.Frequency)
	for i := range d.Wheels {
		wheel, other := &d.Wheels[i], &d.Wheels[i^1]
		if !wheel.Grounded {
			continue
		}
		normal, arm := wheel.Ground.Normal, wheel.Ground.Point.Sub(d.centre)
		closing := d.treads[i].groundVelocity.Sub(d.velocityAt(arm)).Dot(normal)
		// A spring or damper stronger than this would overshoot within one tick.
		limit := 1 / (max(d.response.along(arm, normal), 1/mass) * wheels * d.dt)
		stiffness := min(mass/wheels*omega*omega, limit/d.dt)
		damping := min(2*mass/wheels*omega*d.def.DampingRatio, 2*limit)
		load := float64(stiffness*wheel.Compression) + float64(damping*closing)
		if d.def.Wheels[i^1].Radius != 0 {
			load += float64(min(stiffness*d.def.AntiRoll, limit/d.dt) * (wheel.Compression - other.Compression))
		}
		if bottomed := wheel.Compression - d.def.Travel; bottomed > 0 {
			load += float64(limit * max(0, closing+bottomed/(4*d.dt)))
		}
		wheel.Load = max(load, 0)
	}
}

func (d *driving) velocityAt(arm geom.Vec3) geom.Vec3 { return d.linear.Add(d.angular.Cross(arm)) }

func (d *driving) kick(arm, impulse geom.Vec3) {
	d.linear, d.angular = d.linear.Add(impulse.Mul(d.response.invMass)), d.angular.Add(d.response.invInertia.MulVec(arm.Cross(impulse)))
}

// finish applies the forces, and places the wheels.
func (d *driving) finish() {
	w := d.world
	for i := range d.Wheels {
		def, wheel, t := &d.def.Wheels[i], &d.Wheels[i], &d.treads[i]
		if def.Radius == 0 {
			continue
		}
		wheel.Roll = geom.WrapAngle(wheel.Roll + float64(wheel.Spin*d.dt))
		wheel.Pose.Position = def.Position.Sub(geom.Vec3{Y: max(0, d.def.Travel-wheel.Compression)})
		wheel.Pose.Rotation = geom.AxisAngle(geom.Vec3{Y: -1}, wheel.Steer).Mul(geom.AxisAngle(geom.Vec3{X: -1}, wheel.Roll))
		if !wheel.Grounded {
			continue
		}
		force := wheel.Ground.Normal.Scale(wheel.Load).AddScaled(t.impulse(), 1/d.dt)
		w.press(d.chassis, force, wheel.Ground.Point)
		if ground := w.moverOf(wheel.Ground.Body); w.motions.Items[ground].kind == Dynamic {
			// Debris must not be shot out from under a wheel.
			const maxAcceleration = 200
			w.press(wheel.Ground.Body, force.Neg().ClampLen(maxAcceleration*float64(w.movers.Items[ground].mass)), wheel.Ground.Point)
		}
	}
}
