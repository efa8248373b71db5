package takttest

import (
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
)

// Click clicks on some text that the last frame showed, such as a button's label,
// and runs three frames: the press, the release that acts, and one that shows the result.
func (g *Game) Click(text string) {
	g.t.Helper()
	area, ok := systems.UI(g.World).Find(text)
	if !ok {
		g.t.Fatalf("takttest: the last frame did not show %q", text)
	}
	g.clickPixel(area.Center())
}

// ClickAt is [Game.Click] for a point of the world, where the first camera shows it.
func (g *Game) ClickAt(point geom.Vec3) {
	g.t.Helper()
	at, ok := systems.ScreenPoint(g.World, 0, point)
	if !ok {
		g.t.Fatalf("takttest: the camera does not face %v", point)
	}
	g.clickPixel(at)
}

func (g *Game) clickPixel(at geom.Vec2) {
	g.Input.Feed(input.Event{Kind: input.CursorMoved, Cursor: at})
	g.Input.Feed(input.Press(input.MouseLeft))
	g.Ticks(1)
	g.Input.Feed(input.Release(input.MouseLeft))
	g.Ticks(2)
}
