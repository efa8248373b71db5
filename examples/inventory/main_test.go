package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

const potionTip = "Potion\nRestores 50 health.\n\ufffc 60"

func start(t *testing.T) (*bag, *takttest.Game) {
	b := &bag{{0, 250}, {1, 3}, {2, 1}, 7: {3, 2}, 10: {1, 4}}
	game := takttest.Start(t, newApp(b))
	game.Ticks(3)
	return b, game
}

func TestAGamepadAloneReadsMovesAndStacks(t *testing.T) {
	b, game := start(t)
	tap := func(sources ...input.Source) {
		for _, s := range sources {
			game.Input.Feed(input.Press(s))
			game.Input.Feed(input.Release(s))
			game.Ticks(2)
		}
	}
	tap(input.PadRight)
	game.Ticks(30)
	if _, shown := systems.UI(game.World).Find(potionTip); !shown {
		t.Error("there is no tooltip")
	}
	tap(input.PadX, input.PadDown, input.PadA)                                  // swaps with the emeralds
	tap(input.PadX, input.PadLeft, input.PadB, input.PadA, input.PadRight)      // cancelled
	tap(input.PadX, input.PadRight, input.PadRight, input.PadRight, input.PadX) // joins the other potions
	if b[1] != (stack{3, 2}) || b[6].count+b[7].count != 0 || b[10] != (stack{1, 7}) {
		t.Errorf("the bag is %v", *b)
	}
}

func TestTheMouseReadsAndDrags(t *testing.T) {
	b, game := start(t)
	moveTo := func(count string) {
		area, _ := systems.UI(game.World).Find(count)
		game.Input.Feed(input.Event{Kind: input.CursorMoved, Cursor: area.Center()})
		game.Ticks(30)
	}
	moveTo("3")
	if _, shown := systems.UI(game.World).Find(potionTip); !shown {
		t.Error("there is no tooltip")
	}
	game.Input.Feed(input.Press(input.MouseLeft))
	moveTo("250")
	game.Input.Feed(input.Release(input.MouseLeft))
	game.Ticks(2)
	if b[0] != (stack{1, 3}) || b[1] != (stack{0, 250}) {
		t.Errorf("the bag is %v", *b)
	}
}

func TestItIsUnderAHundredLines(t *testing.T) {
	if source, err := os.ReadFile("main.go"); err != nil || bytes.Count(source, []byte("\n")) >= 100 {
		t.Errorf("%d lines; %v", bytes.Count(source, []byte("\n")), err)
	}
}
