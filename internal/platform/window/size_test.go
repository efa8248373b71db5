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

func TestAWindowIsFittedToTheWorkArea(t *testing.T) {
	laptop, frame := Place{0, 0, 1920, 1020}, border{11, 45, 11, 11} // 1080p at 150%, less the task bar
	for _, c := range []struct{ before, area, want Place }{
		{Place{100, 100, 1920, 1080}, laptop, Place{100, 45, 1714, 964}},
		{Place{100, 100, 800, 600}, laptop, Place{100, 100, 800, 600}},
		{Place{-3000, 900, 800, 600}, Place{-1920, 0, 1920, 1020}, Place{-1909, 409, 800, 600}},
		{Place{5, 5, 800, 600}, Place{}, Place{5, 5, 800, 600}},
	} {
		if got := c.before.within(c.area, frame); got != c.want {
			t.Errorf("%v in %v is %v, want %v", c.before, c.area, got, c.want)
		}
	}
}

func TestATriggerThatAMappingLacksIsNotHalfPressed(t *testing.T) {
	var absent, present trigger
	if level := absent.level(0); level != 0 {
		t.Errorf("it reads %v", level)
	}
	if rest, half, full := present.level(-1), present.level(0), present.level(1); rest != 0 || half != 0.5 || full != 1 {
		t.Errorf("a real one reads %v, %v and %v", rest, half, full)
	}
}
