// Package loop runs a game: it turns frames into ticks, and joins the world to a
// display. Package takt is its public face, and replay, netplay and the profiler
// extend it through [Of].
package loop

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/devtools"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// The labels of the spans that hold all others.
var (
	FrameLabel = perf.FrameLabel // all work, without the wait for the display
	TickLabel  = perf.TickLabel
	waitLabel  = profile.NewLabel("loop", "wait")

	ticksCounter    = profile.NewCounter("ticks")
	droppedCounter  = profile.NewCounter("dropped µs")
	entitiesCounter = profile.NewCounter("entities")
)

// Config is what a game chooses in code.
type Config struct {
	Title         string
	Width, Height int
	TickRate      int
	Assets        fs.FS  // if nil, AssetDir
	AssetDir      string // if empty, the working folder
	Revision      int
	NoPhysics     bool
	OnDemand      bool
	Governor      bool
}

// Driver decides which ticks a frame runs, and with what input.
type Driver interface {
	// Advance is given the number of ticks that the clock has made due, already cut
	// to the --ticks limit. It runs ticks with [Loop.Tick].
	Advance(l *Loop, due int) error
	// Ticks returns how many ticks count towards --ticks.
	Ticks(l *Loop) int64
	// Done reports whether the game has come to its end.
	Done(l *Loop) bool
}

// Loop is one running game.
type Loop struct {
	Config   Config
	Flags    Flags
	World    *ecs.World
	Schedule *ecs.Schedule
	Recorder *profile.Recorder
	Driver   Driver
	Stderr   io.Writer
	// Realtime makes a headless game keep to the wall clock, as a networked one must.
	Realtime bool
	// InMatch, if set, reports whether the game is being played with other machines.
	InMatch func() bool
	// Drained, if set, is asked before each frame after a SIGTERM, and the game goes on until it agrees.
	Drained func() bool

	// OnStart runs after setup, in order; OnStop runs at the end, in reverse, even after a failure.
	OnStart, OnStop []func() error
	// BeforeResults runs after the last frame, ahead of the report and the other files.
	BeforeResults []func()
	// BeforeFrame runs ahead of a frame's input and ticks, and AfterFrame behind all its work.
	BeforeFrame, AfterFrame []func() error
	// AfterTick runs after each tick of the Local driver, with that tick's input.
	AfterTick []func(in *inputframe.Tick) error

	// Cover, if set, may show a tool's world in place of the game's: see App.Cover.
	Cover    func(dt float64) *ecs.World
	Previews []Preview

	Profiling Profiling
	Tools     devtools.Tools

	Display *Display // nil when headless
	Frames  int
	// Alpha is this frame's place between the last two ticks. A driver that holds ticks back may change it.
	Alpha float64

	live    *liveCode // nil unless takt dev runs the game
	guard   guard
	allocs  allocSamples
	damage  error // of the --replay file, to fail with once it has played
	started bool
	// continuing is true in the process that --check starts, which only runs setup and ticks.
	continuing bool
	running    bool // Start got to its end
	quit       bool
	draw       func() bool
	tick       func(*inputframe.Tick) error
	drawn      bool
	ticks      int64            // in this frame
	unfinished *inputframe.Tick // the input of a tick that has panicked
	standIn    *standIn         // nil where events never block
	standingIn bool             // this frame is not on the main thread, and so cannot be drawn
}

// Of returns the loop behind a *takt.App. Package takt sets it.
var Of func(app any) *Loop

// New returns a game with the engine's own systems.
func New(config Config) *Loop {
	l := &Loop{
		Config: config, World: ecs.NewWorld(), Schedule: new(ecs.Schedule),
		Recorder: profile.NewRecorder(nil), Driver: new(Local), Stderr: os.Stderr,
	}
	l.Flags.define()
	l.Profiling.define(l.Flags.Set)
	l.Flags.Set.BoolVar(&l.Config.Governor, "governor", config.Governor, "lower the resolution and effects while frames are over budget")
	if !devtools.Release {
		l.Flags.Set.BoolVar(&l.Tools.ShowOverlay, "overlay", false, "start with the profiler's overlay open, as F3 does")
		l.Flags.Set.BoolVar(&l.Tools.ShowInspector, "inspector", false, "start with the inspector open, as F2 does")
	}
	l.World.SetTickRate(config.TickRate)
	l.World.SetProfiler(l.Recorder)
	l.Store().Warn = l.Warn
	l.Tools.Install(l.World, l.Schedule)
	systems.AddCore(l.Schedule)
	if !config.NoPhysics {
		systems.AddPhysics(l.Schedule)
	}
	systems.AddRendering(l.Schedule)
	scene.AddLevels(l.Schedule)
	l.draw, l.tick = l.wantsDrawing, l.Tick
	return l
}

