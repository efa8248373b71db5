package body

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
)

// ApplyForce pushes a body through its centre of mass, in N, for this tick. Like the functions that follow, it wakes
// the body, takes a collider's entity for its body, does nothing to what is not dynamic, and refuses a NaN with a warning.
func ApplyForce(w *ecs.World, e ecs.Entity, force geom.Vec3) {
	if b, body := pushTarget(w, e); body != 0 {
		b.pushed(e, b.world.ApplyForce(body, force, geom.Vec3{}))
	}
}

// ApplyForceAt pushes a body at a point in the world, in N, for this tick.
func ApplyForceAt(w *ecs.World, e ecs.Entity, force, point geom.Vec3) {
	if b, body := pushTarget(w, e); body != 0 {
		b.pushed(e, b.world.ApplyForceAt(body, force, point))
	}
}

// ApplyTorque twists a body about world axes, in N·m, for this tick.
func ApplyTorque(w *ecs.World, e ecs.Entity, torque geom.Vec3) {
	if b, body := pushTarget(w, e); body != 0 {
		b.pushed(e, b.world.ApplyForce(body, geom.Vec3{}, torque))
	}
}

// ApplyImpulse changes a body's momentum at once, in N·s.
func ApplyImpulse(w *ecs.World, e ecs.Entity, impulse geom.Vec3) {
	if b, body := pushTarget(w, e); body != 0 {
		b.struck(e, body, b.world.ApplyImpulse(body, impulse, geom.Vec3{}))
	}
}

// ApplyImpulseAt strikes a body at a point in the world, in N·s.
func ApplyImpulseAt(w *ecs.World, e ecs.Entity, impulse, point geom.Vec3) {
	if b, body := pushTarget(w, e); body != 0 {
		b.struck(e, body, b.world.ApplyImpulseAt(body, impulse, point))
	}
}

// ApplyAngularImpulse changes a body's angular momentum at once, in N·m·s.
func ApplyAngularImpulse(w *ecs.World, e ecs.Entity, impulse geom.Vec3) {
	if b, body := pushTarget(w, e); body != 0 {
		b.struck(e, body, b.world.ApplyImpulse(body, geom.Vec3{}, impulse))
	}
}

// pushTarget returns the dynamic body that moves an entity, up to date with its components, or null.
func pushTarget(w *ecs.World, entity ecs.Entity) (*bridge, physics.Body) {
	b, e := bridgeOf(w), store.Entity(entity)
	b.store.MustBeSerial("applying a force or impulse")
	if !b.store.Alive(e) || e.Visual() {
		return b, 0
	}
	b.beginPass()
	if b.store.Raw(e, bodyType) == nil {
		parent := b.parentOf(e)
		if parent == 0 || b.ancestor(parent).owner == 0 {
			return b, 0
		}
		e = b.ancestor(parent).owner
	}
	b.suspects = append(b.suspects, e)
	if linkOf(&b.solids, e).body == 0 {
		b.suspectDescendants(e) // A new body needs all its mass.
	}
	b.syncSuspects()
	// The body has seen its ancestors as they are now, which the next sync must not take for unchanged if they change back.
	for i := range b.ancestry.list {
		b.forgetFrame(b.ancestry.list[i].entity)
	}
	if body := linkOf(&b.solids, e).body; b.world.HasBody(body) && b.world.BodyType(body) == physics.Dynamic {
		return b, body
	}
	return b, 0
}

func (b *bridge) pushed(e ecs.Entity, err error) {
	if err != nil {
		b.refuse(store.Entity(e), "body", err)
	}
}

func (b *bridge) struck(e ecs.Entity, body physics.Body, err error) {
	if b.pushed(e, err); err == nil {
		b.readVelocity(store.Entity(b.world.BodyTag(body)), body)
	}
}
