package anim

import (
	"fmt"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/internal/finite"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/internal/rig"
	"github.com/takt3d/takt/systems/transform"
	"github.com/takt3d/takt/systems/visual"
)

// An actor is an entity that this tick animates, and whose pose decides something.
type actor struct {
	entity   ecs.Entity
	rig      *rig.Rig
	mix      mix
	root     root
	bones    []bonePlace
	plan     *rig.Plan
	adjusted bool
}

// stage is the scratch memory of the tick's animation.
type stage struct {
	actors  []actor
	workers []tickWorker
	clips   clipSet
	nodes   []int
	touches []body.Touch
	// The last model that this tick asked for.
	path string
	rig  *rig.Rig
}

type tickWorker struct {
	mixer
	local rig.Pose
	pose  Pose
}

var (
	tickAnimators = ecs.NewQuery2(ecs.Write[TickAnimator](), ecs.Write[transform.Transform](), ecs.Without[AnimationController]())
	controllers   = ecs.NewQuery2(ecs.Write[AnimationController](), ecs.Write[transform.Transform]())
	idleRagdolls  = ecs.NewQuery(ecs.With[Ragdoll](), ecs.Without[TickAnimator](), ecs.Without[AnimationController]())
	idleRoots     = ecs.NewQuery(ecs.With[RootMotion](), ecs.Without[TickAnimator](), ecs.Without[AnimationController]())
	idleHitBoxes  = ecs.NewQuery(ecs.With[HitBox](), ecs.Without[Bone]())
	doubled       = ecs.NewQuery(ecs.With[TickAnimator](), ecs.With[AnimationController]())

	boneType   = store.TypeOf[Bone]()
	hitBoxType = store.TypeOf[HitBox]()

	poseLabel = profile.NewLabel("animation", "pose bones")
)

// poseGrain is about 15 µs of work.
const poseGrain = 32

func animateOnTick(w *ecs.World) {
	library.Of(w).ApplyReloads(w, func(w *ecs.World, file string) { ecs.Send(w, visual.ModelReloaded{Path: file}) })
	s := ext.Cache[stage](w)
	s.actors, s.rig = s.actors[:0], nil
	dropOrphans(w)
	warnOfMisfits(w)
	tickAnimators.Each(w, func(e ecs.Entity, a *TickAnimator, t *transform.Transform) {
		if actor := s.enter(w, e, a.Model, "tickAnimator"); actor != nil {
			a.advance(e, &s.clips, &actor.mix)
			a.Motion = s.finish(w, actor, t, a.RootMotion, a.InPlace)
		}
	})
	graphs := ext.Cache[programs](w)
	controllers.Each(w, func(e ecs.Entity, c *AnimationController, t *transform.Transform) {
		p, err := graphs.of(c)
		if err != nil {
			endGame(w, e, fmt.Errorf("anim.controller: %w", err))
		} else if actor := s.enter(w, e, c.Model, "anim.controller"); actor != nil {
			graphs.advance(c, p, &s.clips, w.Dt(), func(clip, marker string) { ecs.Send(w, TickAnimationEvent{e, clip, marker}) })
			graphs.show(c, p, &s.clips, &actor.mix, 1)
			s.finish(w, actor, t, "", false)
		}
	})
	if len(s.actors) == 0 {
		return
	}
	defer w.Profiler().Begin(poseLabel).End()
	s.workers = append(s.workers, make([]tickWorker, max(w.Workers()-len(s.workers), 0))...) //takt:allow only scratch memory
	ext.For(w, len(s.actors), poseGrain, s)
	for i := range s.actors {
		if a := &s.actors[i]; w.Alive(a.entity) {
			if a.adjusted {
				s.adjust(w, a)
			}
			s.placeBones(w, a)
		}
	}
}

func warnOfMisfits(w *ecs.World) {
	if e, ok := idleRagdolls.First(w); ok {
		ext.Warnf(w, "%s has a Ragdoll, which needs a TickAnimator or an AnimationController", ext.Label(w, e))
	}
	if e, ok := idleRoots.First(w); ok {
		ext.Warnf(w, "%s has a RootMotion, which needs a TickAnimator or an AnimationController", ext.Label(w, e))
	}
	if e, ok := idleHitBoxes.First(w); ok {
		ext.Warnf(w, "%s has a HitBox, which needs a Bone", ext.Label(w, e))
	}
	if e, ok := doubled.First(w); ok {
		ext.Warnf(w, "%s has an AnimationController, so its TickAnimator is not played", ext.Label(w, e))
	}
}

