package loop

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/clock"
	"github.com/takt3d/takt/internal/platform/page"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// Run plays the game to its end, and writes what the flags ask for.
func (l *Loop) Run() (err error) {
	first := !hasRun.Swap(true)
	if task := os.Getenv(continueVariable); task != "" {
		l.continueAndExit(task)
	}
	interrupts := newInterrupts()
	defer interrupts.stop()
	defer func() { err = errors.Join(err, l.Stop()) }()
	if packaged != "" {
		defer l.catchCrash(&err)
	}
	if err := l.Start(); err != nil {
		return err
	}
	if packaged != "" {
		l.keepPast()
	}
	if l.Flags.Systems {
		fmt.Print(l.Schedule)
		return nil
	}
	if err := l.startPulse(); err != nil {
		return err
	}
	second, err := l.startSecondProcess(first)
	if err != nil {
		return err
	}
	interrupts.watch(l.Stderr)
	err = l.frames(interrupts)
	interrupts.heed()
	if err != nil {
		return err
	}
	err = l.Finish()
	if second != nil && !interrupts.asked.Load() {
		err = errors.Join(second.run(), err)
	}
	return err
}

func (l *Loop) frames(interrupts *interrupts) error {
	var pace limiter
	start, last := clock.Sync(), time.Duration(0)
	frame := func() error {
		now := clock.Sync() - start
		if l.Frames < 2 {
			last = max(last, now-l.period()) // loading and compiling shaders are no time to make up for
		}
		elapsed := now - last
		last = now
		return l.Frame(l.frameLength(elapsed))
	}
	if eventsCanBlock {
		l.standIn = &standIn{frame: func() (time.Duration, error) {
			if l.Done() {
				return time.Second, nil
			}
			l.standingIn = true
			defer func() { l.standingIn = false }()
			err := frame()
			return l.period() - (clock.Now() - start - last), err
		}}
	}
	for !interrupts.ends(l.Drained) && l.prepareFrame() {
		if err := frame(); err != nil {
			return err
		}
		l.wait(&pace, start)
	}
	return l.Store().Fatal
}

// prepareFrame takes in the window's events, and reports whether there is to be another frame.
func (l *Loop) prepareFrame() bool {
	// Even with --ticks 0, there must be a picture to take.
	if l.Done() && (l.Frames > 0 || l.Flags.Screenshot == "") {
		return false
	}
	if l.Flags.Report != "" || page.Present {
		l.allocs.beforeFrame(l.Frames)
	}
	if l.Display == nil {
		return true
	}
	frames := l.Frames
	if closed := l.poll(); closed || l.Store().Fatal != nil || l.Frames > frames && l.Done() {
		l.Quit()
		return false
	}
	if l.Flags.Offscreen || l.Frames == 0 {
		_ = systems.Assets(l.World).Wait() // each failure has been reported
	}
	return true
}

// Step runs and shows one frame for a caller that keeps the time. It is false, with no frame run, once the game has ended.
func (l *Loop) Step(elapsed time.Duration) (bool, error) {
	if !l.prepareFrame() {
		return false, nil
	}
	if err := l.Frame(elapsed); err != nil {
		return false, err
	}
	if l.drawn && l.Display.window != nil {
		l.Display.window.Swap()
	}
	if page.Present { // where that is what shows a frame
		l.waitInPage()
	}
	return true, nil
}

// Finish writes what the flags ask for, after the last frame.
func (l *Loop) Finish() error {
	l.allocs.finish(l.Frames)
	l.finishCosts()
	for _, hook := range l.BeforeResults {
		hook()
	}
	return l.writeResults()
}

func (l *Loop) frameLength(measured time.Duration) time.Duration {
	switch times := l.Flags.FrameTimes; {
	case len(times) > 0:
		return times[l.Frames%len(times)]
	case l.Flags.Headless && !l.Realtime:
		return OneTick
	}
	return measured
}

func (l *Loop) period() time.Duration {
	if l.Display != nil {
		return l.Display.Period
	}
	return time.Second / time.Duration(l.World.TickRate())
}

// wait shows the frame and lets the time pass until the next.
func (l *Loop) wait(pace *limiter, start time.Duration) {
	if page.Present {
		l.waitInPage()
		return
	}
	windowed := l.Display != nil && l.Display.window != nil
	if !windowed && !l.Realtime && (l.Flags.Headless || len(l.Flags.FrameTimes) > 0) {
		return
	}
	defer l.countWait(clock.Now())
	span := l.Recorder.Begin(waitLabel)
	shown := windowed && l.drawn
	if shown {
		l.Display.window.Swap()
	}
	screen := ecs.Resource[systems.Screen](l.World)
	period, synced := pacing(l.period(), shown, screen.NoVSync, screen.FrameCap)
	time.Sleep(pace.delay(clock.Now()-start, period, synced))
	span.End()
}

func (l *Loop) writeResults() error {
	errs := []error{l.damage, l.reportToPage()}
	if path := l.Flags.Report; path != "" {
		errs = append(errs, l.writeReport(path))
	}
	if path := l.Flags.Screenshot; path != "" {
		errs = append(errs, l.Display.screenshot(path))
	}
	if path := l.Flags.Save; path != "" {
		errs = append(errs, scene.Save(l.World, path, l.AssetDir()))
	}
	if path := l.Flags.SaveState; path != "" {
		errs = append(errs, replay.Save(l.World, path))
	}
	if l.Flags.Timings {
		l.printTimings(os.Stdout)
	}
	if l.Profiling.costs {
		l.printCosts(os.Stdout)
	}
	if l.Profiling.allocs {
		l.printAllocations(os.Stdout)
	}
	if r, reproducing := l.Driver.(*repeater); reproducing {
		r.printSummary(l, os.Stdout)
	}
	return cmp.Or(errors.Join(errs...), l.gate())
}

// The exit statuses.
const (
	ExitFailed     = 1
	ExitUsage      = 2
	ExitOverBudget = 3
	// ExitInterrupted is what shells give for a program that Ctrl-C has killed.
	ExitInterrupted = 130
)

// StatusError is an error that ends the process with a status other than [ExitFailed].
type StatusError struct {
	Status int
	Err    error
}

func (e *StatusError) Error() string { return e.Err.Error() }
func (e *StatusError) Unwrap() error { return e.Err }

// Usagef returns an error about the command line.
func Usagef(format string, args ...any) error {
	return &StatusError{ExitUsage, fmt.Errorf(format, args...)}
}

// Exit ends the process with the status that err calls for, after printing it and passing it to each of tell.
func Exit(program string, err error, tell ...func(error)) {
	if err == nil {
		os.Exit(0)
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", program, err)
	for _, f := range tell {
		f(err)
	}
	status := 0
	if withStatus, ok := errors.AsType[*StatusError](err); ok {
		status = withStatus.Status
	}
	os.Exit(cmp.Or(status, ExitFailed))
}
