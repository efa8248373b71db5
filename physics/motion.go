package physics

import (
	"errors"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/layout"
)

// Pose returns where a body is.
func (w *World) Pose(b Body) geom.Pose { return w.bodies.Items[w.bodySlot(b)].pose }

// SetPose teleports a body, keeping its velocity, and wakes it and its neighbours.
// To move a kinematic body so that it pushes and carries others, use [World.MoveTo].
func (w *World) SetPose(b Body, pose geom.Pose) error {
	id := w.bodySlot(b)
	var c checker
	if pose = c.pose("", pose); c.err == nil {
		w.setPose(id, pose)
	}
	return c.err
}

func (w *World) setPose(id int32, pose geom.Pose) {
	if w.bodies.Items[id].pose == pose {
		return
	}
	r := w.bodies.Mut(id)
	r.pose = pose
	w.wakeNeighbours(id)
	if r.mover != 0 {
		w.movers.Mut(r.mover).flags &^= isOutOfBounds
		w.motions.Mut(r.mover).slack = 0
		w.wake(r.mover)
		if w.movers.Items[r.mover].target != 0 {
			w.dropTarget(r.mover)
			w.setVelocity(r.mover, geom.Vec3{}, geom.Vec3{})
		}
	}
	for c := r.collider; c != 0; c = w.colliders.Items[c].next {
		w.colliders.Mut(c).teleports++
		w.colliders.Mut(c).flags |= isPlaced
		w.treeOf(c).Move(c, w.restingBox(c))
		w.markShifted(c)
	}
	w.eachContact(id, func(contactID int32, _ int) {
		w.contacts.Mut(contactID).flags |= wasPlaced
		w.review(contactID)
	})
}

// Velocity returns the velocity of a body's centre of mass, in m/s, and its angular velocity, in rad/s.
func (w *World) Velocity(b Body) (linear, angular geom.Vec3) {
	m := &w.motions.Items[w.moverOf(b)]
	return vec64(&m.linear), vec64(&m.angular)
}

// VelocityAt returns the velocity of the point of a body that is at a world position.
func (w *World) VelocityAt(b Body, point geom.Vec3) geom.Vec3 {
	linear, angular := w.Velocity(b)
	return linear.Add(angular.Cross(point.Sub(w.centreOf(w.bodySlot(b)))))
}

// SetVelocity sets a body's velocities, and wakes it unless they are zero. A static body ignores it.
func (w *World) SetVelocity(b Body, linear, angular geom.Vec3) error {
	id := w.moverOf(b)
	var c checker
	c.vector("velocity", linear)
	c.vector("angularVelocity", angular)
	if c.err == nil && id != 0 {
		w.dropTarget(id)
		w.setVelocity(id, linear, angular)
	}
	return c.err
}

func (w *World) setVelocity(id int32, linear, angular geom.Vec3) {
	m := w.motions.Mut(id)
	wasStill := m.isStill()
	m.linear, m.angular = vec32(linear.ClampLen(maxMagnitude)), vec32(angular.ClampLen(maxMagnitude))
	if locks := w.movers.Items[id].flags & lockFlags; locks != 0 && m.kind == Dynamic {
		for i := range 3 {
			if locks>>i&1 != 0 {
				m.linear[i] = 0
			}
			if locks>>(3+i)&1 != 0 {
				m.angular[i] = 0
			}
		}
	}
	if m.isStill() {
		return
	}
	w.wake(id)
	if m.kind == Kinematic && wasStill {
		w.wakeNeighbours(w.movers.Items[id].body)
	}
}

func (m *motion) isStill() bool { return m.linear == layout.Vec3{} && m.angular == layout.Vec3{} }

// MoveTo gives a kinematic body the velocity that takes it to a pose in the next
// step, so that it pushes and carries what it touches. It stops there unless given another.
func (w *World) MoveTo(b Body, pose geom.Pose) error {
	id := w.moverOf(b)
	if w.motions.Items[id].kind != Kinematic {
		return errors.New("type must be kinematic for a body to move to a target")
	}
	var c checker
	if pose = c.pose("target ", pose); c.err != nil {
		return c.err
	}
	if w.movers.Items[id].target == 0 {
		w.movers.Mut(id).target = 1 + w.targets.Push(target{})
	}
	*w.targets.Mut(w.movers.Items[id].target - 1) = target{pose, id, 1}
	return nil
}

func (w *World) dropTarget(id int32) {
	if at := w.movers.Items[id].target; at != 0 {
		w.movers.Mut(w.targets.Items[w.targets.Len()-1].mover).target = at
		w.targets.SwapRemove(at - 1)
		w.movers.Mut(id).target = 0
	}
}

