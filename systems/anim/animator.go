package anim

import (
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/visual"
)

// Animator plays clips on its entity's [Model], on every frame, so it is smooth at any tick rate. It
// follows the game's clock: it stops in a pause and slows with it. It is presentation, so a tick may
// set it but cannot read the pose: see [TickAnimator].
type Animator struct {
	ecs.Presentation
	Animation
	Layers  []AnimationLayer // played over it, in order
	Markers []Marker
}

// Play returns an Animator that loops a clip.
func Play(clip string) Animator { return Animator{Animation: Animation{Clip: clip}} }

// AnimationLayer plays a clip over those below it: waving while running, say.
type AnimationLayer struct {
	Animation
	Weight float64 // from 0, no effect, to 1, which replaces what the clip animates
	Mask   string  // if set, only this node and its descendants are affected
}

// SetDefaults gives the values that a scene file may leave out.
func (l *AnimationLayer) SetDefaults() { l.Weight = 1 }

// AnimationEvent is sent in update when an [Animator] passes a [Marker], or has [Ended].
type AnimationEvent struct {
	ecs.Presentation
	Entity       ecs.Entity
	Clip, Marker string
}

var animatorType = store.TypeOf[Animator]()

// maxFading bounds the clips that one layer blends when it changes faster than it fades.
const maxFading = 4

// longestRollback tells a rollback, in which time runs on, from a load or a seek. It is in seconds.
const longestRollback = 0.25

// playingLayer is the state of one layer.
type playingLayer struct {
	clips    []ClipState // each fades in over those before it
	weight   float64
	maskName string
	mask     []bool
}

// playback is what frames keep of one animated entity.
type playback struct {
	entity    ecs.Entity
	skeleton  *visual.Skeleton
	model     *assets.Model
	layers    []playingLayer
	driven    bool    // an animator posed it in this frame
	shownTime float64 // of a TickAnimator's clip
}

type playbacks struct {
	all            []*playback
	byEntity       store.ByIndex[*playback]
	time           float64 // of the last frame
	restores       uint64  // by then
	below, sampled assets.Posture
}

// of returns an entity's playback, or nil while it has no model.
func (ps *playbacks) of(w *ecs.World, e ecs.Entity) *playback {
	skeleton := visual.SkeletonOf(w, e)
	if skeleton == nil {
		return nil
	}
	slot := ps.byEntity.At(store.Entity(e))
	if *slot == nil || (*slot).skeleton != skeleton {
		*slot = &playback{entity: e, skeleton: skeleton}
		ps.all = append(ps.all, *slot)
	}
	p := *slot
	if p.model != skeleton.Model() {
		p.model = skeleton.Model()
		for i := range p.layers {
			p.layers[i].maskName, p.layers[i].mask = "", nil
		}
	}
	return p
}

func animate(w *ecs.World) {
	ps, s := ext.Cache[playbacks](w), store.Of(w)
	library.Of(w).Animate = animate
	dt := max(0, w.Time()-ps.time)
	if ps.restores != s.Restores() && dt > longestRollback {
		dt = 0
	}
	ps.time, ps.restores = w.Time(), s.Restores()
	if ecs.Resource[display.Screen](w).Headless {
		return
	}
	column, entities := s.Presented(animatorType)
	for i, e := range entities {
		if p := ps.of(w, ecs.Entity(e)); p != nil && s.Raw(e, tickAnimatorType) == nil {
			p.advance(w, (*Animator)(column.At(i)), dt)
			ps.blend(p)
		}
	}
	showTickAnimators(w, ps, dt)
	ps.all = slices.DeleteFunc(ps.all, func(p *playback) bool {
		if p.driven {
			p.driven = false
			return false
		}
		if slot := ps.byEntity.At(store.Entity(p.entity)); *slot == p {
			*slot = nil
		}
		if visual.SkeletonOf(w, p.entity) == p.skeleton { // it goes back to rest
			p.model, p.layers = p.skeleton.Model(), nil
			ps.blend(p)
			ecs.Resource[display.Screen](w).Redraw = true
		}
		return true
	})
}

