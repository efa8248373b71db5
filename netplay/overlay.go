package netplay

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/netplay/internal/match"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// showOverlay draws a match's figures if they are wanted, and says why a match stands still.
func (s *Session) showOverlay(w *ecs.World) {
	if s.match == nil {
		return
	}
	u := systems.UI(w)
	if c, ok := s.match.(*match.Client); ok {
		if adrift, _ := c.Adrift(); adrift {
			u.Panel("takt reconnecting", ui.Box{Anchor: ui.Top, Y: 80}, func() { u.Text("Reconnecting…") })
		}
	}
	if !s.Overlay && !s.loop.Tools.ShowOverlay {
		return
	}
	stats, small := s.Stats(), ui.Style{Size: 14}
	u.Panel("takt network", ui.Box{Anchor: ui.BottomRight}, func() {
		if stats.Route == "" {
			u.Styled(small, "Nobody else is connected")
			return
		}
		u.Styled(small, "Route: %s\nPing: %d ms\nLoss: %.1f%%\nRollback: %d ticks, %d in all\nPredicted: %d ticks\nInput delay: %d ticks",
			stats.Route, stats.Ping.Milliseconds(), 100*stats.Loss, stats.RollbackDepth, stats.Rollbacks, stats.Predicted, stats.Delay)
	})
}
