//go:build cgo

package loop_test

import (
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestTheGovernorLowersThePictureAndLeavesTheGameAlone(t *testing.T) {
	play := func(t *testing.T, options ...takt.Option) (*takttest.Game, int64) {
		app := takt.New(options...)
		app.Budget("frame", time.Microsecond) // which nothing meets
		loop.Of(app).Stderr = t.Output()
		app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, 0, 0), systems.Box(1, 1, 1), systems.Dynamic()) })
		g := takttest.Start(t, app, "--offscreen", "--size", "128x96", "--quality", "lowest", "--check-gl")
		g.Ticks(150)
		return g, g.World.Profiler().Count(profile.NewCounter("governor notch"))
	}
	var hash uint64
	t.Run("without", func(t *testing.T) {
		g, notch := play(t)
		hash = g.World.Hash()
		if notch != 0 {
			t.Errorf("notch %d", notch)
		}
	})
	g, notch := play(t, takt.Governor())
	list := systems.DrawList(g.World)
	if notch < 6 || g.World.Hash() != hash || list.Quality != draw.Lowest() || list.Scale != 0 || g.Screenshot().Rect.Dx() != 128 {
		t.Errorf("notch %d, hash %x for %x, quality %+v, scale %v", notch, g.World.Hash(), hash, list.Quality, list.Scale)
	}
}