// enter adds an actor, or returns nil if its model cannot be read.
func (s *stage) enter(w *ecs.World, e ecs.Entity, model, key string) *actor {
	if s.rig == nil || model != s.path {
		m, err := visual.SimulationModel(w, model)
		if err != nil {
			endGame(w, e, fmt.Errorf("%s.model: %w", key, err))
			return nil
		}
		s.path, s.rig = model, rig.Of(w, m)
	}
	s.actors = slices.Grow(s.actors, 1)[:len(s.actors)+1]
	a := &s.actors[len(s.actors)-1]
	a.entity, a.rig, a.bones = e, s.rig, a.bones[:0]
	a.mix.reset()
	s.clips.reset(w, e, a.rig)
	return a
}

// finish moves the newest actor by its root, and keeps it only if its pose is needed. It returns the motion.
func (s *stage) finish(w *ecs.World, a *actor, t *transform.Transform, rootNode string, inPlace bool) (motion geom.Vec3) {
	world := store.Of(w)
	var own *RootMotion
	a.root, own = rootOf(&s.clips, a.entity, rootNode)
	travel, yaw := a.root.travel(a.rig, &a.mix)
	switch motion = t.Rotation.Rotate(travel.Mul(t.Scale)); {
	case own != nil:
		ecs.Mut[RootMotion](w, a.entity).apply(w, a.entity, t, travel, yaw)
	case !inPlace && a.root.node >= 0 && world.Raw(store.Entity(a.entity), ragdollType) == nil:
		t.Position = t.Position.Add(motion)
	}
	s.nodes = s.nodes[:0]
	for _, child := range w.Children(a.entity) {
		bone := (*Bone)(world.Raw(store.Entity(child), boneType))
		if bone == nil || child.IsVisual() {
			continue
		}
		node := a.rig.Node(bone.Node)
		if node < 0 {
			endGame(w, child, fmt.Errorf("bone.node: %s has no node %q", a.rig.Model.Name, bone.Node))
			continue
		}
		if h := (*HitBox)(world.Raw(store.Entity(child), hitBoxType)); h != nil {
			s.clips.findOrWarn(h.Clip)
		}
		a.bones, s.nodes = append(a.bones, bonePlace{entity: child, node: node, offset: bone.Offset}), append(s.nodes, node)
	}
	a.adjusted = ext.Cache[hooks](w).isAdjusted(world, a.entity)
	switch {
	case a.adjusted:
	case len(a.bones) == 0:
		s.actors = s.actors[:len(s.actors)-1]
	default:
		a.plan = a.rig.PlanFor(s.nodes)
	}
	return motion
}

// Run poses the bones of the actors that have only clips.
func (s *stage) Run(lo, hi, worker int) {
	x := &s.workers[worker]
	for i := lo; i < hi; i++ {
		if a := &s.actors[i]; !a.adjusted {
			x.evaluate(&x.local, a.rig, &a.mix, a.plan, false)
			a.root.remove(a.rig, &x.local)
			x.pose.nodes = a.rig.Compose(x.pose.nodes, &x.local, a.plan)
			for k := range a.bones {
				a.bones[k].take(x.pose.nodes)
			}
		}
	}
}

// adjust poses an actor whose IK, hooks or ragdoll need the world.
func (s *stage) adjust(w *ecs.World, a *actor) {
	x := &s.workers[0]
	s.clips.reset(w, a.entity, a.rig)
	x.evaluate(&x.local, a.rig, &a.mix, a.rig.All, false)
	a.root.remove(a.rig, &x.local)
	p := &x.pose
	p.rig, p.local, p.composed = a.rig, &x.local, false
	if ecs.Has[IK](w, a.entity) {
		ik := ecs.Mut[IK](w, a.entity)
		ik.seek(&ik.goals, w, a.entity, p, transform.WorldTransform, w.Dt())
		ik.bend(&ik.goals, &s.clips, p, 1)
	}
	ext.Cache[hooks](w).run(store.Of(w), a.entity, p)
	if ecs.Has[Ragdoll](w, a.entity) {
		s.tickRagdoll(w, a, p)
	}
	for k := range a.bones {
		a.bones[k].take(p.matrices())
	}
}

func (s *stage) placeBones(w *ecs.World, a *actor) {
	for i := range a.bones {
		b := &a.bones[i]
		if !w.Alive(b.entity) {
			continue
		}
		if !b.pose.IsFinite() {
			finite.Warn(w, b.entity, "the bone stays where it was")
			continue
		}
		// The scale stays the child's own: a changing one would rebuild its collider on every tick.
		t := ecs.Mut[transform.Transform](w, b.entity)
		t.Position, t.Rotation = b.pose.Position, b.pose.Rotation
		if store.Of(w).Raw(store.Entity(b.entity), hitBoxType) != nil {
			s.sweep(w, a, b, ecs.Mut[HitBox](w, b.entity))
		}
	}
}
