//go:build !takt_release

package devtools

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/ui"
)

// Release is true in a build with the tag takt_release, which has no overlay and no inspector.
const Release = false

var (
	green, blue = assets.Hex(0x5fd38d), assets.Hex(0x5aa9ff)

	heading = ui.Style{Bold: true, Color: theme.Accent}
	faint   = ui.Style{Color: theme.Faint}
)

type panels struct {
	overlay   overlay
	inspector inspector
}

func (t *Tools) take(e input.Event) bool {
	if t.RenderErr == nil || e.Kind != input.Changed || e.Value == 0 {
		return false
	}
	switch e.Source {
	case input.KeyF2:
		t.ShowInspector = !t.ShowInspector
	case input.KeyF3:
		t.ShowOverlay = !t.ShowOverlay
	case input.KeyF4:
		t.WantsCapture = true
	case input.MouseLeft:
		t.inspector.picking = t.ShowInspector
		return t.ShowInspector
	default:
		return false
	}
	return true
}

func (t *Tools) showPanels(w *ecs.World, u *ui.UI) {
	if t.ShowOverlay {
		t.overlay.show(w, u, t)
	}
	if t.ShowInspector {
		t.inspector.show(w, u, t)
	}
}
