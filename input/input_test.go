package input_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/takttest"
)

var (
	jump   = input.NewAction("jump", input.KeySpace, input.PadA, input.WheelY)
	steer  = input.NewAxis("steer", input.KeyD, input.KeyA.Times(-1), input.PadLeftX)
	number = input.NewCommand[int]("number")
	letter = input.NewCommand[string]("letter")
)

type edges struct{ presses, releases int }

func (e *edges) count(w *ecs.World) {
	if jump.Pressed(w) {
		e.presses++
	}
	if jump.Released(w) {
		e.releases++
	}
}

func TestNoPressIsLostOrDoubled(t *testing.T) {
	for _, fps := range []time.Duration{20, 60, 144, 240} {
		var inTicks, inFrames edges
		app := takt.New()
		app.FixedUpdate(inTicks.count)
		app.Update(inFrames.count)
		game, sent := takttest.Start(t, app), 0
		for now := time.Duration(0); now < 21*time.Second; now += time.Second / fps {
			// Event 2k is a press at 200k ms, and 2k+1 its release 2 ms later.
			for ; sent < 200 && time.Duration(sent/2*200+sent%2*2)*time.Millisecond <= now; sent++ {
				game.Input.Feed(input.Event{Source: input.KeySpace, Value: float64(1 - sent%2)})
			}
			game.Frame(time.Second / fps)
		}
		if want := (edges{100, 100}); inTicks != want || inFrames != want {
			t.Errorf("%d fps: ticks counted %v and frames %v", fps, inTicks, inFrames)
		}
	}
}

func TestCommandsArriveOnceAndInOrder(t *testing.T) {
	var got, want []int
	app := takt.New()
	app.Update(func(w *ecs.World) {
		if len(want) < 6000 {
			if err := number.Send(w, len(want)); err != nil {
				t.Fatal(err)
			}
			want = append(want, len(want))
		}
	})
	app.FixedUpdate(func(w *ecs.World) {
		for _, n := range number.Read(w) {
			got = append(got, n)
		}
	})
	game := takttest.Start(t, app)
	for range 6000 {
		game.Frame(time.Second / 600)
	}
	if game.Ticks(1); !slices.Equal(got, want) {
		t.Errorf("%d of 6,000 arrived", len(got))
	}
}

func TestCommandsAreBoundedAndTheSurplusWaits(t *testing.T) {
	app, received := takt.New(), 0
	app.FixedUpdate(func(w *ecs.World) {
		for range letter.Read(w) {
			received++
		}
	})
	game, sent := takttest.Start(t, app), 0
	if err := letter.Send(game.World, strings.Repeat("x", input.MaxCommandSize)); err == nil {
		t.Error("an oversized command was accepted")
	}
	for !errors.Is(letter.Send(game.World, strings.Repeat("x", 5000)), input.ErrQueueFull) {
		sent++
	}
	if game.Ticks(1); received != 3 {
		t.Errorf("one tick took %d commands of 5 kB", received)
	}
	if game.Ticks(sent); received != sent {
		t.Errorf("%d of %d arrived", received, sent)
	}
}

func feed(game *takttest.Game, events ...input.Event) {
	for _, e := range events {
		game.Input.Feed(e)
	}
	game.Ticks(1)
}

func TestLosingFocusReleasesKeysAndTheCursor(t *testing.T) {
	game := takttest.Start(t, takt.New())
	game.Input.CaptureCursor(true)
	feed(game, input.Press(input.KeySpace), input.Press(input.KeyA))
	if w := game.World; !jump.Down(w) || steer.Value(w) != -1 {
		t.Fatal("the keys did not register")
	}
	feed(game, input.Event{Kind: input.FocusLost})
	if w := game.World; jump.Down(w) || !jump.Released(w) || steer.Value(w) != 0 || game.Input.CursorCaptured() {
		t.Error("something is still held")
	}
}

