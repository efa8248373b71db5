// Package camera has cameras, and the rigs that move them. None of it touches the simulation.
package camera

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/scene/form"
)

// Add adds the rigs.
func Add(s *ecs.Schedule) { s.Add(ecs.Update, moveCameras, ecs.Named("cameras"), ecs.Late()) }

func init() {
	form.Enum[draw.ToneMap]("neutral", "filmic", "none")
	form.Component[Camera]("camera")
}
