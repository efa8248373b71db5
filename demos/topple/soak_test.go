//go:build cgo

package topple

import (
	"flag"
	"runtime"
	"testing"
	"time"

	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/profile"
)

var soak = flag.Duration("soak", 0, "the game time that the soak test lasts, such as 30m; the shortest is two laps of the levels")

type usage struct {
	heapKB, goroutines, glObjects int
}

// It measures at the same place in each lap of the levels, and compares with the first, by when all has been loaded.
func TestHeapGoroutinesAndGLObjectsStayFlat(t *testing.T) {
	const frame = 250 * time.Millisecond
	_, game := launch(t, "--bot", "--offscreen", "--size", "48x32", "--quality", "lowest", "--mute")
	var laps []usage
	for played, level := time.Duration(0), 0; played < *soak || len(laps) < 2; played += frame {
		if played > *soak+20*time.Minute {
			t.Fatalf("the bot is stuck at %+v", *roundOf(game.World))
		}
		game.Frame(frame)
		was := level
		if level = roundOf(game.World).Level; was != len(rules.Levels)-1 || level != 0 {
			continue
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // The first only moves what pools hold.
		runtime.ReadMemStats(&memory)
		now := usage{int(memory.HeapAlloc >> 10), runtime.NumGoroutine(), int(game.World.Profiler().Count(profile.NewCounter("GL objects")))}
		laps = append(laps, now)
		t.Logf("after %v and %d rounds: %+v", played, roundOf(game.World).Number-1, now)
		if first := laps[0]; now.heapKB > first.heapKB*5/4 || now.goroutines > first.goroutines+2 || now.glObjects > first.glObjects*11/10 || now.glObjects == 0 {
			t.Fatalf("it has grown from %+v", first)
		}
	}
}
