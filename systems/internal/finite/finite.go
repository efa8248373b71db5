// Package finite has the one message for a place that a NaN or an infinity has spoiled.
package finite

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
)

// Warn says what is done, or left undone, because of it.
func Warn(w *ecs.World, e ecs.Entity, outcome string) {
	ext.Warnf(w, "%s: its place in the world holds a NaN or an infinity, so %s", ext.Label(w, e), outcome)
}
