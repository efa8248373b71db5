// Package alert tells a player of a failure, when the game was started with no console to print to.
package alert

import "os"

// NoConsole reports whether the standard error leads nowhere, as after a double click.
func NoConsole() bool {
	stderr, err := os.Stderr.Stat()
	if err != nil {
		return true
	}
	null, err := os.Stat(os.DevNull)
	return err == nil && os.SameFile(stderr, null)
}

// Show shows a message box, and waits until it is closed.
func Show(title, text string) error { return show(title, text) }
