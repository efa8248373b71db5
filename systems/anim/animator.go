package anim

import (
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/internal/rig"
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
	// Additive adds how far the clip has moved from its first pose, as for breathing or a flinch, and replaces nothing.
	Additive bool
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

// playingLayer is the state of one of an Animator's layers.
type playingLayer struct {
	clips  []ClipState // each fades in over those before it
	wanted AnimationLayer
}

// playAnimator moves an Animator on by dt, and adds it to the mix. Over another animator it adds only its layers.
func (p *playback) playAnimator(a *Animator, clips *clipSet, dt float64) (moving bool) {
	w, first, over := clips.world, len(p.layers) == 0, len(p.mix.layers) > 0
	if over && a.Clip != "" {
		ext.Warnf(w, "%s: its Animator's clip %q is not played, since the tick animates it; an Animator can only add layers to that", ext.Label(w, p.entity), a.Clip)
	}
	if first {
		dt = 0
	}
	for len(p.layers) <= len(a.Layers) {
		p.layers = append(p.layers, playingLayer{})
	}
	for i := range p.layers {
		l := &p.layers[i]
		switch {
		case i == 0 && over:
			continue
		case i == 0:
			l.wanted = AnimationLayer{Animation: a.Animation, Weight: 1}
		case i <= len(a.Layers):
			l.wanted = a.Layers[i-1]
		default:
			l.wanted.Animation = Animation{} // a layer that has gone fades out
		}
		l.follow(clips, first && i == 0)
		var mask []rig.Weight
		if l.wanted.Mask != "" {
			mask = clips.mask(l.wanted.Mask)
		}
		p.mix.open(l.wanted.Weight, mask, l.wanted.Additive)
		for k := range l.clips {
			c, clip := &l.clips[k], clips.find(l.clips[k].Clip)
			if k == len(l.clips)-1 {
				c.obey(clip, &l.wanted.Animation)
			}
			moving = moving || c.moving()
			t := c.advance(clip, dt)
			p.mix.fadeInClip(t)
			if k == len(l.clips)-1 {
				c.eachPassed(clip, a.Markers, t.from, func(name string) { ecs.Send(w, AnimationEvent{Entity: p.entity, Clip: c.Clip, Marker: name}) })
			}
		}
		l.clips = withoutHidden(l.clips)
	}
	return moving
}

// follow starts the wanted clip, if it is new: at once, or fading in over what is there.
func (l *playingLayer) follow(clips *clipSet, atOnce bool) {
	if n := len(l.clips); n > 0 && l.clips[n-1].plays(&l.wanted.Animation) {
		return
	}
	if len(l.clips) == 0 && !atOnce {
		l.clips = append(l.clips, ClipState{Share: 1})
	}
	l.clips = append(withoutUnseenTop(l.clips), l.wanted.start(clips))
	if atOnce {
		l.clips[0].Share = 1
	}
}

// withoutHidden drops the clips at the bottom of a stack of fades that no longer show.
func withoutHidden(stack []ClipState) []ClipState {
	first := firstShown(len(stack), func(i int) float64 { return stack[i].Share })
	if first > 0 {
		stack[first].Share = 1
	}
	return slices.Delete(stack, 0, first)
}

// withoutUnseenTop drops a fade that is interrupted before it shows, so that the slowest fades cannot pile up.
func withoutUnseenTop(stack []ClipState) []ClipState {
	if n := len(stack); n > 1 && stack[n-1].Share < negligible {
		return stack[:n-1]
	}
	return stack
}
