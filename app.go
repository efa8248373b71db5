package takt

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
)

// App is a game: a world, its systems, and the loop that runs them.
type App struct{ loop *loop.Loop }

func init() { loop.Of = func(app any) *loop.Loop { return app.(*App).loop } }

// New returns a game with the stock systems: interpolation, physics, cameras and drawing.
func New(options ...Option) *App {
	config := loop.Config{Title: "Takt", Width: 1280, Height: 720, TickRate: 60}
	for _, option := range options {
		option.apply(&config)
	}
	return &App{loop.New(config)}
}

// Setup adds a system that runs once, before the first tick.
func (a *App) Setup(system func(w *ecs.World), options ...ecs.Option) {
	a.loop.Schedule.Add(ecs.Setup, system, options...)
}

// FixedUpdate adds a system that runs on every tick, before the physics step
// unless it is ecs.After("physics"). The rules of a game belong here.
func (a *App) FixedUpdate(system func(w *ecs.World), options ...ecs.Option) {
	a.loop.Schedule.Add(ecs.FixedUpdate, system, options...)
}

// Update adds a system that runs once a frame, after the ticks. Cameras, menus and effects belong here.
func (a *App) Update(system func(w *ecs.World), options ...ecs.Option) {
	a.loop.Schedule.Add(ecs.Update, system, options...)
}

// Render adds a system that runs after update on frames that are drawn, and so never headless.
func (a *App) Render(system func(w *ecs.World), options ...ecs.Option) {
	a.loop.Schedule.Add(ecs.Render, system, options...)
}

// Schedule returns the game's systems, for states and sets.
func (a *App) Schedule() *ecs.Schedule { return a.loop.Schedule }

// World returns the game's world.
func (a *App) World() *ecs.World { return a.loop.World }

// Flags returns the standard flags, to which a game may add its own. They have
// their values by the time that setup runs.
func (a *App) Flags() *flag.FlagSet { return a.loop.Flags.Set }

// Quit ends the game after this frame.
func (a *App) Quit() { a.loop.Quit() }

// Fail ends the game after this frame or setup, and makes Run return err. A nil err does nothing.
func (a *App) Fail(err error) { a.loop.Fail(err) }

// Run parses flags and plays the game to its end. With a window, call it from the main goroutine.
func (a *App) Run(args ...string) error {
	if err := a.parse(args); err != nil {
		return err
	}
	return a.loop.Run()
}

func (a *App) parse(args []string) error {
	rest, err := a.loop.Flags.Parse(args)
	if err == nil && len(rest) > 0 {
		return loop.Usagef("unexpected argument %q; --help lists the flags", rest[0])
	}
	return err
}

// Main runs the game with the process's arguments, then exits: with 0 when done,
// 1 on failure, 2 for wrong usage and 3 when over budget. A packaged game that has no
// console writes a log, and shows a failure in a message box.
func (a *App) Main() {
	tell := a.loop.OpenLog()
	program, err := filepath.Base(os.Args[0]), a.Run(os.Args[1:]...)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Printf("Usage: %s [flags]\n\n", program)
		a.loop.Flags.Help(os.Stdout)
		err = nil
	}
	loop.Exit(program, err, tell)
}
