package systems

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/store"
	"github.com/takt3d/takt/render/draw"
)

// AddRendering adds the systems that fill the draw list.
func AddRendering(*ecs.Schedule) {}

type stage struct {
	list   *draw.List
	assets *assets.Store
}

// DrawList returns what the next picture shows. Update and render may add to it.
func DrawList(w *ecs.World) *draw.List {
	s := store.Local[stage](store.Of(w))
	if s.list == nil {
		s.list = draw.NewList()
	}
	return s.list
}

// Assets returns the store that the world's models and images come from.
func Assets(w *ecs.World) *assets.Store { return store.Local[stage](store.Of(w)).assets }

// SetAssets sets the store that the world's models and images come from.
func SetAssets(w *ecs.World, s *assets.Store) { store.Local[stage](store.Of(w)).assets = s }
