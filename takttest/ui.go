package takttest

import (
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
	g.Input.Feed(input.Event{Kind: input.CursorMoved, Cursor: area.Center()})
	g.Input.Feed(input.Press(input.MouseLeft))
	g.Ticks(1)
	g.Input.Feed(input.Release(input.MouseLeft))
	g.Ticks(2)
}
