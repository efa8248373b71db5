package vehicle

import (
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestTheCarJumpsTheRampLandsUprightAndResets(t *testing.T) {
	game := takttest.Start(t, New(), "--bot", "--check")
	car, _ := game.World.Find("car")
	highest := 0.0
	for range 600 {
		game.Ticks(1)
		highest = max(highest, ecs.Get[systems.Transform](game.World, car).Position.Y)
	}
	if at := ecs.Get[systems.Transform](game.World, car); highest < 2.3 || at.Up().Y < 0.9 {
		t.Errorf("the car rose to %g m and ended at %+v", highest, at)
	}
	game.Tap(reset)
	game.Ticks(2)
	if at := ecs.Get[systems.Transform](game.World, car).Position; at.Dist(start.Position) > 0.1 {
		t.Errorf("after a reset the car is at %v", at)
	}
}
