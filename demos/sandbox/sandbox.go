// Package sandbox is a physics playground.
package sandbox

import "github.com/takt3d/takt"

// New returns the sandbox.
func New() *takt.App { return takt.New(takt.Title("Takt sandbox")) }
