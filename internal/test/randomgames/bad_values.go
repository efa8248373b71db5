package randomgames

import (
	"fmt"
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// spoiled marks an entity whose Transform an edit has given a bad value. No other's may ever hold a NaN or an infinity.
type spoiled struct{}

var (
	placedPieces = ecs.NewQuery(ecs.With[piece](), ecs.With[systems.Transform]())
	unspoiled    = ecs.NewQuery1(ecs.Read[systems.Transform](), ecs.Without[spoiled]())
)

func init() {
	ecs.Register[spoiled]()
	join(feature{
		name: "bad values",
		edits: []func(turn){
			on(placedPieces, func(t turn, e ecs.Entity) {
				ecs.Set(t.w, e, spoiled{})
				at := ecs.Mut[systems.Transform](t.w, e)
				*oneOf(t, &at.Position.X, &at.Position.Y, &at.Rotation.W, &at.Scale.Z) = t.notFinite()
			}),
			change(func(t turn, at *systems.Transform) { at.Position.X = oneOf(t, 3e6, 1e12) }),
			change(func(t turn, b *systems.Body) {
				*oneOf(t, &b.Velocity.Y, &b.AngularVelocity.X, &b.Mass, &b.GravityScale) = t.notFinite()
			}),
			change(func(t turn, c *systems.Collider) { *oneOf(t, &c.Density, &c.Friction) = oneOf(t, -1, t.notFinite()) }),
			change(func(t turn, c *systems.Collider) { c.Shape = physics.Sphere(oneOf(t, -1, 1e9, t.notFinite())) }),
			change(func(t turn, j *systems.Joint) {
				*oneOf(t, &j.Anchor.X, &j.Frames[0].Position.Y, &j.Stiffness) = t.notFinite()
			}),
			change(func(t turn, c *systems.Character) {
				*oneOf(t, &c.Input.Move.X, &c.Radius, &c.State.Momentum.Y, &c.State.Position.X) = t.notFinite()
			}),
			change(func(t turn, v *systems.Vehicle) {
				*oneOf(t, &v.Input.Steer, &v.State.Wheels[0].Pose.Position.Y) = t.notFinite()
			}),
			change(func(t turn, f *systems.ForceField) { f.Pull = t.notFinite() }),
			change(func(t turn, f *systems.Fluid) { f.Flow.X = t.notFinite() }),
			change(func(t turn, s *systems.Spawner) { s.Spread.X = t.notFinite() }),
			change(func(t turn, a *systems.TickAnimator) { *oneOf(t, &a.Speed, &a.Current.Time) = t.notFinite() }),
			on(pieces, func(t turn, e ecs.Entity) { systems.ApplyImpulse(t.w, e, geom.V(t.notFinite(), 0, 0)) }),
		},
		check: func(w *ecs.World) (err error) {
			unspoiled.Each(w, func(e ecs.Entity, at *systems.Transform) {
				if !at.Position.IsFinite() || !at.Rotation.IsFinite() || !at.Scale.IsFinite() {
					err = fmt.Errorf("a bad value has spread to %v: %+v", e, *at)
				}
			})
			return err
		},
	})
}

func (t turn) notFinite() float64 { return oneOf(t, math.NaN(), math.Inf(1), math.Inf(-1)) }
