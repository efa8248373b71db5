package main

import (
	"testing"

	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/takttest"
)

func TestTheDoorKeepsEnemiesOutUntilItOpens(t *testing.T) {
	game := takttest.Start(t, newGame())
	game.Tap(use)
	game.Ticks(900)
	if out := count(game.World, nav.StatusUnreachable); out != 20 {
		t.Errorf("%d are shut out, want 20", out)
	}
	game.Tap(use)
	game.Ticks(900)
	if in := count(game.World, nav.StatusArrived); in != 20 {
		t.Errorf("%d have arrived, want 20", in)
	}
}
