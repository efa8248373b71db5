package delve

import (
	"os"
	"strings"
	"testing"

	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

// launch starts the game, which may give no warning.
func launch(t testing.TB, flags ...string) (*game, *takttest.Game) {
	g, warnings := newGame(), new(testenv.Output)
	loop.Of(g.app).Stderr = warnings
	t.Cleanup(func() {
		if strings.Contains(warnings.String(), "warning") {
			t.Error(warnings)
		}
	})
	return g, takttest.Start(t, g.app, flags...)
}

func TestTheBotWinsAloneAndWithFriends(t *testing.T) {
	for _, players := range []int{1, 3} {
		g, game := launch(t, "--bot")
		game.Input.SetPlayers(players)
		w, seen := game.World, map[rules.CueKind]int{}
		for floor := 0; rules.RunOf(w).Phase != rules.Won; {
			game.Ticks(1)
			if run := rules.RunOf(w); w.Time() > 900 {
				t.Fatalf("%d are stuck with %+v, at %v, on the way %v", players, *run, rules.PlaceOf(w, rules.HeroOf(w, 0)), g.bots[0].path)
			} else if run.Floor != floor {
				floor = run.Floor
				t.Logf("%d reach floor %d after %.0f s", players, floor+1, w.Time())
			}
			for cue := range ecs.Events[rules.Cue](w) {
				seen[cue.Kind]++
			}
		}
		t.Logf("%d win after %.0f s and %d defeats", players, w.Time(), seen[rules.Perished])
		for kind := range rules.Perished {
			if seen[kind] == 0 && kind != rules.Healed {
				t.Errorf("with %d, cue %d never came", players, kind)
			}
		}
	}
}

// opening is the bot's first half minute. Other CPUs and a browser replay it too. TAKT_UPDATE=1 records it again.
const opening = "testdata/opening.takt"

func TestTheRecordedOpeningStillPlaysTickForTick(t *testing.T) {
	if os.Getenv(takttest.UpdateVariable) == "1" {
		if err := New().Run("--bot", "--headless", "--ticks", "1800", "--record", opening); err != nil {
			t.Fatal(err)
		}
	}
	app := New()
	if err := app.Run("--headless", "--replay", opening); err != nil {
		t.Fatalf("%v\nIf the change is meant, run this test with %s=1.", err, takttest.UpdateVariable)
	}
	if run := rules.RunOf(app.World()); run.Slain < 5 {
		t.Errorf("it ends with %+v", *run)
	}
}

func TestTheRulesPassTheDeterminismCheck(t *testing.T) {
	for _, floor := range []string{"1", "3"} {
		_, game := launch(t, "--bot", "--check", "--floor", floor)
		if game.Ticks(500); rules.RunOf(game.World).Slain == 0 {
			t.Error("nothing fell")
		}
	}
}

// arena starts the first floor with so many knights, and no foes.
func arena(t testing.TB, players int, flags ...string) (*game, *takttest.Game) {
	g, game := launch(t, append(flags, "--floor", "1")...)
	game.Input.SetPlayers(players)
	game.Ticks(3)
	rules.Foes.DespawnAll(game.World)
	return g, game
}

func healthOf(w *ecs.World, player int) *rules.Health {
	return ecs.Mut[rules.Health](w, rules.HeroOf(w, player))
}

func TestAHeldAttackIsACombo(t *testing.T) {
	_, game := arena(t, 1)
	w := game.World
	w.Spawn(systems.At(0, 0, -2.2), rules.Foe{Kind: "ogre"})
	game.Input.Hold(rules.Attack, true)
	var blows []int
	for range 90 {
		game.Ticks(1)
		for cue := range ecs.Events[rules.Cue](w) {
			if cue.Kind == rules.Wounded && !ecs.Has[rules.Hero](w, cue.Who) {
				blows = append(blows, cue.Amount)
			}
		}
	}
	if len(blows) < 3 || [3]int(blows) != [3]int{12, 14, 24} {
		t.Errorf("the blows were %v", blows)
	}
}

func TestAFriendRevivesTheFallenAndAWholePartyDownIsADefeat(t *testing.T) {
	_, game := arena(t, 2)
	w := game.World
	w.Spawn(systems.At(3.1, 0, 0.5), rules.Trap{}) // under the second knight alone
	healthOf(w, 1).Points = 1
	game.Ticks(185)
	if healthOf(w, 1).Points != 0 || rules.RunOf(w).Phase != rules.Playing {
		t.Fatalf("the second has %d, and the run is %+v", healthOf(w, 1).Points, *rules.RunOf(w))
	}
	game.Input.Hold(rules.Use, true)
	if game.Ticks(140); healthOf(w, 1).Points != 50 {
		t.Fatalf("the second has %d after being helped", healthOf(w, 1).Points)
	}
	w.Spawn(systems.At(0, 0, 0), rules.Trap{})
	healthOf(w, 0).Points, healthOf(w, 1).Points = 1, 1
	game.Ticks(600)
	game.Click("Try this floor again")
	if game.Ticks(2); healthOf(w, 0).Points != 100 || rules.RunOf(w).Phase != rules.Playing {
		t.Errorf("the run is %+v", *rules.RunOf(w))
	}
}

func TestASavedGameIsContinuedFromTheTitle(t *testing.T) {
	dir := t.TempDir()
	g, game := launch(t)
	g.menu.keepIn(dir)
	game.Ticks(2)
	game.Click("New game")
	game.Input.Tilt(rules.Advance, 1)
	game.Ticks(150)
	game.Tap(menuKey)
	game.Ticks(2)
	game.Click("Save")
	at, hash := rules.PlaceOf(game.World, rules.HeroOf(game.World, 0)), game.World.Hash()

	g, game = launch(t)
	g.menu.keepIn(dir)
	game.Ticks(2)
	ecs.Resource[ecs.Clock](game.World).SetPaused(true)
	game.Click("Continue")
	if game.World.Hash() != hash || at.Dist(geom.Vec3{}) < 5 {
		t.Errorf("it was saved at %v, and continues with %+v", at, *rules.RunOf(game.World))
	}
}

func TestAPotionIsDraggedOutOfTheBagForAFriend(t *testing.T) {
	_, game := arena(t, 1)
	game.Tap(bagKey)
	game.Ticks(3)
	title, _ := systems.UI(game.World).Find("Bag")
	ground, _ := systems.UI(game.World).Find("Drag here to put one down")
	slot := geom.Vec2{X: ground.Center().X - 110, Y: title.Y + title.Height + 40}
	move := func(to geom.Vec2) input.Event { return input.Event{Kind: input.CursorMoved, Cursor: to} }
	for _, e := range []input.Event{move(slot), input.Press(input.MouseLeft), move(ground.Center()), move(ground.Center()), input.Release(input.MouseLeft)} {
		game.Input.Feed(e)
		game.Ticks(2)
	}
	if h := ecs.Get[rules.Hero](game.World, rules.HeroOf(game.World, 0)); h.Bag.Count(rules.Potion) != 1 || rules.Pickups.Count(game.World) != 1 {
		t.Errorf("the bag is %v", h.Bag)
	}
}
