package physics

import (
	"errors"
	"iter"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/layout"
)

// Joint is a handle to a joint. The zero value is null.
type Joint uint64

// AddJoint joins two bodies, and wakes them.
func (w *World) AddJoint(def JointDef) (Joint, error) {
	if err := def.check(); err != nil {
		return 0, err
	}
	var bodies [2]int32
	for side, b := range [2]Body{def.A, def.B} {
		if b != 0 {
			bodies[side] = w.bodySlot(b)
		}
	}
	if w.joints.Live() >= maxObjects {
		return 0, errors.New("the world is full: it holds at most 8,388,608 joints")
	}
	id := w.joints.Take()
	if int(id) == w.jointRecords.Len() {
		w.jointRecords.Push(layout.Joint{})
	}
	j := w.joints.Mut(id)
	*j = joint{generation: j.generation + 1, bodies: bodies, collides: 1}
	for side, bodyID := range bodies {
		r := w.bodies.Mut(bodyID)
		if j.next[side] = r.joint; r.joint != 0 {
			w.joints.Mut(r.joint.slot()).prev[r.joint.side()] = edgeOf(id, side)
		}
		r.joint = edgeOf(id, side)
	}
	j.colour = w.takeColour(w.jointMovers(id))
	w.configureJoint(id, &def)
	if def.Type != FilterJoint {
		w.foreseeStrain(w.jointMovers(id))
	}
	return w.jointHandle(id), nil
}

// SetJointDef changes anything about a joint but its bodies, and wakes them. Use it to steer motors and springs.
func (w *World) SetJointDef(joint Joint, def JointDef) error {
	id := w.jointSlot(joint)
	if err := def.check(); err != nil {
		return err
	}
	if j := &w.joints.Items[id]; def.A != w.bodyHandle(j.bodies[0]) || def.B != w.bodyHandle(j.bodies[1]) {
		return errors.New("a and b of a joint cannot change: destroy it and add another")
	}
	w.configureJoint(id, &def)
	return nil
}

func (w *World) configureJoint(id int32, def *JointDef) {
	j, record := w.joints.Mut(id), w.jointRecords.Mut(id)
	class, breakable := def.class(), def.BreakForce > 0 || def.BreakTorque > 0
	if class != j.class || def.Type != j.kind || breakable != (j.breakForce > 0 || j.breakTorque > 0) {
		w.plan.invalidate()
	}
	if class != j.class || def.Type != j.kind {
		if (def.Type == FilterJoint) != (j.kind == FilterJoint) {
			w.setCollides(id, true) // The two kinds part different pairs.
		}
		*record = layout.Joint{}
		w.releaseDrive(j)
		if hasDrive(class) {
			j.drive = w.drives.Take()
		}
	}
	j.kind, j.class, j.tag = def.Type, class, def.Tag
	j.breakForce, j.breakTorque = float32(def.BreakForce), float32(def.BreakTorque)
	record.AnchorA, record.FrameA = vec32(def.FrameA.Position), quat32(def.FrameA.Rotation)
	record.AnchorB, record.FrameB = vec32(def.FrameB.Position), quat32(def.FrameB.Rotation)
	if j.bodies[0] == 0 || j.bodies[1] == 0 {
		j.worldAnchor = def.FrameA.Position
		if j.bodies[1] == 0 {
			j.worldAnchor, record.AnchorB = def.FrameB.Position, layout.Vec3{}
		} else {
			record.AnchorA = layout.Vec3{}
		}
	}
	if j.drive != 0 {
		def.store(w.drives.Mut(j.drive))
	}
	if motorised := flag(j.drive != 0 && hasMotor(&w.drives.Items[j.drive]), uint8(1)); motorised != j.motorised {
		j.motorised = motorised
		w.plan.invalidate()
	}
	w.setCollides(id, def.CollideConnected)
	w.wakeJoined(id)
}

func hasDrive(class layout.Class) bool {
	return class != layout.PointJoint && class != layout.FixedJoint
}

