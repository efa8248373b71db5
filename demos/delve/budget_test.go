//go:build cgo

package delve

import (
	"flag"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/systems"
)

// BenchmarkRollbackFrame has four bots fight 100 foes. Each frame goes back 8 ticks and runs them again, with a snapshot and a
// hash as a match takes, and then runs a new tick and all frame systems. The renderer's time is given apart: it draws 32×18 pixels.
func BenchmarkRollbackFrame(b *testing.B) {
	const foes, depth = 100, 8
	g, game := arena(b, 4, "--bot", "--offscreen", "--size", "32x18", "--quality", "lowest", "--mute", "--workers", "1")
	w, l := game.World, loop.Of(g.app)
	var past [depth]ecs.Snapshot
	var frames, draws []time.Duration
	for n := -200; n < 0 || b.Loop(); n++ {
		for i := rules.Foes.Count(w); i < foes; i++ {
			kind := [...]string{"goblin", "goblin", "goblin", "goblin", "goblin", "goblin", "archer", "archer", "goblin", "ogre"}[w.Rand().IntN(10)]
			w.Spawn(systems.At(w.Rand().Range(-8, 8), 0, w.Rand().Range(-14, -6)), rules.Foe{Kind: kind, Awake: true})
		}
		for player := range rules.MaxHeroes {
			healthOf(w, player).Points = 100
		}
		start := time.Now()
		w.Snapshot(&past[0])
		for i := range depth {
			l.Schedule.RunTick(w)
			w.Snapshot(&past[max(i, 1)])
		}
		w.Hash()
		w.Restore(&past[0])
		game.Ticks(1)
		if drawn := l.Profiling.Monitor.Frame(l.Profiling.Monitor.Frames - 1); n >= 0 {
			frames, draws = append(frames, time.Since(start)-drawn.Submit-drawn.GPU), append(draws, drawn.Submit)
		}
	}
	slices.Sort(frames)
	slices.Sort(draws)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(frames[len(frames)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(frames[len(frames)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(draws[len(draws)/2].Seconds()*1000, "draw-ms")
}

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
