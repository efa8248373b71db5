package physics

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// A tread is where a tire meets the ground. Pairs of numbers are along the wheel, then across it.
type tread struct {
	groundVelocity geom.Vec3
	arm            geom.Vec3
	axes           [2]geom.Vec3
	yield          [2]float64 // The chassis's, in m/s for each N·s.
	coupling       float64    // Its yield along one axis to an impulse along the other.
	impulses       [2]float64 // On the chassis, over the tick.
	// stiffness is the impulse for each m/s of slip while the tire grips, and limit the most that it has.
	stiffness [2]float64
	limit     float64
	// freeSpin is what the engine alone would make of the wheel, and brake the most angular impulse against that.
	freeSpin, brake float64
	sliding         bool
}

func (t *tread) impulse() geom.Vec3 {
	return t.axes[0].Scale(t.impulses[0]).AddScaled(t.axes[1], t.impulses[1])
}

// crawl is the least speed that slip is measured against, in m/s.
const crawl = 0.01

// grip finds the tires' impulses and the wheels' spins. A tire is far too stiff to step explicitly, so each impulse is
// the one that agrees with the slip that remains after it. That is stable at any speed, down to a standstill.
func (d *driving) grip(gravity geom.Vec3) {
	d.linear = d.linear.AddScaled(gravity, d.dt)
	for i := range d.Wheels {
		if wheel := &d.Wheels[i]; wheel.Grounded {
			d.kick(wheel.Ground.Point.Sub(d.centre), wheel.Ground.Normal.Scale(wheel.Load*d.dt))
		}
	}
	for i := range d.Wheels {
		if d.def.Wheels[i].Radius != 0 {
			d.prepareTread(i)
		}
	}
	const rounds = 6
	for range rounds {
		for i := range d.Wheels {
			if d.def.Wheels[i].Radius != 0 {
				d.solveTread(i)
			}
		}
	}
	for i := range d.Wheels {
		wheel, t := &d.Wheels[i], &d.treads[i]
		if wheel.Spin != 0 || t.sliding || !wheel.Grounded {
			wheel.heldOn, wheel.hold = 0, geom.Vec3{}
		} else if wheel.heldOn == 0 {
			wheel.heldOn, wheel.hold = wheel.Ground.Body, d.world.Pose(wheel.Ground.Body).Unapply(wheel.Ground.Point)
		}
		if wheel.SlipRatio, wheel.SlipAngle, wheel.Skid = 0, 0, 0; !wheel.Grounded {
			continue
		}
		along, across := d.groundSpeeds(t)
		slip, speed := float64(wheel.Spin*d.def.Wheels[i].Radius)-along, max(math.Abs(along), 0.5)
		wheel.SlipRatio, wheel.SlipAngle = slip/speed, geom.Atan2(across, speed)
		if t.sliding {
			wheel.Skid = geom.Vec2{X: slip, Y: across}.Len()
		}
	}
}

// recall returns the velocity that takes a still tire back to its hold. Without it, loads that the tires cannot foresee,
// such as a passenger's, would make a braked vehicle creep.
func (d *driving) recall(wheel *Wheel) geom.Vec3 {
	const reach, share = 0.02, 0.25 // m; of the way, in a tick
	if wheel.heldOn == wheel.Ground.Body {
		if back := d.world.Pose(wheel.heldOn).Apply(wheel.hold).Sub(wheel.Ground.Point); back.Len() < reach {
			return back.Scale(share / d.dt)
		}
	}
	wheel.heldOn = 0
	return geom.Vec3{}
}

func (d *driving) groundSpeeds(t *tread) (along, across float64) {
	v := d.velocityAt(t.arm).Sub(t.groundVelocity)
	return v.Dot(t.axes[0]), v.Dot(t.axes[1])
}

