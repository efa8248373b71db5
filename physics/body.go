package physics

import (
	"errors"
	"iter"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/layout"
)

// Body is a handle to a rigid body. The zero value is null. A handle survives snapshots and saves.
type Body uint64

// BodyType is what moves a body.
type BodyType uint32

// The types of body.
const (
	// Static bodies stay where they are put, and cost nothing in a step.
	Static BodyType = iota
	// Kinematic bodies move as they are told, and push dynamic ones.
	Kinematic
	// Dynamic bodies move by forces and contacts.
	Dynamic
)

// Locks is a set of world axes along or about which a body cannot move.
type Locks uint8

// The locks. LockZ|LockTurnX|LockTurnY keeps a body in the XY plane.
const (
	LockX Locks = 1 << iota
	LockY
	LockZ
	LockTurnX
	LockTurnY
	LockTurnZ
)

// BodyDef describes a body. Start from [DefaultBody].
type BodyDef struct {
	Type BodyType
	Pose geom.Pose
	// Velocity is that of the centre of mass, in m/s; AngularVelocity is in rad/s about world axes.
	Velocity, AngularVelocity geom.Vec3
	// GravityScale multiplies the world's gravity.
	GravityScale float64
	// LinearDamping and AngularDamping are in 1/s: speed decays as exp(-damping × time).
	LinearDamping, AngularDamping float64
	Locks                         Locks
	// Mass, in kg, replaces what the colliders' densities give, and scales inertia to match. Zero leaves it.
	// A dynamic body with neither weighs 1 kg.
	Mass float64
	// Inertia, in kg·m² about the body's axes through its centre of mass, replaces the colliders'. Zero leaves it.
	Inertia geom.Vec3
	// CenterOfMass, in the body's frame, replaces the colliders' if OverrideCenter is set.
	CenterOfMass   geom.Vec3
	OverrideCenter bool
	// Bullet sweeps the body against moving bodies too. Every fast body is swept against static ones.
	Bullet bool
	// StayAwake keeps the body, and all that it touches, from sleeping.
	StayAwake bool
	// Tag is the game's own label, which events and queries return.
	Tag uint64

	made bool
}

// DefaultBody returns a body at rest, under full gravity, with no damping.
func DefaultBody(kind BodyType, pose geom.Pose) BodyDef {
	return BodyDef{Type: kind, Pose: pose, GravityScale: 1, made: true}
}

// The range of a body's mass, in kg.
const minMass, maxMass = 1e-9, 1e15

func (d *BodyDef) check() error {
	if !d.made {
		return errors.New("the body's definition must start from DefaultBody")
	}
	var c checker
	c.within("type", float64(d.Type), float64(Static), float64(Dynamic))
	d.Pose = c.pose("", d.Pose)
	c.vector("velocity", d.Velocity)
	c.vector("angularVelocity", d.AngularVelocity)
	c.number("gravityScale", d.GravityScale)
	c.nonNegative("linearDamping", d.LinearDamping)
	c.nonNegative("angularDamping", d.AngularDamping)
	c.within("locks", float64(d.Locks), 0, float64(lockFlags))
	if d.Mass != 0 {
		c.within("mass", d.Mass, minMass, maxMass)
	}
	if d.Inertia != (geom.Vec3{}) {
		c.within("inertia x", d.Inertia.X, 1/maxMagnitude, maxMagnitude)
		c.within("inertia y", d.Inertia.Y, 1/maxMagnitude, maxMagnitude)
		c.within("inertia z", d.Inertia.Z, 1/maxMagnitude, maxMagnitude)
	}
	c.pose("centerOfMass ", geom.PoseAt(d.CenterOfMass))
	return c.err
}

// AddBody adds a body with no colliders.
func (w *World) AddBody(def BodyDef) (Body, error) {
	if err := def.check(); err != nil {
		return 0, err
	}
	if w.bodies.Live() >= maxObjects {
		return 0, errors.New("the world is full: it holds at most 8,388,608 bodies")
	}
	id := w.bodies.Take()
	b := w.bodies.Mut(id)
	*b = body{pose: def.Pose, tag: def.Tag, generation: b.generation + 1}
	if def.Type != Static {
		w.addMover(id)
		w.configure(id, &def)
	}
	return w.bodyHandle(id), nil
}

func (w *World) addMover(bodyID int32) {
	id := w.movers.Take()
	if int(id) == w.motions.Len() {
		w.motions.Push(motion{})
		w.masses.Push(layout.Mass{})
	}
	w.movers.Mut(id).body = bodyID
	w.bodies.Mut(bodyID).mover = id
}

// removeMover makes a body static. It must have no contacts, nor joints that hold a colour.
func (w *World) removeMover(bodyID int32) {
	id := w.bodies.Items[bodyID].mover
	w.dropTarget(id)
	if at := w.motions.Items[id].awake; at != 0 {
		w.motions.Mut(w.awake.Items[w.awake.Len()-1]).awake = at
		w.awake.SwapRemove(at - 1)
	}
	*w.motions.Mut(id), *w.masses.Mut(id) = motion{}, layout.Mass{}
	w.movers.Release(id, mover{})
	w.bodies.Mut(bodyID).mover = 0
	w.plan.invalidateBodies()
}

