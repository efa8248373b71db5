// Package takttest runs a game headless inside a Go test.
//
//	game := takttest.Start(t, newGame())
//	game.Tap(jump)
//	game.Ticks(30)
//	game.Golden("testdata/jump.trace")
//
// By task:
//
//   - Let time pass: [Game.Ticks], [Game.Frame]
//   - Script the input: [Game.Tap], and [Game.Input]'s Hold, Tilt, Move and Feed
//   - Look at the result: [Game.World], [Game.Golden], [Diff]
//   - Check determinism as it goes: pass "--check" to [Start]
package takttest

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems"
)

// Game is a game under test. Any error in it fails the test at once.
type Game struct {
	World *ecs.World
	Input *input.Devices

	t     testing.TB
	loop  *loop.Loop
	trace []string
}

// Start runs an app's setup, with the standard flags given. It is headless unless
// they include "--offscreen". The game stops when the test ends.
func Start(t testing.TB, app *takt.App, flags ...string) *Game {
	t.Helper()
	l := loop.Of(app)
	g := &Game{World: l.World, Input: input.DevicesOf(l.World), t: t, loop: l}
	rest, err := l.Flags.Parse(flags)
	g.must(err)
	if len(rest) > 0 {
		t.Fatalf("takttest: %q is not a flag", rest[0])
	}
	l.Flags.Headless, l.Flags.CheckGL, l.Stderr = !l.Flags.Offscreen, true, t.Output()
	t.Cleanup(func() {
		if err := l.Stop(); err != nil {
			t.Error(err)
		}
	})
	g.must(l.Start())
	// A first call starts the history of poses, which a headless game otherwise does without.
	probe := g.World.SpawnVisual()
	systems.Drawn(g.World, probe)
	g.World.Despawn(probe)
	return g
}

func (g *Game) must(err error) {
	if err != nil {
		g.t.Helper()
		g.t.Fatal(err)
	}
}

// Ticks runs n frames of exactly one tick each.
func (g *Game) Ticks(n int) {
	for range n {
		g.Frame(loop.OneTick)
	}
}

// Frame runs one frame that took so long, and as many ticks as that makes due.
func (g *Game) Frame(elapsed time.Duration) {
	if g.loop.Display != nil {
		g.must(systems.Assets(g.World).Wait())
	}
	if err := g.loop.Frame(elapsed); err != nil {
		g.t.Helper()
		g.t.Fatal(err)
	}
}

// Tap presses and releases an action before the next tick.
func (g *Game) Tap(action input.Action) {
	g.Input.Hold(action, true)
	g.Input.Hold(action, false)
}

// Screenshot returns the last frame of a game that was started with "--offscreen".
func (g *Game) Screenshot() *image.NRGBA {
	g.t.Helper()
	if g.loop.Display == nil {
		g.t.Fatal(`takttest: a headless game has no picture; pass "--offscreen" to Start`)
	}
	picture, err := g.loop.Display.Renderer.Screenshot()
	g.must(err)
	return picture
}

const maxDifferences = 20

// Diff describes how the simulations of two worlds differ, a field to a line; "" if they do not.
func Diff(a, b *ecs.World) string {
	var out strings.Builder
	for _, d := range store.Diff(store.Of(a), store.Of(b), maxDifferences) {
		out.WriteString(d.String() + "\n")
	}
	return out.String()
}
