package body

import (
	"errors"
	"fmt"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/physics"
)

// Joint joins two bodies as they stand when it is added. It may be on any entity: one of the two, or its own. Change
// its limits, spring or motor at any time. It is taken off its entity when it breaks, or A or B goes.
type Joint struct {
	Type physics.JointType `scene:"keep"`
	// A and B have a [Body] or a [Collider]. Either may be zero, for the fixed world.
	A, B ecs.Entity
	// Anchor is where the joint is, in the world. A distance joint runs from Anchor, on A, to OtherAnchor, on B.
	Anchor      geom.Vec3 `scene:"keep"`
	OtherAnchor geom.Vec3
	// Direction, in the world, is what a hinge turns about, a slider slides along and a ball twists about. Zero is X.
	Direction geom.Vec3 `json:"axis"`
	// Axis limits, springs or drives that one motion, or a distance joint's length, which is fixed if Axis is zero.
	// Setting Lower or Upper implies Limited. For the other motions see [JointAxes].
	physics.Axis
	// Cone limits the swing of a ball or six-degree-of-freedom joint, in radians. Zero is no limit.
	Cone float64
	// BreakForce, in N, and BreakTorque, in N·m, break the joint. Zero is never.
	BreakForce, BreakTorque float64
	// Frames is where the joint is on each body. Physics fills it in from the anchors if it is zero, and from then on
	// goes by it alone.
	Frames           [2]geom.Pose
	CollideConnected bool
}

// JointAxes goes beside a [Joint], and governs all six motions of a six-degree-of-freedom joint, or a ball's three turns. The
// Joint's own Axis, unless zero, takes the place of the first that applies.
type JointAxes struct {
	// Slide is along, and Turn about, the joint's X, Y and Z.
	Slide, Turn [3]physics.Axis
}

// BallJoint returns a joint that keeps a point of two bodies together.
func BallJoint(a, b ecs.Entity, anchor geom.Vec3) Joint {
	return Joint{Type: physics.BallJoint, A: a, B: b, Anchor: anchor}
}

// Hinge returns a joint that turns about an axis.
func Hinge(a, b ecs.Entity, anchor, axis geom.Vec3) Joint {
	return Joint{Type: physics.HingeJoint, A: a, B: b, Anchor: anchor, Direction: axis}
}

// Slider returns a joint that slides along an axis.
func Slider(a, b ecs.Entity, anchor, axis geom.Vec3) Joint {
	return Joint{Type: physics.SliderJoint, A: a, B: b, Anchor: anchor, Direction: axis}
}

// Weld returns a joint that leaves nothing free.
func Weld(a, b ecs.Entity, anchor geom.Vec3) Joint {
	return Joint{Type: physics.FixedJoint, A: a, B: b, Anchor: anchor}
}

// Rope returns a joint that keeps a point on each body at most a length apart.
func Rope(a, b ecs.Entity, onA, onB geom.Vec3, length float64) Joint {
	return Joint{Type: physics.DistanceJoint, A: a, B: b, Anchor: onA, OtherAnchor: onB, Axis: physics.Axis{Limited: true, Upper: length}, CollideConnected: true}
}

// Spring returns a spring between a point on each body, at rest as they stand. Stiffness is in N/m, and damping in
// N·s/m. It is stable at any stiffness.
func Spring(a, b ecs.Entity, onA, onB geom.Vec3, stiffness, damping float64) Joint {
	axis := physics.Axis{Target: onA.Dist(onB), Stiffness: stiffness, Damping: damping}
	return Joint{Type: physics.DistanceJoint, A: a, B: b, Anchor: onA, OtherAnchor: onB, Axis: axis, CollideConnected: true}
}

// NoCollision returns a joint that holds nothing, and keeps two bodies or characters from touching or sensing each other.
func NoCollision(a, b ecs.Entity) Joint { return Joint{Type: physics.FilterJoint, A: a, B: b} }

// WithLimits returns j with its motion kept from lower to upper.
func (j Joint) WithLimits(lower, upper float64) Joint {
	j.Limited, j.Lower, j.Upper = true, lower, upper
	return j
}

// WithMotor returns j with a motor that seeks a speed with at most a force or torque.
func (j Joint) WithMotor(speed, maxForce float64) Joint {
	j.Speed, j.MaxForce = speed, maxForce
	return j
}

// def describes the joint to physics, but for its bodies. Axes may be nil.
func (j *Joint) def(axes *JointAxes, e store.Entity) physics.JointDef {
	def := physics.JointDef{
		Type: j.Type, FrameA: j.Frames[0], FrameB: j.Frames[1], Cone: j.Cone, CollideConnected: j.CollideConnected,
		BreakForce: j.BreakForce, BreakTorque: j.BreakTorque, Tag: uint64(e),
	}
	if axes != nil {
		def.Slide, def.Turn = axes.Slide, axes.Turn
	}
	switch {
	case j.Axis == physics.Axis{}:
	case j.Type == physics.HingeJoint || j.Type == physics.BallJoint:
		def.Turn[0] = j.Axis
	default:
		def.Slide[0] = j.Axis
	}
	for i := range 3 {
		for _, axis := range [2]*physics.Axis{&def.Slide[i], &def.Turn[i]} {
			axis.Limited = axis.Limited || axis.Lower != 0 || axis.Upper != 0
		}
	}
	return def
}

// Check reports a field of the joint, or of its axes, which may be nil, that is out of range or does not apply.
func (j *Joint) Check(axes *JointAxes) error {
	if j.Type == 0 {
		return errors.New("type is missing: it is ball, hinge, slider, fixed, distance, sixDOF or filter")
	}
	for i, v := range [3]geom.Vec3{j.Anchor, j.OtherAnchor, j.Direction} {
		if !(v.Len() <= 1e9) {
			return fmt.Errorf("%s is %v, but must be finite and at most 1e9 in size", [3]string{"anchor", "otherAnchor", "axis"}[i], v)
		}
	}
	def := j.def(axes, 0)
	def.A, def.B = physics.Body(j.A), physics.Body(j.B) // only compared
	return def.Validate()
}

