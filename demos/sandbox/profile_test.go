package sandbox_test

import (
	"testing"
	"time"

	"github.com/takt3d/takt/demos/sandbox"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/takttest"
)

// BenchmarkProfilingCost sets ten seconds of the sandbox against the same frames' profiling
// with no game: every span, and the work between frames. Timing the game with and
// without profiling cannot show it, as two runs differ by more.
func BenchmarkProfilingCost(b *testing.B) {
	const frames = 600
	app := sandbox.New()
	game, recorder := takttest.Start(b, app, "--workers", "1"), loop.Of(app).Recorder
	var cursor uint64
	recorder.Read(nil, 0, &cursor)
	var spans []profile.Record
	for range frames {
		game.Ticks(1)
		spans = recorder.Read(spans, 0, &cursor)
	}
	monitor, collector := perf.NewMonitor(profile.NewRecorder(nil), time.Second), new(perf.Collector)
	for b.Loop() {
		for _, s := range spans {
			if monitor.Recorder.Begin(s.Label).End(); s.Label == perf.FrameLabel {
				monitor.EndFrame(collector.Sample(monitor.Recorder))
			}
		}
	}
	cost, tick := float64(b.Elapsed())/float64(b.N)/frames, float64(recorder.Stats(perf.TickLabel).Mean)
	b.ReportMetric(float64(len(spans))/frames, "spans/frame")
	b.ReportMetric(cost, "ns/frame")
	b.ReportMetric(tick, "ns/tick")
	b.ReportMetric(100*cost/tick, "%-of-tick")
}
