package display

import "github.com/takt3d/takt/ecs"

// Screen is the resource that describes the window, or the offscreen picture.
type Screen struct {
	ecs.Presentation
	// Width and Height are in logical pixels, as the cursor is. They are 0 while minimised.
	Width, Height float64
	// PixelWidth and PixelHeight are the size of the picture.
	PixelWidth, PixelHeight int
	// Scale is how much larger than normal the display wants text: 2 on most HiDPI screens.
	Scale float64
	// Headless is true when nothing is drawn.
	Headless bool

	// Fullscreen may be set to change between a window and the whole screen.
	Fullscreen bool
	// Redraw may be set to ask for this frame to be drawn, in a game that draws
	// on demand. Input, resizing and tweens set it by themselves.
	Redraw bool
}
