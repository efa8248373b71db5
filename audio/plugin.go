package audio

import (
	"fmt"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/audio/internal/device"
	"github.com/takt3d/takt/audio/internal/mixer"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/wavfile"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/systems"
)

// maxCapture bounds --audio-out, in frames: half an hour.
const maxCapture = 30 * 60 * mixer.Rate

func init() {
	form.Component[Source]("audio.source")
	form.Component[ReverbZone]("audio.reverbZone")
	form.Component[Listener]("audio.listener")
}

// Plugin adds sound to a game, and the flags --mute and --audio-out.
func Plugin(app *takt.App) {
	mute := app.Flags().Bool("mute", false, "play no sound")
	out := app.OutputFlag("audio-out", "write what would be heard to `F.wav`, in place of playing it")
	app.Setup(func(w *ecs.World) {
		e := ext.Cache[engine](w)
		e.world, e.volumes, e.sources = w, map[Group]float64{}, map[ecs.Entity]*attached{}
		e.ears = []ear{{right: geom.V(1, 0, 0)}}
		if w != app.World() {
			return // a replay's ghost is silent
		}
		e.sought = map[string]bool{}
		switch mode := app.Mode(); {
		case *out != "":
			capture(app, e, *out)
		case !*mute && !mode.Headless && !mode.Offscreen:
			openDevice(app, e)
		}
		if e.on {
			clips.Claim(systems.Assets(w), extensions...)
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

func openDevice(app *takt.App, e *engine) {
	stop, err := device.Open(&e.mixer)
	if err != nil {
		ext.Warnf(e.world, "there is no sound device, so the game is silent; takt doctor says more")
		return
	}
	e.on, e.live = true, true
	app.OnStop(func() error {
		stop()
		return nil
	})
}

// capture mixes in the game's own time, so that the result does not depend on the machine.
func capture(app *takt.App, e *engine, path string) {
	var frames []mixer.Frame
	played := false
	e.on = true
	app.AfterFrame(func() error {
		start, end := len(frames), int(e.seconds*mixer.Rate+0.5)
		if end > maxCapture {
			return fmt.Errorf("%s: --audio-out takes at most half an hour", path)
		}
		frames, played = append(frames, make([]mixer.Frame, end-start)...), true
		e.mixer.Mix(frames[start:])
		return nil
	})
	app.OnStop(func() error {
		if !played {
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
