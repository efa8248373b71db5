package display

import (
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/transform"
)

// Ease is the shape of a movement over time.
type Ease uint8

// The eases.
const (
	EaseInOut     Ease = iota // starts and stops gently
	EaseLinear                // keeps one speed
	EaseIn                    // starts gently
	EaseOut                   // stops gently
	EaseOvershoot             // goes a tenth too far and comes back
)

// At returns how far along a movement is at a fraction of its time.
func (e Ease) At(fraction float64) float64 {
	t := geom.Clamp(fraction, 0, 1)
	squared, left := float64(t*t), 1-t
	switch e {
	case EaseLinear:
		return t
	case EaseIn:
		return squared
	case EaseOut:
		return 1 - float64(left*left)
	case EaseOvershoot:
		return 1 - float64(float64(left*left)*(float64(2.7*left)-1.7))
	}
	return float64(squared * (3 - float64(2*t)))
}

// Tween is a component that moves its entity's Transform, frame by frame, from
// where it is to To, and then removes itself and sends [TweenEnded]. It runs in
// real time, so in a game that is recorded or networked it is for visual entities.
type Tween struct {
	ecs.Presentation
	To      transform.Transform
	Seconds float64
	Ease    Ease

	from    transform.Transform
	elapsed float64
	started bool
}

// TweenEnded is the event that update receives when a [Tween] arrives.
type TweenEnded struct{ Entity ecs.Entity }

var tweens = ecs.NewQuery2(ecs.Write[Tween](), ecs.Write[transform.Transform]())

func runTweens(w *ecs.World) {
	screen := ecs.Resource[Screen](w)
	tweens.Each(w, func(e ecs.Entity, tween *Tween, t *transform.Transform) {
		screen.Redraw = true
		if !tween.started {
			// Its first frame may follow a long wait for input, which is no part of the movement.
			tween.from, tween.started = *t, true
			store.TypeOf[transform.Transform]().Mend(unsafe.Pointer(&tween.To))
		} else {
			tween.elapsed += w.Dt()
		}
		if tween.elapsed < tween.Seconds {
			*t = tween.from.Lerp(tween.To, tween.Ease.At(tween.elapsed/tween.Seconds))
			return
		}
		*t = tween.To
		ecs.Remove[Tween](w.Defer(), e)
		ecs.Send(w, TweenEnded{e})
	})
}
