//go:build cgo

package topple

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/takttest"
)

func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // it fails only for wrong arguments
	return time.Duration(now.Nano())
}

// timedFrame is the main thread's CPU time in a frame, less that in the spans where the rasteriser works.
type timedFrame struct {
	number int
	engine time.Duration
	parts  string
}

// playWholeGame has the bot clear every level, with its rewinds and replays, and start the first again.
// It also returns how many shaders were compiled for a frame that was being shown.
func playWholeGame(b *testing.B) (frames []timedFrame, lateShaders int64) {
	g, recorder := newGame(), profile.NewRecorder(threadTime)
	loop.Of(g.app).Recorder = recorder
	g.app.World().SetProfiler(recorder)
	game := takttest.Start(b, g.app, "--bot", "--offscreen", "--size", "96x54", "--quality", "lowest", "--workers", "1", "--audio-out", b.TempDir()+"/heard.wav")
	game.Ticks(2) // the window is not shown until the first is drawn
	var spans []profile.Record
	var cursor uint64
	recorder.Read(nil, 0, &cursor)
	for seen := 0; seen < len(rules.Levels)-1 || roundOf(game.World).Level > 0 || roundOf(game.World).Age(game.World) < 1; {
		game.Ticks(1)
		seen, spans = max(seen, roundOf(game.World).Level), recorder.Read(spans[:0], 0, &cursor)
		const notable = 300 * time.Microsecond
		frame := timedFrame{number: len(frames) + 2}
		for _, s := range spans {
			switch category, name, took := s.Label.Category(), s.Label.Name(), s.End-s.Start; {
			case s.Label == loop.FrameLabel:
				frame.engine += took
			case category == "render" && name == "compile shader":
				lateShaders++
				b.Logf("frame %d compiled a shader", frame.number)
			case category == "render" && (name == "submit" || name == "wait for GPU" || name == "rehearse"):
				frame.engine -= took
			case category != "loop" && category != "stage" && took > notable:
				frame.parts += fmt.Sprintf("; %s %.1f", name, took.Seconds()*1e3)
			}
		}
		frames = append(frames, frame)
	}
	return frames, lateShaders
}

// BenchmarkWholeGameHitches fails if the engine's CPU time in any frame is over 3 medians and over 4 ms. The game
// is the same each time, so with -benchtime 3x each frame counts at its best, which takes out a busy machine's noise.
func BenchmarkWholeGameHitches(b *testing.B) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	byTime := func(x, y timedFrame) int { return cmp.Compare(x.engine, y.engine) }
	var best []timedFrame
	var lateShaders int64
	for b.Loop() {
		frames, late := playWholeGame(b)
		b.Logf("the worst of this game: %+v", slices.MaxFunc(frames, byTime))
		for i := range best {
			frames[i] = slices.MinFunc([]timedFrame{frames[i], best[i]}, byTime)
		}
		best, lateShaders = frames, max(lateShaders, late)
	}
	slices.SortFunc(best, byTime)
	median, worst := best[len(best)/2].engine, best[len(best)-1].engine
	b.Logf("%d frames, median %v; the worst are %v", len(best), median, best[len(best)-24:])
	b.ReportMetric(median.Seconds()*1e3, "median-ms")
	b.ReportMetric(worst.Seconds()*1e3, "worst-ms")
	if worst > max(3*median, 4*time.Millisecond) || lateShaders > 0 {
		b.Errorf("the worst frame took %v, and %d shaders were compiled late", worst, lateShaders)
	}
}

func (f timedFrame) String() string {
	return fmt.Sprintf("\nframe %d: %v%s", f.number, f.engine, f.parts)
}
