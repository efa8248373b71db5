//go:build cgo || takt_web

package render

import (
	"image"

	"github.com/takt3d/takt/render/draw"
)

// scaled returns the pixels at which a view is drawn, for an area of the screen.
func (r *Renderer) scaled(size image.Point) image.Point {
	scale := r.list.Scale
	if !(scale > 0 && scale < 1) {
		return size
	}
	side := func(pixels int) int { return max(int(float64(pixels)*max(scale, draw.MinScale)+0.5), 1) }
	return image.Pt(side(size.X), side(size.Y))
}
