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
