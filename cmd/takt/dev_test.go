package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/internal/test/xvfb"
)

// liveStatus is what testdata/live writes.
type liveStatus struct {
	Build, Process int
	Camera         float64
	Score          struct{ Ticks, Points, Lives int }
}

func TestDevCarriesAGameThroughEditsAndFailures(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a game several times")
	}
	dir := testenv.Module(t, "live", os.DirFS("testdata/live"))
	g := xvfb.Start(t, "^Live$", os.Args[0], "dev", dir, "--", "--quality", "lowest", "--report", "report.json")
	var now liveStatus
	read := func() bool {
		data, _ := os.ReadFile(filepath.Join(dir, "status.json"))
		return json.Unmarshal(data, &now) == nil
	}
	until := func(what string, condition func() bool) {
		t.Helper()
		g.Until(what, func() bool { return read() && condition() })
	}
	restarted := func(what string, act func()) {
		t.Helper()
		before := now.Process
		act()
		until(what, func() bool { return now.Process != before })
		g.Focus("^Live$")
	}
	source := readFile(t, "testdata/live", "main.go")
	save := func(constants string) {
		writeFile(t, dir, "main.go", strings.Replace(source, `= 1, 1, ""`, "= "+constants, 1))
	}

	g.Do("windowmove", g.Window, "120", "90", "windowsize", g.Window, "400", "240", "key", "space", "c")
	until("a point is earned", func() bool { return now.Score.Points == 1 && now.Camera == 7 })

	save("2, oops")
	g.Until("the compile error is shown", func() bool { return strings.Contains(g.Output(), "main.go:15") })
	ticks := now.Score.Ticks
	source = strings.Replace(source, "// more fields\n}", "Lives int\n}\n\nfunc (s *Score) SetDefaults() { s.Lives = 3 }", 1)
	restarted("the second build runs", func() { save(`2, 10, "tick"`) })
	if now.Build != 2 || now.Score.Points != 1 || now.Score.Lives != 3 || now.Score.Ticks < ticks || now.Camera != 7 {
		t.Fatalf("after %d ticks and a point, the second build has %+v", ticks, now)
	}
	if place := g.Do("getwindowgeometry", "--shell", g.Window); !strings.Contains(place, "X=120\nY=90\nWIDTH=400\nHEIGHT=240") {
		t.Errorf("the new window is at\n%s", place)
	}
	if _, err := os.Stat(filepath.Join(dir, "report.json")); err == nil {
		t.Error("the report was written before the game's end")
	}

	g.Do("key", "F6")
	until("the same press earns the new reward", func() bool { return now.Score.Points == 10 })
	ticks = now.Score.Ticks
	until("the input has been played", func() bool { return now.Score.Ticks > ticks+60 })

	restarted("the world is shown as before the panic", func() { g.Do("key", "x") })
	held := now.Score
	restarted("the last good build is back", func() { save(`3, 10, "setup"`) })
	g.AwaitFrames(3)
	until("it is read", func() bool { return true })
	if now.Build != 2 || now.Score != held || held.Points != 10 || held.Ticks <= ticks {
		t.Fatalf("the world was %+v after the panic, and is now %+v", held, now)
	}
	save(`6, 10, "frame"`)
	g.Until("it has failed with ticks and without", func() bool { return strings.Count(g.Output(), "setting up build 6") == 3 })
	g.Focus("^Live$")
	g.AwaitFrames(3) // which show the panic alone
	restarted("the mended build runs", func() { save(`4, 10, ""`) })
	until("it plays on", func() bool { return now.Build == 4 && now.Score.Points == 10 && now.Score.Ticks > held.Ticks })

	restarted("F7 starts afresh", func() { g.Do("key", "F7") })
	if now.Score.Points != 0 || now.Camera != 0 {
		t.Errorf("a fresh start has %+v", now)
	}
	g.Interrupt()
	out := g.Wait()
	for _, fault := range []string{"a tick", "setup"} {
		if !strings.Contains(out, fmt.Sprint("panic: a planted fault in ", fault)) {
			t.Errorf("the panic in %s was not passed on:\n%s", fault, out)
		}
	}
	readFile(t, dir, "report.json")

	t.Run("the editor plays from the start in a new build", func(t *testing.T) {
		g = xvfb.Start(t, "^Live$", os.Args[0], "dev", dir, "--", "--quality", "lowest", "--edit", "level.json")
		play := func() {
			before := now.Process
			g.AwaitFrames(3)
			g.Do("key", "F5")
			g.Until("it plays", func() bool { return read() && now.Process != before })
		}
		play()
		g.Do("key", "space")
		g.Until("a point is earned", func() bool { return read() && now.Score.Points == 10 })
		save(`5, 10, ""`)
		g.Until("the new build starts", func() bool { return strings.Contains(g.Output(), "setting up build 5") })
		g.Focus("^Live$")
		play()
		if now.Score.Points != 0 {
			t.Errorf("it starts with %+v", now.Score)
		}
		g.Interrupt()
		g.Wait()
	})
	t.Run("ends with its game", func(t *testing.T) {
		succeed(t, dir, "dev", "--", "--headless", "--ticks", "5")
		if status, out := command(t, dir, "dev", ".", "--", "--headles"); status != 2 || !strings.Contains(out, "--headless") {
			t.Errorf("a misspelt flag gives %d:\n%s", status, out)
		}
	})
}

func TestDevRefusesWhatIsNoGame(t *testing.T) {
	expectLine(t, t.TempDir(), 1, "holds no Go files", "dev")
	expectLine(t, t.TempDir(), 2, "flags go after --", "dev", ".", "--bot")
}
