package body

import (
	"cmp"
	"fmt"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/transform"
)

// Sculpt raises a smooth mound, or digs a crater, in the height fields that are over or under its entity. It is
// taken off the entity once it is done. For any other edit, give a [Collider] the result of [physics.Shape.WithHeights].
type Sculpt struct {
	// Radius is in metres.
	Radius float64
	// Rise is how far the ground has still to rise at the middle, in metres. Negative digs.
	Rise float64
	// Seconds is how long that has still to take. Zero is at once.
	Seconds float64
}

// Validate reports a field that is out of range.
func (s *Sculpt) Validate() error {
	return cmp.Or(inRange("radius", s.Radius, 1e-3, 1e5), inRange("rise", s.Rise, -1e6, 1e6), inRange("seconds", s.Seconds, 0, 1e9))
}

var sculptors = ecs.NewQuery1(ecs.Write[Sculpt]())

// sculpt edits the components, and reports whether it has.
func (b *bridge) sculpt() (edited bool) {
	sculptors.Each(b.ecs, func(e ecs.Entity, s *Sculpt) {
		err := b.applySculpt(e, s)
		if err != nil {
			b.refuse(store.Entity(e), "physics.sculpt", err)
		}
		if err != nil || s.Seconds == 0 {
			ecs.Remove[Sculpt](b.ecs.Defer(), e)
		}
		edited = true
	})
	return edited
}

func (b *bridge) applySculpt(e ecs.Entity, s *Sculpt) error {
	if b.store.Raw(store.Entity(e), transformType) == nil {
		return errNoTransform
	}
	if err := s.Validate(); err != nil {
		return err
	}
	dt, centre := b.ecs.Dt(), transform.WorldTransform(b.ecs, e).Position
	rise := float64(s.Rise * (dt / max(s.Seconds, dt)))
	s.Rise, s.Seconds = s.Rise-rise, max(s.Seconds-dt, 0)
	const tall = 1e4 // m: the ground is worked on however far it has moved
	isGround := func(p physics.Party) bool {
		c := peek[Collider](b, store.Entity(p.Tag), colliderType)
		return c != nil && c.Shape.Kind() == physics.ShapeHeightField
	}
	column := physics.Box(2*s.Radius, 2*tall, 2*s.Radius)
	b.parties = b.world.Overlap(column, geom.PoseAt(centre), physics.Filter{SkipDynamic: true, Accept: isGround}, b.parties[:0])
	for _, p := range b.parties {
		ground := store.Entity(p.Tag)
		if err := b.raise(ground, centre, s.Radius, rise); err != nil {
			return fmt.Errorf("%s: %w", b.store.Label(ground), err)
		}
	}
	return nil
}

// raise adds a mound to an entity's height field.
func (b *bridge) raise(ground store.Entity, centre geom.Vec3, radius, rise float64) error {
	c := mutate[Collider](b, ground, colliderType)
	place := c.within(transform.WorldTransform(b.ecs, ecs.Entity(ground)))
	middle, reach := place.Pose().Unapply(centre), geom.V(radius/place.Scale.X, 0, radius/place.Scale.Z)
	x0, z0 := middle.X/place.Scale.X, middle.Z/place.Scale.Z
	shape, err := c.Shape.WithHeights(geom.Vec2{X: x0 - reach.X, Y: z0 - reach.Z}, geom.Vec2{X: x0 + reach.X, Y: z0 + reach.Z},
		func(x, z, height float64) float64 {
			inside := max(0, 1-geom.V((x-x0)/reach.X, 0, (z-z0)/reach.Z).LenSq())
			return height + float64(inside*inside*rise)/place.Scale.Y
		})
	if err == nil {
		c.Shape = shape
	}
	return err
}
