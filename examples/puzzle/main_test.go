package main

import (
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestClicksSolveThePuzzleAndUndoTakesOneBack(t *testing.T) {
	game := takttest.Start(t, newGame(), "--offscreen", "--size", "320x180")
	for _, tile := range []geom.Vec3{{X: -1, Z: -1}, {X: 1}, {Z: 2}} {
		game.Ticks(20)
		at, _ := systems.ScreenPoint(game.World, 0, tile.Add(geom.V(0, 0.3, 0)))
		for _, e := range []input.Event{{Kind: input.CursorMoved, Cursor: at}, input.Press(input.MouseLeft), input.Release(input.MouseLeft)} {
			game.Input.Feed(e)
		}
	}
	if game.Ticks(1); countLit(game.World) != 0 {
		t.Errorf("%d tiles are lit", countLit(game.World))
	}
	game.Tap(undo)
	if game.Ticks(1); countLit(game.World) != 4 {
		t.Errorf("after undoing a move at the edge, %d are lit", countLit(game.World))
	}
}
