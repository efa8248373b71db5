package takt

import (
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/internal/record/recording"
)

// Plugin adds a feature to a game: its systems, resources and flags.
type Plugin func(app *App)

// Use adds plugins.
func (a *App) Use(plugins ...Plugin) {
	for _, plugin := range plugins {
		plugin(a)
	}
}

// OnStart adds a hook that runs once, after setup and before the first frame, when the display is open.
// An error refuses the run.
func (a *App) OnStart(hook func() error) { a.loop.OnStart = append(a.loop.OnStart, hook) }

// OnStop adds a hook that runs as the game ends, even after a failure or a refused start. The latest runs first.
func (a *App) OnStop(hook func() error) { a.loop.OnStop = append(a.loop.OnStop, hook) }

// BeforeFrame adds a hook that runs ahead of each frame's input and ticks. An error ends the game.
func (a *App) BeforeFrame(hook func() error) { a.loop.BeforeFrame = append(a.loop.BeforeFrame, hook) }

// AfterFrame adds a hook that runs when each frame has been drawn. An error ends the game.
func (a *App) AfterFrame(hook func() error) { a.loop.AfterFrame = append(a.loop.AfterFrame, hook) }

// OutputFlag adds a flag that names a file to write. The run is refused at its start if that
// cannot be written, or if another flag names it too.
func (a *App) OutputFlag(name, usage string) *string {
	a.loop.Flags.PluginOutputs = append(a.loop.Flags.PluginOutputs, name)
	return a.Flags().String(name, "", usage)
}

// Mode is how a game is being run.
type Mode struct {
	Headless  bool // nothing is drawn
	Offscreen bool // frames are drawn, but into memory
	Replay    bool // ticks take their input from a recording
	Match     bool // it is being played with other machines
}

// Mode returns how the game is being run now. It differs between machines, so a tick may not ask.
func (a *App) Mode() Mode {
	l := a.loop
	if ext.InTick(l.World) {
		ext.Panicf(l.World, "the mode differs between machines; ask for it in setup or update")
	}
	return Mode{
		Headless: l.Flags.Headless, Offscreen: l.Flags.Offscreen,
		Replay: l.Flags.Replay != "" || recording.WatchingIn(l.World).Player != nil,
		Match:  l.InMatch != nil && l.InMatch(),
	}
}
