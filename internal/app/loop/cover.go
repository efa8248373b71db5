package loop

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
)

// Preview is takt.Preview.
type Preview struct {
	Name                 string
	Setup, Changed, Draw func(w *ecs.World)
}

func (l *Loop) cover(dt float64) *ecs.World {
	if l.Cover == nil {
		return nil
	}
	return l.Cover(dt)
}

// drawCover ends a frame that shows a tool's world.
func (l *Loop) drawCover(shown *ecs.World) error {
	if !l.wantsDrawing() {
		return nil
	}
	l.Tools.ShowOver(shown, *ecs.Resource[systems.Screen](l.World))
	return l.Display.draw(shown)
}
