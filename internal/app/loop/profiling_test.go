package loop_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/app/tracefile"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

// planted is a game on a scripted clock, whose systems say how long they take.
type planted struct {
	*takt.App
	loop   *loop.Loop
	now    time.Duration
	output bytes.Buffer
}

func plant() *planted {
	p := &planted{App: takt.New()}
	p.loop = loop.Of(p.App)
	p.loop.Recorder, p.loop.Stderr = profile.NewRecorder(func() time.Duration { return p.now }), &p.output
	p.World().SetProfiler(p.loop.Recorder)
	p.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20))
		w.Spawn(systems.At(0, 40, 0), systems.Box(1, 1, 1), systems.Dynamic())
	})
	p.FixedUpdate(p.spend(2), ecs.Named("steady"))
	return p
}

func (p *planted) spend(ms time.Duration) func(*ecs.World) {
	return func(*ecs.World) { p.now += ms * time.Millisecond }
}

func (p *planted) run(args ...string) error {
	return p.Run(append([]string{"--headless", "--workers", "1"}, args...)...)
}

func statusOf(err error) int {
	if status, ok := errors.AsType[*loop.StatusError](err); ok {
		return status.Status
	}
	return 0
}

func TestASlowSystemFailsTheBudgetAndIsNamed(t *testing.T) {
	for budget, want := range map[string]int{
		"16.7ms": 0, "10ms": 3, "update=8ms": 3, "slow=8ms,tick=1s": 3, "update/slow=10ms": 0, "tick=3ms": 0, "slwo=1ms": 2, "16": 2, "-1ms": 2,
	} {
		p := plant()
		p.Update(p.spend(9), ecs.Named("slow"))
		err := p.run("--ticks", "20", "--budget", budget)
		if statusOf(err) != want || (err == nil) != (want == 0) || want == 3 && !strings.Contains(err.Error(), `update "slow" took 9.00 ms`) {
			t.Errorf("--budget %s: %v", budget, err)
		}
	}
}

func TestABudgetThatOnlyTheFirstFramesBreakSaysSo(t *testing.T) {
	for ticks, want := range map[string]int{"60": 3, "200": 0} {
		p := plant()
		p.FixedUpdate(func(w *ecs.World) {
			if p.loop.Frames < 2 {
				p.spend(50)(w)
			}
		})
		if err := p.run("--ticks", ticks, "--budget", "tick=4ms"); statusOf(err) != want || want == 3 && !strings.Contains(err.Error(), "the first two frames") {
			t.Errorf("%s ticks: %v", ticks, err)
		}
	}
}

func TestATimeForAnAmountIsExplained(t *testing.T) {
	if err := plant().run("--ticks", "1", "--budget", "draws=5ms"); statusOf(err) != 2 || !strings.Contains(err.Error(), "not a time") {
		t.Error(err)
	}
}

func TestABudgetInCodeWarnsButFailsOnlyWithTheFlag(t *testing.T) {
	for args, want := range map[string]int{"--ticks 10": 0, "--ticks 10 --budget 1s": 3} {
		p, heard := plant(), 0
		p.Budget("steady", time.Millisecond)
		p.OnOverrun(func(profile.Overrun) { heard++ })
		if err := p.run(strings.Fields(args)...); statusOf(err) != want || heard != 8 || strings.Count(p.output.String(), "warning") != 1 {
			t.Errorf("%s: %v after %d overruns\n%s", args, err, heard, &p.output)
		}
	}
}

func TestTicksNearRealTimeAreWarnedOfOnce(t *testing.T) {
	p := plant()
	p.FixedUpdate(p.spend(13), ecs.Named("heavy"))
	if err := p.run("--ticks", "400", "--budget", "1s"); err != nil || strings.Count(p.output.String(), "90% of real time") != 1 {
		t.Errorf("%v\n%s", err, &p.output)
	}
}

var explode = input.NewCommand[int]("explode")

