package display

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/internal/history"
	"github.com/takt3d/takt/systems/transform"
)

// Drawn returns where an entity appears in the world on this frame. Cameras,
// labels and effects follow this; game logic uses [WorldTransform].
func Drawn(w *ecs.World, e ecs.Entity) transform.Transform {
	if !w.Alive(e) {
		store.Of(w).FailMissing(store.Entity(e), store.TypeOf[transform.Transform](), "Drawn")
	}
	return history.Presented(w, "Drawn").Drawn(store.Entity(e))
}
