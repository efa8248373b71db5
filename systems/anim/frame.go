package anim

import (
	"cmp"
	"math"
	"path"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/camera"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/internal/skeleton"
	"github.com/takt3d/takt/systems/transform"
	"github.com/takt3d/takt/systems/visual"
)

// playback is what frames keep of one animated entity.
type playback struct {
	entity   ecs.Entity
	skeleton *skeleton.Skeleton
	mix      mix
	root     root
	layers   []playingLayer // of its Animator
	goals    goals          // of its IK, unless ticks keep them
	// turn is the last in which an animator drove it.
	turn                    uint64
	onTick, adjusted, posed bool
	shownTime               float64 // of a TickAnimator's clip
}

// playbacks is the frame's animation.
type playbacks struct {
	all, due []*playback
	byEntity store.ByIndex[*playback]
	turn     uint64
	time     float64 // of the last frame
	restores uint64  // by then
	mixers   []mixer
	clips    clipSet
	pose     Pose
	views    []draw.View
}

// longestRollback tells a rollback, in which time runs on, from a load or a seek. It is in seconds.
const longestRollback = 0.25

var (
	modelType      = store.TypeOf[visual.Model]()
	shownAnimators = tickAnimators.ReadOnly()
	shownGraphs    = controllers.ReadOnly()
)

func animate(w *ecs.World) {
	ps, s := ext.Cache[playbacks](w), store.Of(w)
	library.Of(w).Animate = animate
	dt := max(0, w.Time()-ps.time)
	if ps.restores != s.Restores() && dt > longestRollback {
		dt = 0
	}
	ps.time, ps.restores = w.Time(), s.Restores()
	screen := ecs.Resource[display.Screen](w)
	if screen.Headless {
		return
	}
	ps.turn++
	moving := ps.showTicks(w, dt)
	column, entities := s.Presented(animatorType)
	for i, e := range entities {
		if p := ps.drive(w, ecs.Entity(e), ""); p != nil {
			moving = p.playAnimator((*Animator)(column.At(i)), &ps.clips, dt) || moving
		}
	}
	released := ps.choose(w, screen)
	screen.Redraw = screen.Redraw || released || moving && dt > 0
	ps.mixers = append(ps.mixers, make([]mixer, max(w.Workers()-len(ps.mixers), 0))...)
	ext.For(w, len(ps.due), poseGrain, ps)
	for _, p := range ps.due {
		if p.adjusted {
			ps.adjust(w, p, dt)
			screen.Redraw = screen.Redraw || dt > 0
		}
		p.skeleton.Commit(s, func(node int) bool { return p.adjusted || p.mix.animates(node) })
	}
}

// showTicks takes the mixes of the moment being drawn, which is before the latest tick.
func (ps *playbacks) showTicks(w *ecs.World, dt float64) (moving bool) {
	ago := (1 - w.Alpha()) / float64(w.TickRate())
	shownAnimators.Each(w, func(e ecs.Entity, a *TickAnimator, _ *transform.Transform) {
		if p := ps.drive(w, e, a.Model); p != nil {
			a.show(&ps.clips, &p.mix, ago)
			moving = moving || a.Current.moving() || a.Current.Time != p.shownTime
			p.root, _ = rootOf(&ps.clips, e, a.RootMotion)
			p.onTick, p.shownTime = !e.IsVisual(), a.Current.Time
		}
	})
	graphs := ext.Cache[programs](w)
	shownGraphs.Each(w, func(e ecs.Entity, c *AnimationController, _ *transform.Transform) {
		program, err := graphs.of(c)
		if err != nil {
			ext.Warnf(w, "%s: anim.controller: %w", ext.Label(w, e), err)
			return
		}
		p, fraction := ps.drive(w, e, c.Model), w.Alpha()
		if p == nil {
			return
		}
		if e.IsVisual() {
			fraction = 1
			graphs.advance(ecs.Mut[AnimationController](w, e), program, &ps.clips, dt, func(clip, marker string) {
				ecs.Send(w, AnimationEvent{Entity: e, Clip: clip, Marker: marker})
			})
		}
		graphs.show(c, program, &ps.clips, &p.mix, fraction)
		p.root, _ = rootOf(&ps.clips, e, "")
		p.onTick, moving = !e.IsVisual(), true
	})
	return moving
}

// drive returns an entity's playback, ready for an animator. It is nil while the entity
// shows no model, or another than the one that is named.
func (ps *playbacks) drive(w *ecs.World, e ecs.Entity, model string) *playback {
	m := (*visual.Model)(store.Of(w).Raw(store.Entity(e), modelType))
	if m == nil || model != "" && m.Path != model && path.Clean(m.Path) != path.Clean(model) {
		return nil
	}
	k := skeleton.Of(w).Find(store.Entity(e))
	if k == nil {
		k = skeleton.Of(w).Ensure(w, store.Entity(e))
		if k == nil {
			return nil
		}
	}
	slot := ps.byEntity.At(store.Entity(e))
	if *slot == nil || (*slot).skeleton != k {
		*slot = &playback{entity: e, skeleton: k}
		ps.all = append(ps.all, *slot)
	}
	p := *slot
	if p.turn != ps.turn {
		p.turn, p.root, p.onTick = ps.turn, root{node: -1}, false
		p.mix.reset()
	}
	ps.clips.reset(w, e, k.Rig)
	return p
}

