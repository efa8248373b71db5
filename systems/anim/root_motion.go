package anim

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/internal/rig"
	"github.com/takt3d/takt/systems/transform"
)

// RootMotion takes a node's travel over the ground out of the pose, and moves the entity by it. It goes beside a
// [TickAnimator] or an [AnimationController]. With a Character it sets that one's Input.Move, so walls still stop it.
type RootMotion struct {
	Node string `scene:"short"`
	// Turn also takes out the node's turning about the vertical, and turns the entity.
	Turn bool
	// InPlace leaves the entity alone, so that the game can pass Motion and Yaw to a body or an agent.
	InPlace bool

	// Motion is the travel in the last tick, in the space of the entity's parent, and Yaw the turn, in radians.
	Motion geom.Vec3 `json:"-"`
	Yaw    float64   `json:"-"`
}

var (
	rootMotionType = store.TypeOf[RootMotion]()
	up             = geom.V(0, 1, 0)
)

// root is the node whose motion is taken out.
type root struct {
	node  int // -1 for none
	turns bool
}

// rootOf prefers an entity's RootMotion to the node that its TickAnimator names.
func rootOf(clips *clipSet, e ecs.Entity, named string) (root, *RootMotion) {
	if own := (*RootMotion)(store.Of(clips.world).Raw(store.Entity(e), rootMotionType)); own != nil {
		return root{clips.node(own.Node, "root motion"), own.Turn}, own
	}
	return root{node: clips.node(named, "root motion")}, nil
}

// frame returns the matrix of the root's parent at rest, and its rotation.
func (o root) frame(r *rig.Rig) (assets.Affine, geom.Quat) {
	if parent := r.Parent(o.node); parent >= 0 {
		frame := r.RestNodes[parent].Affine()
		return frame, frame.Transform().Rotation
	}
	return assets.IdentityAffine, geom.Identity()
}

// yawOf returns how far a local rotation has turned the root about the model's vertical, from rest.
func (o root) yawOf(r *rig.Rig, frame, local geom.Quat) float64 {
	if !o.turns {
		return 0
	}
	turn := frame.Mul(local).Mul(r.Model.Nodes[o.node].Transform.Rotation.Inverse()).Mul(frame.Inverse())
	return geom.WrapAngle(2 * geom.Atan2(turn.Y, turn.W))
}

// travel returns how far the base layer has carried and turned the root in its latest step, in the model's space.
func (o root) travel(r *rig.Rig, m *mix) (motion geom.Vec3, yaw float64) {
	if o.node < 0 || len(m.layers) == 0 {
		return motion, 0
	}
	frame, rotation := o.frame(r)
	for _, t := range m.tracks[m.layers[0].first:m.layers[0].end] {
		if t.clip == nil || t.weight == 0 {
			continue
		}
		var moved geom.Vec3
		var turned float64
		// Each leg is measured as the root faced at its start, and goes on from the last.
		leg := func(from, to float64) {
			a, b := t.clip.SampleNode(o.node, r.Model.Nodes[o.node].Transform, from), t.clip.SampleNode(o.node, r.Model.Nodes[o.node].Transform, to)
			faced := o.yawOf(r, rotation, a.Rotation)
			moved = moved.Add(geom.AxisAngle(up, turned-faced).Rotate(frame.Vector(b.Position.Sub(a.Position))))
			turned += geom.WrapAngle(o.yawOf(r, rotation, b.Rotation) - faced)
		}
		loopsBefore, from := splitTime(t.clip, t.once, t.from)
		loops, to := splitTime(t.clip, t.once, t.time)
		start, end := 0.0, t.clip.Duration
		if loops < loopsBefore {
			start, end = end, start
		}
		const maxLoops = 64 // in one tick; more is a mistaken speed
		for range geom.ToInt(min(math.Abs(loops-loopsBefore), maxLoops)) {
			leg(from, end)
			from = start
		}
		leg(from, to)
		motion, yaw = motion.AddScaled(moved, t.weight), yaw+float64(turned*t.weight)
	}
	return motion.Mul(geom.V(1, 0, 1)), yaw
}

// remove leaves a pose's root over its place at rest.
func (o root) remove(r *rig.Rig, p *rig.Pose) {
	if o.node < 0 {
		return
	}
	frame, rotation := o.frame(r)
	back, _ := frame.Inverse()
	local, rest := rig.TransformOf(&p.Joints[o.node]), r.Model.Nodes[o.node].Transform.Position
	local.Position = rest.Add(back.Vector(geom.Vec3{Y: frame.Vector(local.Position.Sub(rest)).Y}))
	if o.turns {
		local.Rotation = rotation.Inverse().Mul(geom.AxisAngle(up, -o.yawOf(r, rotation, local.Rotation))).Mul(rotation).Mul(local.Rotation).Normalize()
	}
	p.Joints[o.node] = rig.JointOf(local)
}

// apply moves an entity by the root's travel.
func (m *RootMotion) apply(w *ecs.World, e ecs.Entity, t *transform.Transform, travel geom.Vec3, yaw float64) {
	m.Motion, m.Yaw = t.Rotation.Rotate(travel.Mul(t.Scale)), yaw
	if m.InPlace || ecs.Has[Ragdoll](w, e) || !m.Motion.IsFinite() || !geom.IsFinite(yaw) {
		return
	}
	if ecs.Has[body.Character](w, e) {
		place := transform.WorldTransform(w, e)
		ecs.Mut[body.Character](w, e).Input.Move = place.Rotation.Rotate(travel.Mul(place.Scale)).Scale(1 / w.Dt())
	} else {
		t.Position = t.Position.Add(m.Motion)
	}
	if yaw != 0 {
		t.Rotation = t.Rotation.Mul(geom.AxisAngle(up, yaw)).Normalize()
	}
}
