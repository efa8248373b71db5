//go:build cgo

package window

/*
// The binding allocates on every read of a gamepad, so its copy of GLFW is called directly.
typedef struct { unsigned char buttons[15]; float axes[6]; } padState;
extern int glfwGetGamepadState(int, padState*);

static int readPads(padState *pads, int count) {
	int connected = 0;
	for (int i = 0; i < count; i++) connected |= glfwGetGamepadState(i, &pads[i]) << i;
	return connected;
}
*/
import "C"

import "github.com/takt3d/takt/input"

const padCount = 16

type gamepads struct {
	states    [padCount]C.padState
	connected int
	levels    [padCount][input.PadRightTrigger - input.PadA + 1]float64
}

func (g *gamepads) poll(feed func(input.Event)) {
	before := g.connected
	g.connected = int(C.readPads(&g.states[0], padCount))
	for pad := range padCount {
		was, is := before>>pad&1 == 1, g.connected>>pad&1 == 1
		if was && !is {
			feed(input.Event{Kind: input.PadDisconnected, Pad: pad})
			clear(g.levels[pad][:])
		}
		if is && !was {
			feed(input.Event{Kind: input.PadConnected, Pad: pad})
		}
		for i := 0; is && i < len(g.levels[pad]); i++ {
			source := input.PadA + input.Source(i)
			if level := padLevel(&g.states[pad], source); level != g.levels[pad][i] {
				g.levels[pad][i] = level
				feed(input.Event{Source: source, Pad: pad, Value: level})
			}
		}
	}
}

// padLevel converts from GLFW, whose sticks point down and whose triggers rest at -1.
func padLevel(state *C.padState, source input.Source) float64 {
	if source < input.PadLeftX {
		return float64(state.buttons[source-input.PadA])
	}
	level := float64(state.axes[source-input.PadLeftX])
	switch source {
	case input.PadLeftY, input.PadRightY:
		return -level
	case input.PadLeftTrigger, input.PadRightTrigger:
		return (level + 1) / 2
	}
	return level
}
