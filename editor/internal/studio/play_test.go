package studio

import (
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// The game of game_test.go sets these.
var (
	Earn  func(*ecs.World)
	Coins func(*ecs.World) int
)

func TestPlayScrubsTakesAChangeAndRunsTheSameInputAgain(t *testing.T) {
	app := takt.New()
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, 0, 0), scene.Level{Path: "s.json"}) })
	app.FixedUpdate(Earn)
	d := sit(t, app, write(t, t.TempDir(), "s.json", sceneOf(`{"name": "hero", "purse": {"reward": 1}}`)))
	expectCoins := func(when string, want int) {
		t.Helper()
		if got := Coins(app.World()); got != want {
			t.Fatalf("%s there are %d coins, and not %d; the note is %q", when, got, want, d.note)
		}
	}
	d.click("hero")
	d.clickField("Reward", control)
	d.enter("2")
	d.keys(input.KeyF5)
	for range 3 {
		d.game.Ticks(40)
		d.keys(input.KeySpace)
	}
	d.keys(input.KeyF8)
	expectCoins("with the edit that is not saved", 6)
	end := app.World().Tick()
	if d.keys(input.KeyF9); app.World().Tick() != end+1 {
		t.Fatalf("a step went from tick %d to %d", end, app.World().Tick())
	}

	timeline := d.find("Step  F9").Add(d.find("Take over")).Scale(0.5)
	d.clickAt(timeline)
	expectCoins("half way back", 2)
	d.clickField("Reward", control)
	d.enter("10")
	d.keys(input.KeyF8)
	d.game.Ticks(120)
	expectCoins("after the same presses", 22)

	d.keys(input.KeyF5)
	d.expect("hero", `{"reward": 2}`)
	d.click("Keep them")
	d.expect("hero", `{"reward": 10}`)
	d.keys(input.KeyF5)
	d.keys(input.KeySpace)
	expectCoins("in a second run", 10)
}
