package main

import (
	"testing"

	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/takttest"
)

func TestTheMenuWorksHeadlessAndKeepsItsInputFromTheGame(t *testing.T) {
	game := takttest.Start(t, newApp(), "--check")
	game.Ticks(1)
	before := game.World.Len()
	if game.Click("Drop a crate"); game.World.Len() != before+1 {
		t.Errorf("there were %d entities, and are %d", before, game.World.Len())
	}
	for _, reaches := range []bool{false, true} {
		game.Input.Feed(input.Press(input.KeyDown))
		if game.Ticks(1); game.Input.Down(input.KeyDown) != reaches {
			t.Errorf("the key reaches the game: %v", !reaches)
		}
		game.Input.Feed(input.Release(input.KeyDown))
		game.Tap(toggleMenu)
		game.Ticks(2)
	}
}