// aimAtTargets turns new targets into velocities, and stops the bodies that have reached theirs.
func (w *World) aimAtTargets(dt float64) {
	for i := int32(w.targets.Len()) - 1; i >= 0; i-- {
		t := w.targets.Mut(i)
		m := &w.movers.Items[t.mover]
		from := w.bodies.Items[m.body].pose
		if t.fresh == 0 || t.pose == from {
			w.setVelocity(t.mover, geom.Vec3{}, geom.Vec3{})
			w.dropTarget(t.mover)
			continue
		}
		t.fresh = 0
		axis, angle := t.pose.Rotation.Mul(from.Rotation.Inverse()).AxisAngle()
		w.setVelocity(t.mover, t.pose.Apply(m.centre).Sub(from.Apply(m.centre)).Scale(1/dt), axis.Scale(geom.WrapAngle(angle)/dt))
		w.wake(t.mover)
	}
}

// ApplyForce adds a force through the centre of mass, in N, and a torque, in N·m,
// for the next step, and wakes the body. Only dynamic bodies feel forces and impulses.
func (w *World) ApplyForce(b Body, force, torque geom.Vec3) error {
	id := w.moverOf(b)
	var c checker
	c.vector("force", force)
	c.vector("torque", torque)
	if c.err != nil || w.motions.Items[id].kind != Dynamic || force == (geom.Vec3{}) && torque == force {
		return c.err
	}
	mass := w.masses.Mut(id)
	mass.Force = vec32(vec64(&mass.Force).Add(force).ClampLen(maxMagnitude))
	mass.Torque = vec32(vec64(&mass.Torque).Add(torque).ClampLen(maxMagnitude))
	w.markForced(id)
	return nil
}

func (w *World) markForced(id int32) {
	if w.movers.Items[id].flags&isForced == 0 {
		w.movers.Mut(id).flags |= isForced
		w.forced.Push(id)
	}
	w.wake(id)
}

// ApplyForceAt is ApplyForce for a force that acts at a world position.
func (w *World) ApplyForceAt(b Body, force, point geom.Vec3) error {
	torque, err := w.momentOf(b, "force", force, point)
	if err != nil {
		return err
	}
	return w.ApplyForce(b, force, torque)
}

// ApplyImpulse changes a body's momentum, in N·s, and angular momentum, in N·m·s, at once, and wakes it.
func (w *World) ApplyImpulse(b Body, impulse, angular geom.Vec3) error {
	id := w.moverOf(b)
	var c checker
	c.vector("impulse", impulse)
	c.vector("angularImpulse", angular)
	if m := &w.motions.Items[id]; c.err == nil && m.kind == Dynamic {
		w.weighBodies()
		r := w.responseOf(id)
		w.setVelocity(id, vec64(&m.linear).Add(impulse.Mul(r.invMass)), vec64(&m.angular).Add(r.invInertia.MulVec(angular)))
	}
	return c.err
}

// ApplyImpulseAt is ApplyImpulse for an impulse that acts at a world position.
func (w *World) ApplyImpulseAt(b Body, impulse, point geom.Vec3) error {
	angular, err := w.momentOf(b, "impulse", impulse, point)
	if err != nil {
		return err
	}
	return w.ApplyImpulse(b, impulse, angular)
}

func (w *World) momentOf(b Body, field string, v, point geom.Vec3) (geom.Vec3, error) {
	var c checker
	c.vector(field, v)
	c.vector("point", point)
	w.weighBodies()
	return point.Sub(w.centreOf(w.bodySlot(b))).Cross(v), c.err
}

func (w *World) clearForces() {
	for _, id := range w.forced.Items {
		w.movers.Mut(id).flags &^= isForced
		mass := w.masses.Mut(id)
		mass.Force, mass.Torque = layout.Vec3{}, layout.Vec3{}
	}
	w.forced.Truncate(0)
}

// A Motion is a body's place and speed.
type Motion struct {
	Body                      Body
	Tag                       uint64
	Pose                      geom.Pose
	Velocity, AngularVelocity geom.Vec3
}

// MovedCount returns how many bodies the last step moved: those that were awake during it.
func (w *World) MovedCount() int { return len(w.moved) }

// Moved reads the present motion of one of those bodies, for 0 <= i < MovedCount.
// If that body has been destroyed since, it reads whichever has its slot, or a null Body.
func (w *World) Moved(i int, out *Motion) {
	id := w.moved[i]
	r := &w.bodies.Items[id]
	m := &w.motions.Items[r.mover]
	out.Body, out.Tag, out.Pose = Body(handle(id, r.generation)*uint64(r.generation&1)), r.tag, r.pose
	out.Velocity, out.AngularVelocity = vec64(&m.linear), vec64(&m.angular)
}

func length32(v *layout.Vec3) float32 {
	return float32(math.Sqrt(float64(float32(v[0]*v[0]) + float32(v[1]*v[1]) + float32(v[2]*v[2]))))
}
