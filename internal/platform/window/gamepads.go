//go:build cgo

package window

/*
// The binding allocates on every read of a gamepad, so its copy of GLFW is called directly.
typedef struct { unsigned char buttons[15]; float axes[6]; } padState;
extern int glfwGetGamepadState(int, padState*);
extern int glfwJoystickPresent(int);

static int readPads(padState *pads, int count, int *unmapped) {
	int connected = 0;
	*unmapped = 0;
	for (int i = 0; i < count; i++) {
		if (glfwGetGamepadState(i, &pads[i])) connected |= 1 << i;
		else *unmapped |= glfwJoystickPresent(i) << i;
	}
	return connected;
}
*/
import "C"

import "github.com/takt3d/takt/input"

const padCount = 16

type gamepads struct {
	states    [padCount]C.padState
	connected int // a bit for each pad, as are the next two
	unmapped  C.int
	reported  int
	triggers  [padCount][2]trigger
	levels    [padCount][input.PadRightTrigger - input.PadA + 1]float64
}

func (g *gamepads) poll(feed func(input.Event)) {
	before := g.connected
	g.connected = int(C.readPads(&g.states[0], padCount, &g.unmapped))
	for pad := range padCount {
		was, is := before>>pad&1 == 1, g.connected>>pad&1 == 1
		if was && !is {
			feed(input.Event{Kind: input.PadDisconnected, Pad: pad})
			clear(g.levels[pad][:])
			clear(g.triggers[pad][:])
		}
		if is && !was {
			feed(input.Event{Kind: input.PadConnected, Pad: pad})
		}
		for i := 0; is && i < len(g.levels[pad]); i++ {
			source := input.PadA + input.Source(i)
			if level := g.level(pad, source); level != g.levels[pad][i] {
				g.levels[pad][i] = level
				feed(input.Event{Source: source, Pad: pad, Value: level})
			}
		}
	}
}

// level converts from GLFW, whose sticks point down.
func (g *gamepads) level(pad int, source input.Source) float64 {
	state := &g.states[pad]
	if source < input.PadLeftX {
		return float64(state.buttons[source-input.PadA])
	}
	level := float64(state.axes[source-input.PadLeftX])
	switch source {
	case input.PadLeftY, input.PadRightY:
		return -level
	case input.PadLeftTrigger, input.PadRightTrigger:
		return g.triggers[pad][source-input.PadLeftTrigger].level(level)
	}
	return level
}
