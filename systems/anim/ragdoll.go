package anim

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/internal/rig"
	"github.com/takt3d/takt/systems/transform"
	"github.com/takt3d/takt/systems/visual"
)

// Ragdoll hands an entity's pose to physics. Set it on an entity with a [TickAnimator] or an [AnimationController]:
// on the next tick it makes a jointed body for each large bone, fitted to the mesh, and moving as the bone was.
// The entity trails the limbs over the ground, so a camera that follows it keeps them in view.
type Ragdoll struct {
	// Bones names the nodes that become limbs. If it is empty they are chosen by their size.
	Bones []string
	// Push is added to the velocity of every limb, in m/s, as by the blow that felled it.
	Push geom.Vec3
	// Recover, once above zero, ends it. The pose blends back to the clips in so many seconds, and the component removes itself.
	Recover float64

	limbs  []limb
	held   []rig.Joint // the pose when it fell, and then when it began to recover
	regain float64     // how far it has recovered, from 0 to 1
}

type limb struct {
	entity ecs.Entity
	node   int
	bone   geom.Pose // in the body's space
}

// Limb marks one of a [Ragdoll]'s bodies, so that a game can tell whose it is, or push it.
type Limb struct {
	Owner ecs.Entity
	Node  string
}

// Limbs yields the bodies, from the hips outwards. There are none before its first tick, or once it recovers.
func (r *Ragdoll) Limbs() iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		for _, l := range r.limbs {
			if !yield(l.entity) {
				return
			}
		}
	}
}

var (
	ragdollType = store.TypeOf[Ragdoll]()
	allLimbs    = ecs.NewQuery1(ecs.Read[Limb]())
)

// isLimp reports whether physics has an entity's pose. Its clips play on, unseen.
func isLimp(w *ecs.World, e ecs.Entity) bool {
	r := (*Ragdoll)(store.Of(w).Raw(store.Entity(e), ragdollType))
	return r != nil && len(r.limbs) > 0
}

// dropOrphans despawns the limbs of ragdolls that have gone, or been replaced.
func dropOrphans(w *ecs.World) {
	allLimbs.Each(w, func(e ecs.Entity, l *Limb) {
		r := (*Ragdoll)(store.Of(w).Raw(store.Entity(l.Owner), ragdollType))
		if r == nil || !slices.ContainsFunc(r.limbs, func(own limb) bool { return own.entity == e }) {
			w.Defer().Despawn(e)
		}
	})
}

// pose replaces or blends with the pose that the clips made. Early is the seconds before the latest tick.
func (r *Ragdoll) pose(w *ecs.World, e ecs.Entity, p *Pose, placeOf placer, early float64) {
	if len(r.held) != len(p.local.Joints) {
		return
	}
	p.composed = false
	if len(r.limbs) == 0 {
		left := 1 - display.EaseInOut.At(r.regain-early/r.Recover)
		p.rig.Blend(p.local, &rig.Pose{Joints: r.held, Morphs: p.local.Morphs}, geom.Clamp(left, 0, 1), nil, nil, p.rig.All)
		return
	}
	copy(p.local.Joints, r.held)
	place := placeOf(w, e)
	for i, l := range r.limbs {
		if !w.Alive(l.entity) || uint(l.node) >= uint(len(r.held)) {
			continue
		}
		at := placeOf(w, l.entity).Pose().Mul(l.bone)
		wanted, now := transform.Transform{Position: at.Position, Rotation: at.Rotation}.RelativeTo(place), p.InModel(l.node)
		if i == 0 { // the others keep their lengths, however their joints stretch
			p.shift(l.node, wanted.Position.Sub(now.Position))
		}
		p.Turn(l.node, wanted.Rotation.Mul(now.Rotation.Inverse()))
	}
}

// tickRagdoll starts, follows or ends an entity's ragdoll.
func (s *stage) tickRagdoll(w *ecs.World, a *actor, p *Pose) {
	r := ecs.Mut[Ragdoll](w, a.entity)
	switch {
	case len(r.held) != len(p.local.Joints) && (r.Recover > 0 || !body.HasPhysics(w)):
		ecs.Remove[Ragdoll](w, a.entity)
	case len(r.held) != len(p.local.Joints):
		s.fall(w, a, p)
	case len(r.limbs) == 0:
		r.regain += w.Dt() / r.Recover
		r.pose(w, a.entity, p, transform.WorldTransform, 0)
		if !(r.regain < 1 && r.Recover > 0) {
			ecs.Remove[Ragdoll](w, a.entity)
		}
	case r.Recover > 0:
		r.pose(w, a.entity, p, transform.WorldTransform, 0)
		copy(r.held, p.local.Joints)
		r.limbs = nil
		dropOrphans(w)
	default:
		if hips := r.limbs[0].entity; w.Alive(hips) {
			trail(w, a.entity, transform.WorldTransform(w, hips).Position)
		}
		r.pose(w, a.entity, p, transform.WorldTransform, 0)
	}
}