func (p *playback) advance(w *ecs.World, a *Animator, dt float64) {
	if p.driven = true; len(p.layers) == 0 {
		// The first clip is there from the start.
		p.layers, dt = append(p.layers, playingLayer{}), 0
		p.layers[0].start(w, p.model, &a.Animation)
		p.layers[0].clips[0].Share = 1
	}
	for len(p.layers) <= len(a.Layers) {
		p.layers = append(p.layers, playingLayer{})
	}
	for i := range p.layers {
		l := &p.layers[i]
		wanted := AnimationLayer{Weight: l.weight, Mask: l.maskName} // a layer that has gone fades out
		if i == 0 {
			wanted = AnimationLayer{Animation: a.Animation, Weight: 1}
		} else if i <= len(a.Layers) {
			wanted = a.Layers[i-1]
		}
		l.follow(w, p.model, &wanted)
		for k := range l.clips {
			c := &l.clips[k]
			if dt > 0 && c.moving() {
				ecs.Resource[display.Screen](w).Redraw = true
			}
			if from := c.advance(p.model, dt); k == len(l.clips)-1 {
				c.eachPassed(p.model, a.Markers, from, func(name string) {
					ecs.Send(w, AnimationEvent{Entity: p.entity, Clip: c.Clip, Marker: name})
				})
			}
		}
		for len(l.clips) > 1 && (l.clips[1].Share >= 1 || len(l.clips) > maxFading) {
			l.clips = slices.Delete(l.clips, 0, 1)
			l.clips[0].Share = 1
		}
	}
}

func (l *playingLayer) start(w *ecs.World, m *assets.Model, a *Animation) {
	l.clips = append(l.clips, a.start(m))
	a.warnIfUnknown(w, m)
}

func (l *playingLayer) follow(w *ecs.World, m *assets.Model, wanted *AnimationLayer) {
	if n := len(l.clips); n == 0 || !l.clips[n-1].plays(&wanted.Animation) {
		l.start(w, m, &wanted.Animation)
	}
	l.clips[len(l.clips)-1].obey(m, &wanted.Animation)
	if l.weight = wanted.Weight; l.maskName == wanted.Mask {
		return
	}
	if l.maskName, l.mask = wanted.Mask, nil; wanted.Mask != "" {
		library.WarnIfNoNode(w, m, wanted.Mask, "a layer's mask")
		l.mask = make([]bool, len(m.Nodes))
		for i, n := range m.Nodes {
			l.mask[i] = n.Name == wanted.Mask || n.Parent >= 0 && l.mask[n.Parent]
		}
	}
}

// blend works out an entity's pose from its layers.
func (ps *playbacks) blend(p *playback) {
	p.model.Rest(p.skeleton.Pose())
	for i := range p.layers {
		l := &p.layers[i]
		if len(l.clips) == 1 && l.clips[0].Share >= 1 {
			l.clips[0].sample(p.model, p.skeleton.Pose(), l.weight, l.mask)
		} else {
			// Each clip is laid over what is below, so what only the old one moves fades back too.
			ps.below.Set(p.skeleton.Pose())
			for k := range l.clips {
				ps.sampled.Set(&ps.below)
				l.clips[k].sample(p.model, &ps.sampled, l.weight, l.mask)
				p.skeleton.Pose().Blend(&ps.sampled, l.clips[k].Share)
			}
		}
		for k := range l.clips {
			p.noteAnimated(&l.clips[k], l.mask)
		}
	}
	p.skeleton.Commit()
}

func (p *playback) noteAnimated(c *ClipState, mask []bool) {
	if clip := c.clip(p.model); clip != nil && p.skeleton.Animated() != nil {
		for i := range clip.Tracks {
			if t := &clip.Tracks[i]; t.Property != assets.MorphWeights && (mask == nil || mask[t.Node]) {
				p.skeleton.Animated()[t.Node] = true
			}
		}
	}
}
