package release

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"
)

// FieldsOf opens a scene, a save or the end of a recording in an empty game, and returns its [Fields].
func FieldsOf(dir, name string) (fields []string, loaded replay.Loaded, err error) {
	app, path := NewGame(), filepath.Join(dir, name)
	if strings.HasSuffix(name, ".json") {
		app.Setup(func(w *ecs.World) {
			file, err := scene.Open(path, dir)
			app.Fail(err)
			if err == nil {
				file.Spawn(w)
			}
		})
	}
	if err := app.Run("--headless", "--ticks", "0", "--assets", dir); err != nil {
		return nil, loaded, err
	}
	if strings.HasSuffix(name, ".takt") {
		if loaded, err = replay.Load(app.World(), path); err != nil {
			return nil, loaded, err
		}
	}
	return Fields(app.World()), loaded, nil
}

// WriteFixtures plays the game with the assets in dir, and writes there each kind of file that it
// can. Beside those that hold a world goes a list of their fields, as the engine reads them back.
func WriteFixtures(dir string) error {
	in := func(name string) string { return filepath.Join(dir, name) }
	flags := []string{"--headless", "--workers", "1", "--assets", dir}
	err := errors.Join(
		scripted().Run(append(flags, "--ticks", "40", "--record", in("recording.takt"), "--save-state", in("save.takt"), "--save", in("saved.json"))...),
		scripted().Run(append(flags, "--ticks", "3", "--trace", in("trace.json"), "--report", in("report.json"))...),
	)
	slow := scripted()
	slow.FixedUpdate(func(w *ecs.World) {
		if w.Tick() == 3 {
			time.Sleep(100 * time.Millisecond) //takt:allow it makes the spike that is captured
		}
	}, ecs.Named("slow"))
	_ = slow.Run(append(flags, "--ticks", "5", "--budget", "50ms", "--capture", in("capture"))...) // it fails its budget
	for _, name := range []string{"typed.json", "saved.json", "save.takt"} {
		fields, _, failure := FieldsOf(dir, name)
		err = errors.Join(err, failure, os.WriteFile(in(name+".txt"), []byte(strings.Join(fields, "\n")+"\n"), 0o644))
	}
	return err
}

// populated returns the whole game.
func populated() *takt.App {
	app := NewGame()
	app.Setup(func(w *ecs.World) { app.Fail(populate(w)) })
	return app
}

// scripted returns the whole game, with a player.
func scripted() *takt.App {
	app := populated()
	app.Update(func(w *ecs.World) {
		input.DevicesOf(w).Hold(jump, w.Tick() == jumpTick)
		switch level, _ := w.Find("level"); w.Tick() {
		case noteTick:
			app.Fail(note.Send(w, "sent"))
		case levelTick:
			scene.RequestLevel(w, level, "cellar.json")
		default:
			time.Sleep(time.Millisecond) // the level is read in the background
		}
	})
	return app
}