// trail draws an entity towards the ground below a point, or if there is none near, the point itself.
func trail(w *ecs.World, e ecs.Entity, point geom.Vec3) {
	// In metres. The slack lets a Character come to rest beside a wall that the limbs lie against.
	const reach, slack = 2, 0.5
	filter := body.Filter{Skip: e, Accept: func(other ecs.Entity) bool { return !ecs.Has[Limb](w, other) && !ecs.Has[body.Character](w, other) }}
	if hit, ok := body.RayCast(w, geom.Ray{Origin: point, Direction: up.Neg()}, reach, filter); ok {
		point = hit.Point
	}
	gap := transform.WorldTransform(w, e).Position.Sub(point)
	if !(gap.Len() > slack) {
		return
	}
	point = point.Add(gap.ClampLen(slack))
	if parent, ok := ecs.Try[ecs.Parent](w, e); ok {
		point = transform.AtPoint(point).RelativeTo(transform.WorldTransform(w, parent.Target())).Position
	}
	if point.IsFinite() {
		ecs.Mut[transform.Transform](w, e).Position = point
	}
}

// fall spawns the limbs.
func (s *stage) fall(w *ecs.World, a *actor, p *Pose) {
	r, place := ecs.Get[Ragdoll](w, a.entity), transform.WorldTransform(w, a.entity)
	shapes := ext.Cache[fits](w).of(a.rig, r.Bones)
	for _, name := range r.Bones {
		isNamed := func(l limbShape) bool { return a.rig.Model.Nodes[l.node].Name == name }
		if s.clips.node(name, "a ragdoll") >= 0 && !slices.ContainsFunc(shapes, isNamed) {
			ext.Warnf(w, "%s: the bone %q is no limb of its ragdoll, which takes up to %d that move a mesh", ext.Label(w, a.entity), name, maxLimbs)
		}
	}
	if len(shapes) == 0 || !place.IsFinite() {
		ext.Warnf(w, "%s cannot be a ragdoll: it needs a finite place, and bones that move a mesh", ext.Label(w, a.entity))
		ecs.Remove[Ragdoll](w, a.entity)
		return
	}
	// The bones' velocities are those of the clips alone, now and a tick ago.
	var clean [2]rig.Pose
	var moving [2]Pose
	for i := range moving {
		s.workers[0].evaluate(&clean[i], a.rig, &a.mix, a.rig.All, i == 0)
		a.root.remove(a.rig, &clean[i])
		moving[i] = Pose{rig: a.rig, local: &clean[i]}
	}
	carried := r.Push.Add(velocityOf(w, a))
	r.limbs, r.held, r.regain = nil, slices.Clone(p.local.Joints), 0
	bones, capsules := make([]transform.Transform, len(shapes)), make([]physics.Shape, len(shapes))
	for i, shape := range shapes {
		bones[i] = place.Mul(p.InModel(shape.node))
		scale := longest(bones[i].Scale.Abs())
		radius := max(shape.radius*scale, 0.01)
		capsules[i] = physics.Capsule(radius, max(shape.length*scale, 2*radius))
		at, dynamic := shape.poseOf(bones[i]), body.Dynamic()
		before, now := shape.poseOf(place.Mul(moving[0].InModel(shape.node))), shape.poseOf(place.Mul(moving[1].InModel(shape.node)))
		axis, angle := now.Rotation.Mul(before.Rotation.Inverse()).AxisAngle()
		dynamic.Velocity, dynamic.AngularVelocity = carried.AddScaled(now.Position.Sub(before.Position), 1/w.Dt()), axis.Scale(geom.WrapAngle(angle)/w.Dt())
		dynamic.AngularDamping = limbDamping
		e := w.Spawn(transform.Transform{Position: at.Position, Rotation: at.Rotation, Scale: geom.V(1, 1, 1)}, dynamic, body.Solid(capsules[i]),
			Limb{a.entity, a.rig.Model.Nodes[shape.node].Name}, visual.Visibility{Hidden: true})
		r.limbs = append(r.limbs, limb{e, shape.node, at.Inverse().Mul(bones[i].Pose())})
		if shape.parent >= 0 {
			join(w, a.rig, shapes, r.limbs, bones, i, capsules[i])
		}
		keepApart(w, a.entity, r.limbs, shapes, capsules)
	}
	ecs.Set(w, a.entity, r)
}

func velocityOf(w *ecs.World, a *actor) geom.Vec3 {
	if c, ok := ecs.Try[body.Character](w, a.entity); ok {
		ecs.Mut[body.Character](w, a.entity).Input = physics.CharacterInput{}
		return c.State.Velocity
	}
	if b, ok := ecs.Try[body.Body](w, a.entity); ok {
		return b.Velocity
	}
	travel, _ := a.root.travel(a.rig, &a.mix)
	place := transform.WorldTransform(w, a.entity)
	return place.Rotation.Rotate(travel.Mul(place.Scale)).Scale(1 / w.Dt())
}

