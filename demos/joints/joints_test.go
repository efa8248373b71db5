package joints

import (
	"testing"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestWeldsBreakAndAPullLiftsABodyUntilItLetsGo(t *testing.T) {
	game := takttest.Start(t, New(), "--check")
	w := game.World
	before := allJoints.Count(w)
	game.Ticks(240)
	if broken := before - allJoints.Count(w); broken < 1 || broken > 5 {
		t.Errorf("%d joints broke, but only the tower's welds should", broken)
	}
	hit, _ := systems.ClosestPoint(w, geom.V(0, 2.5, 4), 5, systems.Filter{SkipStatic: true})
	for _, step := range []struct {
		pull      pull
		low, high float64
	}{{pull{hit.Body, hit.Point}, 0, 3}, {pull{hit.Body, geom.V(0, 6, 8)}, 4.5, 7}, {pull{}, 0, 1}} {
		if err := pulls.Send(w, step.pull); err != nil {
			t.Fatal(err)
		}
		game.Frame(time.Millisecond)
		game.Ticks(120)
		if y := ecs.Get[systems.Transform](w, hit.Body).Position.Y; y < step.low || y > step.high {
			t.Errorf("after %+v the body is at height %g", step.pull, y)
		}
	}
}

func TestTheCursorPicksTheColliderUnderIt(t *testing.T) {
	game := takttest.Start(t, New(), "--offscreen", "--size", "160x90")
	game.Ticks(1)
	want, _ := systems.ClosestPoint(game.World, geom.V(-8, 1.5, 3), 1, systems.Filter{})
	cursor, _ := systems.ScreenPoint(game.World, 0, geom.V(-8, 1.5, 3))
	if hit, ok := systems.PickCollider(game.World, cursor, systems.Filter{}); !ok || hit.Entity != want.Entity {
		t.Errorf("at %v the cursor picks %v, not the punch bag %v", cursor, hit.Entity, want.Entity)
	}
}
