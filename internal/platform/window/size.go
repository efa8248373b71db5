package window

// Size is a window's three sizes, which agree on no platform.
type Size struct {
	Width, Height           float64 // logical pixels
	PixelWidth, PixelHeight int
	Scale                   float64 // of content: pixels to a logical pixel
}

// measure works out the logical size. GLFW's window coordinates are logical
// pixels on macOS and Wayland but real ones on Windows and X11, so the
// framebuffer and the content scale are the two figures to trust.
func measure(pixelWidth, pixelHeight int, scale float64) Size {
	if !(scale > 0) {
		scale = 1
	}
	return Size{float64(pixelWidth) / scale, float64(pixelHeight) / scale, pixelWidth, pixelHeight, scale}
}

// logical converts a cursor coordinate, given the window's extent in both units.
func logical(coordinate float64, windowExtent int, logicalExtent float64) float64 {
	if windowExtent <= 0 {
		return 0
	}
	return coordinate * logicalExtent / float64(windowExtent)
}
