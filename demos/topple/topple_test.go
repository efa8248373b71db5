package topple

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func launch(t *testing.T, flags ...string) (*game, *takttest.Game) {
	g := newGame()
	return g, takttest.Start(t, g.app, flags...)
}

func TestTheBotClearsEveryLevelWithARewindACartAndReplays(t *testing.T) {
	g, game := launch(t, "--bot")
	for level := range rules.Levels {
		var rewound, replayed, drove bool
		var last rules.Round
		// It tries a level again when the clock beats it; this is time for about three tries.
		for frames := 0; roundOf(game.World).Level == level; frames++ {
			if last = *roundOf(game.World); frames > 18000 {
				t.Fatalf("level %d was not cleared: %+v", level, last)
			}
			game.Ticks(1)
			rewound, replayed = rewound || g.time.rewinding, replayed || g.time.player != nil
			if hero, ok := rules.HeroOf(game.World, 0); ok && ecs.Get[rules.Hero](game.World, hero).Cart != 0 {
				drove = true
			}
		}
		t.Logf("%s: %d points, %.0f s left", levelNames[level], last.Score, last.Seconds)
		if last.Level != level || last.Phase != rules.Won || !rewound || !replayed || drove != (level == 1) {
			t.Errorf("level %d: %+v, rewound %v, replayed %v, drove %v", level, last, rewound, replayed, drove)
		}
	}
}

// playthrough is the bot's first level, with its rewind. TAKT_UPDATE=1 records it again.
const playthrough = "testdata/orchard.takt"

func TestTheRecordedPlaythroughStillWinsTickForTick(t *testing.T) {
	if os.Getenv(takttest.UpdateVariable) == "1" {
		t.Run("record", func(t *testing.T) {
			_, game := launch(t, "--bot", "--record", playthrough)
			for roundOf(game.World).Phase == rules.Playing {
				game.Ticks(1)
			}
		})
	}
	app := New()
	if err := app.Run("--headless", "--replay", playthrough); err != nil {
		t.Fatalf("%v\nIf the change is meant, run this test with %s=1.", err, takttest.UpdateVariable)
	}
	if round := roundOf(app.World()); round.Phase != rules.Won {
		t.Errorf("it ends with %+v", *round)
	}
}

func TestARecordingThroughAReplayAndALevelChangePlaysBack(t *testing.T) {
	path, played, again := filepath.Join(t.TempDir(), "bot.takt"), New(), New()
	if err := errors.Join(played.Run("--bot", "--headless", "--ticks", "2800", "--record", path), again.Run("--headless", "--replay", path)); err != nil {
		t.Fatal(err)
	}
	if diff := takttest.Diff(played.World(), again.World()); diff != "" || roundOf(again.World()).Number < 2 {
		t.Errorf("it ends with %+v\n%s", *roundOf(again.World()), diff)
	}
	if recording, err := replay.Open(path); err != nil {
		t.Error(err)
	} else if recording.Len() != 2800 {
		t.Errorf("it has %d ticks", recording.Len())
	}
}

func TestTheRulesPassTheDeterminismCheck(t *testing.T) {
	_, game := launch(t, "--bot", "--check")
	if game.Ticks(500); roundOf(game.World).Taken == 0 {
		t.Error("nothing fell")
	}
}

func TestEveryTowerStandsUntilTimeRunsOut(t *testing.T) {
	for level := range rules.Levels {
		_, game := launch(t)
		start(game.World, level)
		game.Ticks(int(rules.Levels[level].Seconds)*60 + 5)
		if round := roundOf(game.World); round.Phase != rules.Lost || round.Score != 0 || round.Gems < 5 {
			t.Errorf("%s ends with %+v", levelNames[level], *round)
		}
	}
}

func heroAt(game *takttest.Game, player int) geom.Vec3 {
	hero, _ := rules.HeroOf(game.World, player)
	return ecs.Get[systems.Transform](game.World, hero).Position
}

func TestAFallCostsTimeAndARewindGivesItBack(t *testing.T) {
	_, game := launch(t)
	start(game.World, 0)
	game.Input.Tilt(rules.Advance, -1)
	game.Ticks(60)
	game.Input.Tilt(rules.Advance, 0)
	game.Ticks(120)
	if left := roundOf(game.World).Seconds; math.Abs(left-52) > 0.1 || math.Abs(heroAt(game, 0).Y) > 0.1 {
		t.Fatalf("%.1f s are left, and the hero is at %v", left, heroAt(game, 0))
	}
	game.Input.Hold(rewindKey, true)
	game.Ticks(200)
	if round := roundOf(game.World); round.Seconds < 59.9 || round.Phase != rules.Playing || heroAt(game, 0).Len() > 0.1 {
		t.Errorf("rewound to %+v, with the hero at %v", *round, heroAt(game, 0))
	}
}

func TestTheSoundIsHeard(t *testing.T) {
	path := filepath.Join(t.TempDir(), "heard.wav")
	if err := New().Run("--bot", "--headless", "--ticks", "180", "--audio-out", path); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if silent := bytes.Count(data, []byte{0}); err != nil || len(data) < 100_000 || silent > len(data)/2 {
		t.Errorf("%d of %d bytes are zero: %v", silent, len(data), err)
	}
}
