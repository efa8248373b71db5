package delve

import (
	"flag"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/systems"
)

// BenchmarkRollbackFrame has four bots fight 100 foes. Each frame runs 8 ticks with a snapshot of each, goes back, and then
// runs one more tick and the update systems. In the melee nobody falls. In the massacre each that does is replaced.
func BenchmarkRollbackFrame(b *testing.B) {
	b.Run("melee", func(b *testing.B) { timeRollbacks(b, false) })
	b.Run("massacre", func(b *testing.B) { timeRollbacks(b, true) })
}

func timeRollbacks(b *testing.B, mortal bool) {
	const foes, depth, warmUp = 100, 8, 200
	g, game := arena(b, rules.MaxHeroes, "--bot")
	w := game.World
	var past [depth]ecs.Snapshot
	var frames []time.Duration
	frame := func() {
		for range foes - rules.Foes.Count(w) {
			kind := [...]string{"goblin", "goblin", "goblin", "goblin", "goblin", "goblin", "goblin", "archer", "archer", "ogre"}[w.Rand().IntN(10)]
			w.Spawn(systems.At(w.Rand().Range(-8, 8), 0, w.Rand().Range(-14, -6)), rules.Foe{Kind: kind, Awake: true})
		}
		healthy.Each(w, func(e ecs.Entity, health *rules.Health) {
			if !mortal || ecs.Has[rules.Hero](w, e) {
				health.Points = 1000
			}
		})
		start := time.Now()
		for i := range past {
			w.Snapshot(&past[i])
			g.app.Schedule().RunTick(w)
		}
		w.Hash()
		w.Restore(&past[0])
		game.Ticks(1)
		frames = append(frames, time.Since(start))
	}
	for range warmUp {
		frame()
	}
	frames = frames[:0]
	for b.Loop() {
		frame()
	}
	slices.Sort(frames)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(frames[len(frames)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(frames[len(frames)*99/100].Seconds()*1000, "p99-ms")
}

var healthy = ecs.NewQuery1(ecs.Write[rules.Health]())

var soak = flag.Duration("soak", 0, "the game time that the soak test lasts, such as 30m; the shortest is two wins")

// It measures at each win, and compares with the first, by when all has been loaded.
func TestHeapGoroutinesAndGLObjectsStayFlat(t *testing.T) {
	flags := []string{"--bot"}
	if *soak > 0 {
		flags = append(flags, "--offscreen", "--size", "32x18", "--quality", "lowest", "--mute")
	}
	_, game := launch(t, flags...)
	type usage struct{ heapKB, goroutines, glObjects int }
	var wins []usage
	for w, won := game.World, false; w.Time() < soak.Seconds() || len(wins) < 2; {
		if w.Time() > soak.Seconds()+1800 {
			t.Fatalf("the bot is stuck at %+v", *rules.RunOf(w))
		}
		ecs.Resource[systems.Screen](w).PixelWidth = 32 * int(1-min(w.Tick()/3%20, 1)) // One frame in 20 is drawn.
		game.Frame(50 * time.Millisecond)
		before := won
		if won = rules.RunOf(w).Phase == rules.Won; before || !won {
			continue
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // The first only moves what pools hold.
		runtime.ReadMemStats(&memory)
		now := usage{int(memory.HeapAlloc >> 10), runtime.NumGoroutine(), int(w.Profiler().Count(profile.NewCounter("GL objects")))}
		wins = append(wins, now)
		t.Logf("after %.0f s: %+v", w.Time(), now)
		if first := wins[0]; now.heapKB > first.heapKB*5/4 || now.goroutines > first.goroutines+2 || now.glObjects > first.glObjects*11/10 {
			t.Fatalf("it has grown from %+v", first)
		}
	}
}
