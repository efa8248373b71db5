package studio

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
)

func TestClosingWithUnsavedWorkSaysSoAndKeepsIt(t *testing.T) {
	path := write(t, t.TempDir(), "s.json", sceneOf(floor, crate))
	app, said := takt.New(), new(strings.Builder)
	d := sit(t, app, path)
	loop.Of(app).Stderr = said
	d.click("crate")
	d.keys(input.KeyDelete)
	if err := loop.Of(app).Stop(); err != nil || !strings.Contains(said.String(), "s.json has edits that were not saved") {
		t.Errorf("it said %q, and ended with %v", said, err)
	}
	if again := sit(t, takt.New(), path); again.level.Len() != 1 || !again.level.Modified() {
		t.Errorf("it opens as\n%s", again.level.Bytes())
	}
}

func TestWorkCanBeDiscardedWhileTheFileIsBroken(t *testing.T) {
	dir, app := t.TempDir(), takt.New()
	d := sit(t, app, write(t, dir, "s.json", sceneOf(floor, crate)))
	d.click("crate")
	d.keys(input.KeyDelete)
	write(t, dir, "s.json", `{"entities": [`)
	d.game.Ticks(30)
	d.keys(input.KeyLeftControl, input.KeyQ)
	d.click("Discard")
	quit, err := loop.Of(app).Done(), loop.Of(app).Stop()
	if left, _ := filepath.Glob(filepath.Join(dir, ".*.unsaved")); !quit || err != nil || len(left) > 0 {
		t.Errorf("it quit: %v, with %v, and left %v; the note is %q", quit, err, left, d.note)
	}
}

func TestAFaultInTheSettingsCountsAsOneInAnEntityDoes(t *testing.T) {
	d := sit(t, takt.New(), write(t, t.TempDir(), "s.json", `{"version": 1, "tickRate": -5, "entities": [`+crate+`]}`))
	d.click("crate")
	if d.keys(input.KeyLeftControl, input.KeyS); !strings.Contains(d.note, "A game will refuse it") {
		t.Errorf("saving says %q", d.note)
	}
	if d.click("1 fault"); len(d.selection.nodes) != 0 {
		t.Error("the settings are not shown")
	}
}