func (w *World) releaseDrive(j *joint) {
	if j.drive != 0 {
		w.drives.Release(j.drive, layout.Drive{})
		j.drive = 0
	}
}

func (w *World) wakeJoined(id int32) {
	for _, mover := range w.jointMovers(id) {
		if w.motions.Items[mover].kind == Dynamic {
			w.wake(mover)
		}
	}
}

// setCollides ends the contacts between a joint's bodies, or has them looked for again.
func (w *World) setCollides(id int32, collides bool) {
	j := w.joints.Mut(id)
	if (j.collides != 0) == collides {
		return
	}
	j.collides = flag(collides, uint8(1))
	// The moving body is likely to have the fewer contacts.
	near, far := j.bodies[1], j.bodies[0]
	if w.bodies.Items[near].mover == 0 {
		near, far = far, near
	}
	for c := w.bodies.Items[near].collider; c != 0 && collides; c = w.colliders.Items[c].next {
		w.markShifted(c)
	}
	w.eachContact(near, func(contactID int32, side int) {
		if c := &w.contacts.Items[contactID]; !collides && (c.flags&senses == 0 || j.kind == FilterJoint) && w.colliders.Items[c.colliders[1-side]].body == far {
			w.destroyContact(contactID)
		}
	})
}

// JointDef returns a joint's description, whose numbers are kept in single precision.
func (w *World) JointDef(joint Joint) JointDef {
	id := w.jointSlot(joint)
	j, record := &w.joints.Items[id], &w.jointRecords.Items[id]
	def := JointDef{
		Type: j.kind, A: w.bodyHandle(j.bodies[0]), B: w.bodyHandle(j.bodies[1]), Tag: j.tag,
		FrameA:           geom.Pose{Position: vec64(&record.AnchorA), Rotation: quat64(&record.FrameA)},
		FrameB:           geom.Pose{Position: vec64(&record.AnchorB), Rotation: quat64(&record.FrameB)},
		CollideConnected: j.collides != 0, BreakForce: float64(j.breakForce), BreakTorque: float64(j.breakTorque),
	}
	if def.A == 0 {
		def.FrameA.Position = j.worldAnchor
	}
	if def.B == 0 {
		def.FrameB.Position = j.worldAnchor
	}
	if j.drive != 0 {
		def.load(&w.drives.Items[j.drive])
	}
	return def
}

// JointState is how a joint stands.
type JointState struct {
	// FrameA and FrameB are the joint's frames in world space.
	FrameA, FrameB geom.Pose
	// Slide is B's anchor in A's frame, in metres; for a distance joint, X is the length.
	// Turn is B's twist about X, from -π to π or just past a limit there, and its swings about Y and Z.
	Slide, Turn geom.Vec3
	// Force, in N, and Torque, in N·m, are what the joint applied to B, at its
	// anchor, at the end of the last step in which it was awake.
	Force, Torque geom.Vec3
}

// JointState returns a joint's positions and reactions.
func (w *World) JointState(joint Joint) JointState {
	def, id := w.JointDef(joint), w.jointSlot(joint)
	j, record := &w.joints.Items[id], &w.jointRecords.Items[id]
	a, b := w.bodies.Items[j.bodies[0]].pose.Mul(def.FrameA), w.bodies.Items[j.bodies[1]].pose.Mul(def.FrameB)
	s := JointState{FrameA: a, FrameB: b, Slide: a.Unapply(b.Position), Force: vec64(&record.Force), Torque: vec64(&record.Torque)}
	if j.kind == DistanceJoint {
		s.Slide = geom.V(a.Position.Dist(b.Position), 0, 0)
	}
	q := a.Rotation.Inverse().Mul(b.Rotation).Normalize()
	twist := geom.WrapAngle(float64(2 * geom.Atan2(q.X, q.W)))
	swing := q.Mul(geom.AxisAngle(geom.V(1, 0, 0), -twist))
	axis := geom.V(swing.X, swing.Y, swing.Z)
	if swing.W < 0 {
		axis = axis.Neg()
	}
	s.Turn = geom.V(0, geom.Asin(geom.Clamp(axis.Y, -1, 1)), geom.Asin(geom.Clamp(axis.Z, -1, 1))).Scale(2)
	if s.Turn.X = twist; def.Turn[0].Limited {
		s.Turn.X = def.Turn[0].unwrap(twist, float64(w.drives.Items[j.drive].LastTwist))
	}
	return s
}

