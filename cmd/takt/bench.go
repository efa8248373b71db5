package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/cmd/takt/internal/benchscene"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/systems"
)

type benchCommand struct {
	Scenes   []string `arg:"" optional:"" name:"scene" help:"Any of pyramid, pyramids, net, pile, terrain, city, rocks, barrels, furniture, drum, logs and ragdolls. The default is all."`
	Workers  []int    `help:"Worker counts to time, such as 1,2,4. The default is one, then one for each core."`
	Scale    float64  `default:"1" help:"Multiplies the bodies of pyramids, pile and city."`
	Seed     uint32   `default:"1" help:"Varies the shapes and places in rocks, barrels, furniture, drum, logs and ragdolls."`
	Queries  bool     `help:"Time rays, casts, overlaps and characters instead of ticks, in terrain, pile and city."`
	Runs     int      `default:"1" help:"Times each scene this often, and reports the median run."`
	Rollback bool     `help:"Also time a hash, a snapshot and a restore after each tick."`
	JSON     bool     `name:"json" help:"Print JSON instead of a table."`
}

// benchStages are the spans that make up a physics tick.
var benchStages = []string{"pairs", "contacts", "islands", "solve", "bounds"}

type benchResult struct {
	Scene         string             `json:"scene"`
	Bodies        int                `json:"bodies"`
	Workers       int                `json:"workers"`
	Ticks         int                `json:"ticks"`
	Hash          string             `json:"hash"`
	TickMs        loop.Milliseconds  `json:"tick_ms"`
	StageMs       map[string]float64 `json:"stage_ms"`
	RollbackMs    map[string]float64 `json:"rollback_ms,omitempty"`
	AllocsPerTick float64            `json:"allocs_per_tick"`
	Quality       map[string]float64 `json:"quality"`
	figures       []benchscene.Figure
}

func (c *benchCommand) Run() error {
	progress := io.Discard
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		progress = os.Stderr
	}
	return c.run(os.Stdout, progress)
}

func (c *benchCommand) check() error {
	names := benchscene.Names
	if c.Queries {
		names = benchscene.QueryNames
	}
	if c.Queries && (c.Rollback || len(c.Workers) > 0) {
		return loop.Usagef("--queries times single calls on one thread, so it does not go with --rollback or --workers")
	}
	if len(c.Scenes) == 0 {
		c.Scenes = names
	}
	if len(c.Workers) == 0 {
		c.Workers = slices.Compact([]int{1, min(runtime.GOMAXPROCS(0), pool.MaxWorkers)})
	}
	for _, name := range c.Scenes {
		if !slices.Contains(names, name) {
			return loop.Usagef("there is no scene %q to time; the scenes are %s", name, strings.Join(names, ", "))
		}
	}
	if c.Runs < 1 || slices.Min(c.Workers) < 1 || slices.Max(c.Workers) > pool.MaxWorkers {
		return loop.Usagef("--runs must be at least 1, and --workers from 1 to %d", pool.MaxWorkers)
	}
	return nil
}

func (c *benchCommand) run(out, progress io.Writer) error {
	if err := c.check(); err != nil {
		return err
	}
	if c.Queries {
		return c.runQueries(out, progress)
	}
	var results []benchResult
	bar := progressBar{out: progress, total: len(c.Scenes) * len(c.Workers) * c.Runs}
	if c.Rollback {
		bar.total *= 2
	}
	for _, name := range c.Scenes {
		scene, err := benchscene.New(name, c.Scale, c.Seed)
		if err != nil {
			return loop.Usagef("--%v", err)
		}
		runs := make([][]benchResult, len(c.Workers))
		for range c.Runs { // interleaved, so that a machine's drift falls on every worker count alike
			for i, workers := range c.Workers {
				result, err := c.measure(scene, workers, &bar)
				if err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
				runs[i] = append(runs[i], result)
				bar.done++
			}
		}
		for _, run := range runs {
			slices.SortFunc(run, func(a, b benchResult) int { return cmp.Compare(a.TickMs.Mean, b.TickMs.Mean) })
			results = append(results, run[len(run)/2])
		}
	}
	fmt.Fprint(progress, "\r\x1b[K")
	if c.JSON {
		return errors.Join(printJSON(out, results), c.judge(results))
	}
	return errors.Join(c.print(out, results), c.judge(results))
}

func printJSON[T any](out io.Writer, results []T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(results)
}

func (c *benchCommand) measure(scene *benchscene.Scene, workers int, bar *progressBar) (benchResult, error) {
	result, err := timeScene(scene, workers, false, bar)
	if err != nil || !c.Rollback {
		return result, err
	}
	// Restoring slows the next tick, so it has a run of its own.
	bar.done++
	rolled, err := timeScene(scene, workers, true, bar)
	result.RollbackMs = rolled.RollbackMs
	if err == nil && rolled.Hash != result.Hash {
		err = errors.New("restoring snapshots changed the hash")
	}
	return result, err
}