func TestASpikeIsCapturedAndReproduced(t *testing.T) {
	dir, spikes := t.TempDir(), 0
	game := func() *planted {
		p := plant()
		p.FixedUpdate(func(w *ecs.World) {
			for _, size := range explode.Read(w) {
				p.spend(time.Duration(size))(w)
				w.Spawn(systems.At(0, 3, 0), systems.Sphere(1), systems.Dynamic())
				spikes++
			}
		}, ecs.Named("explosion"))
		return p
	}
	// The spike comes of input, and is the first of three ticks in its frame.
	live, plain := game(), game()
	for _, p := range []*planted{live, plain} {
		p.Update(func(w *ecs.World) {
			if w.Tick() == 300 {
				p.Fail(explode.Send(w, 40))
			}
		})
	}
	args := []string{"--ticks", "330", "--frame-times", "50"}
	if err := errors.Join(plain.run(args...), live.run(append(args, "--capture", dir)...)); err != nil {
		t.Fatal(err)
	}
	overruns := live.loop.Report().Overruns
	if len(overruns) != 1 || overruns[0].Culprit != "explosion" || overruns[0].CulpritMs != 40 || live.World().Hash() != plain.World().Hash() {
		t.Fatalf("the overruns are %+v, or capturing changed the game", overruns)
	}
	base := filepath.Join(dir, fmt.Sprint("frame-", overruns[0].Frame))
	trace, err := tracefile.Open(base + ".json")
	if err != nil || trace.Labels[trace.Worst(trace.Rows())[0].Label].Name != "explosion" {
		t.Fatalf("the captured trace blames another: %v", err)
	}

	again := game()
	spikes = 0
	if err := again.run("--reproduce", base+".takt", "--ticks", "25"); err != nil {
		t.Fatal(err)
	}
	if r := again.loop.Report(); spikes != 25 || r.TickMs.Mean != 42 || again.World().Tick() != 301 {
		t.Errorf("%d spikes, of %v ms, ending on tick %d", spikes, r.TickMs.Mean, again.World().Tick())
	}
	if _, err := os.Stat(base + ".pprof"); err != nil {
		t.Error(err)
	}
}

var garbage [][]byte

func TestAllocationsAreAttributedToTheirSystem(t *testing.T) {
	p := plant()
	garbage = make([][]byte, 3)
	p.Update(func(*ecs.World) {
		for i := range garbage {
			garbage[i] = make([]byte, 1024)
		}
	}, ecs.Named("litter"))
	if err := p.run("--ticks", "100", "--allocs"); err != nil {
		t.Fatal(err)
	}
	const stray = 10 // by the runtime's own goroutines
	for _, s := range p.loop.Report().Systems {
		if want, checked := map[string]uint64{"litter": 300, "steady": 0}[s.Name]; checked &&
			(s.Allocs.Calls != 100 || s.Allocs.Objects-want > stray || s.Allocs.Bytes < 1024*want) {
			t.Errorf("%s allocated %+v", s.Name, *s.Allocs)
		}
	}
}

func TestAHeavyRenderPassIsNamed(t *testing.T) {
	const heavy = `vec3 post(vec2 uv) { vec3 c = vec3(0); for (int i = 0; i < 600; i++) c += sceneColor(uv + sin(c.xy + float(i))); return c / 600.0; }`
	app := takt.New(takt.Assets(fstest.MapFS{"heavy.glsl": {Data: []byte(heavy)}}))
	loop.Of(app).Stderr = io.Discard
	app.Setup(func(w *ecs.World) {
		shader, err := systems.Assets(w).Shader("heavy.glsl").Wait()
		app.Fail(err)
		w.SpawnVisual(systems.At(0, 0, 5), systems.Camera{Post: []draw.PostPass{{Shader: shader}}})
	})
	err := app.Run("--offscreen", "--size", "128x128", "--frames", "8", "--budget", "1ms")
	if err != nil && strings.Contains(err.Error(), "CGO_ENABLED") {
		t.Skip(err)
	}
	if overruns := loop.Of(app).Report().Overruns; statusOf(err) != 3 || overruns[0].Culprit != "post" || overruns[0].Bound != "the GPU" {
		t.Errorf("%v\n%+v", err, overruns)
	}
}

func TestExportsNameTheSystems(t *testing.T) {
	dir, p := t.TempDir(), plant()
	p.Update(func(*ecs.World) {
		for start := time.Now(); time.Since(start) < 25*time.Millisecond; { // long enough to be sampled
		}
	}, ecs.Named("spinner"))
	path := func(name string) string { return filepath.Join(dir, name) }
	if err := p.run("--ticks", "16", "--trace", path("t.json"), "--cpuprofile", path("cpu"), "--exectrace", path("exec")); err != nil {
		t.Fatal(err)
	}
	trace, err := tracefile.Open(path("t.json"))
	if err != nil || len(trace.Frames) != 16 || !slices.ContainsFunc(trace.Rows(), func(r tracefile.Row) bool { return r.Name == "steady" && r.Max == 2 }) {
		t.Errorf("the trace lacks frames or systems: %v", err)
	}
	cpu, _ := os.ReadFile(path("cpu"))
	unzipped, err := gzip.NewReader(bytes.NewReader(cpu))
	if err != nil {
		t.Fatal(err)
	}
	cpu, _ = io.ReadAll(unzipped)
	exec, _ := os.ReadFile(path("exec"))
	if !bytes.Contains(cpu, []byte("spinner")) || !bytes.Contains(exec, []byte("spinner")) {
		t.Error("the CPU profile or the execution trace does not name the system")
	}
	if err := plant().run("--ticks", "1", "--trace", filepath.Join(path("cpu"), "t.json")); err == nil {
		t.Error("a trace that cannot be written is no error")
	}
}
