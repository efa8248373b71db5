package takt_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestACallerCanStepTheLoopThroughItsHooks(t *testing.T) {
	app, report := takt.New(), filepath.Join(t.TempDir(), "report.json")
	var log []string
	note := func(text string) func() error {
		return func() error {
			log = append(log, text)
			return nil
		}
	}
	app.OnStart(note("start"))
	app.BeforeFrame(note("("))
	app.FixedUpdate(func(*ecs.World) { log = append(log, "tick") })
	app.AfterFrame(note(")"))
	app.OnStop(note("stop"))
	runner, err := app.Start("--headless", "--ticks", "3", "--report", report)
	for more := err == nil; more; {
		more, err = runner.Frame(34 * time.Millisecond)
	}
	if err != nil || app.Mode() != (takt.Mode{Headless: true}) {
		t.Fatal(err, app.Mode())
	}
	err = runner.Stop()
	_, missing := os.Stat(report)
	if got := strings.Join(log, " "); errors.Join(err, missing) != nil || got != "start ( tick tick ) ( tick ) stop" {
		t.Errorf("%s: %v, %v", got, err, missing)
	}
}

func TestAPluginsOutputIsTriedBeforeTheRun(t *testing.T) {
	app, file := takt.New(), filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	app.OutputFlag("heatmap", "write `F`")
	if err := app.Run("--headless", "--ticks", "5", "--heatmap", filepath.Join(file, "map.png")); err == nil || app.World().Tick() != 0 {
		t.Errorf("after %d ticks: %v", app.World().Tick(), err)
	}
}

var greetings = assets.NewKind(func(root fs.FS, path string) (*string, error) {
	data, err := fs.ReadFile(root, path)
	return new(string(data)), err
})

func TestANewKindOfAssetLoadsAndReloads(t *testing.T) {
	files := fstest.MapFS{"hello.txt": {Data: []byte("hello")}}
	store := systems.Assets(takttest.Start(t, takt.New(takt.Assets(files))).World)
	h := greetings.Load(store, "hello.txt")
	if text, err := h.Wait(); err != nil || *text != "hello" || greetings.Load(store, "./hello.txt") != h {
		t.Fatal(text, err)
	}
	files["hello.txt"].Data = []byte("hullo")
	store.Reload("hello.txt")
	if err := store.Wait(); err != nil || *h.Get() != "hullo" || h.Version() != 2 {
		t.Errorf("%q, %v", *h.Get(), err)
	}
}
