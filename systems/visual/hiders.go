package visual

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/camera"
)

// hiding marks an entity whose Fade is a camera's doing.
type hiding struct {
	ecs.Presentation
	frame uint64 // the last in which it was in the way, plus 1
}

const (
	// hiderFade leaves enough of a hider to tell that it is there.
	hiderFade = 0.7
	// hiderRate is how much it fades in a second.
	hiderRate = 4
)

var (
	followers = ecs.NewQuery1(ecs.Read[camera.FollowCamera]())
	hiders    = ecs.NewQuery2(ecs.Write[hiding](), ecs.Write[Fade]().Optional())
)

// fadeHiders leaves alone an entity that the game has given a Fade.
func fadeHiders(w *ecs.World) {
	frame := store.Of(w).Frames + 1
	followers.Each(w, func(_ ecs.Entity, c *camera.FollowCamera) {
		for e := range c.Hiders() {
			switch {
			case ecs.Has[hiding](w, e):
				ecs.Mut[hiding](w, e).frame = frame
			case w.Alive(e) && !ecs.Has[Fade](w, e):
				ecs.Set(w.Defer(), e, hiding{frame: frame})
				ecs.Set(w.Defer(), e, Fade{KeepShadow: true})
			}
		}
	})
	hiders.Each(w, func(e ecs.Entity, h *hiding, fade *Fade) {
		switch step := float64(hiderRate * w.Dt()); {
		case fade != nil && h.frame == frame:
			fade.Amount = min(fade.Amount+step, hiderFade)
		case fade != nil && fade.Amount > step:
			fade.Amount -= step
		default:
			ecs.Remove[hiding](w.Defer(), e)
			ecs.Remove[Fade](w.Defer(), e)
		}
	})
}
