package systems_test

import (
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
)

func TestAGameThatDrawsOnDemandDrawsWhileSomethingChanges(t *testing.T) {
	const frames = 30
	arm, reach := systems.Model{Path: "arm.glb"}, systems.Animation{Clip: "reach"}
	for name, c := range map[string]struct {
		component any
		tick      func(*ecs.World, ecs.Entity)
		drawn     int
	}{
		"nothing":         {component: ecs.Name("still")},
		"a paused clip":   {component: systems.Animator{Animation: systems.Animation{Clip: "reach", Paused: true}}},
		"a clip":          {component: systems.Animator{Animation: reach}, drawn: frames},
		"a clip on ticks": {component: systems.TickAnimator{Model: "arm.glb", Animation: reach}, drawn: frames},
		"an emitter":      {component: systems.Emitter{Rate: 0.5}, drawn: frames},
		"a move":          {ecs.Name("mover"), func(w *ecs.World, e ecs.Entity) { ecs.Mut[systems.Transform](w, e).Position.X++ }, frames},
		"a tint":          {ecs.Name("flash"), func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, systems.Tint{Color: assets.White}) }, frames},
	} {
		s := newStudio(t, 60)
		s.SpawnVisual(systems.At(0, 0, 9), systems.Camera{})
		e, screen, drawn := s.Spawn(systems.At(0, 0, 0), arm, c.component), ecs.Resource[systems.Screen](s.World), 0
		if c.tick != nil {
			s.onTick = func() { c.tick(s.World, e) }
		}
		s.run(5, 60, func() { screen.Redraw = false })
		for range frames {
			s.schedule.RunTick(s.World)
			s.schedule.RunFrame(s.World, 1.0/60, 0.5, func() (wanted bool) {
				if wanted, screen.Redraw = screen.Redraw, false; wanted {
					drawn++
				}
				return wanted
			})
		}
		if drawn != c.drawn {
			t.Errorf("with %s, %d frames are drawn, want %d", name, drawn, c.drawn)
		}
	}
}
