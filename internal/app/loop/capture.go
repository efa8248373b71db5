package loop

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/platform/page"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/profile"
)

const (
	maxSpikeCaptures  = 20 // in a run
	defaultCaptureDir = "captures"
	// Without --ticks or --frames, --reproduce runs for so long, and at least so many times.
	reproduceTime, reproduceTicks = 3 * time.Second, 5
)

type flightRecorder struct {
	past   perf.Past // in use with --capture
	spiked bool      // in this frame
	spikes int
}

func (l *Loop) startFlightRecorder() error {
	p := &l.Profiling
	if p.capture == "" {
		return nil
	}
	l.keepPast()
	return os.MkdirAll(p.capture, 0o755)
}

// keepPast has Tick keep the last seconds of input, and the state before them.
func (l *Loop) keepPast() {
	past := &l.Profiling.flight.past
	past.World = l.World
	past.Settle()
}

func (l *Loop) updateFlightRecorder() {
	p := &l.Profiling
	f := &p.flight
	f.past.Time(p.Monitor.Ticks)
	if l.Tools.WantsCapture {
		l.Tools.WantsCapture = false
		l.writeCapture(f.past.Len())
	} else if f.spiked && f.spikes < maxSpikeCaptures {
		f.spikes++
		l.writeCapture(len(p.Monitor.Ticks))
	}
	f.spiked = false
	if f.past.World != nil {
		f.past.Settle()
	}
}

// writeCapture writes a trace of the last seconds, and if it can, a recording that ends
// with the slowest of the last so many ticks.
func (l *Loop) writeCapture(ticks int) {
	p, dir := &l.Profiling, cmp.Or(l.Profiling.capture, defaultCaptureDir)
	base := filepath.Join(dir, fmt.Sprintf("frame-%d", p.Monitor.Frames-1))
	for first, n := base, 2; exists(base + ".json"); n++ { // an earlier run's spike may never come again
		base = fmt.Sprintf("%s-%d", first, n)
	}
	note, err := "wrote "+base+".json, for takt profile", os.MkdirAll(dir, 0o755)
	if err == nil {
		err = atomicfile.Write(base+".json", func(w io.Writer) error {
			return perf.NewTrace(p.Monitor, l.Config.Title, w).Close(p.marks, l.Tools.Costs...)
		})
	}
	if err == nil && p.flight.past.Len() > 0 {
		note += ", and " + base + ".takt, for --reproduce"
		err = atomicfile.Write(base+".takt", func(w io.Writer) error { return p.flight.past.Write(w, ticks) })
	}
	if err != nil {
		note = "cannot capture: " + err.Error()
	}
	for _, path := range []string{base + ".json", base + ".takt"} {
		if exists(path) {
			page.Offer(path)
		}
	}
	fmt.Fprintln(l.Stderr, note)
	l.Tools.Notify(note)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// repeater is the driver of --reproduce. Each frame runs a recording's last tick from the state before it.
type repeater struct {
	player  *recording.Player
	before  ecs.Snapshot
	tick    uint64
	ticks   int64
	started time.Time
}

func (l *Loop) startReproducing() error {
	p := &l.Profiling
	if l.Flags.Replay != "" || l.Flags.Record != "" || l.Flags.Load != "" || p.capture != "" {
		return Usagef("--reproduce brings its own state and repeats one tick; drop --replay, --record, --load and --capture")
	}
	file, err := recording.Open(p.reproduce)
	if err != nil {
		return err
	}
	if file.Steps == 0 {
		return fmt.Errorf("%s holds no tick to reproduce; make one with --capture", p.reproduce)
	}
	player, err := recording.NewPlayer(file, l.World, l.Schedule)
	if err != nil {
		return err
	}
	if player.Inexact != nil {
		l.Warn(fmt.Errorf("%s may not repeat exactly, as %w", p.reproduce, player.Inexact))
	}
	l.World.SetProfiler(nil) // the ticks that lead up to it are not what is measured
	err = player.Seek(file.Steps - 1)
	l.World.SetProfiler(l.Recorder)
	if err != nil {
		return err
	}
	r := &repeater{player: player, tick: l.World.Tick(), started: time.Now()}
	l.World.Snapshot(&r.before)
	l.Driver = r
	p.cpuProfile = cmp.Or(p.cpuProfile, strings.TrimSuffix(p.reproduce, ".takt")+".pprof")
	l.AfterFrame = append(l.AfterFrame, func() error {
		if !l.Done() {
			r.rewind(l)
		}
		return nil
	})
	return nil
}

func (r *repeater) rewind(l *Loop) {
	if r.player.Done() {
		l.World.Restore(&r.before)
		r.player.Step--
	}
}

func (r *repeater) Advance(l *Loop, _ int) error {
	r.rewind(l)
	r.ticks, l.Alpha = r.ticks+1, 1
	return r.player.Advance(l.tick)
}

func (r *repeater) Ticks(*Loop) int64 { return r.ticks }

func (r *repeater) Done(l *Loop) bool {
	if l.Flags.Ticks >= 0 || l.Flags.Frames >= 0 {
		return l.Flags.Ticks >= 0 && r.ticks >= l.Flags.Ticks
	}
	return r.ticks >= reproduceTicks && time.Since(r.started) > reproduceTime
}

func (r *repeater) printSummary(l *Loop, w io.Writer) {
	slowest, most := "", time.Duration(0)
	for _, stage := range budgetStages {
		for _, name := range l.Schedule.Systems(stage) {
			if took := l.Recorder.Stats(profile.NewLabel(stage.String(), name)).P50; took > most {
				slowest, most = name, took
			}
		}
	}
	fmt.Fprintf(w, "tick %d ran %d times, in %.2f ms at the median; the slowest system is %q, at %.2f ms\n",
		r.tick, r.ticks, ms(l.Recorder.Stats(TickLabel).P50), slowest, ms(most))
	fmt.Fprintf(w, "see its code with: go tool pprof -top %s\n", l.Profiling.cpuProfile)
}
