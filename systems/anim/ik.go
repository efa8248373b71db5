package anim

import (
	"cmp"
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/transform"
)

// IK bends an animated entity's pose to meet the world, after its clips: feet first, then Look and Reach.
type IK struct {
	// Feet names the ankles, which keep their height in the clip above whatever ground is under them, and lie along it.
	// The hips sink so that the lower one reaches. It fades out while a Character is in the air.
	Feet []string
	// Step is how far above or below the entity a foot looks for ground, in metres; 0.5 if zero.
	Step  float64
	Look  []LookAt
	Reach []Reach

	goals goals
}

// Aim is a target in the world: Point, or the place of an entity plus Point.
type Aim struct {
	Entity ecs.Entity
	Point  geom.Vec3
	// Weight goes from 0, no effect, to 1. Changes are eased.
	Weight float64
}

// LookAt turns a node, such as a head, to face a target.
type LookAt struct {
	Node string
	Aim
	// Forward is where the node faces when the model is at rest, in the model's space; +Z, as in glTF, if zero.
	Forward geom.Vec3
	// Limit is the most radians that it turns from the clip's pose; 1.2 if zero.
	Limit float64
}

// Reach bends a limb of two bones so that its tip, such as a wrist, meets a target. The elbow or knee is the tip's
// parent, and the shoulder or hip is the parent of that.
type Reach struct {
	Node string
	Aim
	// Pole is a direction in the model's space for the elbow to point in. If zero, it bends as the clip does.
	Pole geom.Vec3
}

// SetDefaults gives the values that a scene file may leave out.
func (a *Aim) SetDefaults() { a.Weight = 1 }

var ikType = store.TypeOf[IK]()

// goals holds the targets in the model's space: of Feet, Look and Reach, in that order. A tick keeps
// them, and frames draw between them, so both bend a pose alike though the entity has moved since.
type goals struct{ now, before []goal }

type goal struct {
	point  geom.Vec3 // for a foot, the normal of the ground
	height float64   // of the ground under a foot
	weight float64
}

func (g *goals) at(i int, fraction float64) goal {
	if i >= min(len(g.now), len(g.before)) {
		return goal{}
	}
	now, before, back := g.now[i], g.before[i], 1-fraction
	return goal{now.point.Lerp(before.point, back), geom.Lerp(now.height, before.height, back), geom.Lerp(now.weight, before.weight, back)}
}

// placer says where entities are: on the tick, or as drawn.
type placer func(*ecs.World, ecs.Entity) transform.Transform

// seek moves the goals on by dt, given the pose that the clips made.
func (ik *IK) seek(g *goals, w *ecs.World, e ecs.Entity, p *Pose, placeOf placer, dt float64) {
	n := len(ik.Feet) + len(ik.Look) + len(ik.Reach)
	g.now = append(g.now[:min(n, len(g.now))], make([]goal, max(n-len(g.now), 0))...)
	g.before = append(g.before[:0], g.now...)
	place, eased, i := placeOf(w, e), 1-geom.Exp(-dt/easing), 0
	if !place.IsFinite() {
		return
	}
	for _, foot := range ik.Feet {
		wanted := goal{point: up}
		if node := p.Node(foot); node >= 0 {
			wanted = ik.ground(w, e, place, p.InModel(node).Position)
		}
		now := &g.now[i]
		*now = goal{now.point.Lerp(wanted.point, eased), approach(now.height, wanted.height, eased), approach(now.weight, wanted.weight, eased)}
		i++
	}
	aim := func(a Aim) {
		now := &g.now[i]
		if w.Alive(a.Entity) && (!a.Entity.IsVisual() || !ext.InTick(w)) {
			a.Point = a.Point.Add(placeOf(w, a.Entity).Position)
		} else if a.Entity != 0 {
			a.Weight = 0
		}
		// A goal that is fading out stays where it was.
		if local := transform.AtPoint(a.Point).RelativeTo(place).Position; a.Weight > 0 && local.IsFinite() {
			now.point = local
			if now.weight == 0 {
				g.before[i].point = local
			}
		} else {
			a.Weight = 0
		}
		now.weight = approach(now.weight, min(a.Weight, 1), eased)
		i++
	}
	for _, l := range ik.Look {
		aim(l.Aim)
	}
	for _, r := range ik.Reach {
		aim(r.Aim)
	}
}

func (ik *IK) ground(w *ecs.World, e ecs.Entity, place transform.Transform, foot geom.Vec3) goal {
	if c, walks := ecs.Try[body.Character](w, e); walks && !c.State.Grounded || !body.HasPhysics(w) {
		return goal{point: up}
	}
	step := cmp.Or(ik.Step, 0.5)
	ray := geom.Ray{Origin: place.Apply(geom.V(foot.X, 0, foot.Z)).AddScaled(place.Up(), step), Direction: place.Up().Neg()}
	hit, ok := body.RayCast(w, ray, 2*step, body.Filter{Skip: e, Accept: func(other ecs.Entity) bool {
		return !ecs.Has[body.Character](w, other) && !ecs.Has[Bone](w, other)
	}})
	if !ok {
		return goal{point: up}
	}
	return goal{place.Rotation.Unrotate(hit.Normal), transform.AtPoint(hit.Point).RelativeTo(place).Position.Y, 1}
}

