package ecs_test

import (
	"slices"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
)

const population = 100_000

func crowd() (*ecs.World, []ecs.Entity) {
	w := ecs.NewWorld()
	w.SpawnBatch(population, nil, Position{}, Velocity{1, 2, 3})
	return w, slices.Collect(movers.Entities(w))
}

func perEntity(b *testing.B, work func()) {
	work()
	b.ReportAllocs()
	for b.Loop() {
		work()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/population, "ns/entity")
}

func moveByQuery(w *ecs.World) {
	movers.Each(w, func(_ ecs.Entity, p *Position, v *Velocity) {
		p.X += v.X
		p.Y += v.Y
		p.Z += v.Z
	})
}

func moveSlices(_ []ecs.Entity, positions []Position, velocities []Velocity) {
	for i := range positions {
		p, v := &positions[i], &velocities[i]
		p.X += v.X
		p.Y += v.Y
		p.Z += v.Z
	}
}

func BenchmarkIterate(b *testing.B) {
	w, _ := crowd()
	var positions []Position
	var velocities []Velocity
	movers.Slices(w, func(_ []ecs.Entity, p []Position, v []Velocity) { positions, velocities = p, v })
	b.Run("query", func(b *testing.B) { perEntity(b, func() { moveByQuery(w) }) })
	b.Run("columns", func(b *testing.B) { perEntity(b, func() { movers.Slices(w, moveSlices) }) })
	b.Run("slices", func(b *testing.B) { perEntity(b, func() { moveSlices(nil, positions, velocities) }) })
}

var sink float32

func BenchmarkGetInRandomOrder(b *testing.B) {
	w, entities := crowd()
	r := geom.NewRand(1)
	for i := range entities {
		j := r.IntN(i + 1)
		entities[i], entities[j] = entities[j], entities[i]
	}
	b.Run("get", func(b *testing.B) { perEntity(b, func() { sink = sumByGet(w, entities) }) })
	b.Run("lookup", func(b *testing.B) { perEntity(b, func() { sink = sumByLookup(w, entities) }) })
}

func sumByGet(w *ecs.World, entities []ecs.Entity) (sum float32) {
	for _, e := range entities {
		sum += ecs.Get[Position](w, e).X
	}
	return sum
}

func sumByLookup(w *ecs.World, entities []ecs.Entity) (sum float32) {
	positions := ecs.NewLookup[Position](w)
	for _, e := range entities {
		sum += positions.Get(e).X
	}
	return sum
}

func BenchmarkSpawnThenDespawn(b *testing.B) {
	w, entities := ecs.NewWorld(), make([]ecs.Entity, population)
	perEntity(b, func() {
		for i := range entities {
			entities[i] = ecs.Spawn2(w, Position{}, Velocity{1, 2, 3})
		}
		for _, e := range entities {
			w.Despawn(e)
		}
	})
}

func BenchmarkAddThenRemove(b *testing.B) {
	w, entities := crowd()
	perEntity(b, func() {
		for _, e := range entities {
			ecs.Set(w, e, Health{1})
		}
		for _, e := range entities {
			ecs.Remove[Health](w, e)
		}
	})
}