// Store returns the untyped side of the world.
func (l *Loop) Store() *store.World { return store.Of(l.World) }

// Clock returns the game's clock.
func (l *Loop) Clock() *ecs.Clock { return ecs.Resource[ecs.Clock](l.World) }

// Warn tells the user of a fault that the game runs on with.
func (l *Loop) Warn(err error) { fmt.Fprintln(l.Stderr, "warning:", err) }

// Quit ends the game after this frame.
func (l *Loop) Quit() { l.quit = true }

// Fail ends the game after this frame, with an error.
func (l *Loop) Fail(err error) {
	if s := l.Store(); s.Fatal == nil {
		s.Fatal = err
	}
}

// packaged is set to the game's version by takt build, which puts its assets beside it.
var packaged string

// AssetDir returns the folder that assets come from, or "" if they are built in.
func (l *Loop) AssetDir() string {
	switch {
	case l.Flags.Assets != "":
		return l.Flags.Assets
	case l.Config.Assets != nil:
		return ""
	case l.Config.AssetDir != "":
		return l.Config.AssetDir
	}
	program, err := os.Executable()
	if err != nil || packaged == "" {
		return "."
	}
	dir := filepath.Dir(program)
	if contents := filepath.Dir(dir); filepath.Base(dir) == "MacOS" && filepath.Base(contents) == "Contents" {
		return filepath.Join(contents, "Resources") // signing allows only code beside the program
	}
	return dir
}

// Start opens the assets and the display, and runs setup. Stop must follow, even after an error.
func (l *Loop) Start() error {
	if l.started {
		panic("takt: an App runs once; make another with takt.New")
	}
	l.started = true
	l.Recorder.Adopt()
	if err := l.attachLiveCode(); err != nil {
		return err
	}
	if err := l.Schedule.Build(); err != nil {
		return err
	}
	if err := l.tryOutputs(); err != nil {
		return err
	}
	if err := l.openAssets(); err != nil {
		return err
	}
	w := l.World
	w.SetWorkers(l.Flags.Workers)
	identity := recording.Identity(w)
	identity.Game, identity.GameRevision, identity.Program = l.Config.Title, l.Config.Revision, mainPackage()
	ecs.SetResource(w, ecs.NewClock(w.TickRate()))
	ecs.SetResource(w, l.firstScreen())
	l.Schedule.RunSetup(w)
	if err := l.Store().Fatal; err != nil {
		return err
	}
	l.MatchClock()
	if l.Flags.Systems || l.continuing {
		return nil
	}
	if !l.Flags.Headless {
		if err := l.openDisplay(); err != nil {
			return err
		}
	}
	if l.Flags.Check {
		l.GuardFrames(l.Fail)
	}
	if err := l.startFiles(); err != nil {
		return err
	}
	if err := l.startLiveCode(); err != nil {
		return err
	}
	if err := l.startProfiling(); err != nil {
		return err
	}
	l.Tools.Monitor = l.Profiling.Monitor
	if l.Display != nil {
		l.Tools.RenderErr = l.Display.Renderer.Err
	}
	if err := run(l.OnStart); err != nil {
		return err
	}
	// This empties the old recording, so it comes after all that may refuse the run.
	if err := l.startRecording(); err != nil {
		return err
	}
	l.offerOutputs()
	l.running = true
	return nil
}

// MatchClock gives the clock the world's tick rate, which setup or a loaded file may have changed.
func (l *Loop) MatchClock() {
	if old, rate := l.Clock(), l.World.TickRate(); old.Rate() != rate {
		clock := ecs.NewClock(rate)
		clock.MaxFrame, clock.MaxTicks = old.MaxFrame, old.MaxTicks
		clock.SetScale(old.Scale())
		clock.SetPaused(old.Paused())
		*old = clock
	}
}

func (l *Loop) openAssets() (err error) {
	var library *assets.Store
	if dir := l.AssetDir(); dir == "" {
		library = assets.NewStore(l.Config.Assets)
	} else if library, err = assets.OpenStore(dir); err != nil {
		return err
	}
	library.Report = l.Warn
	systems.SetAssets(l.World, library)
	l.OnStop = append([]func() error{library.Close}, l.OnStop...)
	return nil
}

