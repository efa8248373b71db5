package takt

import (
	"errors"
	"time"

	"github.com/takt3d/takt/internal/app/loop"
)

// Runner is a game whose frames are run by its caller, for a host that has a main loop of its own.
type Runner struct {
	loop            *loop.Loop
	failed, stopped bool
}

// Start is [App.Run] up to the first frame. With a window, call it and the Runner from the main goroutine.
func (a *App) Start(args ...string) (*Runner, error) {
	if err := a.parse(args); err != nil {
		return nil, err
	}
	if err := a.loop.Start(); err != nil {
		return nil, errors.Join(err, a.loop.Stop())
	}
	return &Runner{loop: a.loop}, nil
}

// Frame runs and shows one frame, which follows the previous by elapsed. It never sleeps, though vsync
// may hold it. Once the game has ended or failed it runs none, and returns false.
func (r *Runner) Frame(elapsed time.Duration) (more bool, err error) {
	if r.failed || r.stopped || r.loop.Flags.Systems {
		return false, nil
	}
	more, err = r.loop.Step(max(elapsed, 0))
	r.failed = err != nil
	return more, err
}

// Stop writes what the flags ask for, unless a frame has failed, and closes the game. Call it once.
func (r *Runner) Stop() (err error) {
	if !r.failed && !r.stopped && !r.loop.Flags.Systems {
		err = r.loop.Finish()
	}
	r.stopped = true
	return errors.Join(err, r.loop.Stop())
}
