package body

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/transform"
)

// ForceField accelerates the dynamic bodies whose centres are within a ball around its entity, whatever their mass.
type ForceField struct {
	// Radius is in metres.
	Radius float64
	// Push is an acceleration along the entity's own axes, in m/s², as of a fan.
	Push geom.Vec3
	// Pull is towards the centre, or away if negative, and Swirl is counter-clockwise about the entity's Y.
	Pull, Swirl float64
	// Fade weakens the field in a straight line to nothing at its edge.
	Fade bool
	// SkipLayers is the layers that it leaves alone.
	SkipLayers uint32
}

// Validate reports a field that is out of range.
func (f *ForceField) Validate() error {
	return cmp.Or(inRange("radius", f.Radius, 1e-3, 1e6), inRange("push", f.Push.Len(), 0, 1e6),
		inRange("pull", f.Pull, -1e6, 1e6), inRange("swirl", f.Swirl, -1e6, 1e6))
}

func inRange(field string, x, low, high float64) error {
	if x >= low && x <= high {
		return nil
	}
	return fmt.Errorf("%s is %v, but must be from %g to %g", field, x, low, high)
}

// Drag slows its entity's [Body] with a force that grows as the square of its speed through the air. A falling body
// levels off at √(weight / Coefficient).
type Drag struct {
	// Coefficient is in kg/m: half the air's density, times the drag coefficient, times the area. A person's is 0.25.
	Coefficient float64 `scene:"short"`
	// Wind is the air's velocity, in m/s.
	Wind geom.Vec3
}

// Validate reports a field that is out of range.
func (d *Drag) Validate() error {
	return cmp.Or(inRange("coefficient", d.Coefficient, 0, 1e9), inRange("wind", d.Wind.Len(), 0, 1e6))
}

var (
	forceFields = ecs.NewQuery1(ecs.Read[ForceField]())
	drags       = ecs.NewQuery1(ecs.Read[Drag]())
	fluids      = ecs.NewQuery1(ecs.Read[Fluid]())
)

func (b *bridge) applyFields() {
	report := func(e ecs.Entity, component string, err error) {
		if err != nil {
			b.refuse(store.Entity(e), component, err)
		}
	}
	forceFields.Each(b.ecs, func(e ecs.Entity, f *ForceField) { report(e, "forceField", b.applyField(e, f)) })
	drags.Each(b.ecs, func(e ecs.Entity, d *Drag) { report(e, "drag", b.applyDrag(e, d)) })
	fluids.Each(b.ecs, func(e ecs.Entity, f *Fluid) { report(e, "fluid", b.applyFluid(e, f)) })
}

// dynamicsIn lists in b.parties the colliders of dynamic bodies that overlap a shape.
func (b *bridge) dynamicsIn(shape physics.Shape, centre geom.Vec3, skipLayers uint32) []physics.Party {
	b.parties = b.world.Overlap(shape, geom.PoseAt(centre), physics.Filter{SkipLayers: skipLayers, SkipStatic: true, SkipKinematic: true}, b.parties[:0])
	return b.parties
}

// bodiesNear lists, once each, the dynamic bodies that reach into a ball.
func (b *bridge) bodiesNear(centre geom.Vec3, radius float64, skipLayers uint32) []physics.Body {
	b.bodies = b.bodies[:0]
	for _, p := range b.dynamicsIn(physics.Sphere(radius), centre, skipLayers) {
		b.bodies = append(b.bodies, p.Body)
	}
	slices.Sort(b.bodies)
	return slices.Compact(b.bodies)
}

func (b *bridge) applyField(e ecs.Entity, f *ForceField) error {
	if err := f.Validate(); err != nil || f.Push == (geom.Vec3{}) && f.Pull == 0 && f.Swirl == 0 {
		return err
	}
	at := transform.WorldTransform(b.ecs, e)
	push, axis := at.Rotation.Rotate(f.Push), at.Up()
	for _, body := range b.bodiesNear(at.Position, f.Radius, f.SkipLayers) {
		mass := b.world.Mass(body)
		out := b.world.Pose(body).Apply(mass.Center).Sub(at.Position)
		share := 1 - out.Len()/f.Radius
		if share <= 0 || b.world.BodyTag(body) == uint64(e) {
			continue
		}
		if !f.Fade {
			share = 1
		}
		acceleration := push.AddScaled(out.Normalize(), -f.Pull).AddScaled(axis.Cross(out).Normalize(), f.Swirl)
		if err := b.world.ApplyForce(body, acceleration.Scale(share*mass.Mass), geom.Vec3{}); err != nil {
			return err
		}
	}
	return nil
}

func (b *bridge) applyDrag(e ecs.Entity, d *Drag) error {
	body := b.bodyOf(store.Entity(e))
	if err := d.Validate(); err != nil || body == 0 {
		return err
	}
	velocity, _ := b.world.Velocity(body)
	through := velocity.Sub(d.Wind)
	if through.Len() < 0.1 { // Too slow to matter, and the body may sleep.
		return nil
	}
	// No drag may do more than bring the body to the air's speed within the tick.
	resistance := min(d.Coefficient*through.Len(), b.world.Mass(body).Mass/b.ecs.Dt())
	return b.world.ApplyForce(body, through.Scale(-resistance), geom.Vec3{})
}

// Explode throws the dynamic bodies within a radius away from a point. Pressure is the impulse on each square metre that
// a body shows to the blast, in N·s/m², and fades to nothing at the radius: 10,000 throws a cubic metre of water at
// about 12 m/s. It strikes each collider on its near side, so bodies tumble. Walls give no shelter.
func Explode(w *ecs.World, centre geom.Vec3, radius, pressure float64) {
	b := bridgeOf(w)
	if err := cmp.Or(inRange("radius", radius, 1e-3, 1e6), inRange("pressure", pressure, -1e12, 1e12), inRange("centre", centre.Len(), 0, 1e9)); err != nil {
		b.warn("Explode: " + err.Error())
		return
	}
	b.store.MustBeSerial("Explode")
	b.sync(b.stepMark)
	for _, p := range b.dynamicsIn(physics.Sphere(radius), centre, 0) {
		def := b.world.ColliderDef(p.Collider)
		middle := def.Shape.Bounds(b.world.Pose(p.Body).Mul(def.Offset)).Center()
		near, _ := b.world.ClosestPoint(centre, radius, physics.Filter{SkipStatic: true, Accept: func(q physics.Party) bool { return q == p }})
		point := middle
		if near.Distance > 0 {
			point = near.Point.Lerp(middle, 0.7)
		}
		// The area is that of a ball of the same volume.
		area := math.Pi * geom.Pow(def.Shape.Volume()*3/(4*math.Pi), 2.0/3)
		impulse := cmp.Or(middle.Sub(centre).Normalize(), worldUp).Scale(pressure * area * (1 - max(near.Distance, 0)/radius))
		b.struck(ecs.Entity(p.BodyTag), p.Body, b.world.ApplyImpulseAt(p.Body, impulse, point))
	}
}