// The joints, in radians, are those of a relaxed person.
const (
	limbCone, torsoCone, limbTwist, hingeBend = 1.2, 0.5, 0.5, 2.3
	// limbDamping, in 1/s, stands for the flesh that stops a limb from rolling.
	limbDamping = 1.5
	// jointFriction is a joint's resistance, as a part of the torque that holds its limb out level.
	jointFriction = 0.1
)

// join hangs limb i from its parent. Limits are about the pose at rest, and widened to hold the present one.
func join(w *ecs.World, r *rig.Rig, shapes []limbShape, limbs []limb, bones []transform.Transform, i int, capsule physics.Shape) {
	shape, parent := shapes[i], shapes[i].parent
	restOf := func(node int) geom.Quat {
		at := r.RestNodes[node].Affine()
		return at.Transform().Rotation
	}
	// Where the bone would be, had it not turned from rest.
	unbent := bones[parent].Rotation.Mul(restOf(shapes[parent].node).Inverse()).Mul(restOf(shape.node))
	along := cmp.Or(shape.centre.Normalize(), shape.axis)
	axis, turned := unbent.Inverse().Mul(bones[i].Rotation).AxisAngle()
	if turned > math.Pi {
		axis, turned = axis.Neg(), 2*math.Pi-turned
	}
	size := capsule.Size()
	friction := jointFriction * 1000 * 9.81 * size.X * size.Z * size.Y * size.Y / 2
	joint, axes := body.Joint{Type: physics.BallJoint, A: limbs[parent].entity, B: limbs[i].entity}, body.JointAxes{}
	joint.MaxForce = friction
	const bent, slack = 0.1, 0.05 // radians
	if isHinge.MatchString(r.Model.Nodes[shape.node].Name) && turned > bent {
		// The clip shows which way it bends.
		joint.Type, along = physics.HingeJoint, axis
		joint = joint.WithLimits(-slack, max(hingeBend, turned+slack))
	} else {
		joint.Cone = limbCone
		if slices.ContainsFunc(shapes, func(l limbShape) bool { return l.parent == i && !isHinge.MatchString(r.Model.Nodes[l.node].Name) }) ||
			strings.Contains(strings.ToLower(r.Model.Nodes[shape.node].Name), "head") {
			joint.Cone = torsoCone
		}
		twist := max(limbTwist, float64(turned*math.Abs(axis.Dot(along)))+slack)
		joint.Cone = min(max(joint.Cone, turned+slack), 3)
		joint = joint.WithLimits(-twist, twist)
		axes.Turn[1].MaxForce, axes.Turn[2].MaxForce = friction, friction
	}
	toAxis := geom.RotationBetween(geom.V(1, 0, 0), along)
	for side, end := range [2]struct {
		limb     int
		rotation geom.Quat
	}{{parent, unbent}, {i, bones[i].Rotation}} {
		at := bones[end.limb].Pose().Mul(limbs[end.limb].bone.Inverse())
		joint.Frames[side] = at.Inverse().Mul(geom.Pose{Position: bones[i].Position, Rotation: end.rotation.Mul(toAxis)})
	}
	ecs.Set(w, limbs[i].entity, joint)
	ecs.Set(w, limbs[i].entity, axes)
}

// keepApart stops the newest limb from colliding with its owner, and with the limbs that it starts inside of.
func keepApart(w *ecs.World, owner ecs.Entity, limbs []limb, shapes []limbShape, capsules []physics.Shape) {
	i := len(limbs) - 1
	ignore := func(other ecs.Entity) {
		w.Spawn(ecs.ChildOf(limbs[i].entity), body.NoCollision(limbs[i].entity, other))
	}
	for _, e := range append([]ecs.Entity{owner}, w.Children(owner)...) {
		if !e.IsVisual() && (ecs.Has[body.Character](w, e) || ecs.Has[body.Body](w, e) || e == owner && ecs.Has[body.Collider](w, e)) {
			ignore(e)
		}
	}
	for k := range i {
		if k != shapes[i].parent && gapBetween(w, limbs[i].entity, limbs[k].entity, capsules[i], capsules[k]) < 0 {
			ignore(limbs[k].entity)
		}
	}
}

// gapBetween returns about how far apart two capsules are, by five spheres along each.
func gapBetween(w *ecs.World, a, b ecs.Entity, capsuleA, capsuleB physics.Shape) float64 {
	sphere := func(e ecs.Entity, capsule physics.Shape, i int) geom.Vec3 {
		return ecs.Get[transform.Transform](w, e).Apply(geom.Vec3{Y: (capsule.Size().Y - capsule.Size().X) * float64(i-2) / 4})
	}
	nearest := math.Inf(1)
	for i := range 25 {
		nearest = min(nearest, sphere(a, capsuleA, i/5).Dist(sphere(b, capsuleB, i%5)))
	}
	return nearest - capsuleA.Radius() - capsuleB.Radius()
}
