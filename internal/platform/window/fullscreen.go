//go:build !takt_web

package window

// LeftFullscreen is false: only a browser has a key of its own that leaves the full screen.
func (*Window) LeftFullscreen() bool { return false }
