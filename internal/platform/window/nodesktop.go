//go:build !cgo

package window

// Gather does nothing: a page's events arrive between frames.
func (*Window) Gather() {}

// Monitors returns 0: there are none to choose from.
func (*Window) Monitors() int { return 0 }

// AddMappings does nothing: a browser has its own.
func (*Window) AddMappings(string) error { return nil }

// Unmapped returns nothing.
func (*Window) Unmapped() []string { return nil }
