//go:build cgo && !takt_release

package devtools_test

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

type Health struct{ Points int8 }

func newGame() *takt.App {
	app := takt.New(takt.Assets(fstest.MapFS{}))
	app.Setup(func(w *ecs.World) {
		w.Spawn(ecs.Name("crate"), Health{10}, systems.At(0, 0, 0), systems.Box(1, 1, 1), systems.Dynamic())
		w.SpawnVisual(systems.At(-3, 0, 8), systems.Camera{})
	})
	return app
}

func start(t *testing.T, app *takt.App, flags ...string) *takttest.Game {
	g := takttest.Start(t, app, append(flags, "--offscreen", "--size", "700x560")...)
	g.Ticks(2)
	return g
}

func tap(g *takttest.Game, key input.Source) {
	g.Input.Feed(input.Press(key))
	g.Input.Feed(input.Release(key))
	g.Ticks(2)
}

func enter(g *takttest.Game, field, text string) {
	g.Click(field)
	for _, r := range text {
		g.Input.Feed(input.Event{Kind: input.Typed, Text: r})
	}
	tap(g, input.KeyEnter)
}

func TestInspectorEditsAreRecordedAndReplayHeadless(t *testing.T) {
	path, app := filepath.Join(t.TempDir(), "edit.takt"), newGame()
	g := start(t, app, "--record", path, "--check")
	crate, _ := g.World.Find("crate")
	tap(g, input.KeyF2)
	g.Click("Pause")
	paused := g.World.Tick()
	if g.Click("Step"); g.World.Tick() != paused+1 {
		t.Errorf("a step went from tick %d to %d", paused, g.World.Tick())
	}
	g.Click("crate")
	for _, text := range []string{"77", "300", "NaN"} {
		if enter(g, "Points", text); ecs.Get[Health](g.World, crate).Points != 77 {
			t.Fatalf("after %s the crate has %v", text, ecs.Get[Health](g.World, crate))
		}
	}
	g.Click("Resume")
	hash := g.World.Hash()
	if err := loop.Of(app).Stop(); err != nil {
		t.Fatal(err)
	}
	again := newGame()
	if err := again.Run("--headless", "--replay", path); err != nil || again.World().Hash() != hash {
		t.Errorf("the replay ends in another state: %v", err)
	}
}

func TestAClickInTheWorldPicksAndDoesNotReachTheGame(t *testing.T) {
	g := start(t, newGame(), "--inspector")
	g.Input.Feed(input.Event{Kind: input.CursorMoved, Cursor: geom.Vec2{X: 532, Y: 280}})
	g.Input.Feed(input.Press(input.MouseLeft))
	g.Ticks(2)
	if _, shown := systems.UI(g.World).Find("Points"); !shown || g.Input.Down(input.MouseLeft) {
		t.Errorf("picked: %v; the game has the button: %v", shown, g.Input.Down(input.MouseLeft))
	}
}

func TestABrokenAssetShowsOnScreen(t *testing.T) {
	app := newGame()
	g := start(t, app)
	_, _ = systems.Assets(g.World).Image("absent.png").Wait()
	if err := loop.Of(app).Frame(loop.OneTick); err != nil {
		t.Fatal(err)
	}
	if _, shown := systems.UI(g.World).Find("An asset is broken"); !shown {
		t.Error("nothing is shown")
	}
}

func TestALongProblemKeepsItsStartOnScreen(t *testing.T) {
	app := newGame()
	g := start(t, app, "--quality", "lowest")
	detail := strings.Repeat("a line\n", 200)
	loop.Of(app).Tools.Problem = "It does not compile.\n" + detail
	g.Ticks(3)
	for _, text := range []string{"It does not compile.", detail} {
		if area, shown := systems.UI(g.World).Find(text); !shown || area.Y < 0 {
			t.Errorf("%.20q is at %v", text, area)
		}
	}
}

func TestAProblemShowsOverAToolsWorldToo(t *testing.T) {
	app, tool := newGame(), ecs.NewWorld()
	app.Cover(func(float64) *ecs.World {
		systems.DrawList(tool).Reset()
		ecs.SetResource(tool, *ecs.Resource[systems.Screen](app.World()))
		return tool
	})
	g := start(t, app, "--quality", "lowest")
	before := len(systems.DrawList(tool).Overlay.Vertices)
	loop.Of(app).Tools.Problem = "It does not compile.\nmain.go:1"
	if err := loop.Of(app).Frame(loop.OneTick); err != nil {
		t.Fatal(err)
	}
	if len(systems.DrawList(tool).Overlay.Vertices) <= before || g.World.Tick() != 0 {
		t.Errorf("nothing is drawn, at tick %d", g.World.Tick())
	}
}

func TestTheOverlaySortsByAColumnAndLeavesTheGameAlone(t *testing.T) {
	g, plain := start(t, newGame()), takttest.Start(t, newGame())
	tap(g, input.KeyF3)
	g.Click("system")
	u := systems.UI(g.World)
	first, ok1 := u.Find("animation")
	second, ok2 := u.Find("cameras")
	if !ok1 || !ok2 || first.Y >= second.Y {
		t.Errorf("by name, animation is at %v and cameras at %v", first, second)
	}
	if plain.Ticks(int(g.World.Tick())); plain.World.Hash() != g.World.Hash() {
		t.Error(takttest.Diff(plain.World, g.World))
	}
}

func TestTheGraphPausesOnAFrameWhileTheGameGoesOn(t *testing.T) {
	app := newGame()
	var now time.Duration
	recorder := profile.NewRecorder(func() time.Duration { return now })
	loop.Of(app).Recorder = recorder
	app.World().SetProfiler(recorder)
	app.FixedUpdate(func(w *ecs.World) {
		if w.Tick() == 3 {
			defer recorder.Scope("spike").End()
			now += 70 * time.Millisecond
		}
	})
	g := start(t, app, "--overlay", "--quality", "lowest")
	shows := func(texts ...string) {
		t.Helper()
		g.Ticks(2)
		for _, text := range texts {
			if _, shown := systems.UI(g.World).Find(text); !shown {
				t.Errorf("%q is not shown", text)
			}
		}
	}
	g.Ticks(2)
	shows("100.0 ms; budget 16.7 ms")
	g.Click("Pause on worst")
	shows("Frame 3", "spike", "70.00 ms, of which ticks 70.00")
	scale, _ := systems.UI(g.World).Find("100.0 ms; budget 16.7 ms")
	g.Input.Feed(input.Event{Kind: input.CursorMoved, Cursor: geom.Vec2{X: scale.X + 20, Y: scale.Y + 40}})
	tap(g, input.MouseLeft)
	shows("Frame 2", "0.00 ms, of which ticks 0.00")
	g.Click("Resume")
	g.Click("Measure costs")
	shows("Frame", "models", "components")
}