func TestGamepadsHaveDeadZonesOwnersAndComeAndGo(t *testing.T) {
	app := takt.New()
	var levels [2]float64
	var held [2]bool
	app.FixedUpdate(func(w *ecs.World) {
		for p := range input.Players(w) {
			levels[p], held[p] = steer.Of(p).Value(w), jump.Of(p).Down(w)
		}
	})
	game := takttest.Start(t, app)
	game.Input.SetPlayers(2)
	stick := func(pad int, x float64) input.Event { return input.Event{Source: input.PadLeftX, Pad: pad, Value: x} }
	if feed(game, stick(3, 0.1), input.Press(input.KeySpace)); levels != [2]float64{} || held != [2]bool{true, false} {
		t.Errorf("inside the dead zone, with the keyboard's jump: %v, %v", levels, held)
	}
	if feed(game, stick(3, 0.575), stick(5, -1)); levels[0] != -1 || math.Abs(levels[1]-0.5) > 1e-6 {
		t.Errorf("the first pad should go to the second player: %v", levels)
	}
	feed(game, input.Event{Source: input.PadA, Pad: 3, Value: 1})
	if feed(game, input.Event{Kind: input.PadDisconnected, Pad: 3}); levels[1] != 0 || held[1] {
		t.Errorf("an unplugged pad still gives %v, %v", levels, held)
	}
	if feed(game, stick(7, 1)); levels[1] != 1 {
		t.Errorf("a new pad should go to the player who lost one: %v", levels)
	}
}

func TestAFilterTakesPressesButNeverReleases(t *testing.T) {
	game, menuOpen := takttest.Start(t, takt.New()), false
	game.Input.Filter(func(input.Event) bool { return menuOpen })
	feed(game, input.Press(input.KeyD))
	menuOpen = true
	feed(game, input.Press(input.KeySpace), input.Event{Source: input.WheelY, Value: 1}, input.Release(input.KeyD))
	if w := game.World; jump.Down(w) || steer.Value(w) != 0 {
		t.Errorf("jump %v, steer %v", jump.Down(w), steer.Value(w))
	}
	menuOpen = false
	if feed(game, input.Event{Source: input.WheelY, Value: 1}); jump.Presses(game.World) != 1 {
		t.Error("the wheel did not tap the action")
	}
}

func TestBindingsOfVersion1LoadAndAreSavedWhole(t *testing.T) {
	game, path := takttest.Start(t, takt.New()), filepath.Join(t.TempDir(), "bindings.json")
	if err := errors.Join(game.Input.LoadBindings(path), game.Input.LoadBindings("testdata/bindings-v1.json"), game.Input.SaveBindings(path)); err != nil {
		t.Fatal(err)
	}
	game.Input.SetPlayers(2)
	feed(game, input.Press(input.KeyJ), input.Press(input.KeyLeft))
	if w := game.World; !jump.Down(w) || steer.Of(1).Value(w) != -1 || steer.Value(w) != 0 || game.Input.DeadZone != 0.25 {
		t.Error("the loaded bindings are not in force")
	}
	saved, _ := os.ReadFile(path)
	if fixture, _ := os.ReadFile("testdata/bindings-v1.json"); string(saved) != string(fixture) {
		t.Errorf("saved:\n%s", saved)
	}
	if err := os.WriteFile(path, []byte(`{"players": [{"jump": ["KeySpaec"]}]}`), 0o644); err != nil {
		t.Fatal(err)
	}
	err := game.Input.LoadBindings(path)
	if want := `bindings.json: line 1: players[0].jump[0]: unknown source "KeySpaec"; the nearest known one is "KeySpace"`; err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("error: %v", err)
	}
	if got := game.Input.Bindings(jump); !slices.Equal(got, []input.Binding{{Source: input.KeyJ, Scale: 1}}) {
		t.Errorf("a faulty file changed the bindings to %v", got)
	}
}
