// Package transform places entities: poses, the hierarchy, and where players look.
package transform

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/scene/form"
)

// Add adds the system that turns each [Look].
func Add(s *ecs.Schedule) { s.Add(ecs.FixedUpdate, turnLooks, ecs.Named("look"), ecs.Early()) }

func init() {
	form.Enum[SmoothingMode]("interpolated", "stepped", "extrapolated")
	form.Component[Transform]("transform")
	form.Component[Smoothing]("smoothing")
	form.Component[Look]("look")
}