func run(hooks []func() error) error {
	for _, hook := range hooks {
		if err := hook(); err != nil {
			return err
		}
	}
	return nil
}

// Stop releases everything that Start opened.
func (l *Loop) Stop() error {
	var errs []error
	for i := len(l.OnStop) - 1; i >= 0; i-- {
		errs = append(errs, l.OnStop[i]())
	}
	l.OnStop = nil
	return errors.Join(errs...)
}

// Tick runs one tick with some input.
func (l *Loop) Tick(in *inputframe.Tick) error {
	past := &l.Profiling.flight.past
	if past.World == nil {
		return l.timedTick(in)
	}
	past.Settle()
	err := l.timedTick(in)
	past.Note(in)
	return err
}

func (l *Loop) timedTick(in *inputframe.Tick) (err error) {
	span := l.Recorder.Begin(TickLabel)
	defer span.End()
	l.ticks++
	if current := inputframe.Current(l.World); current != in {
		current.CopyFrom(in)
	}
	finished := false
	defer func() {
		if finished {
			return
		}
		l.unfinished = in
		if !recording.IsManual(l.World) {
			recording.NotePanic(l.World, in)
		}
	}()
	if l.Flags.Check {
		recording.BeginTick(l.World) // the first of the two runs is hidden from recorders, and may panic
		err = l.checkedTick()
	} else {
		l.Schedule.RunTick(l.World)
	}
	finished = true
	return err
}

// OneTick is a frame's length that runs exactly one tick unless the game is paused.
const OneTick time.Duration = -1

// Frame runs one frame that follows the previous by elapsed.
func (l *Loop) Frame(elapsed time.Duration) error {
	l.beginProfiledFrame()
	span := l.Recorder.Begin(FrameLabel)
	err := l.frame(elapsed)
	span.End()
	l.endProfiledFrame()
	l.Frames++
	if err != nil {
		return err
	}
	return cmp.Or(run(l.AfterFrame), l.Store().Fatal)
}

func (l *Loop) frame(elapsed time.Duration) error {
	w, clock := l.World, l.Clock()
	if err := run(l.BeforeFrame); err != nil {
		return err
	}
	l.MatchClock()
	dt, due, alpha := 1/float64(w.TickRate()), 1, 1.0
	if elapsed != OneTick {
		dt, due, alpha = min(elapsed, maxFrameTime).Seconds(), clock.Advance(elapsed), clock.Alpha()
	} else if clock.Paused() {
		due = clock.Advance(0)
	}
	if left := l.Flags.Ticks - l.Driver.Ticks(l); l.Flags.Ticks >= 0 && int64(due) >= left {
		// The last picture shows the last tick, whatever the frame times were.
		due, alpha = int(max(left, 0)), 1
	}
	if l.Frames == 0 && l.Done() {
		due, alpha = 0, 1 // this frame is only for the picture
	}
	inputframe.Poll(w, dt)
	systems.Assets(w).Update()
	systems.DrawList(w).Reset()
	l.ticks, l.drawn, l.Alpha = 0, false, alpha
	if shown := l.cover(dt); shown != nil {
		return l.drawCover(shown)
	}
	if err := l.Driver.Advance(l, due); err != nil {
		return err
	}
	if l.Tools.Stepped {
		l.Alpha = 1
	}
	l.guard.beginFrame()
	l.Schedule.RunFrame(w, dt, l.Alpha, l.draw)
	l.guard.endFrame()
	l.Recorder.Set(ticksCounter, l.ticks)
	l.Recorder.Set(droppedCounter, clock.Dropped().Microseconds())
	l.Recorder.Set(entitiesCounter, int64(w.Len()))
	if l.drawn {
		return l.Display.draw(w)
	}
	return nil
}

// maxFrameTime keeps a stall from flinging a camera.
const maxFrameTime = 250 * time.Millisecond

func (l *Loop) wantsDrawing() bool {
	if l.standingIn {
		return false
	}
	screen := ecs.Resource[systems.Screen](l.World)
	wanted := !l.Config.OnDemand || screen.Redraw || l.Frames == 0 || l.Flags.Offscreen
	screen.Redraw, l.drawn = false, l.Display != nil && wanted && screen.PixelWidth > 0 && screen.PixelHeight > 0
	return l.drawn
}

// Done reports whether the game has ended, by a flag's limit or by its own choice.
func (l *Loop) Done() bool {
	return l.quit || l.Flags.Frames >= 0 && int64(l.Frames) >= l.Flags.Frames || l.Driver.Done(l)
}
