package match

import (
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
)

// Beat is sent by every tick.
type Beat struct{ Tick uint64 }

// beats counts how often frames have had each Beat, less its cancellations.
type beats map[uint64]int

func (b beats) plugin(app *takt.App) {
	ecs.Register[Beat]()
	app.FixedUpdate(func(w *ecs.World) { ecs.Send(w, Beat{w.Tick()}) })
	app.Update(func(w *ecs.World) {
		for beat := range ecs.Events[Beat](w) {
			b[beat.Tick]++
		}
		for beat := range ecs.Canceled[Beat](w) {
			b[beat.Tick]--
		}
	})
}

func (b beats) expect(t *testing.T, ticks uint64) {
	t.Helper()
	for tick := range ticks + kept {
		if want := int(min(ticks-min(tick, ticks), 1)); b[tick] != want {
			t.Fatalf("of %d ticks, the event of tick %d stands %d times", ticks, tick, b[tick])
		}
	}
}

func TestEachEffectPlaysOnceDespiteADesync(t *testing.T) {
	eachMode(t, func(t *testing.T, mode Mode) {
		for _, transfer := range []time.Duration{0, 3 * time.Second} {
			n, heard := &network{t: t, delay: 50 * ms, lastTick: 500}, beats{}
			host := n.host(HostConfig{Mode: mode, Players: 2}, beats{}.plugin)
			var faulty *peer
			faulty = n.join(false, 0, heard.plugin, func(app *takt.App) {
				app.FixedUpdate(func(w *ecs.World) {
					if e, _ := avatars.First(w); w.Tick() == 100 {
						ecs.Mut[Avatar](w, e).Letters ^= 64
						faulty.link.other.streamFree = n.now + transfer
					}
				})
			})
			if mode == Lockstep {
				faulty.Match.(*Client).InputDelay = 20 // so that the host's state is of a tick yet to be run
			}
			n.runFor(3 * time.Second)
			n.join(false, 0, beats{}.plugin)
			n.runToEnd()
			if len(faulty.find(Desynced)) != 1 || faulty.World.Hash() != host.World.Hash() || len(faulty.find(PlayerJoined)) != 3 {
				t.Errorf("%d alarms and %d arrivals; put right: %v", len(faulty.find(Desynced)), len(faulty.find(PlayerJoined)), faulty.World.Hash() == host.World.Hash())
			}
			heard.expect(t, 500)
		}
	})
}

func TestLeavingCancelsPredictedEffects(t *testing.T) {
	n, heard := &network{t: t, delay: 100 * ms}, beats{}
	n.host(HostConfig{Players: 2}, beats{}.plugin)
	guest := n.join(false, 0, heard.plugin)
	n.runFor(2 * time.Second)
	if guest.Stats().Predicted == 0 {
		t.Fatal("nothing is predicted")
	}
	guest.Leave()
	n.runFor(100 * ms)
	heard.expect(t, guest.World.Tick())
}