// configure applies all of def but the pose and tag to a body that has a mover.
func (w *World) configure(bodyID int32, def *BodyDef) {
	id := w.bodies.Items[bodyID].mover
	m := w.movers.Mut(id)
	m.flags = m.flags&(isForced|isOutOfBounds|followsCharacter) | moverFlags(def.Locks) |
		flag(def.Bullet, isBullet) | flag(def.StayAwake, staysAwake) | flag(def.OverrideCenter, overridesCentre)
	m.gravityScale, m.linearDamping, m.angularDamping = float32(def.GravityScale), float32(def.LinearDamping), float32(def.AngularDamping)
	m.massOverride, m.inertiaOverride, m.centreOverride = float32(def.Mass), vec32(def.Inertia), vec32(def.CenterOfMass)
	w.motions.Mut(id).kind = def.Type
	w.updateMass(bodyID)
	w.weighBodies() // A change of type clears forces, at once.
	w.setVelocity(id, def.Velocity, def.AngularVelocity)
	w.wake(id)
}

// BodyDef returns a body's present description. Numbers other than its pose are kept in single precision.
func (w *World) BodyDef(b Body) BodyDef {
	r := &w.bodies.Items[w.bodySlot(b)]
	motion, m := &w.motions.Items[r.mover], &w.movers.Items[r.mover]
	def := DefaultBody(motion.kind, r.pose)
	def.Tag = r.tag
	if r.mover != 0 {
		def.Velocity, def.AngularVelocity = vec64(&motion.linear), vec64(&motion.angular)
		def.GravityScale, def.LinearDamping, def.AngularDamping = float64(m.gravityScale), float64(m.linearDamping), float64(m.angularDamping)
		def.Mass, def.Inertia, def.CenterOfMass = float64(m.massOverride), vec64(&m.inertiaOverride), vec64(&m.centreOverride)
		def.Locks, def.OverrideCenter = Locks(m.flags&lockFlags), m.flags&overridesCentre != 0
		def.Bullet, def.StayAwake = m.flags&isBullet != 0, m.flags&staysAwake != 0
	}
	return def
}

// SetBodyDef changes a body, and wakes it and its neighbours. A change of type ends its contacts.
func (w *World) SetBodyDef(b Body, def BodyDef) error {
	id := w.bodySlot(b)
	if err := def.check(); err != nil {
		return err
	}
	r := w.bodies.Mut(id)
	for c := r.collider; c != 0 && def.Type == Dynamic; c = w.colliders.Items[c].next {
		if isSurface(w.colliders.Items[c].kind) {
			return errDynamicSurface
		}
	}
	r.tag = def.Tag
	retyped := def.Type != w.motions.Items[r.mover].kind
	if retyped {
		w.detach(id)
		w.plan.invalidateBodies()
		if r.mover == 0 {
			w.addMover(id)
		} else if w.dropTarget(r.mover); def.Type == Static {
			w.removeMover(id)
		}
	}
	if def.Type != Static {
		w.configure(id, &def)
	}
	if retyped {
		w.attach(id)
	}
	w.setPose(id, def.Pose)
	return nil
}

// detach takes a body out of the trees, the contacts and the colouring; attach puts it back.
func (w *World) detach(id int32) {
	w.wakeNeighbours(id)
	for c := w.bodies.Items[id].collider; c != 0; c = w.colliders.Items[c].next {
		w.withdraw(c)
	}
	for e := w.bodies.Items[id].joint; e != 0; e = w.joints.Items[e.slot()].next[e.side()] {
		w.releaseColour(w.jointMovers(e.slot()), w.joints.Items[e.slot()].colour)
	}
}

func (w *World) attach(id int32) {
	for c := w.bodies.Items[id].collider; c != 0; c = w.colliders.Items[c].next {
		w.enter(c)
	}
	for e := w.bodies.Items[id].joint; e != 0; e = w.joints.Items[e.slot()].next[e.side()] {
		w.joints.Mut(e.slot()).colour = w.takeColour(w.jointMovers(e.slot()))
	}
}

// DestroyBody removes a body with its colliders and joints, and wakes what it
// touched. It does nothing if the body is already gone.
func (w *World) DestroyBody(b Body) {
	if !w.HasBody(b) {
		return
	}
	id := w.bodySlot(b)
	r := &w.bodies.Items[id]
	for r.joint != 0 {
		w.destroyJoint(r.joint.slot())
	}
	for r.collider != 0 {
		w.destroyCollider(r.collider)
	}
	if r.mover != 0 {
		w.removeMover(id)
	}
	w.bodies.Release(id, body{generation: r.generation + 1})
}

// HasBody reports whether b is a body of this world.
func (w *World) HasBody(b Body) bool {
	slot, generation := splitHandle(uint64(b))
	return generation&1 == 1 && int(slot) < w.bodies.Len() && w.bodies.Items[slot].generation == generation
}

// Bodies yields every body, in an order that is the same on every run.
func (w *World) Bodies() iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for id := int32(1); int(id) < w.bodies.Len(); id++ {
			if w.bodies.Items[id].generation&1 == 1 && !yield(w.bodyHandle(id)) {
				return
			}
		}
	}
}

func (w *World) bodySlot(b Body) int32 {
	if !w.HasBody(b) {
		panic(staleHandle("Body", uint64(b)))
	}
	slot, _ := splitHandle(uint64(b))
	return slot
}

func (w *World) bodyHandle(id int32) Body { return Body(handle(id, w.bodies.Items[id].generation)) }

func (w *World) moverOf(b Body) int32 { return w.bodies.Items[w.bodySlot(b)].mover }

// BodyTag returns a body's tag.
func (w *World) BodyTag(b Body) uint64 { return w.bodies.Items[w.bodySlot(b)].tag }

// BodyType returns a body's type.
func (w *World) BodyType(b Body) BodyType { return w.motions.Items[w.moverOf(b)].kind }
