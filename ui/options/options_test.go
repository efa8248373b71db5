package options_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
	"github.com/takt3d/takt/ui/options"
)

var (
	jump  = input.NewAction("jump", input.KeySpace, input.PadA)
	steer = input.NewAxis("steer", input.KeyD, input.KeyA.Times(-1), input.PadLeftX)
)

type game struct {
	*takttest.Game
	options.Menu
	music float64
	jumps int
}

func start(t *testing.T, dir string) *game {
	g, app := new(game), takt.New()
	g.Menu = options.Menu{Open: true, Dir: dir, Volumes: []options.Volume{{Name: "Music", Default: 0.5, Set: func(_ *ecs.World, v float64) { g.music = v }}}}
	app.Update(g.Update)
	app.Update(func(w *ecs.World) { g.jumps += jump.Presses(w) })
	g.Game = takttest.Start(t, app)
	g.Ticks(3)
	return g
}

func (g *game) tap(sources ...input.Source) {
	for _, s := range sources {
		g.Input.Feed(input.Press(s))
		g.Ticks(1)
		g.Input.Feed(input.Release(s))
		g.Ticks(2)
	}
}

func TestAGamepadAloneSetsEverythingAndItIsKeptAsVersion1(t *testing.T) {
	const a, down, tab = input.PadA, input.PadDown, input.PadRightBumper
	dir := t.TempDir()
	g := start(t, dir)
	g.tap(down, a, down, a, down, down, down, a, down, a, down, a)
	g.tap(tab, down, input.PadLeft, input.PadLeft)
	g.tap(tab, down, input.PadRight, a, input.PadB) // B is bound, and does not close the menu
	if !g.Open || g.jumps != 0 {
		t.Errorf("open: %v; %d presses reached the game", g.Open, g.jumps)
	}
	if n := testing.AllocsPerRun(5, func() { g.Ticks(1) }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
	g.tap(input.PadB)
	got, _ := os.ReadFile(filepath.Join(dir, "options.json"))
	if want, _ := os.ReadFile("testdata/options-v1.json"); g.Open || string(got) != string(want) {
		t.Errorf("open: %v; the file is %s", g.Open, got)
	}

	g = start(t, dir)
	w := g.World
	if !ecs.Resource[systems.Screen](w).Fullscreen || systems.DrawList(w).Quality != draw.Medium() || systems.UI(w).Zoom != 1.25 || g.music != 0.4 {
		t.Errorf("the options were not put into effect; the music is at %v", g.music)
	}
	if b := g.Input.Bindings(jump); !slices.Equal(b, []input.Binding{input.PadB.Times(1), input.KeySpace.Times(1)}) {
		t.Errorf("jump is %v", b)
	}
}

func TestRebindingOneWayKeepsTheOthersAndCanBeCancelledOrReset(t *testing.T) {
	g := start(t, "")
	before := g.Input.Bindings(steer)
	g.Click("Controls")
	g.Click("D")
	g.tap(input.KeyEscape)
	g.Click("D")
	g.Ticks(6 * 60)
	g.tap(input.KeyQ)
	if !g.Open || !slices.Equal(g.Input.Bindings(steer), before) {
		t.Errorf("open: %v; steer is %v", g.Open, g.Input.Bindings(steer))
	}
	g.Click("D")
	g.tap(input.KeyL)
	if b := g.Input.Bindings(steer); !slices.Equal(b, []input.Binding{input.KeyL.Times(1), before[1], before[2]}) {
		t.Errorf("steer is %v", b)
	}
	g.Click("Reset controls")
	if !slices.Equal(g.Input.Bindings(steer), before) {
		t.Error("it was not reset")
	}
}

func TestTheKeyThatOpensItClosesItOnce(t *testing.T) {
	app, menu := takt.New(), options.Menu{}
	app.Update(func(w *ecs.World) { menu.Open = menu.Open || input.DevicesOf(w).Pressed(input.KeyEscape) })
	app.Update(menu.Update)
	g := &game{Game: takttest.Start(t, app)}
	for _, want := range []bool{true, false, true} {
		if g.tap(input.KeyEscape); menu.Open != want {
			t.Fatalf("open: %v", menu.Open)
		}
	}
}

func TestAFileThatCannotBeReadIsReportedAndLeftAlone(t *testing.T) {
	dir := t.TempDir()
	path, newer := filepath.Join(dir, "options.json"), `{"version": 2, "data": {}}`
	if err := os.WriteFile(path, []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	g := start(t, dir)
	g.Click("Full screen")
	g.Click("Done")
	if got, _ := os.ReadFile(path); string(got) != newer || g.Err() == nil || g.music != 0.5 {
		t.Errorf("the file is %s, the error %v, and the music at %v", got, g.Err(), g.music)
	}
}

func TestADesktopsWindowIsSetAndKept(t *testing.T) {
	dir := t.TempDir()
	g := start(t, dir)
	ecs.Resource[systems.Screen](g.World).Monitors = 2
	const a, up, down = input.PadA, input.PadUp, input.PadDown
	g.tap(down, down, down, down, a, up, a) // render scale
	g.tap(down, a)                          // vsync
	g.tap(down, a, down, a)                 // frame cap
	g.tap(down, a, down, a)                 // size
	g.tap(down, a, down, a)                 // monitor
	g.tap(input.PadB)
	for _, w := range []*ecs.World{g.World, start(t, dir).World} {
		s := ecs.Resource[systems.Screen](w)
		if scale := systems.DrawList(w).Scale; scale != 0.85 || !s.NoVSync || s.FrameCap != 30 || s.WindowWidth != 960 || s.Monitor != 2 {
			t.Errorf("the scale is %v, and the screen %+v", scale, *s)
		}
	}
}
