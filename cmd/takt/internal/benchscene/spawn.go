package benchscene

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

// Spawn puts the scene in a game's world, and returns the entities of its bodies.
func (s *Scene) Spawn(w *ecs.World) []ecs.Entity {
	settings := ecs.Resource[systems.PhysicsSettings](w)
	settings.Gravity, settings.Sleep = Gravity, s.Sleep
	entities := make([]ecs.Entity, len(s.Bodies))
	for i, b := range s.Bodies {
		at, collider := systems.At(b.Position.X, b.Position.Y, b.Position.Z), systems.Solid(b.Shape)
		collider.Density = b.Density
		if b.Intangible {
			collider.Mask = 0
		}
		at.Rotation = b.Rotation
		body := systems.Dynamic()
		if b.Type == physics.Kinematic {
			body = systems.Kinematic()
		}
		body.Velocity, body.AngularVelocity = b.Velocity, b.Spin
		if b.Type == physics.Static {
			entities[i] = w.Spawn(at, collider)
		} else {
			entities[i] = w.Spawn(at, collider, body)
		}
	}
	for _, j := range s.Joints {
		w.Spawn(systems.Joint{
			Type: j.Type, A: entities[j.A], B: entities[j.B], Anchor: j.Anchor, Direction: j.Axis,
			Cone: j.Cone, Axis: physics.Axis{Lower: j.Lower, Upper: j.Upper},
		})
	}
	return entities
}
