//go:build cgo

package window

import (
	"fmt"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// AddMappings teaches GLFW more gamepads, from lines in SDL's format. It takes the sound lines, and reports the first faulty one.
func (w *Window) AddMappings(text string) (first error) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := addMapping(strings.TrimSpace(line)); err != nil && first == nil {
			first = fmt.Errorf("line %d: %w", number, err)
		}
	}
	return first
}

func addMapping(line string) (err error) {
	// The binding keeps the error, and panics with it in the next call.
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("not a gamepad's mapping (%v)", problem)
		}
	}()
	glfw.UpdateGamepadMappings(line)
	glfw.GetTime()
	return nil
}

// Unmapped describes each controller that has been plugged in since the last call, and cannot be used for want of a mapping.
func (w *Window) Unmapped() (found []string) {
	fresh := int(w.pads.unmapped) &^ w.pads.reported
	w.pads.reported = int(w.pads.unmapped)
	for pad := range glfw.Joystick(padCount) {
		if fresh>>pad&1 == 1 && pad.Present() {
			found = append(found, fmt.Sprintf("%q (%s)", pad.GetName(), pad.GetGUID()))
		}
	}
	return found
}
