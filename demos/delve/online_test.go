package delve

import (
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/internal/net/relay"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func shows(game *takttest.Game, text string) bool {
	_, found := systems.UI(game.World).Find(text)
	return found
}

func TestAFriendJoinsByALinkInMidGameAndOutlastsTheHost(t *testing.T) {
	server, err := relay.Start(relay.Config{Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	_, host := launch(t, "--floor", "2", "--net-relay", "ws://"+server.Address(), "--net-page", "https://example.org/delve/")
	games := []*takttest.Game{host}
	until := func(what string, done func() bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("gave up waiting for %s", what)
			}
			for _, game := range games {
				game.Ticks(1)
			}
		}
	}
	pause := func(game *takttest.Game) {
		game.Tap(menuKey)
		until("the pause menu", func() bool { return shows(game, "Resume") })
	}
	host.Ticks(30)
	rules.Foes.DespawnAll(host.World)
	healthOf(host.World, 0).Points = 61
	pause(host)
	host.Click("Invite a friend")
	host.Click("Host")
	until("the room", func() bool { return shows(host, "Copy the link") })
	host.Click("Copy the link")
	host.Click("Ready")

	_, guest := launch(t, "--join", host.Input.Clipboard())
	games = append(games, guest)
	until("the second knight", func() bool { return rules.HeroOf(guest.World, 1) != 0 && rules.HeroOf(host.World, 1) != 0 })
	if floor, points := rules.RunOf(guest.World).Floor, healthOf(guest.World, 0).Points; floor != 1 || points != 61 {
		t.Errorf("the guest is on floor %d, with a host of %d points", floor, points)
	}
	pause(guest)
	if !shows(guest, "The game goes on.") {
		t.Error("the guest is not told that nothing has paused")
	}

	pause(host)
	host.Click("Leave")
	until("the guest to take over", func() bool {
		return netplay.SessionOf(guest.World).Hosting() && rules.HeroOf(guest.World, 0) == 0 && shows(host, "New game")
	})
	if run := rules.RunOf(guest.World); run.Phase != rules.Playing || run.Floor != 1 || rules.HeroOf(guest.World, 1) == 0 {
		t.Errorf("the guest is left with %+v", *run)
	}
}

func TestAMatchThatAFlagHostsHasFourSeats(t *testing.T) {
	err := New().Run("--headless", "--host", "127.0.0.1:0", "--players", "5")
	if err == nil || !strings.Contains(err.Error(), "MaxPlayers (4)") {
		t.Errorf("five players got %v", err)
	}
}
