package benchscene

import (
	"math"
	"testing"
	"time"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func build(tb testing.TB, name string, scale float64) (*Scene, *physics.World, []physics.Body) {
	tb.Helper()
	scene, err := New(name, scale, 1)
	if err != nil {
		tb.Fatal(err)
	}
	world, bodies, err := scene.World()
	if err != nil {
		tb.Fatal(err)
	}
	return scene, world, bodies
}

func TestTwisterMatchesPython(t *testing.T) {
	if got := newTwister(1).float(); got != 0.13436424411240122 { // random.Random(1).random()
		t.Fatalf("the first number is %v", got)
	}
	if got := newTwister(1).normal(); math.Abs(got-1.2881847531554629) > 1e-12 { // random.Random(1).gauss(0, 1)
		t.Fatalf("the first normal number is %v", got)
	}
}

func TestScenesKeepTheirQuality(t *testing.T) {
	if testing.Short() {
		t.Skip("runs every scene in full")
	}
	for _, name := range Names {
		t.Run(name, func(t *testing.T) {
			scene, world, bodies := build(t, name, 1)
			for range scene.Ticks {
				world.Step(1.0 / 60)
			}
			for _, f := range scene.Quality(func(i int) geom.Vec3 { return world.Pose(bodies[i]).Position }) {
				if t.Logf("%s: %.4f", f.Name, f.Value); !f.OK() {
					t.Errorf("%s must be from %g to %g", f.Name, f.Low, f.High)
				}
			}
		})
	}
}

// BenchmarkScenes times the physics alone, first step included. Run it with -benchtime 1x.
func BenchmarkScenes(b *testing.B) {
	for _, name := range Names {
		for workers, label := range []string{"/1", "/2"} {
			b.Run(name+label, func(b *testing.B) {
				ticks := 0
				for b.Loop() {
					b.StopTimer()
					scene, world, _ := build(b, name, 1)
					world.SetWorkers(workers + 1)
					b.StartTimer()
					for range scene.Ticks {
						world.Step(1.0 / 60)
					}
					ticks += scene.Ticks
				}
				b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(ticks), "ms/tick")
			})
		}
	}
}

// BenchmarkRollback times a hash, a save and a restore, each after a step has changed the world.
func BenchmarkRollback(b *testing.B) {
	for _, name := range []string{"pile", "city"} {
		b.Run(name, func(b *testing.B) {
			var spent [4]time.Duration
			timed := func(i int, f func()) {
				start := time.Now()
				f()
				spent[i] += time.Since(start)
			}
			ticks := 0
			for b.Loop() {
				scene, world, _ := build(b, name, 1)
				var snapshot physics.Snapshot
				for range scene.Ticks {
					timed(0, func() { world.Step(1.0 / 60) })
					timed(1, func() { world.Hash() })
					timed(2, func() { world.Snapshot(&snapshot) })
					world.Step(1.0 / 60)
					timed(3, func() { world.Restore(&snapshot) })
				}
				ticks += scene.Ticks
			}
			for i, unit := range []string{"step-ms", "hash-ms", "save-ms", "restore-ms"} {
				b.ReportMetric(spent[i].Seconds()*1e3/float64(ticks), unit)
			}
		})
	}
}

func BenchmarkQueries(b *testing.B) {
	for _, name := range QueryNames {
		b.Run(name, func(b *testing.B) {
			scene, _, _ := build(b, name, 1)
			queries, err := scene.Queries()
			if err != nil {
				b.Fatal(err)
			}
			for _, q := range queries {
				b.Run(q.Name, func(b *testing.B) {
					for i := 0; b.Loop(); i++ {
						q.Call(i % q.Calls)
					}
				})
			}
		})
	}
}

func TestHeapsComeToRest(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes several seconds")
	}
	for name, allowed := range map[string]int{"barrels": 2, "furniture": 0, "logs": 1} {
		scene, err := New(name, 1, 1)
		if err != nil {
			t.Fatal(err)
		}
		scene.Sleep = true
		w, bodies, err := scene.World()
		if err != nil {
			t.Fatal(err)
		}
		for range 1200 {
			w.Step(1.0 / 60)
		}
		moving := 0
		for _, b := range bodies {
			if v, _ := w.Velocity(b); v.Len() > 0.05 {
				moving++
			}
		}
		if moving > allowed {
			t.Errorf("%s: after 20 s, %d bodies still move, of %d allowed", name, moving, allowed)
		}
	}
}
