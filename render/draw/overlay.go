package draw

import (
	"image"

	"github.com/takt3d/takt/assets"
)

// Vertex is a corner of an overlay triangle.
type Vertex struct {
	X, Y  float32  // framebuffer pixels from the top left
	U, V  float32  // fractions of the image from its top left
	Color [4]uint8 // sRGB with straight alpha, from assets.Color.SRGB; it multiplies the image
}

// Brush says how overlay triangles are filled.
type Brush struct {
	// Image is nil for plain colour. It may be changed in place between frames: see
	// assets.Image.TouchRect. An Alpha8 image is white with that coverage.
	Image   *assets.Image
	Nearest bool // no filtering, for pixel art
	// Clip is the scissor, in framebuffer pixels from the top left. The zero rectangle stands for
	// no clipping; any other empty one hides everything.
	Clip image.Rectangle
}

// OverlayBatch is a run of Overlay.Indices, drawn in one call.
type OverlayBatch struct {
	Brush
	First, Count int
}

// Overlay is 2D triangles of either winding, drawn in order over the finished picture and blended
// in sRGB as on the web. Neighbours with the same Brush share a draw call.
type Overlay struct {
	Vertices []Vertex
	Indices  []uint32
	Batches  []OverlayBatch
}

// Reset empties the overlay and keeps its memory.
func (o *Overlay) Reset() {
	clear(o.Batches)
	o.Vertices, o.Indices, o.Batches = o.Vertices[:0], o.Indices[:0], o.Batches[:0]
}

// Triangles adds triangles. Each three indices, into vertices, make one.
func (o *Overlay) Triangles(brush Brush, vertices []Vertex, indices []uint32) {
	if n := len(o.Batches); n == 0 || o.Batches[n-1].Brush != brush {
		o.Batches = append(o.Batches, OverlayBatch{Brush: brush, First: len(o.Indices)})
	}
	base := uint32(len(o.Vertices))
	o.Vertices = append(o.Vertices, vertices...)
	for _, i := range indices {
		if int(i) >= len(vertices) {
			panic("draw: an overlay index is out of range: count from the first of the vertices passed with it")
		}
		o.Indices = append(o.Indices, base+i)
	}
	o.Batches[len(o.Batches)-1].Count += len(indices)
}

// Quad adds a rectangle from its top left and bottom right corners, whose colours are those of its
// top and bottom edges.
func (o *Overlay) Quad(brush Brush, topLeft, bottomRight Vertex) {
	a, b := topLeft, bottomRight
	corners := [4]Vertex{a, {b.X, a.Y, b.U, a.V, a.Color}, b, {a.X, b.Y, a.U, b.V, b.Color}}
	o.Triangles(brush, corners[:], []uint32{0, 1, 2, 0, 2, 3})
}
