package loop

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/systems"
)

// startFiles acts on --load and --replay.
func (l *Loop) startFiles() error {
	if path := l.Flags.Load; path != "" {
		loaded, err := replay.Load(l.World, path)
		if err != nil {
			return err
		}
		if len(loaded.Dropped) > 0 {
			l.Warn(fmt.Errorf("%s: the game has no place for %s", path, strings.Join(loaded.Dropped, ", ")))
		}
	}
	if path := l.Flags.Replay; path != "" {
		return l.startReplay(path)
	}
	return nil
}

func createRecording(path string) (io.WriteCloser, error) {
	if atomicfile.IsStream(path) {
		return atomicfile.OpenStream(path)
	}
	if err := os.MkdirAll(diskpath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return os.Create(path)
}

// startRecording acts on --record.
func (l *Loop) startRecording() error {
	path := l.Flags.Record
	if path == "" {
		return nil
	}
	file, err := createRecording(path)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, diskpath.Reason(err))
	}
	recorder := replay.Record(l.World, file)
	l.GuardFrames(l.Warn)
	l.OnStop = append(l.OnStop, func() error { return errors.Join(recorder.Close(), file.Close()) })
	return nil
}

// mainPackage returns the program's import path, or "" if it has none of its own.
func mainPackage() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "command-line-arguments" {
		return info.Path
	}
	return ""
}

// openReplay returns no player for a file that ends before its first state.
func (l *Loop) openReplay(path string) (*recording.Player, error) {
	file, err := recording.Open(path)
	if err == nil {
		l.OnStop = append(l.OnStop, func() error { file.Close(); return nil })
	}
	switch {
	case errors.Is(err, recording.ErrCutShort):
		l.Warn(fmt.Errorf("%w; there is nothing to play", err))
		return nil, nil
	case err != nil:
		return nil, err
	case errors.Is(file.Damage, recording.ErrCutShort):
		l.Warn(fmt.Errorf("%s: %w; playing those", path, file.Damage))
	case file.Damage != nil:
		l.damage = fmt.Errorf("%s: %w", path, file.Damage)
	case file.Steps == 0:
		return nil, fmt.Errorf("%s holds no ticks to play; if it is a save, open it with --load", path)
	}
	if len(file.Keyframes()) == 0 {
		return nil, l.damage
	}
	player, err := recording.NewPlayer(file, l.World, l.Schedule)
	// What plays exactly is proved by its hashes, whatever its name.
	if (err != nil || player.Inexact != nil) && !l.Flags.Inexact && !file.SameGame(recording.Identity(l.World)) {
		return nil, fmt.Errorf("%s is a recording of another game, %.100q; play it there, or pass --inexact if this is that game", path, file.Game)
	}
	return player, err
}

func (l *Loop) startReplay(path string) error {
	player, err := l.openReplay(path)
	if err != nil || player == nil {
		l.Quit()
		return err
	}
	file := player.File
	if l.Flags.Inexact && player.Inexact == nil {
		player.Inexact = errors.New("--inexact was given")
	}
	if player.Inexact != nil {
		l.Warn(fmt.Errorf("%s is no longer exact, as %w; it plays from its keyframes", path, player.Inexact))
	}
	*recording.WatchingIn(l.World) = recording.Watching{Player: player, Whole: true}
	if uint64(l.Flags.Seek) > file.Steps {
		l.Warn(fmt.Errorf("--seek %d is past the end of %s, which has %d ticks", l.Flags.Seek, path, file.Steps))
	}
	if file.Crash != "" {
		fmt.Fprintf(l.Stderr, "%s is a crash file, of\n%s\n", path, file.CrashReport())
	}
	if file.Panicked(file.Steps) {
		l.Warn(fmt.Errorf("the last of the %d ticks in %s panicked when it was recorded", file.Steps, path))
	}
	if l.Flags.Seek > 0 {
		if err := player.Seek(uint64(l.Flags.Seek)); err != nil {
			return err
		}
	}
	if l.Display != nil && l.Display.window != nil {
		fmt.Fprintln(l.Stderr, "Space pauses, . steps, Left and Right seek, Home restarts, Up and Down change speed, C frees the camera.")
	}
	controls := &playbackControls{loop: l, player: player}
	input.DevicesOf(l.World).Filter(controls.take)
	l.BeforeFrame = append(l.BeforeFrame, controls.apply)
	return nil
}

// playbackControls are the keys of --replay.
type playbackControls struct {
	loop    *Loop
	player  *recording.Player
	pressed []input.Source

	free    ecs.Entity
	blinded []ecs.Entity // the game's cameras, while the free one is on
}

const seekSeconds = 5

func (c *playbackControls) take(e input.Event) bool {
	switch e.Source {
	case input.KeySpace, input.KeyPeriod, input.KeyLeft, input.KeyRight, input.KeyHome, input.KeyUp, input.KeyDown, input.KeyC:
		if e.Kind == input.Changed && e.Value > 0 {
			c.pressed = append(c.pressed, e.Source)
		}
		return true
	}
	return false
}

func (c *playbackControls) apply() (err error) {
	clock, p := c.loop.Clock(), c.player
	for _, key := range c.pressed {
		switch jump := uint64(seekSeconds * c.loop.World.TickRate()); key {
		case input.KeySpace:
			clock.SetPaused(!clock.Paused())
		case input.KeyPeriod:
			clock.Step()
		case input.KeyUp:
			clock.SetScale(min(clock.Scale()*2, 8))
		case input.KeyDown:
			clock.SetScale(max(clock.Scale()/2, 1.0/16))
		case input.KeyLeft:
			err = p.Seek(p.Step - min(p.Step, jump))
		case input.KeyRight:
			err = p.Seek(p.Step + jump)
		case input.KeyHome:
			err = p.Seek(0)
		case input.KeyC:
			c.toggleCamera(c.loop.World)
		}
	}
	c.pressed = c.pressed[:0]
	return err
}

var cameras = ecs.NewQuery1(ecs.Write[systems.Camera]())

func (c *playbackControls) toggleCamera(w *ecs.World) {
	if w.Alive(c.free) {
		w.Despawn(c.free)
		for _, e := range c.blinded {
			if ecs.Has[systems.Camera](w, e) {
				ecs.Mut[systems.Camera](w, e).Off = false
			}
		}
		return
	}
	c.blinded = c.blinded[:0]
	cameras.Each(w, func(e ecs.Entity, camera *systems.Camera) {
		if !camera.Off && camera.Target == nil {
			camera.Off, c.blinded = true, append(c.blinded, e)
		}
	})
	at := systems.At(0, 5, 15)
	for _, view := range systems.DrawList(w).Views {
		if view.Target == nil && !view.Stacked {
			at.Position, at.Rotation = view.Position, view.Rotation
		}
	}
	c.free = w.SpawnVisual(at, systems.Camera{}, systems.FlyCamera{})
}
