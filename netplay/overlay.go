package netplay

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/netplay/internal/match"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// showOverlay draws a match's figures if they are wanted, and says why a match stands still.
func (s *Session) showOverlay(w *ecs.World) {
	u := systems.UI(w)
	if why := s.standstill(); why != "" {
		u.Panel("takt standstill", ui.Box{Anchor: ui.Top, Y: 80}, func() { u.Text("%s", s.text(why)) })
	}
	s.inMenu = false
	if s.match == nil || !s.Overlay && !s.loop.Tools.ShowOverlay {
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

// standstill returns why no ticks run, or "". Before a match, only one that flags began stops the world.
func (s *Session) standstill() string {
	switch status := s.Status(); {
	case status == Offline:
		return s.farewell
	case s.adrift() && s.connected:
		return "Reconnecting…"
	case status == Playing || !s.flags.active() || s.inMenu:
		return ""
	case status == Connecting:
		return "Connecting…"
	}
	return "Waiting for the other players…"
}

func (s *Session) adrift() (adrift bool) {
	if c, ok := s.match.(*match.Client); ok {
		adrift, _ = c.Adrift()
	}
	return adrift
}

func (s *Session) text(english string) string {
	if s.translate == nil {
		return english
	}
	return s.translate(english)
}
