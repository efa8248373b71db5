package physics

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
	"github.com/takt3d/takt/physics/internal/layout"
)

// A surface is what few colliders have: the SurfaceVelocity and OneWay of a [ColliderDef].
type surface struct{ velocity, oneWay geom.Vec3 }

// setSurface gives a collider that has no surface record the one that it needs.
func (w *World) setSurface(c *collider, def *ColliderDef) {
	s := surface{def.SurfaceVelocity, def.OneWay}
	if s == (surface{}) {
		return
	}
	c.special = w.surfaces.Take()
	*w.surfaces.Mut(c.special) = s
	c.flags |= flag(s.velocity != geom.Vec3{}, isBelt) | flag(s.oneWay != geom.Vec3{}, isOneWay)
}

// inWorld turns a vector from a collider's frame.
func (w *World) inWorld(c *collider, v geom.Vec3) geom.Vec3 {
	var buffer geom.Pose
	return w.poseOf(c, &buffer).Rotation.Rotate(v)
}

// surfaceVelocityAt returns how a collider's surface slides where it has a normal.
func (w *World) surfaceVelocityAt(id int32, normal geom.Vec3) geom.Vec3 {
	c := &w.colliders.Items[id]
	if c.flags&isBelt == 0 {
		return geom.Vec3{}
	}
	v := w.inWorld(c, w.surfaces.Items[c.special].velocity)
	return v.AddScaled(normal, -v.Dot(normal))
}

// runBelts tells the solver how fast the surfaces of each belt's manifolds slide, and keeps their loads awake.
func (w *World) runBelts() {
	for _, id := range w.plan.belts {
		c := &w.contacts.Items[id]
		w.step.belts = resize(w.step.belts, w.manifolds.Len())
		for slot := c.patch; slot != 0; slot = w.patches.Items[slot].next {
			normal := vec64(&w.manifolds.Items[slot].Normal)
			put32(&w.step.belts[slot].Velocity, w.surfaceVelocityAt(c.colliders[0], normal).Sub(w.surfaceVelocityAt(c.colliders[1], normal)))
		}
		for _, mover := range w.active.Items[c.active-1].movers {
			if w.motions.Items[mover].kind == Dynamic {
				w.motions.Mut(mover).restTime = 0
			}
		}
	}
}

// oneWayCosine is how nearly a contact must face a one-way collider's direction for that to be solid: 45°, which
// divides a box's top from its sides.
const oneWayCosine = 0.707

// bears reports whether a one-way collider is solid where it has a normal.
func (w *World) bears(c *collider, normal geom.Vec3) bool {
	return c.flags&isOneWay == 0 || w.inWorld(c, w.surfaces.Items[c.special].oneWay.Normalize()).Dot(normal) > oneWayCosine
}

// passOneWay returns those of a contact's manifolds that its one-way colliders let stand. A body that has entered from
// a wrong side is passing through, and meets nothing until it is clear or has come out on top.
func (w *World) passOneWay(id int32, a, b *collider, found []collide.Manifold) []collide.Manifold {
	flags, kept := w.contacts.Items[id].flags, found[:0]
	for i := range found {
		m, depth := &found[i], depthOf(found[i:i+1])
		if w.bears(a, m.Normal) && w.bears(b, m.Normal.Neg()) && (flags&isPassing == 0 || depth < collide.Slop) {
			kept = append(kept, *m)
		} else if flags&isPassing != 0 && depth >= collide.Slop {
			return nil
		}
	}
	if passing := flag(len(found) > 0 && len(kept) == 0, isPassing); passing != flags&isPassing {
		w.contacts.Mut(id).flags ^= isPassing
	}
	return kept
}

func classOf(count int, rolls, belt bool) layout.Class {
	switch {
	case belt:
		return layout.BeltContact
	case rolls:
		return layout.RollingContact
	}
	return [5]layout.Class{1: layout.Contact1, 2: layout.Contact2, 3: layout.Contact4, 4: layout.Contact4}[count]
}
