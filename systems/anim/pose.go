package anim

import (
	"slices"
	"unsafe"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/internal/rig"
	"github.com/takt3d/takt/systems/transform"
)

// Pose is an entity's pose while it is being made, for a hook: see [OnPose]. Nodes are indexes into the model's.
type Pose struct {
	rig      *rig.Rig
	local    *rig.Pose
	nodes    []rig.Matrix
	composed bool
}

// Node returns the index of a node, or -1.
func (p *Pose) Node(name string) int { return p.rig.Node(name) }

// Local returns a node's place in its parent's space.
func (p *Pose) Local(node int) transform.Transform {
	return transform.Transform(rig.TransformOf(&p.local.Joints[node]))
}

// SetLocal moves a node, and all below it. A NaN or an infinity is ignored.
func (p *Pose) SetLocal(node int, t transform.Transform) {
	if t.IsFinite() {
		p.local.Joints[node], p.composed = rig.JointOf(assets.Transform(t)), false
	}
}

func (p *Pose) matrices() []rig.Matrix {
	if !p.composed {
		p.nodes, p.composed = p.rig.Compose(p.nodes, p.local, p.rig.All), true
	}
	return p.nodes
}

// InModel returns a node's place in the entity's space. That of -1 is the entity's own.
func (p *Pose) InModel(node int) transform.Transform {
	if node < 0 {
		return transform.At(0, 0, 0)
	}
	at := p.matrices()[node].Affine()
	return transform.Transform(at.Transform())
}

// Turn turns a node about itself, by a rotation in the entity's space.
func (p *Pose) Turn(node int, by geom.Quat) {
	parent, local := p.InModel(p.rig.Parent(node)).Rotation, p.Local(node)
	local.Rotation = parent.Inverse().Mul(by).Mul(parent).Mul(local.Rotation).Normalize()
	p.SetLocal(node, local)
}

// shift moves a node by a vector in the entity's space.
func (p *Pose) shift(node int, by geom.Vec3) {
	local := p.Local(node)
	if parent := p.rig.Parent(node); parent >= 0 {
		frame := p.matrices()[parent].Affine()
		back, _ := frame.Inverse()
		by = back.Vector(by)
	}
	local.Position = local.Position.Add(by)
	p.SetLocal(node, local)
}

type hook struct {
	typ *store.Type
	run func(ecs.Entity, unsafe.Pointer, *Pose)
}

type hooks struct{ list []hook }

// OnPose has a function adjust the pose of each animated entity that has a T, after clips and IK. Call it in setup.
//
// It runs in each frame, and also on the tick if the pose decides anything there, unless T is presentation. So it
// should depend only on the T and the pose, and write only the pose. Mark it //takt:fixed for takt vet.
func OnPose[T any](w *ecs.World, adjust func(e ecs.Entity, component *T, pose *Pose)) {
	h := ext.Cache[hooks](w)
	h.list = append(h.list, hook{store.TypeOf[T](), func(e ecs.Entity, p unsafe.Pointer, pose *Pose) { adjust(e, (*T)(p), pose) }})
}

func (h *hook) componentOf(s *store.World, e ecs.Entity) unsafe.Pointer {
	if h.typ.Visual && s.Phase == store.Tick {
		return nil
	}
	return s.Raw(store.Entity(e), h.typ)
}

// isAdjusted reports whether anything changes an entity's pose after its clips.
func (h *hooks) isAdjusted(s *store.World, e ecs.Entity) bool {
	table, _ := s.Locate(store.Entity(e))
	return table.Column(ikType) != nil || table.Column(ragdollType) != nil ||
		slices.ContainsFunc(h.list, func(h hook) bool { return h.componentOf(s, e) != nil })
}

func (h *hooks) run(s *store.World, e ecs.Entity, p *Pose) {
	for i := range h.list {
		if component := h.list[i].componentOf(s, e); component != nil {
			h.list[i].run(e, component, p)
		}
	}
}
