package main

import (
	"testing"

	"github.com/takt3d/takt/takttest"
)

func TestAShotHitsTheCanInTheSights(t *testing.T) {
	game := takttest.Start(t, newGame(), "--check")
	game.Ticks(2)
	game.Tap(fire)
	if game.Ticks(2); standing.Count(game.World) != 6 {
		t.Errorf("%d cans are standing, want 6", standing.Count(game.World))
	}
}
