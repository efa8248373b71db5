package topple

import (
	"testing"

	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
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
		for frames := 0; roundOf(game.World).Number == level+1; frames++ {
			if last = *roundOf(game.World); last.Phase == rules.Lost || frames > 20000 {
				hero, _ := rules.HeroOf(game.World, 0)
				t.Fatalf("level %d was not cleared: %+v, %+v", level, last, ecs.Get[rules.Hero](game.World, hero))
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
