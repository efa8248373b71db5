//go:build !cgo && !takt_web

package render

import (
	"errors"
	"image"
	"unsafe"

	"github.com/takt3d/takt/render/draw"
)

var errNoCgo = errors.New("this build has no OpenGL: build with CGO_ENABLED=1, or run with --headless")

// Renderer cannot be made in a build without cgo.
type Renderer struct{}

// New reports that this build cannot draw.
func New(func(name string) unsafe.Pointer, Options) (*Renderer, error) { return nil, errNoCgo }

// Draw reports that this build cannot draw.
func (*Renderer) Draw(*draw.List, int, int) error { return errNoCgo }

// Survey reports that this build cannot draw.
func (*Renderer) Survey(*draw.List, int, int) (Costs, error) { return Costs{}, errNoCgo }

// Screenshot reports that this build cannot draw.
func (*Renderer) Screenshot() (*image.NRGBA, error) { return nil, errNoCgo }

// Stats returns zeros.
func (*Renderer) Stats() Stats { return Stats{} }

// Err returns nil.
func (*Renderer) Err() error { return nil }

// Close does nothing.
func (*Renderer) Close() {}
