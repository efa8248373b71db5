package systems_test

import (
	"slices"
	"testing"
	"time"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/systems"
)

var spinners = ecs.NewQuery1(ecs.Write[systems.Transform]())

// BenchmarkHundredThousandInstances times what the engine does on the CPU in a frame: interpolating,
// and culling and batching for a view that sees most of the instances. It reports that as a multiple
// of copying their transforms, without and with what a tick spends on keeping their history.
func BenchmarkHundredThousandInstances(b *testing.B) {
	for _, name := range []string{"moving", "static"} {
		b.Run(name, func(b *testing.B) {
			const count = 100_000
			s, cube := newStudio(b, 60), systems.Mesh{Asset: assets.Box(1, 1, 1)}
			from, to := make([]systems.Transform, count), make([]systems.Transform, count)
			for i := range from {
				from[i] = systems.At(float64(i%50-25)*2, float64(i/50%40-20)*2, -40-float64(i/2000)*2)
				s.Spawn(from[i], cube)
			}
			s.SpawnVisual(systems.At(0, 0, 0), systems.Camera{})
			var game time.Duration
			if turn := geom.Euler(0.02, 0.01, 0); name == "moving" {
				s.onTick = func() {
					start := time.Now()
					spinners.Each(s.World, func(_ ecs.Entity, t *systems.Transform) {
						t.Rotation, t.Position.Y = turn.Mul(t.Rotation), t.Position.Y+0.001
					})
					game = time.Since(start)
				}
			}
			q := instances.Query{PlaneCount: 6, Layers: 1}
			for i, n := range []geom.Vec3{{X: 1, Z: -1}, {X: -1, Z: -1}, {Y: 1, Z: -0.58}, {Y: -1, Z: -0.58}, {Z: -1}} {
				q.Planes[i] = instances.NewPlane(n.Normalize(), geom.Vec3{}, 0)
			}
			q.Planes[5] = instances.NewPlane(geom.V(0, 0, 1), geom.Vec3{}, 5000)
			table, visible := (*instances.Table)(&s.list.Instances), instances.Visible{}
			s.run(3, 60, nil)
			revision, changed := table.Refresh(), 0
			var ticks, frames, copies []time.Duration
			for b.Loop() {
				tick := time.Now()
				s.schedule.RunTick(s.World)
				start := time.Now()
				s.list.Reset()
				s.schedule.RunFrame(s.World, 1.0/60, 0.5, always)
				since := revision
				revision, changed = table.Refresh(), 0
				for first, end := table.Changed(since, 0); first < end; first, end = table.Changed(since, end) {
					changed += end - first
				}
				visible.Reset()
				table.Cull(&q, &visible)
				middle := time.Now()
				copy(to, from)
				ticks, frames, copies = append(ticks, start.Sub(tick)-game), append(frames, middle.Sub(start)), append(copies, time.Since(middle))
			}
			median := func(times []time.Duration) float64 {
				slices.Sort(times)
				return times[len(times)/2].Seconds() * 1000
			}
			b.ReportMetric(median(frames), "frame-ms")
			b.ReportMetric(median(copies), "copy-ms")
			b.ReportMetric(median(frames)/median(copies), "x-copy")
			b.ReportMetric((median(ticks)+median(frames))/median(copies), "x-copy-with-history")
			b.ReportMetric(float64(changed), "uploaded")
			b.ReportMetric(float64(len(visible.Slots)), "visible")
		})
	}
}
