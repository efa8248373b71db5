package rig

import (
	"maps"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

type cache struct {
	rigs  map[*assets.Model]*cached
	swept uint64
}

type cached struct {
	*Rig
	used uint64
}

// idle is the ticks and frames after which a rig that nobody has asked for is dropped, with its model and clips.
const idle = 3600

// Of returns a world's rig of a model. It compiles and caches.
func Of(w *ecs.World, m *assets.Model) *Rig {
	s := store.Of(w)
	c, now := store.Local[cache](s), s.Tick+s.Frames
	if now-c.swept > idle { // also after a jump back
		maps.DeleteFunc(c.rigs, func(_ *assets.Model, r *cached) bool { return max(now, r.used)-min(now, r.used) > idle })
		c.swept = now
	}
	r := c.rigs[m]
	if r == nil {
		if c.rigs == nil {
			c.rigs = map[*assets.Model]*cached{}
		}
		r = &cached{Rig: New(m)}
		c.rigs[m] = r
	}
	r.used = now
	return r.Rig
}
