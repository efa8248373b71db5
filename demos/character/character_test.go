package character

import (
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestTheBotClimbsTheStairsAndGetsThroughTheCrates(t *testing.T) {
	game := takttest.Start(t, New(), "--bot", "--check")
	hero, _ := game.World.Find("hero")
	game.Ticks(150)
	if at := ecs.Get[systems.Transform](game.World, hero).Position; at.Y < 1.79 {
		t.Errorf("the hero is at %v, not on the landing", at)
	}
	game.Ticks(350)
	if at := ecs.Get[systems.Transform](game.World, hero).Position; at.Z > -14 {
		t.Errorf("the hero is at %v, not past the crates", at)
	}
}
