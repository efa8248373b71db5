package studio

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/takttest"
)

// A desk is an editor with no window, and a designer's hands.
type desk struct {
	*Editor
	t    testing.TB
	game *takttest.Game
}

func write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func sceneOf(entities ...string) string {
	return "{\"version\": 1, \"entities\": [\n  " + strings.Join(entities, ",\n  ") + "\n]}\n"
}

func sit(t testing.TB, app *takt.App, path string, flags ...string) desk {
	t.Helper()
	e := Install(app)
	d := desk{e, t, takttest.Start(t, app, append([]string{"--edit", path, "--assets", filepath.Dir(path), "--size", "1280x900"}, flags...)...)}
	d.game.Ticks(2)
	return d
}

func sitAt(t testing.TB, entities ...string) desk {
	t.Helper()
	return sit(t, takt.New(), write(t, t.TempDir(), "s.json", sceneOf(entities...)))
}

func (d desk) feed(events ...input.Event) {
	for _, e := range events {
		d.game.Input.Feed(e)
		d.game.Ticks(1)
	}
}

// keys presses some keys together.
func (d desk) keys(keys ...input.Source) {
	for _, key := range keys {
		d.game.Input.Feed(input.Press(key))
	}
	for _, key := range keys {
		d.game.Input.Feed(input.Release(key))
	}
	d.game.Ticks(3)
}

func (d desk) enter(text string) {
	for _, r := range text {
		d.game.Input.Feed(input.Event{Kind: input.Typed, Text: r})
	}
	d.game.Ticks(1)
	d.keys(input.KeyEnter)
}

func cursorAt(at geom.Vec2) input.Event { return input.Event{Kind: input.CursorMoved, Cursor: at} }

func (d desk) dragBetween(from, to geom.Vec2) {
	d.feed(cursorAt(from), input.Press(input.MouseLeft), cursorAt(from.Add(to).Scale(0.5)), cursorAt(to), input.Release(input.MouseLeft))
	d.game.Ticks(3)
}

func (d desk) clickAt(at geom.Vec2) { d.dragBetween(at, at) }

// find returns where some text shows.
func (d desk) find(text string) geom.Vec2 {
	d.t.Helper()
	area, ok := d.ui.Find(text)
	if !ok {
		d.t.Fatalf("%q is not shown; the note is %q", text, d.note)
	}
	return area.Center()
}

func (d desk) click(text string) {
	d.t.Helper()
	d.clickAt(d.find(text))
}

// clickField clicks in the inspector's row of a label, so many pixels from the right.
func (d desk) clickField(label string, inset float64) {
	d.t.Helper()
	d.clickAt(geom.Vec2{X: d.screen.Width - inset, Y: d.find(label).Y})
}

func (d desk) onScreen(p geom.Vec3) geom.Vec2 {
	at, _ := d.canvas(nil).project(p)
	return at
}

func (d desk) node(name string) *level.Node {
	d.t.Helper()
	for _, n := range d.level.All() {
		if n.Name() == name {
			return n
		}
	}
	d.t.Fatalf("there is no %s in\n%s", name, d.level.Bytes())
	return nil
}

func (d desk) expect(name string, parts ...string) {
	d.t.Helper()
	for _, part := range parts {
		if text := d.level.Own(d.node(name)); !strings.Contains(text, part) {
			d.t.Fatalf("%s lacks %s; the note is %q", text, part, d.note)
		}
	}
}
