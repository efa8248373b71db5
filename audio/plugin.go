package audio

import (
	"errors"
	"fmt"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/audio/internal/device"
	"github.com/takt3d/takt/audio/internal/mixer"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/base/wavfile"
	"github.com/takt3d/takt/internal/core/store"
)

// maxCapture bounds --audio-out, in frames: half an hour.
const maxCapture = 30 * 60 * mixer.Rate

// Plugin adds sound to a game, and the flags --mute and --audio-out.
func Plugin(app *takt.App) {
	l := loop.Of(app)
	mute := app.Flags().Bool("mute", false, "play no sound")
	out := app.Flags().String("audio-out", "", "write what would be heard to `F.wav`, in place of playing it")
	app.Setup(func(w *ecs.World) {
		e := store.Local[engine](store.Of(w))
		e.world, e.volumes, e.clips, e.sources = w, map[Group]float64{}, map[string]*loaded{}, map[ecs.Entity]*attached{}
		e.ears = []ear{{right: geom.V(1, 0, 0)}}
		if w != l.World {
			return // a ghost is silent
		}
		e.sought = map[string]bool{}
		switch {
		case *out != "":
			e.on = true
			capture(l, e, *out)
		case !*mute && !l.Flags.Headless && !l.Flags.Offscreen:
			stop, err := device.Open(&e.mixer)
			if e.on = err == nil; !e.on {
				l.Warn(errors.New("there is no sound device, so the game is silent; takt doctor says more"))
				return
			}
			l.OnStop = append(l.OnStop, func() error {
				stop()
				return nil
			})
		}
	}, ecs.Named("audio"), ecs.Early())
	app.Update(func(w *ecs.World) {
		if e := engineOf(w); e.on {
			e.update(w)
		} else {
			sources.Each(w, func(_ ecs.Entity, s *Source) {
				if s.Path != "" {
					e.seek(s.Path)
				}
			})
		}
	}, ecs.Named("audio"), ecs.Late(), ecs.After("cameras"))
}

// capture mixes in the game's own time, so that the result does not depend on the machine.
func capture(l *loop.Loop, e *engine, path string) {
	var frames []mixer.Frame
	var seconds float64
	l.AfterFrame = append(l.AfterFrame, func() error {
		seconds += l.Store().FrameTime
		start, end := len(frames), int(seconds*mixer.Rate+0.5)
		if end > maxCapture {
			return fmt.Errorf("%s: --audio-out takes at most half an hour", path)
		}
		frames = append(frames, make([]mixer.Frame, end-start)...)
		e.mixer.Mix(frames[start:])
		return nil
	})
	l.OnStop = append(l.OnStop, func() error {
		if l.Frames == 0 {
			return nil // a run that was refused leaves an older file alone
		}
		return wavfile.Write(path, mixer.Rate, frames)
	})
}

// Check reports whether sound can be played on this machine, and if not, why.
func Check() error {
	stop, err := device.Open(new(mixer.Mixer))
	if err == nil {
		stop()
	}
	return err
}
