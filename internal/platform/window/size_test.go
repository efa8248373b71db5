package window

import "testing"

func TestLogicalPixelsAreTheSameAtEveryScaleAndOnEveryPlatform(t *testing.T) {
	for _, scale := range []float64{2, 1, 1.5} {
		size := measure(int(800*scale), int(600*scale), scale)
		if size.Width != 800 || size.Height != 600 || size.PixelWidth != int(800*scale) {
			t.Errorf("at scale %v: %+v", scale, size)
		}
		// GLFW gives the cursor in logical pixels on macOS, and in real ones on X11 and Windows.
		if mac, x11 := logical(400, 800, size.Width), logical(400*scale, size.PixelWidth, size.Width); mac != 400 || x11 != 400 {
			t.Errorf("at scale %v the middle is at %v and %v", scale, mac, x11)
		}
	}
	if size := measure(0, 0, 0); size.Width != 0 || size.Scale != 1 || logical(5, 0, 0) != 0 {
		t.Errorf("minimised: %+v", size)
	}
}
