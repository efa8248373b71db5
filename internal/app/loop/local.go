package loop

import (
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
)

// Local is the driver of a game that one machine plays, or plays back.
type Local struct {
	ticks  int64
	unused inputframe.Tick
}

// Advance runs the ticks that are due, on this machine's input or a recording's.
func (d *Local) Advance(l *Loop, due int) error {
	in, player := inputframe.Current(l.World), recording.WatchingIn(l.World).Player
	for range due {
		if player == nil {
			inputframe.Gather(l.World, in)
			if err := l.Tick(in); err != nil {
				return err
			}
		} else if inputframe.Gather(l.World, &d.unused); player.Done() {
			l.Alpha = 1
			return nil
		} else if err := player.Advance(l.tick); err != nil {
			return err
		}
		d.ticks++
		for _, hook := range l.AfterTick {
			if err := hook(in); err != nil {
				return err
			}
		}
	}
	if player != nil && player.Done() {
		l.Alpha = 1
	}
	return nil
}

// Ticks returns the ticks played, which a rewind does not lower.
func (d *Local) Ticks(l *Loop) int64 {
	if watching := recording.WatchingIn(l.World); watching.Whole {
		return int64(watching.Player.Step)
	}
	return d.ticks
}

// Done reports whether --ticks have run, or --replay has ended.
func (d *Local) Done(l *Loop) bool {
	watching := recording.WatchingIn(l.World)
	return l.Flags.Ticks >= 0 && d.Ticks(l) >= l.Flags.Ticks || watching.Whole && watching.Player.Done()
}
