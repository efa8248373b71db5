package transform

import "github.com/takt3d/takt/ecs"

// SmoothingMode is how an entity is drawn between ticks.
type SmoothingMode uint8

// The modes.
const (
	// Interpolated blends the last two ticks, and so shows up to one tick in the past.
	Interpolated SmoothingMode = iota
	// Stepped shows the latest tick as it is.
	Stepped
	// Extrapolated carries the latest tick's motion forward. It has no lag, and overshoots at a bounce.
	Extrapolated
)

// Smoothing is a component that changes how an entity's own Transform is drawn
// between ticks. Without it, it is interpolated.
type Smoothing struct {
	ecs.Presentation
	Mode SmoothingMode `scene:"short"`
}
