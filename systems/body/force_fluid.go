package body

import (
	"cmp"
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/transform"
)

// Fluid is a level box of liquid, centred on its entity, in which dynamic bodies float or sink by the volume that they
// displace. Start from [Water].
type Fluid struct {
	// Size is in metres, along the world's axes. The top is the surface.
	Size geom.Vec3
	// Density is in kg/m³.
	Density float64
	// Damping, in 1/s, is how fast a submerged body of the fluid's own density takes on its motion.
	Damping float64
	// Flow is the current, in m/s.
	Flow geom.Vec3
}

// Water returns still water of the given size.
func Water(x, y, z float64) Fluid { return Fluid{Size: geom.V(x, y, z), Density: 1000, Damping: 2} }

// SetDefaults gives what a scene file's fluid starts from.
func (f *Fluid) SetDefaults() { *f = Water(0, 0, 0) }

// Validate reports a field that is out of range.
func (f *Fluid) Validate() error {
	return cmp.Or(physics.Box(f.Size.X, f.Size.Y, f.Size.Z).Validate(), inRange("density", f.Density, 1e-6, 1e6),
		inRange("damping", f.Damping, 0, 1e6), inRange("flow", f.Flow.Len(), 0, 1e6))
}

func (b *bridge) applyFluid(e ecs.Entity, f *Fluid) error {
	if err := f.Validate(); err != nil {
		return err
	}
	centre, gravity := transform.WorldTransform(b.ecs, e).Position, b.world.Settings().Gravity
	for _, p := range b.dynamicsIn(physics.Box(f.Size.X, f.Size.Y, f.Size.Z), centre, 0) {
		if err := b.float(&p, f, centre.Y+float64(f.Size.Y/2), gravity); err != nil {
			return err
		}
	}
	return nil
}

// float buoys one collider up, and drags it. To a light or thin body the fluid is a spring and a damper far too stiff
// for the tick, so both are stepped implicitly, by way of added mass.
func (b *bridge) float(p *physics.Party, f *Fluid, surface float64, gravity geom.Vec3) error {
	def, mass, pose, dt := b.world.ColliderDef(p.Collider), b.world.Mass(p.Body), b.world.Pose(p.Body), b.ecs.Dt()
	placed := pose.Mul(def.Offset)
	volume, middle := def.Shape.VolumeBelow(placed, surface)
	if volume <= 0 {
		return nil
	}
	displaced := float64(volume * f.Density)
	damping := float64(f.Damping * displaced)
	// Twice the true stiffness allows for a hull that widens, and keeps a body that lands hard from skipping.
	stiffness := 2 * gravity.Len() * f.Density * waterplane(def.Shape, placed, surface, volume)

	// How fast the fluid would rock the body, squared: as it heaves, by its lever, and as a pendulum.
	arm := middle.Sub(pose.Apply(mass.Center))
	yield := func(axis geom.Vec3) float64 { // About a world axis, times the square of its length.
		if axis = pose.Rotation.Unrotate(axis); axis.LenSq() < 1e-12 {
			return 0
		}
		return axis.LenSq() * axis.LenSq() / mass.Inertia.MulVec(axis).Dot(axis)
	}
	rocking := float64(stiffness*(1/mass.Mass+yield(arm.Cross(worldUp)))) +
		float64(displaced*gravity.Len()*math.Abs(arm.Y)*max(yield(geom.Vec3{X: 1}), yield(geom.Vec3{Z: 1})))

	velocity, spin := b.world.Velocity(p.Body)
	drag := velocity.Sub(f.Flow).Scale(-damping).AddScaled(worldUp, -stiffness*dt*velocity.Y)
	slowing := spin.Scale(-damping/mass.Mass).AddScaled(geom.V(spin.X, 0, spin.Z), -rocking*dt)
	return cmp.Or(
		b.world.ApplyForceAt(p.Body, gravity.Scale(-displaced), middle),
		b.world.ApplyForce(p.Body, drag, pose.Rotation.Rotate(mass.Inertia.MulVec(pose.Rotation.Unrotate(slowing)))),
		b.world.ApplyAddedMass(p.Body, physics.AddedMass{
			Level: damping * dt, Upright: (damping + float64(stiffness*dt)) * dt, Turning: (damping/mass.Mass + float64(rocking*dt)) * dt,
		}),
	)
}

// waterplane returns the area of a shape's section at the surface, or the mean of those below if that is more.
func waterplane(shape physics.Shape, at geom.Pose, surface, sunken float64) float64 {
	const rise = 0.005 // m
	bounds := shape.Bounds(at)
	area := sunken / max(surface-bounds.Min.Y, 1e-6)
	if bounds.Max.Y > surface {
		risen, _ := shape.VolumeBelow(at, surface+rise)
		area = max(area, (risen-sunken)/rise)
	}
	return area
}
