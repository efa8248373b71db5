package systems

import "github.com/takt3d/takt/ecs"

// AddCore adds interpolation, spawners, lifetimes, tweens and the camera rigs.
func AddCore(s *ecs.Schedule) {
	s.Add(ecs.Setup, setUpCore, ecs.Named("core"), ecs.Early())
	s.Add(ecs.FixedUpdate, turnLooks, ecs.Named("look"), ecs.Early())
	s.Add(ecs.FixedUpdate, expireLifetimes, ecs.Named("lifetimes"), ecs.Early())
	s.Add(ecs.FixedUpdate, runSpawners, ecs.Named("spawners"), ecs.Early())
	s.Add(ecs.Update, func(w *ecs.World) { historyOf(w).fadeCorrections(w.Dt()) }, ecs.Named("corrections"), ecs.Early())
	s.Add(ecs.Update, expireVisualLifetimes, ecs.Named("lifetimes"), ecs.Early())
	s.Add(ecs.Update, runTweens, ecs.Named("tweens"), ecs.Late())
	s.Add(ecs.Update, moveCameras, ecs.Named("cameras"), ecs.Late())
}

func setUpCore(w *ecs.World) {
	if !ecs.HasResource[Screen](w) {
		ecs.SetResource(w, Screen{Width: 1280, Height: 720, PixelWidth: 1280, PixelHeight: 720, Scale: 1})
	}
	historyOf(w).attach(w)
}
