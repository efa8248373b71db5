package systems_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

type drift struct{ Speed float64 }

var drifting = ecs.NewQuery2(ecs.Write[systems.Transform](), ecs.Read[drift]())

// BenchmarkPopulation times a tick, with its history, and a frame that blends every moving entity.
func BenchmarkPopulation(b *testing.B) {
	for _, n := range []struct{ moving, still int }{{1000, 0}, {1000, 1_000_000}, {10_000, 0}, {100_000, 0}, {1_000_000, 0}} {
		b.Run(fmt.Sprintf("moving=%d/still=%d", n.moving, n.still), func(b *testing.B) {
			app, sum := takt.New(), 0.0
			app.Setup(func(w *ecs.World) {
				w.SpawnBatch(n.still, nil, systems.At(0, 0, 0))
				w.SpawnBatch(n.moving, nil, systems.At(0, 0, 0), drift{1})
			})
			app.FixedUpdate(func(w *ecs.World) {
				dt := w.Dt()
				drifting.Each(w, func(_ ecs.Entity, t *systems.Transform, d *drift) { t.Position.X += d.Speed * dt })
			})
			app.Update(func(w *ecs.World) {
				for e := range drifting.Entities(w) {
					sum += systems.Drawn(w, e).Position.X
				}
			})
			game := takttest.Start(b, app)
			game.Ticks(3)
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			for b.Loop() {
				game.Ticks(1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n.moving), "ns/moving")
			b.ReportMetric(float64(memory.HeapAlloc)/float64(n.moving+n.still), "B/entity")
		})
	}
}
