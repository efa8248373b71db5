package sandbox

import (
	"testing"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestItHas2000BodiesThatStayUp(t *testing.T) {
	game := takttest.Start(t, New(), "--workers", "1")
	bodies := ecs.NewQuery1(ecs.Read[systems.Transform](), ecs.With[systems.Body](), ecs.Without[systems.Lifetime]())
	game.Ticks(150)
	high := 0
	bodies.Each(game.World, func(_ ecs.Entity, at *systems.Transform) {
		if at.Position.Y > 12 {
			high++
		}
	})
	if n := bodies.Count(game.World); n != 2000 || high != 16 {
		t.Errorf("%d bodies, %d of them on top of the towers", n, high)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	game := takttest.Start(t, New(), "--offscreen", "--size", "32x18", "--quality", "lowest", "--workers", "1")
	// Until the first debris has expired and the whirlwind has filled, buffers are still growing.
	for game.World.Tick() < 450 {
		game.Frame(250 * time.Millisecond)
	}
	if n := testing.AllocsPerRun(30, func() { game.Ticks(1) }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}