// judge fails a run whose speed would mean nothing.
func (c *benchCommand) judge(results []benchResult) error {
	for i, r := range results {
		if i > 0 && results[i-1].Scene == r.Scene && results[i-1].Hash != r.Hash {
			return fmt.Errorf("%s: the hash with %d workers differs from that with %d", r.Scene, r.Workers, results[i-1].Workers)
		}
		for _, f := range r.figures {
			if !f.OK() && c.Scale == 1 { // the ranges are for the scenes as they are
				return fmt.Errorf("%s: %s is %.3f, but must be from %g to %g", r.Scene, f.Name, f.Value, f.Low, f.High)
			}
		}
	}
	return nil
}

func (c *benchCommand) print(out io.Writer, results []benchResult) error {
	fmt.Fprintf(out, "Milliseconds a tick, ECS included (%s/%s, %d cores)\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	stages, rollback := append(slices.Clone(benchStages), "other"), []string(nil)
	if c.Rollback {
		rollback = rollbackSteps
	}
	fmt.Fprintf(table, "scene\tbodies\tworkers\tmean\tp99\t%s\tquality\n", strings.Join(slices.Concat(stages, rollback), "\t"))
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%d\t%d\t%.3f\t%.3f\t", r.Scene, r.Bodies, r.Workers, r.TickMs.Mean, r.TickMs.P99)
		for _, stage := range stages {
			fmt.Fprintf(table, "%.3f\t", r.StageMs[stage])
		}
		for _, step := range rollback {
			fmt.Fprintf(table, "%.3f\t", r.RollbackMs[step])
		}
		var figures []string
		for _, f := range r.figures {
			figures = append(figures, fmt.Sprintf("%s %.3f", f.Name, f.Value))
		}
		fmt.Fprintln(table, strings.Join(figures, ", "))
	}
	return table.Flush()
}

type progressBar struct {
	out         io.Writer
	done, total int
	shown       time.Time
}

func (p *progressBar) show(scene string, workers int, fraction float64) {
	const width = 30
	if p.out == io.Discard || time.Since(p.shown) < 100*time.Millisecond {
		return
	}
	p.shown = time.Now()
	whole := (float64(p.done) + fraction) / float64(p.total)
	fmt.Fprintf(p.out, "\r\x1b[K[%-*s] %3.0f%%  %s, workers: %d", width, strings.Repeat("#", int(whole*width)), 100*whole, scene, workers)
}

// timeScene runs a scene as takt run --headless would.
func timeScene(scene *benchscene.Scene, workers int, rollback bool, bar *progressBar) (benchResult, error) {
	app := takt.New()
	l := loop.Of(app)
	result := benchResult{Scene: scene.Name, Bodies: len(scene.Bodies), Workers: workers, Ticks: scene.Ticks}
	var entities []ecs.Entity
	app.Setup(func(w *ecs.World) { entities = scene.Spawn(w) })
	l.OnStart = append(l.OnStart, func() error {
		runtime.GC() // so that no run pays for the garbage of the one before
		return nil
	})
	l.AfterFrame = append(l.AfterFrame, func() error {
		bar.show(scene.Name, workers, float64(l.World.Tick())/float64(scene.Ticks))
		return nil
	})
	var timer rollbackTimer
	if rollback {
		l.AfterFrame = append(l.AfterFrame, func() error { return timer.sample(l.World) })
	}
	l.OnStop = append(l.OnStop, func() error {
		report := l.Report()
		result.Hash, result.TickMs, result.AllocsPerTick = report.Hash, report.TickMs, report.AllocsPerFrame
		result.StageMs, result.Quality = map[string]float64{"other": report.TickMs.Mean}, map[string]float64{}
		for _, stage := range benchStages {
			result.StageMs[stage] = l.Recorder.Stats(profile.NewLabel("physics", stage)).Mean.Seconds() * 1e3
			result.StageMs["other"] -= result.StageMs[stage]
		}
		result.RollbackMs = timer.means()
		result.figures = scene.Quality(func(i int) geom.Vec3 { return systems.WorldTransform(l.World, entities[i]).Position })
		for _, f := range result.figures {
			result.Quality[f.Name] = f.Value
		}
		return nil
	})
	err := app.Run("--headless", "--workers", strconv.Itoa(workers), "--ticks", strconv.Itoa(scene.Ticks))
	return result, err
}

var rollbackSteps = []string{"hash", "snapshot", "restore"}

// A rollbackTimer times the calls of a rollback, each with one tick's changes to deal with.
type rollbackTimer struct {
	snapshots [2]ecs.Snapshot
	spent     [3]time.Duration
	samples   int
	started   bool
}

func (r *rollbackTimer) sample(w *ecs.World) error {
	previous, latest := &r.snapshots[0], &r.snapshots[1]
	if !r.started { // the first hash and snapshots cost the whole world
		r.started = true
		w.Hash()
		w.Snapshot(previous)
		w.Snapshot(latest)
		return nil
	}
	for i, call := range [...]func(){func() { w.Hash() }, func() { w.Snapshot(latest) }, func() { w.Restore(previous) }} {
		start := time.Now()
		call()
		r.spent[i] += time.Since(start)
	}
	r.samples++
	w.Restore(latest)
	w.Snapshot(previous)
	return nil
}

func (r *rollbackTimer) means() map[string]float64 {
	if r.samples == 0 {
		return nil
	}
	means := map[string]float64{}
	for i, step := range rollbackSteps {
		means[step] = r.spent[i].Seconds() * 1e3 / float64(r.samples)
	}
	return means
}