func (d *driving) prepareTread(i int) {
	def, wheel, t, tire := &d.def.Wheels[i], &d.Wheels[i], &d.treads[i], &d.def.Tire
	torque := d.in.Throttle * def.Drive * d.def.DriveTorque
	if share := wheel.Spin * def.Radius / d.def.TopSpeed; share*torque > 0 {
		torque *= max(0, 1-float64(share*share))
	}
	// A little drag in the bearings lets a vehicle coast to rest.
	const rollingResistance = 0.012
	t.freeSpin = wheel.Spin + torque*d.dt/d.def.WheelInertia
	t.brake = float64(d.dt * (float64(d.in.Brake*def.Brake*d.def.BrakeTorque) + float64(d.in.Handbrake*def.Handbrake*d.def.HandbrakeTorque) +
		float64(rollingResistance*def.Radius*wheel.Load)))
	if !wheel.Grounded {
		return
	}
	t.groundVelocity = t.groundVelocity.Add(d.recall(wheel))
	normal := wheel.Ground.Normal
	sin, cos := geom.Sincos(wheel.Steer)
	t.axes[0] = normal.Cross(d.pose.Rotation.Rotate(geom.V(cos, 0, sin))).Normalize()
	t.axes[1], t.arm = t.axes[0].Cross(normal), wheel.Ground.Point.Sub(d.centre)
	t.yield = [2]float64{d.response.along(t.arm, t.axes[0]), d.response.along(t.arm, t.axes[1])}
	t.coupling = t.axes[0].Mul(d.response.invMass).Dot(t.axes[1]) + d.response.invInertia.MulVec(t.arm.Cross(t.axes[0])).Dot(t.arm.Cross(t.axes[1]))

	const defaultFriction = 0.6
	peak := tire.Grip * math.Sqrt(wheel.Ground.Material.Friction/defaultFriction) * wheel.Load * d.dt
	along, _ := d.groundSpeeds(t)
	speed := max(math.Abs(along), crawl)
	t.stiffness = [2]float64{peak / (tire.PeakSlipRatio * speed), peak / (geom.Tan(tire.PeakSlipAngle) * speed)}
	// How far past the peak the tire is comes from the last tick.
	past := geom.Vec2{X: wheel.SlipRatio / tire.PeakSlipRatio, Y: wheel.SlipAngle / tire.PeakSlipAngle}.Len() - 1
	t.limit = float64(peak * geom.Lerp(1, tire.SlidingGrip, geom.Clamp(past/2, 0, 1)))
}

// solveTread renews one tire's impulse, given the others'.
func (d *driving) solveTread(i int) {
	wheel, t := &d.Wheels[i], &d.treads[i]
	radius, inertia := d.def.Wheels[i].Radius, d.def.WheelInertia
	d.kick(t.arm, t.impulse().Neg())
	along, across := d.groundSpeeds(t)

	// First suppose that the brake holds the wheel still. If it cannot, it drags with all it has.
	t.resist(along, across, 0)
	needed := float64(t.freeSpin*inertia) - float64(t.impulses[0]*radius)
	if wheel.Spin = 0; math.Abs(needed) > t.brake {
		spin := t.freeSpin - math.Copysign(t.brake, needed)/inertia
		t.resist(along-float64(spin*radius), across, radius*radius/inertia)
		wheel.Spin = spin - t.impulses[0]*radius/inertia
	}
	d.kick(t.arm, t.impulse())
}

// resist sets the impulses against the slip that there would be without them. Past the limit the tire softens, equally
// in both directions, until it is just at the limit.
func (t *tread) resist(along, across, wheelYield float64) {
	within := func(softening float64) bool {
		a, b := float64(t.stiffness[0]*softening), float64(t.stiffness[1]*softening)
		p, q := 1+float64(a*(t.yield[0]+wheelYield)), 1+float64(b*t.yield[1])
		ac, bc := float64(a*t.coupling), float64(b*t.coupling)
		determinant := max(float64(p*q)-float64(ac*bc), 1)
		t.impulses = [2]float64{
			a * (float64(bc*across) - float64(q*along)) / determinant,
			b * (float64(ac*along) - float64(p*across)) / determinant,
		}
		return geom.Vec2{X: t.impulses[0], Y: t.impulses[1]}.Len() <= t.limit
	}
	if t.sliding = !within(1); !t.sliding {
		return
	}
	lo, hi := 1e-9, 1.0
	for range 16 {
		if middle := math.Sqrt(lo * hi); within(middle) {
			lo = middle
		} else {
			hi = middle
		}
	}
	within(lo)
}
