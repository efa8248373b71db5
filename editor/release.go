//go:build takt_release

package editor

import "github.com/takt3d/takt"

// Plugin does nothing in a release.
func Plugin(*takt.App) {}
