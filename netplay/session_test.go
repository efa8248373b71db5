package netplay_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/netplay"
	"github.com/takt3d/takt/takttest"
)

type machine struct {
	*takttest.Game
	*netplay.Session
	events []netplay.Event
}

func newMachine(t *testing.T) *machine {
	app, m := takt.New(), new(machine)
	app.Use(netplay.Plugin(netplay.Lockstep))
	app.Update(func(w *ecs.World) { m.events = slices.AppendSeq(m.events, ecs.Events[netplay.Event](w)) })
	m.Game = takttest.Start(t, app)
	m.Session = netplay.SessionOf(m.World)
	return m
}

func TestAMenuCanHostJoinReadyAndLeave(t *testing.T) {
	host, guest := newMachine(t), newMachine(t)
	until := func(what string, condition func() bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(2 * time.Millisecond) {
			host.Ticks(1)
			if guest.Ticks(1); time.Now().After(deadline) {
				t.Fatalf("gave up waiting until %s: %v, %v", what, host.events, guest.events)
			}
		}
	}
	crate := host.World.Spawn(ecs.Name("crate"))
	if err := host.Host(netplay.HostOptions{Address: "127.0.0.1:0"}); err != nil {
		t.Fatal(err)
	}
	if err := guest.Join(netplay.JoinOptions{Address: host.Address(), Secret: host.Secret()}); err != nil || guest.Status() != netplay.Connecting {
		t.Fatal(err, guest.Status())
	}
	host.SetReady(true)
	until("the guest is in the lobby", func() bool { return slices.Equal(guest.Peers(), []netplay.Peer{{0, true}, {1, false}}) })
	if guest.Status() != netplay.Lobby || host.World.Tick() == 0 || guest.Player() != 1 {
		t.Errorf("status %v, player %d; the host's world is on tick %d", guest.Status(), guest.Player(), host.World.Tick())
	}
	guest.SetReady(true)
	until("the match starts", func() bool { return guest.Status() == netplay.Playing })
	if found, _ := guest.World.Find("crate"); found != crate {
		t.Error("the guest does not have the host's world")
	}
	tick := guest.World.Tick()
	until("ticks pass", func() bool { return guest.World.Tick() > tick+30 })
	host.Leave()
	until("the guest is offline", func() bool { return guest.Status() == netplay.Offline })
	tick = guest.World.Tick()
	guest.Ticks(5)
	if last := guest.events[len(guest.events)-1]; last.Kind != netplay.Ended || !errors.Is(last.Err, netplay.ErrHostLeft) || guest.World.Tick() != tick+5 {
		t.Errorf("the last event is %+v, and the world is on tick %d", last, guest.World.Tick())
	}
}

func TestAMatchIgnoresAClockThatIsPausedOrScaledOnEveryFrame(t *testing.T) {
	for name, meddle := range map[string]func(*ecs.Clock){
		"paused": func(c *ecs.Clock) { c.SetPaused(true) },
		"scaled": func(c *ecs.Clock) { c.SetScale(0.25) },
	} {
		app := takt.New()
		app.Use(netplay.Plugin(netplay.Rollback))
		app.Update(func(w *ecs.World) { meddle(ecs.Resource[ecs.Clock](w)) })
		game := takttest.Start(t, app)
		session := netplay.SessionOf(game.World)
		if err := session.Host(netplay.HostOptions{Address: "127.0.0.1:0", Players: 1}); err != nil {
			t.Fatal(err)
		}
		session.SetReady(true)
		game.Frame(0)
		for range 10 {
			game.Frame(100 * time.Millisecond)
		}
		if game.World.Tick() != 60 {
			t.Errorf("%s, it ran %d ticks in a second", name, game.World.Tick())
		}
	}
}
