package netplay_test

import (
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/net/relay"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func startRelay(t testing.TB) (url string) {
	server, err := relay.Start(relay.Config{Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return "ws://" + server.Address()
}

type player struct {
	*takttest.Game
	*netplay.Session
	menu netplay.Menu
	last netplay.Event
}

func (p *player) shows(text string) bool {
	_, found := systems.UI(p.World).Find(text)
	return found
}

// party is the players of one relay.
type party struct {
	t     *testing.T
	relay string
	all   []*player
}

func (party *party) arrive(name string, flags ...string) *player {
	app, p := takt.New(), &player{menu: netplay.Menu{Open: true}}
	app.Use(netplay.Plugin(netplay.Rollback))
	loop.Of(app).Stderr = io.Discard
	app.Update(p.menu.Update)
	app.Update(func(w *ecs.World) {
		for p.last = range ecs.Events[netplay.Event](w) {
		}
	})
	p.Game = takttest.Start(party.t, app, flags...)
	p.Session = netplay.SessionOf(p.World)
	p.Name, p.Relay, p.Page, party.all = name, party.relay, "https://example.org/game/", append(party.all, p)
	p.Ticks(2)
	return p
}

func (party *party) until(what string, condition func() bool) {
	party.t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(5 * time.Millisecond) {
		for _, p := range party.all {
			p.Ticks(1)
			if time.Now().After(deadline) {
				party.t.Fatalf("gave up waiting until %s; %s last had %+v", what, p.Name, p.last)
			}
		}
	}
}

func TestAFriendWhoOpensTheLinkIsToldWhyNothingMoves(t *testing.T) {
	party := &party{t: t, relay: startRelay(t)}
	ann := party.arrive("Ann", "--net-page", "https://example.net/")
	ann.Click("Host")
	party.until("the room is open", func() bool { return ann.shows("Waiting for the other players…") })
	if !strings.HasPrefix(ann.Link(), "https://example.net/?join=") {
		t.Errorf("the link is %q", ann.Link())
	}
	wide := strings.Repeat("W", 24)
	bo := party.arrive("Bo", "--join", ann.Link(), "--net-name", wide)
	party.until("he is let in", func() bool { return ann.shows("Play starts when everyone is ready.") && bo.shows("● "+wide) })
	ann.Ticks(2)
	name, _ := systems.UI(ann.World).Find("● " + wide)
	row, _ := systems.UI(ann.World).Find("Leave")
	kick, _ := systems.UI(ann.World).Find("Kick")
	if math.Abs(kick.Center().Y-name.Center().Y) > name.Height/2 || kick.X+kick.Width > row.Center().X+260 { // half of the panel's inside
		t.Errorf("the name is at %v, and its button at %v", name, kick)
	}
	bo.Click("Ready")
	party.until("the box that was ticked for him is cleared", func() bool { return ann.shows("○ " + wide) })
	bo.menu.Open, bo.menu.Translate = false, strings.ToUpper
	party.until("he is told to wait", func() bool { return bo.shows("WAITING FOR THE OTHER PLAYERS…") })
	ann.Click("Leave")
	party.all = party.all[:1]
	for bo.Status() != netplay.Offline {
		bo.Ticks(1)
	}
	if !bo.shows("THE HOST HAS LEFT") {
		t.Errorf("his last frame does not say why it ended: %+v", bo.last)
	}
}

func TestTheLobbyScrollsOnASmallScreen(t *testing.T) {
	party := &party{t: t, relay: startRelay(t)}
	ann := party.arrive("Ann", "--size", "640x300")
	ann.Click("Host")
	party.until("the room is open", func() bool { return ann.Status() == netplay.Lobby })
	ann.Ticks(3)
	ann.Input.Feed(input.Event{Kind: input.Changed, Source: input.WheelY, Value: -20})
	ann.Ticks(3)
	if leave, found := systems.UI(ann.World).Find("Leave"); !found || leave.Y+leave.Height > 300 {
		t.Errorf("the last button is at %v", leave)
	}
}

func TestAHostIsToldThatTheRelayIsDown(t *testing.T) {
	const warning = "The relay cannot be reached. Nobody can join until it is back."
	server, err := relay.Start(relay.Config{Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	party := &party{t: t, relay: "ws://" + server.Address()}
	ann := party.arrive("Ann")
	ann.Click("Host")
	party.until("the room is open", func() bool { return ann.shows("Copy the link") && !ann.shows(warning) })
	if err := server.Close(); err != nil {
		t.Fatal(err)
	}
	party.until("she is told", func() bool { return ann.shows(warning) })
}

func TestFriendsMeetInTheStockLobby(t *testing.T) {
	url := startRelay(t)
	party := &party{t: t, relay: url}
	arrive, until := party.arrive, party.until
	ann, bo, cy, di := arrive("Ann"), arrive("[b]Bo%d\x1b"), arrive("Cy"), arrive("Di")
	ann.Click("Let anyone join")
	ann.Click("Host")
	until("the room is open", func() bool { return ann.shows("Copy the link") })
	ann.Click("Copy the link")
	if link := ann.Input.Clipboard(); !strings.HasPrefix(link, "https://example.org/game/?join="+url) || !ann.shows(ann.Code()) {
		t.Fatalf("the link is %q, and the code %q", link, ann.Code())
	}
	for p, text := range map[*player]string{bo: ann.Input.Clipboard(), cy: strings.ToUpper(ann.Code())} {
		p.Input.SetClipboard(text)
		p.Click("Paste")
		p.Click("Join")
		until("they are let in", func() bool { return p.Status() == netplay.Lobby })
	}
	until("the list is up to date", func() bool { return di.shows("Ann  3/8") })
	di.Click("Ann  3/8")
	until("names are shown as text", func() bool { return di.shows("○ [b]Bo%d?") && ann.NameOf(3) == "Di" })

	ann.Kick(3)
	until("the kick is explained", func() bool { return di.shows("the host dropped this player: the host removed them") })
	ann.Click("Let nobody else in")
	until("a locked match leaves the list", func() bool {
		rooms, err := di.PublicRooms()
		return err == nil && len(rooms) == 0
	})
	for _, p := range party.all[:3] {
		p.Click("Ready")
	}
	until("the match starts", func() bool { return !ann.menu.Open && !bo.menu.Open && !cy.menu.Open })
	until("it goes direct", func() bool { return bo.Stats().Route == "direct" && bo.Stats().Ping > 0 })

	link, seats := ann.Link(), [2]int{bo.Player(), cy.Player()}
	ann.Leave()
	until("another takes over", func() bool {
		return bo.Hosting() != cy.Hosting() && len(bo.Peers()) == 2 && len(cy.Peers()) == 2 && bo.NameOf(0)+cy.NameOf(0) == ""
	})
	if err := ann.Join(netplay.JoinOptions{Address: link}); err != nil {
		t.Fatal(err)
	}
	until("the old link still leads to the match", func() bool { return ann.Status() == netplay.Playing })
	if now := [2]int{bo.Player(), cy.Player()}; now != seats || ann.Player() == seats[0] || ann.Player() == seats[1] {
		t.Errorf("the seats were %v and are %v, and the old host has %d", seats, now, ann.Player())
	}
}
