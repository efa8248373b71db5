package browser

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/demos/delve"
	"github.com/takt3d/takt/demos/topple"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/takttest"
)

const toppleGame = "demos/topple/cmd/topple"

func TestToppleIsPlayedSavedAndReplayedOnTheDesktop(t *testing.T) {
	site := Serve(t, Build(t, toppleGame, nil)) + "?quality=lowest&frame-times=50&check-gl"
	tab := Start(t).open(site)
	keep(t, "topple-title", tab.Screenshot())
	tab.Press("ArrowUp ArrowUp Enter")                                                                // Options
	tab.Press("PageUp ArrowDown ArrowDown ArrowDown ArrowDown ArrowDown ArrowDown Enter KeyT Escape") // Throw is now T
	tab.Await(`takt.files.read("/home/.config/topple/bindings.json")`)

	tab.Go(site + "&record=played.takt")
	tab.AwaitFrames(2)
	tab.Click(130, 85) // Play
	tab.Await("document.pointerLockElement")
	tab.Key("KeyW", true)
	tab.Press("KeyT")
	tab.Click(170, 85) // which turns, and no longer throws
	tab.Key("KeyW", false)
	keep(t, "topple-play", tab.Screenshot())
	tab.Press("Escape ArrowUp Enter ShiftLeft ArrowUp") // Pause, Leave
	tab.Key("Enter", true)                              // Quit
	report := tab.Report()
	contains(t, tab.notices(), "Download played.takt")

	path := filepath.Join(t.TempDir(), "played.takt")
	if err := os.WriteFile(path, tab.File("played.takt"), 0o644); err != nil {
		t.Fatal(err)
	}
	game, throws := takttest.Start(t, topple.New(), "--replay", path), 0 // which fails on any tick's hash
	for replay.Watching(game.World) && game.World.Tick() < uint64(report.Ticks) {
		game.Ticks(1)
		if hero, ok := rules.HeroOf(game.World, 0); ok {
			throws = max(throws, int(ecs.Get[rules.Hero](game.World, hero).Throws))
		}
	}
	if throws != 1 || game.World.Tick() != uint64(report.Ticks) {
		t.Errorf("%d throws in %d ticks of %d; want the one of the key that was saved", throws, game.World.Tick(), report.Ticks)
	}
}

func TestADesktopRecordingReplaysInThePage(t *testing.T) {
	browser := Start(t)
	for _, game := range []struct {
		dir, recording string
		app            *takt.App
	}{{toppleGame, "demos/topple/testdata/orchard.takt", topple.New()}, {"demos/delve/cmd/delve", "demos/delve/testdata/opening.takt", delve.New()}} {
		path := filepath.Join(testenv.Root(t), game.recording)
		recording, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		site := Serve(t, Build(t, game.dir, nil))
		tab := browser.Open(site + "?headless&ticks=0")
		tab.Report()
		tab.drop("played.takt", recording)
		tab.Go(site + "?headless&replay=played.takt")
		got := tab.Report()
		if err := game.app.Run("--headless", "--replay", path); err != nil {
			t.Fatal(err)
		}
		if want := fmt.Sprintf("%016x", game.app.World().Hash()); got.Hash != want || got.Ticks < 1000 {
			t.Errorf("%s: the page ends on %s after %d ticks, and the desktop on %s", game.recording, got.Hash, got.Ticks, want)
		}
	}
}

// drop drops a file on the page.
func (tab *Tab) drop(name string, data []byte) {
	tab.t.Helper()
	tab.Do(fmt.Sprintf(`const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], %q));
		dispatchEvent(new DragEvent("drop", { dataTransfer }))`, base64.StdEncoding.EncodeToString(data), name))
	tab.Await(`document.getElementById("notices").textContent.includes("Stored")`)
}
