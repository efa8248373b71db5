// Package anim poses models: on the tick where a pose decides the game, and in the frame where it only shows.
package anim

import (
	"cmp"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/scene/form"
)

// Add adds animation. In update, "animation" runs early, so a game's systems see and may adjust this frame's bones.
func Add(s *ecs.Schedule) {
	s.Add(ecs.FixedUpdate, animateOnTick, ecs.Named("tick animation"), ecs.Early())
	s.Add(ecs.Update, animate, ecs.Named("animation"), ecs.Early(), ecs.After("models"))
	s.Add(ecs.Update, swingSprings, ecs.Named("spring bones"), ecs.Late(), ecs.After("tweens"), ecs.Before("redraw"))
}

func init() {
	form.Component[Animator]("animator")
	form.Component[TickAnimator]("tickAnimator")
	form.Component[Bone]("bone")
	form.Component[AnimationController]("anim.controller")
	form.Component[RootMotion]("anim.rootMotion")
	form.Component[Retarget]("anim.retarget")
	form.Component[IK]("anim.ik")
	form.Component[HitBox]("anim.hitBox")
	form.Component[Ragdoll]("anim.ragdoll")
	form.As(func(g AnimationGraph) (ext.Shared[AnimationGraph], error) {
		_, err := compile(&g)
		return ext.Share(&g), err
	}, func(g ext.Shared[AnimationGraph]) AnimationGraph { return *cmp.Or(g.Get(), new(AnimationGraph)) })
	ecs.Register[TickAnimationEvent]()
	ecs.Register[Struck]()
}
