package topple

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/net/relay"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func tap(game *takttest.Game, sources ...input.Source) {
	for _, s := range sources {
		game.Input.Feed(input.Press(s))
		game.Ticks(1)
		game.Input.Feed(input.Release(s))
		game.Ticks(2)
	}
}

func shows(game *takttest.Game, text string) bool {
	_, ok := systems.UI(game.World).Find(text)
	return ok
}

func TestAGamepadStartsPlaysAndPauses(t *testing.T) {
	_, game := launch(t)
	game.Input.Feed(input.Event{Kind: input.PadConnected})
	game.Ticks(2)
	tap(game, input.PadA)
	game.Input.Feed(input.Event{Source: input.PadLeftY, Value: 1})
	game.Ticks(30)
	tap(game, input.PadStart)
	at := heroAt(game, 0)
	if game.Ticks(10); at.Z > -2 || heroAt(game, 0) != at || !shows(game, "Paused") {
		t.Errorf("the hero ran to %v, and then to %v", at, heroAt(game, 0))
	}
	tap(game, input.PadB)
	if shows(game, "Paused") || heroAt(game, 0) == at {
		t.Error("it did not resume")
	}
}

func TestAToolThatBorrowsTheCursorDoesNotPauseTheGame(t *testing.T) {
	_, game := launch(t)
	game.Ticks(2)
	tap(game, input.KeyEnter)
	game.Input.BorrowCursor("inspector", true) // as F2 does
	if game.Ticks(3); shows(game, "Paused") || game.Input.CursorLocked() {
		t.Errorf("paused: %v; the cursor is locked: %v", shows(game, "Paused"), game.Input.CursorLocked())
	}
	game.Input.BorrowCursor("inspector", false)
	if game.Ticks(3); shows(game, "Paused") || !game.Input.CursorLocked() {
		t.Error("the game did not get the cursor back")
	}
}

func TestTwoShareAKeyboardOnASplitScreen(t *testing.T) {
	g, game := launch(t)
	game.Ticks(2)
	tap(game, input.KeyDown, input.KeyDown, input.KeyRight)
	game.Click("Play")
	game.Input.Feed(input.Press(input.KeyI))
	game.Ticks(30)
	if _, n := g.localHeroes(game.World); n != 2 || heroAt(game, 1).Z > -2 || heroAt(game, 0).Z != 0 {
		t.Fatalf("%d heroes, at %v and %v", n, heroAt(game, 0), heroAt(game, 1))
	}
	game.Input.SetPlayers(1)
	if game.Ticks(2); rules.Heroes.Count(game.World) != 1 {
		t.Error("the player who left still has a hero")
	}
}

func TestRebindingOneDirectionKeepsTheOthersAndIsSaved(t *testing.T) {
	dir := t.TempDir()
	g, game := launch(t)
	g.options.Dir = dir
	game.Ticks(2)
	game.Click("Options")
	game.Click("Controls")
	game.Click("W")
	tap(game, input.KeyT)

	g, game = launch(t)
	g.options.Dir = dir
	game.Ticks(1)
	got := []string{keyOf(game.World, rules.Advance, 1), keyOf(game.World, rules.Advance, -1), game.Input.Bound(rules.Advance, 0, 1, true).String()}
	if strings.Join(got, " ") != "T S PadLeftY" {
		t.Errorf("forward, back and the gamepad are %v", got)
	}
}

func TestAVersion1ProfileLoadsAndKeepsOnlyBetterScores(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "profile.json")
	fixture, err := os.ReadFile("testdata/profile-v1.json")
	if err == nil {
		err = os.WriteFile(path, fixture, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	g, _ := launch(t)
	if g.profile.dir != "" {
		t.Fatalf("a headless game would write to %s", g.profile.dir)
	}
	g.profile.load(dir)
	g.profile.score("Orchard", 7000)
	g.profile.score("Skyway", 100)
	if got, _ := os.ReadFile(path); string(got) != strings.Replace(string(fixture), "6630", "7000", 1) {
		t.Errorf("the file is now %s", got)
	}
}

func TestAProfileThatCannotBeReadIsNotOverwritten(t *testing.T) {
	dir := t.TempDir()
	path, newer := filepath.Join(dir, "profile.json"), `{"version": 2, "data": {}}`
	if err := os.WriteFile(path, []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	g, _ := launch(t)
	g.profile.load(dir)
	g.profile.score("Orchard", 7000)
	if got, _ := os.ReadFile(path); string(got) != newer || g.profile.err == nil {
		t.Errorf("the file is now %s, and the error %v", got, g.profile.err)
	}
}

func TestTwoMeetInALobbyWinSeeTheReplayAndOneLeaves(t *testing.T) {
	hosting, host := launch(t)
	joining, guest := launch(t)
	until := func(what string, done func() bool) {
		t.Helper()
		for deadline := time.Now().Add(60 * time.Second); !done(); time.Sleep(200 * time.Microsecond) {
			if time.Now().After(deadline) {
				t.Fatalf("gave up waiting for %s: %q, %q", what, hosting.menu.notice, joining.menu.notice)
			}
			host.Ticks(1)
			guest.Ticks(1)
		}
	}
	until("the title", func() bool { return shows(host, "Play online") })
	server, err := relay.Start(relay.Config{Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	hosting.menu.lobby.Options.Address = "ws://" + server.Address()
	host.Click("Play online")
	host.Click("Host")
	until("the room", func() bool { return shows(host, "Copy the link") })
	host.Click("Copy the link")
	guest.Input.SetClipboard(host.Input.Clipboard())
	guest.Click("Play online")
	guest.Click("Paste")
	guest.Click("Join")
	until("the lobby", func() bool { return shows(guest, "Ready") })
	host.Click("Ready")
	guest.Click("Ready")
	until("the level", func() bool { return roundOf(guest.World).Phase == rules.Playing })
	guest.Input.Tilt(rules.Advance, 1)
	until("the guest to run", func() bool { return rules.Heroes.Count(host.World) == 2 && heroAt(host, 1).Z < -2 })
	guest.Input.Tilt(rules.Advance, 0)
	hosting.botOn = true
	until("the replay", func() bool { return len(joining.time.twins) > 100 })
	hosting.botOn = false
	until("the results", func() bool { return shows(guest, "Next level") && joining.time.twins == nil })
	guest.Click("Leave")
	until("the guest to go", func() bool { return rules.Heroes.Count(host.World) == 1 && shows(guest, "Play online") })
}
