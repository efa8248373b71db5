//go:build !takt_release && !js

package loop

import (
	"errors"
	"fmt"
	"slices"

	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
)

// F6 plays from the last keyframe that is leadSeconds before the latest input, until tailSeconds after it.
const leadSeconds, tailSeconds = 3, 1

// isDeliberate leaves out the mouse's movement, which also happens on the way to the code and back.
func isDeliberate(in *inputframe.Tick) bool {
	for _, f := range in.Each() {
		if len(f.Commands) > 0 || slices.ContainsFunc(f.Controls, func(c inputframe.Control) bool { return !c.Relative }) {
			return true
		}
	}
	return false
}

// lastInput returns the last step of a recording in which a player did something.
func lastInput(file *recording.File) (last uint64, found bool) {
	var in inputframe.Tick
	tape := recording.Tape{File: file}
	for step := range file.Steps {
		if _, err := tape.Read(step, &in); err == nil && isDeliberate(&in) {
			last, found = step, true
		}
	}
	return last, found
}

// playAgain goes back to before the latest input, in whichever build that was given, and feeds it to this one.
func (c *liveCode) playAgain() error {
	l := c.loop
	if _, playing := l.Driver.(*againDriver); playing {
		return nil
	}
	if c.first.Hold || recording.IsManual(l.World) || recording.WatchingIn(l.World).Player != nil {
		l.Tools.Notify("Input cannot be played again in a match or a replay, or until the game has been mended.")
		return nil
	}
	if err := c.closeRecording(); err != nil {
		return err
	}
	var last uint64
	file := c.newest(func(f *recording.File) (found bool) {
		last, found = lastInput(f)
		return found
	})
	if file == nil {
		l.Tools.Notify("There is no input to play again yet.")
		return c.openRecording()
	}
	defer file.Close()
	rate := uint64(l.World.TickRate())
	from, err := c.loadAt(file, max(last-min(last, leadSeconds*rate), file.JumpStep(last)))
	if err != nil {
		l.Tools.Notify("Cannot play that again: " + err.Error())
		return c.openRecording()
	}
	ticks, tape := make([]inputframe.Tick, min(last+tailSeconds*rate, file.Steps)-from), recording.Tape{File: file}
	for i := 0; i < len(ticks) && err == nil; i++ {
		_, err = tape.Read(from+uint64(i), &ticks[i])
	}
	l.Driver = &againDriver{Driver: l.Driver, ticks: ticks}
	l.Tools.Notify(fmt.Sprintf("Playing %.1f seconds of input again.", float64(len(ticks))/float64(rate)))
	return errors.Join(err, c.openRecording())
}

// againDriver runs some ticks in place of the player's, and then gives the game back.
type againDriver struct {
	Driver
	ticks  []inputframe.Tick
	unused inputframe.Tick
}

func (d *againDriver) Advance(l *Loop, due int) error {
	for range min(due, len(d.ticks)) {
		inputframe.Gather(l.World, &d.unused)
		if err := l.Tick(&d.ticks[0]); err != nil {
			return err
		}
		d.ticks = d.ticks[1:]
	}
	if len(d.ticks) == 0 {
		l.Driver = d.Driver
	}
	return nil
}
