package match

import (
	"fmt"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// chatter taps and sends a letter on each of its first 60 frames.
func chatter(p *peer) {
	if p.letters < 60 && letter.Send(p.World, "hello") == nil {
		p.Tap(jump)
		p.letters, p.taps = p.letters+1, p.taps+1
	}
}

func TestALatecomerIsSeatedSoonAndLosesNoInput(t *testing.T) {
	eachMode(t, func(t *testing.T, mode Mode) {
		for _, delay := range []time.Duration{0, 50 * ms, 150 * ms} {
			for _, loss := range []float64{0, 0.1} {
				n := &network{t: t, rand: geom.NewRand(3), delay: delay, loss: loss, lastTick: 400}
				host := n.host(HostConfig{Mode: mode, Players: 1})
				n.runFor(time.Second)
				late := n.join(false, 0)
				late.bot = chatter
				n.run(late.Playing)
				started, stalls := host.World.Tick(), host.stalls
				n.run(func() bool { return len(host.find(PlayerJoined)) == 2 || host.Ended() })
				// A round trip to time the link, half of one for input to arrive, and some packets' wait.
				took, allowed := host.World.Tick()-started, uint64(4*delay*60/time.Second)+12
				n.runFor(3 * time.Second)
				stalls = host.stalls - stalls
				n.runToEnd()
				n.agree(host, late)
				name := fmt.Sprintf("at %v and %v loss", 2*delay, loss)
				if a := host.avatar(1); a.Letters != 60 || a.Jumps != 60 {
					t.Errorf("%s, of 60 taps and letters the game has %+v", name, a)
				}
				if loss == 0 && (took > allowed || stalls > 2) {
					t.Errorf("%s, seating took %d ticks, and the host stalled %d times", name, took, stalls)
				}
				t.Logf("%s: seated in %d ticks; %d stalls", name, took, stalls)
			}
		}
	})
}

func TestALatecomerWhoLoadsSlowlyLosesNoInputAndHoldsNobodyUp(t *testing.T) {
	n := &network{t: t, delay: 50 * ms, lastTick: 1600}
	host := n.host(HostConfig{Players: 1})
	late := n.join(false, 0)
	late.bot, late.dead = chatter, true
	n.runFor(20 * time.Second)
	late.dead = false
	stalls := host.stalls
	n.runFor(4 * time.Second)
	stalls = host.stalls - stalls
	n.runToEnd()
	if n.agree(host, late); host.avatar(1).Letters != 60 || stalls > 0 {
		t.Errorf("of 60 letters the game has %d, and the host stalled %d times", host.avatar(1).Letters, stalls)
	}
}

func TestALevelChangesThoughSomeoneJoinsMeanwhile(t *testing.T) {
	n := &network{t: t, delay: 20 * ms, lastTick: 400}
	var level ecs.Entity
	levels := func(app *takt.App) {
		app.Setup(func(w *ecs.World) { level = w.Spawn(systems.At(0, 0, 0), scene.Level{}) })
	}
	host, slow := n.host(HostConfig{Mode: Server, Players: 2}, levels), n.join(false, 0, levels)
	n.runFor(time.Second)
	slow.link.cutUntil = n.now + 3*time.Second
	scene.RequestLevel(host.World, level, "level.json")
	n.join(false, 0, levels)
	n.runToEnd()
	n.agree(n.peers...)
	if _, loaded := host.World.Find("gate"); !loaded {
		t.Error("the level never changed")
	}
}

func TestSetReadyMayBeCalledOnEveryFrame(t *testing.T) {
	n := &network{t: t, delay: 20 * ms}
	host := n.host(HostConfig{Players: 3})
	var guest *peer
	ready, flicker := true, true
	guest = n.join(false, 0, func(app *takt.App) {
		app.Update(func(*ecs.World) {
			ready = flicker && !ready
			guest.SetReady(ready)
		})
	})
	n.runFor(10 * time.Second)
	flicker = false
	n.runFor(10 * time.Second)
	if roster := host.Roster(); guest.Ended() || len(roster) != 2 || roster[1].Ready {
		t.Errorf("the roster is %v, and the guest's end %v", roster, guest.find(Ended))
	}
}

func TestADroppedPlayersSeatIsTheLastToBeGivenAway(t *testing.T) {
	n := &network{t: t, delay: 20 * ms}
	n.host(HostConfig{Mode: Server, Players: 4, MaxPlayers: 5})
	join := func(token uint64, want int) *peer {
		t.Helper()
		p := n.join(false, token)
		if n.runFor(time.Second); p.Seat() != want {
			t.Fatalf("it got seat %d, and not %d", p.Seat(), want)
		}
		return p
	}
	first, second, third := join(0, 1), join(0, 2), join(0, 3)
	second.dead = true
	n.runFor(time.Second)
	first.dead = true
	n.runFor(Timeout + time.Second)
	third.Leave()
	join(0, 3)
	join(0, 4)
	join(0, 2)
	join(first.Match.(*Client).Token, 1)
}
