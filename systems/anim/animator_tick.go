package anim

import (
	"errors"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
)

// TickAnimator plays clips in the simulation, where the pose matters to the game: it moves the
// entity's [Bone] children, and can move the entity by root motion. It is deterministic, rolls back,
// and runs headless. The entity's [Model], if it is the same file, shows the pose between ticks.
type TickAnimator struct {
	Model string `scene:"path"`
	Animation
	Markers []Marker
	// RootMotion names a node whose level travel is taken out of the pose and given to the entity. To turn
	// as well, or to drive a Character, add a [RootMotion] instead.
	RootMotion string
	// InPlace leaves the Transform alone, so that the game can pass Motion to a body or a character.
	InPlace bool

	// Motion is the root's travel in the last tick, in the space of the entity's parent.
	Motion geom.Vec3
	// Current fades in over Previous. Write Current.Time to seek.
	Current, Previous ClipState

	older []ClipState // what Previous was itself fading in over
}

// Validate refuses an animator with no model.
func (a *TickAnimator) Validate() error {
	if a.Model == "" {
		return errors.New(`it needs a "model"`)
	}
	return nil
}

// TickAnimationEvent is sent in fixedUpdate when a [TickAnimator] or an [AnimationController] passes a [Marker], or has [Ended].
type TickAnimationEvent struct {
	Entity       ecs.Entity
	Clip, Marker string
}

// advance plays one tick into a mix.
func (a *TickAnimator) advance(e ecs.Entity, clips *clipSet, m *mix) {
	w := clips.world
	if first := a.Current.Share == 0 && a.Current.Rise == 0; first {
		a.Current = a.start(clips)
		a.Current.Share = 1
	} else if !a.Current.plays(&a.Animation) {
		a.interrupt()
		a.Current = a.start(clips)
	}
	m.open(1, nil, false)
	if a.Current.Share < 1 {
		for i := range a.older {
			m.fadeInClip(a.older[i].advance(clips.find(a.older[i].Clip), w.Dt()))
		}
		m.fadeInClip(a.Previous.advance(clips.find(a.Previous.Clip), w.Dt()))
	}
	clip := clips.find(a.Current.Clip)
	a.Current.obey(clip, &a.Animation)
	t := a.Current.advance(clip, w.Dt())
	m.fadeInClip(t)
	a.Current.eachPassed(clip, a.Markers, t.from, func(name string) { ecs.Send(w, TickAnimationEvent{e, a.Current.Clip, name}) })
	if a.Current.Share >= 1 {
		a.Previous, a.older = ClipState{}, nil
	}
}

// interrupt moves Current down the stack of fades.
func (a *TickAnimator) interrupt() {
	if a.Current.Share >= 1 {
		a.Previous, a.older = a.Current, nil
		return
	}
	stack := withoutHidden(withoutUnseenTop(append(a.older, a.Previous, a.Current)))
	a.Previous, a.older = stack[len(stack)-1], stack[:len(stack)-1]
}

// show gives the mix of some seconds before the latest tick.
func (a *TickAnimator) show(clips *clipSet, m *mix, ago float64) {
	m.open(1, nil, false)
	current := a.Current
	if current.Share == 0 && current.Rise == 0 { // before its first tick
		current = a.start(clips)
		current.Share = 1
	}
	if current.Share < 1 {
		for i := range a.older {
			m.fadeInClip(a.older[i].earlier(clips.find(a.older[i].Clip), ago))
		}
		m.fadeInClip(a.Previous.earlier(clips.find(a.Previous.Clip), ago))
	}
	m.fadeInClip(current.earlier(clips.find(current.Clip), ago))
}
