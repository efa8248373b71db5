package transform

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/internal/finite"
)

// WorldTransform returns an entity's true pose in the world, through its
// ancestors. An entity with no Transform is at its parent's origin.
func WorldTransform(w *ecs.World, e ecs.Entity) Transform {
	t, ok := ecs.Try[Transform](w, e)
	if !ok {
		if !w.Alive(e) {
			store.Of(w).FailMissing(store.Entity(e), transformType, "WorldTransform")
		}
		t = At(0, 0, 0)
	}
	if parent, ok := ecs.Try[ecs.Parent](w, e); ok {
		return WorldTransform(w, parent.Target()).Mul(t)
	}
	return t
}

// Attach makes e a child of parent, leaving it where it is in the world. If a NaN or an infinity
// makes that place unknown, e keeps its Transform, with a warning.
func Attach(w *ecs.World, e, parent ecs.Entity) {
	local := WorldTransform(w, e).RelativeTo(WorldTransform(w, parent))
	ecs.Set(w, e, ecs.ChildOf(parent))
	setIfFinite(w, e, local, "Attach")
}

// Detach takes e from its parent, leaving it where it is in the world, as [Attach] does.
func Detach(w *ecs.World, e ecs.Entity) {
	world := WorldTransform(w, e)
	ecs.Remove[ecs.Parent](w, e)
	setIfFinite(w, e, world, "Detach")
}

func setIfFinite(w *ecs.World, e ecs.Entity, t Transform, action string) {
	if t.IsFinite() {
		ecs.Set(w, e, t)
	} else {
		finite.Warn(w, e, action+" leaves its Transform as it is")
	}
}

// Teleported is the event that [Teleport] sends, for whatever trails or sweeps an entity.
type Teleported struct{ Entity ecs.Entity }

// Teleport sets an entity's Transform as a jump: it and its children are never
// drawn on the way, and a kinematic body sweeps nothing aside.
func Teleport(w *ecs.World, e ecs.Entity, to Transform) {
	ecs.Set(w, e, to)
	ecs.Send(w, Teleported{e})
}
