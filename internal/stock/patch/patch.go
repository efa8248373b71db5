// Package patch lets package replay have package scene bring a loaded save up to date, without importing it.
package patch

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

type hook struct{ apply func(*ecs.World) []string }

// Set gives a world the function that [Apply] runs.
func Set(w *ecs.World, apply func(*ecs.World) []string) { store.Local[hook](store.Of(w)).apply = apply }

// Apply has the world's levels follow their files, and returns the paths of those that had changed.
func Apply(w *ecs.World) []string {
	if h := store.Local[hook](store.Of(w)); h.apply != nil {
		return h.apply(w)
	}
	return nil
}