// bend applies the goals as they are at a fraction of their latest step.
func (ik *IK) bend(g *goals, clips *clipSet, p *Pose, fraction float64) {
	ik.plantFeet(g, clips, p, fraction)
	for i, l := range ik.Look {
		if node, to := clips.node(l.Node, "IK"), g.at(len(ik.Feet)+i, fraction); node >= 0 && to.weight > 0 {
			rest, now := p.rig.RestNodes[node].Affine(), p.InModel(node)
			faces := now.Rotation.Rotate(rest.Transform().Rotation.Unrotate(cmp.Or(l.Forward, geom.V(0, 0, 1))))
			axis, angle := geom.RotationBetween(faces.Normalize(), to.point.Sub(now.Position).Normalize()).AxisAngle()
			// Straight behind, the side to turn to is about to change, so the turn eases off.
			p.Turn(node, geom.AxisAngle(axis, min(angle, cmp.Or(l.Limit, 1.2), 2*(math.Pi-angle))*to.weight))
		}
	}
	for i, r := range ik.Reach {
		if tip, to := limbTip(clips, r.Node), g.at(len(ik.Feet)+len(ik.Look)+i, fraction); tip >= 0 && to.weight > 0 {
			p.reach(tip, p.InModel(tip).Position.Lerp(to.point, to.weight), r.Pole, to.weight)
		}
	}
}

// limbTip returns a node that has two bones above it, or -1 with a warning.
func limbTip(clips *clipSet, name string) int {
	tip := clips.node(name, "IK")
	if tip >= 0 && (clips.rig.Parent(tip) < 0 || clips.rig.Parent(clips.rig.Parent(tip)) < 0) {
		ext.Warnf(clips.world, "%s: IK cannot bend a limb to %q, which needs a parent and a grandparent", clips.rig.Model.Name, name)
		return -1
	}
	return tip
}

func (ik *IK) plantFeet(g *goals, clips *clipSet, p *Pose, fraction float64) {
	hips, sink, first := -1, 0.0, true // the hips are the lowest node that is above every leg
	for i, foot := range ik.Feet {
		tip, to := limbTip(clips, foot), g.at(i, fraction)
		if tip < 0 {
			continue
		}
		above := p.rig.Parent(p.rig.Parent(p.rig.Parent(tip)))
		for !first && above != hips {
			above, hips = min(above, hips), p.rig.Parent(max(above, hips)) // a parent comes before its children
		}
		hips, sink, first = above, min(sink, to.height*to.weight), false
	}
	if hips < 0 {
		sink = 0
	} else if sink < 0 {
		p.shift(hips, geom.Vec3{Y: sink})
	}
	for i, foot := range ik.Feet {
		tip, to := limbTip(clips, foot), g.at(i, fraction)
		if tip < 0 || to.weight == 0 && sink == 0 {
			continue
		}
		was := p.InModel(tip)
		p.reach(tip, was.Position.Add(geom.Vec3{Y: float64(to.height*to.weight) - sink}), geom.Vec3{}, 0)
		slope := geom.RotationBetween(up, up.Lerp(to.point, to.weight).Normalize())
		p.Turn(tip, slope.Mul(was.Rotation).Mul(p.InModel(tip).Rotation.Inverse()))
	}
}

// reach puts a tip on a target, or as near as its limb goes, by the law of cosines.
func (p *Pose) reach(tip int, target, pole geom.Vec3, poleWeight float64) {
	middle := p.rig.Parent(tip)
	top := p.rig.Parent(middle)
	a, b, c := p.InModel(top).Position, p.InModel(middle).Position, p.InModel(tip).Position
	upper, lower, along := a.Dist(b), b.Dist(c), target.Sub(a).Normalize()
	if upper == 0 || lower == 0 || along == (geom.Vec3{}) {
		return
	}
	across := func(v geom.Vec3) geom.Vec3 { return v.AddScaled(along, -v.Dot(along)) }
	// A straight limb has no side of its own, so it leans a little forwards, as a knee does.
	const lean = 1e-3
	side := across(geom.RotationBetween(c.Sub(a).Normalize(), along).Rotate(b.Sub(a)).Add(geom.Vec3{Z: lean * upper})).Normalize()
	if pole != (geom.Vec3{}) {
		side = side.Lerp(across(pole).Normalize(), poleWeight).Normalize()
	}
	distance := geom.Clamp(a.Dist(target), math.Abs(upper-lower)+float64(1e-6*upper), upper+lower)
	x := (float64(upper*upper) - float64(lower*lower) + float64(distance*distance)) / (2 * distance)
	joint := along.Scale(x).AddScaled(cmp.Or(side, along.Perpendicular()), math.Sqrt(max(float64(upper*upper)-float64(x*x), 0)))
	first := geom.RotationBetween(b.Sub(a).Normalize(), joint.Normalize())
	p.Turn(top, first)
	p.Turn(middle, geom.RotationBetween(first.Rotate(c.Sub(b)).Normalize(), along.Scale(distance).Sub(joint).Normalize()))
}