// choose lists the playbacks to pose in this frame. One whose animator has gone goes back to rest, and is released.
func (ps *playbacks) choose(w *ecs.World, screen *display.Screen) (released bool) {
	s, adjusters := store.Of(w), ext.Cache[hooks](w)
	ps.due, ps.views = ps.due[:0], ps.views[:0]
	if len(ps.all) > 0 {
		ps.views = camera.AppendViews(w, ps.views)
	}
	ps.all = slices.DeleteFunc(ps.all, func(p *playback) bool {
		if p.turn == ps.turn {
			p.adjusted = adjusters.isAdjusted(s, p.entity)
			if !p.posed || (ps.turn+uint64(store.Entity(p.entity).Index()))%ps.period(w, p, screen) == 0 {
				p.posed, ps.due = true, append(ps.due, p)
			}
			return false
		}
		if slot := ps.byEntity.At(store.Entity(p.entity)); *slot == p {
			*slot = nil
		}
		if skeleton.Of(w).Find(store.Entity(p.entity)) == p.skeleton {
			p.mix.reset()
			p.root, p.adjusted, ps.due, released = root{node: -1}, false, append(ps.due, p), true
		}
		return true
	})
	return released
}

const (
	// unseenPeriod is the frames between poses of what no camera sees. Its shadow may still show.
	unseenPeriod = 8
	// Below these heights, in pixels, a model is posed in every second and every fourth frame.
	smallHeight, tinyHeight = 48, 16
	// crowd is the number of models up to which all are posed in every frame, since that costs little.
	crowd = 16
)

// period returns the frames between an entity's poses. One whose nodes the game holds is posed in every frame.
func (ps *playbacks) period(w *ecs.World, p *playback, screen *display.Screen) uint64 {
	if len(ps.views) == 0 || len(ps.all) <= crowd || len(p.skeleton.Links) > 0 || ecs.Has[Ragdoll](w, p.entity) {
		return 1
	}
	place := transform.WorldTransform(w, p.entity)
	// Twice the reach of the bones allows for the flesh, a clip's travel and a turn of the camera.
	radius, period := float64(2*p.skeleton.Rig.Radius*longest(place.Scale.Abs())), uint64(unseenPeriod)
	for i := range ps.views {
		v := &ps.views[i]
		at, slope := v.Rotation.Unrotate(place.Position.Sub(v.Position)), math.Tan(cmp.Or(v.Lens.FOV, math.Pi/3)/2)
		half, wide := float64((radius-at.Z)*slope), max(screen.Width/screen.Height, 1) // half of the view's height there
		if v.Lens.Height > 0 {
			half = float64(v.Lens.Height / 2)
		}
		switch pixels := radius / 2 / half * float64(screen.PixelHeight); {
		case radius == 0 || v.Target != nil || v.Viewport != (draw.Rect{}) && at.Z <= radius:
			return 1
		case at.Z > radius || math.Abs(at.Y) > half+radius || math.Abs(at.X) > float64(half*wide)+radius:
		case pixels < tinyHeight:
			period = min(period, 4)
		case pixels < smallHeight:
			period = min(period, 2)
		default:
			return 1
		}
	}
	return period
}

// Run poses the playbacks that are due.
func (ps *playbacks) Run(lo, hi, worker int) {
	for _, p := range ps.due[lo:hi] {
		k := p.skeleton
		ps.mixers[worker].evaluate(&k.Local, k.Rig, &p.mix, k.Rig.All, false)
		p.root.remove(k.Rig, &k.Local)
		k.Composed = false
		if !p.adjusted && len(k.Links) == 0 {
			k.Compose() // while the pose is in the cache
		}
	}
}

func (ps *playbacks) adjust(w *ecs.World, p *playback, dt float64) {
	s, pose := store.Of(w), &ps.pose
	pose.rig, pose.local, pose.composed = p.skeleton.Rig, &p.skeleton.Local, false
	ps.clips.reset(w, p.entity, pose.rig)
	if ik := (*IK)(s.Raw(store.Entity(p.entity), ikType)); ik != nil && p.onTick {
		ik.bend(&ik.goals, &ps.clips, pose, w.Alpha())
	} else if ik != nil {
		ik.seek(&p.goals, w, p.entity, pose, display.Drawn, dt)
		ik.bend(&p.goals, &ps.clips, pose, 1)
	}
	ext.Cache[hooks](w).run(s, p.entity, pose)
	if r := (*Ragdoll)(s.Raw(store.Entity(p.entity), ragdollType)); r != nil {
		r.pose(w, p.entity, pose, display.Drawn, (1-w.Alpha())/float64(w.TickRate()))
	}
}
