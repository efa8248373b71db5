//go:build takt_release

package devtools

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/ui"
)

// Release is true in a build with the tag takt_release, which has no overlay and no inspector.
// It still applies the edits in a recording, so that both builds play the same files.
const Release = true

type panels struct{}

func (*Tools) take(input.Event) bool         { return false }
func (*Tools) showPanels(*ecs.World, *ui.UI) {}
