//go:build !darwin && !(cgo && (linux || windows))

package offscreen

import (
	"errors"
	"unsafe"
)

// Context cannot be made in this build.
type Context struct{}

// New reports that this build cannot draw offscreen.
func New() (*Context, error) {
	return nil, errors.New("drawing offscreen needs Linux, macOS or Windows, and a build with CGO_ENABLED=1: run with --headless instead")
}

// ProcAddress returns nil.
func (*Context) ProcAddress(string) unsafe.Pointer { return nil }

// Close does nothing.
func (*Context) Close() {}
