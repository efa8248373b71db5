// Package display is the world as frames see it: the screen, poses between ticks, and tweens.
package display

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems/internal/history"
)

// Add adds interpolation and tweens.
func Add(s *ecs.Schedule) {
	s.Add(ecs.Setup, setUp, ecs.Named("core"), ecs.Early())
	s.Add(ecs.Update, func(w *ecs.World) { history.Of(w).FadeCorrections(w.Dt()) }, ecs.Named("corrections"), ecs.Early())
	s.Add(ecs.Update, runTweens, ecs.Named("tweens"), ecs.Late())
}

func setUp(w *ecs.World) {
	if !ecs.HasResource[Screen](w) {
		ecs.SetResource(w, Screen{Width: 1280, Height: 720, PixelWidth: 1280, PixelHeight: 720, Scale: 1})
	}
	history.Of(w).Attach(w, !ecs.Resource[Screen](w).Headless)
}