var (
	jointType     = store.TypeOf[Joint]()
	jointAxesType = store.TypeOf[JointAxes]()
	jointTables   = store.NewQuery([]store.Term{{Type: jointType, Access: store.With}})
)

func (b *bridge) jointDigest(e store.Entity) uint64 {
	digest := b.hasher.Hash(jointType.Plan, b.store.Raw(e, jointType), 1)
	if axes := b.store.Raw(e, jointAxesType); axes != nil {
		digest = value.Mix(digest, b.hasher.Hash(jointAxesType.Plan, axes, 1))
	}
	return digest
}

func (b *bridge) syncJoints(since uint64) {
	b.suspects = b.suspects[:0]
	for _, table := range b.store.Matching(jointTables) {
		if table.Visual {
			continue
		}
		writtenChunks(table, since, func(lo, hi int) {
			for _, e := range table.Entities()[lo:hi] {
				if b.jointDigest(e) != linkOf(&b.extras, e).digest {
					b.suspects = append(b.suspects, e)
				}
			}
		}, table.Column(jointType), table.Column(jointAxesType))
	}
	b.world.Reserve(0, 0, len(b.suspects)-b.world.Counts().Joints)
	slices.SortFunc(b.suspects, bySlot)
	for _, e := range b.suspects {
		if err := b.syncJoint(e); err != nil {
			b.refuse(e, "joint", err)
		}
		mutLink(&b.extras, e).digest = b.jointDigest(e)
	}
}

// bodyOf returns the body that moves an entity's collider or character, or null.
func (b *bridge) bodyOf(e store.Entity) physics.Body {
	if !b.store.Alive(e) {
		return 0
	}
	link := linkOf(&b.solids, e)
	switch character := linkOf(&b.extras, e).character; {
	case b.world.HasBody(link.body):
		return link.body
	case b.world.HasCollider(link.collider):
		return b.world.ColliderBody(link.collider)
	case b.world.HasBody(character):
		return character
	}
	return 0
}

func (b *bridge) syncJoint(e store.Entity) error {
	j, axes := *peek[Joint](b, e, jointType), peek[JointAxes](b, e, jointAxesType)
	if err := j.Check(axes); err != nil {
		return err
	}
	var bodies [2]physics.Body
	for side, end := range [2]ecs.Entity{j.A, j.B} {
		if j.Type == physics.FilterJoint && b.bodyOf(store.Entity(end)) == 0 && ecs.Has[Character](b.ecs, end) {
			// Its body would otherwise be made only after the step.
			if _, err := b.readyCharacter(store.Entity(end), mutate[Character](b, store.Entity(end), characterType)); err != nil {
				return fmt.Errorf("%c: %w", 'a'+side, err)
			}
		}
		if bodies[side] = b.bodyOf(store.Entity(end)); end != 0 && bodies[side] == 0 {
			return fmt.Errorf("%c is %s, which has no body or collider", 'a'+side, b.store.Label(store.Entity(end)))
		}
	}
	if j.Frames == [2]geom.Pose{} {
		placed := b.world.JointAt(j.Type, bodies[0], bodies[1], j.Anchor, j.Direction)
		if j.Type == physics.DistanceJoint {
			if placed = b.world.JointBetween(bodies[0], bodies[1], j.Anchor, j.OtherAnchor); j.Axis == (physics.Axis{}) {
				j.Axis = placed.Slide[0]
			}
		}
		j.Frames = [2]geom.Pose{placed.FrameA, placed.FrameB}
		*mutate[Joint](b, e, jointType) = j
	}
	def, old := j.def(axes, e), linkOf(&b.extras, e).joint
	def.A, def.B = bodies[0], bodies[1]
	if b.world.HasJoint(old) {
		if held := b.world.JointDef(old); held.A == def.A && held.B == def.B {
			return b.world.SetJointDef(old, def)
		}
	}
	handle, err := b.world.AddJoint(def)
	if err == nil {
		b.world.DestroyJoint(old)
		mutLink(&b.extras, e).joint = handle
	}
	return err
}

func (b *bridge) dropJoint(e store.Entity) {
	if link := linkOf(&b.extras, e); link.digest != 0 {
		b.world.DestroyJoint(link.joint)
		*mutLink(&b.extras, e) = extraLink{character: link.character}
	}
}

// unjoinPart ends the joints that name an entity whose collider is about to leave an ancestor's body.
func (b *bridge) unjoinPart(e store.Entity) {
	link := linkOf(&b.solids, e)
	if !b.world.HasCollider(link.collider) || b.world.ColliderBody(link.collider) == link.body {
		return
	}
	for joint := range b.world.Joints(b.world.ColliderBody(link.collider)) {
		holder := store.Entity(b.world.JointDef(joint).Tag)
		if j := peek[Joint](b, holder, jointType); j != nil && (j.A == ecs.Entity(e) || j.B == ecs.Entity(e)) {
			ecs.Remove[Joint](b.ecs.Defer(), ecs.Entity(holder))
			b.world.DestroyJoint(joint)
		}
	}
}

// JointState returns the angles, offsets and reaction forces of an entity's [Joint], and false if it has none yet.
func JointState(w *ecs.World, e ecs.Entity) (physics.JointState, bool) {
	b := readBridge(w)
	if joint := linkOf(&b.extras, store.Entity(e)).joint; w.Alive(e) && b.world.HasJoint(joint) {
		return b.world.JointState(joint), true
	}
	return physics.JointState{}, false
}
