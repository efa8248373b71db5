//go:build !takt_release

package editor

import (
	"github.com/takt3d/takt"
	"github.com/takt3d/takt/editor/internal/studio"
)

// Plugin adds the flag --edit, without which it does nothing.
func Plugin(app *takt.App) { studio.Install(app) }