// unwrap measures a limited twist as the solver does, so that one just past a limit of π does not read as -π.
func (a *Axis) unwrap(twist, last float64) float64 {
	middle := float64((a.Lower + a.Upper) / 2)
	centre := middle + geom.Clamp(last-middle, -layout.TwistLean, layout.TwistLean)
	if math.Abs(twist-centre) > math.Pi {
		twist += math.Copysign(2*math.Pi, centre)
	}
	return twist
}

// DestroyJoint removes a joint and wakes its bodies. It does nothing if the joint is already gone.
func (w *World) DestroyJoint(joint Joint) {
	if w.HasJoint(joint) {
		w.destroyJoint(w.jointSlot(joint))
	}
}

func (w *World) destroyJoint(id int32) {
	w.wakeJoined(id)
	w.setCollides(id, true)
	j := w.joints.Mut(id)
	w.releaseColour(w.jointMovers(id), j.colour)
	w.releaseDrive(j)
	for side, bodyID := range j.bodies {
		next, prev := j.next[side], j.prev[side]
		if next != 0 {
			w.joints.Mut(next.slot()).prev[next.side()] = prev
		}
		if prev != 0 {
			w.joints.Mut(prev.slot()).next[prev.side()] = next
		} else {
			w.bodies.Mut(bodyID).joint = next
		}
	}
	*w.jointRecords.Mut(id) = layout.Joint{}
	w.joints.Release(id, joint{generation: j.generation + 1})
	w.plan.invalidate()
}

func (w *World) breakJoints() {
	for _, id := range w.plan.breakable {
		j, record := &w.joints.Items[id], &w.jointRecords.Items[id]
		if j.breakForce > 0 && length32(&record.Force) > j.breakForce || j.breakTorque > 0 && length32(&record.Torque) > j.breakTorque {
			joint := w.jointHandle(id)
			w.raise(Event{
				Kind: JointBreak, A: w.bodyParty(j.bodies[0]), B: w.bodyParty(j.bodies[1]),
				Joint: joint, JointTag: j.tag, Point: w.JointState(joint).FrameB.Position,
			})
			w.destroyJoint(id)
		}
	}
}

// HasJoint reports whether j is a joint of this world. A joint goes when it breaks, or either body goes.
func (w *World) HasJoint(j Joint) bool {
	slot, generation := splitHandle(uint64(j))
	return generation&1 == 1 && int(slot) < w.joints.Len() && w.joints.Items[slot].generation == generation
}

// Joints yields a body's joints, newest first. The one just yielded may be destroyed.
func (w *World) Joints(b Body) iter.Seq[Joint] {
	return func(yield func(Joint) bool) {
		for e, next := w.bodies.Items[w.bodySlot(b)].joint, edge(0); e != 0; e = next {
			if next = w.joints.Items[e.slot()].next[e.side()]; !yield(w.jointHandle(e.slot())) {
				return
			}
		}
	}
}

func (w *World) jointSlot(j Joint) int32 {
	if !w.HasJoint(j) {
		panic(staleHandle("Joint", uint64(j)))
	}
	slot, _ := splitHandle(uint64(j))
	return slot
}

func (w *World) jointHandle(id int32) Joint { return Joint(handle(id, w.joints.Items[id].generation)) }

func (w *World) jointMovers(id int32) [2]int32 {
	bodies := w.joints.Items[id].bodies
	return [2]int32{w.bodies.Items[bodies[0]].mover, w.bodies.Items[bodies[1]].mover}
}
