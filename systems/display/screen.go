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
	// Monitors is how many the desktop has. It is 0 in a browser and with no window.
	Monitors int

	// Fullscreen may be set to change between a window and the whole screen.
	Fullscreen bool
	// Monitor may be set to move to another: 1 is the primary one. At 0, or past Monitors, the window stays where it is.
	Monitor int
	// WindowWidth and WindowHeight may be set to resize the window, in logical pixels, within what the monitor has room for.
	WindowWidth, WindowHeight int
	// NoVSync may be set to show each frame at once, which lessens lag and may tear.
	NoVSync bool
	// FrameCap may be set to the most frames in a second, from 10. At 0 there is no cap.
	FrameCap int
	// Redraw may be set to ask for this frame to be drawn, in a game that draws
	// on demand. Input, resizing and tweens set it by themselves.
	Redraw bool
}
