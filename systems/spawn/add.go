// Package spawn makes and removes entities over time: prefabs, spawners and lifetimes.
package spawn

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/scene/form"
)

// Add adds spawners and lifetimes.
func Add(s *ecs.Schedule) {
	s.Add(ecs.FixedUpdate, expireLifetimes, ecs.Named("lifetimes"), ecs.Early())
	s.Add(ecs.FixedUpdate, runSpawners, ecs.Named("spawners"), ecs.Early())
	s.Add(ecs.Update, expireVisualLifetimes, ecs.Named("lifetimes"), ecs.Early())
}

func init() {
	ecs.Register[Spawned]()
	form.Component[Lifetime]("lifetime")
	form.Component[Spawner]("spawner")
	codec.Check(func(r *codec.Reader, p *codec.Parts) {
		if s := codec.Part[Spawner](p); s != nil {
			r.Prefab(s.Prefab)
		}
	})
}
