//go:build !cgo && !takt_web

package window

import (
	"errors"
	"unsafe"

	"github.com/takt3d/takt/input"
)

// Window cannot be opened without cgo.
type Window struct{}

// Open always fails.
func Open(string, int, int, bool) (*Window, error) {
	return nil, errors.New("this build has no window, as it was made without cgo; run it with --headless, or build it with a C compiler")
}

// ProcAddress is never called.
func (*Window) ProcAddress(string) unsafe.Pointer { return nil }

// Poll is never called.
func (*Window) Poll(*input.Devices) (closed bool) { return true }

// Size is never called.
func (*Window) Size() Size { return Size{} }

// Damaged is never called.
func (*Window) Damaged() bool { return false }

// Apply is never called.
func (*Window) Apply(Settings) {}

// RefreshRate is never called.
func (*Window) RefreshRate() int { return 0 }

// Swap is never called.
func (*Window) Swap() {}

// Close is never called.
func (*Window) Close() {}

// Place is never called.
func (*Window) Place() Place { return Place{} }

// MoveTo is never called.
func (*Window) MoveTo(Place) {}
