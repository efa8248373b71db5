package match

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/netplay/internal/wire"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

const ms = time.Millisecond

func eachMode(t *testing.T, test func(*testing.T, Mode)) {
	for mode, name := range []string{"rollback", "lockstep", "server"} {
		t.Run(name, func(t *testing.T) { test(t, Mode(mode)) })
	}
}

// start gathers some players, who all fidget.
func (n *network) start(mode Mode, players int) (host *peer, all []*peer) {
	host = n.host(HostConfig{Mode: mode, Players: players, Dedicated: mode == Server})
	if mode != Server {
		all = append(all, host)
	}
	for len(all) < players {
		all = append(all, n.join(false, 0))
	}
	for _, p := range all {
		p.bot = fidget
	}
	return host, all
}

func TestFourPlayersAgreeOverABadNetwork(t *testing.T) {
	eachMode(t, func(t *testing.T, mode Mode) {
		n := &network{t: t, rand: geom.NewRand(uint64(mode)), delay: 60 * ms, jitter: 40 * ms, loss: 0.1, lastTick: 10_000}
		host, players := n.start(mode, 4)
		for _, p := range players[1:] {
			n.runFor(30 * time.Second)
			p.link.cutUntil = n.now + 2*time.Second
		}
		n.run(func() bool { return host.Verified() > 9500 })
		for _, p := range players {
			p.bot = nil
		}
		n.runToEnd()
		n.agree(n.peers...)
		for _, p := range players {
			if a := host.avatar(p.Seat()); a.Jumps != p.taps || a.Letters != p.letters || p.taps < 100 {
				t.Errorf("player %d tapped %d times and sent %d letters; the game has %+v", p.Seat(), p.taps, p.letters, a)
			}
			t.Logf("player %d: %+v, %d stalled frames", p.Seat(), p.Stats(), p.stalls)
		}
		// 10,000 ticks last 167 s, and the partitions 6 s more.
		if n.now > 178*time.Second {
			t.Errorf("the match took %v", n.now)
		}
	})
}

func TestASlowMachineGivesUpPredictionAndKeepsUp(t *testing.T) {
	n := &network{t: t, delay: 100 * ms, lastTick: 1800}
	host := n.host(HostConfig{Mode: Server, Players: 2})
	var slow *peer
	// Each tick that it runs costs it 8 ms, so a rollback over the round trip would take 120.
	slow = n.join(false, 0, func(app *takt.App) {
		cost := time.Duration(0)
		app.FixedUpdate(func(*ecs.World) { cost += 8 * ms })
		app.Update(func(*ecs.World) {
			slow.period, cost = max(cost, 16*ms), 0
			slow.next = n.now + slow.period
		})
	})
	host.bot, slow.bot = fidget, fidget
	n.runFor(10 * time.Second)
	frames := store.Of(slow.World).Frames
	n.runFor(10 * time.Second)
	frames = store.Of(slow.World).Frames - frames
	n.runToEnd()
	if n.agree(host, slow); frames < 150 {
		t.Errorf("it drew %d frames in 10 s", frames)
	}
}

func TestEightPlayersFitAndANinthIsRefused(t *testing.T) {
	n := &network{t: t, delay: 30 * ms, loss: 0.05, lastTick: 600}
	_, players := n.start(Rollback, 8)
	n.runFor(2 * time.Second)
	ninth := n.join(false, 0)
	n.runToEnd()
	n.agree(players...)
	if err := ninth.find(Ended)[0].Err; fmt.Sprint(err) != "the host refused: the match is full" {
		t.Errorf("the ninth was told %v", err)
	}
}

func TestPeersComeAndGoOnTheSameTickForEveryone(t *testing.T) {
	eachMode(t, func(t *testing.T, mode Mode) {
		n := &network{t: t, rand: geom.NewRand(7), delay: 50 * ms, jitter: 20 * ms, loss: 0.1, lastTick: 2000}
		host, players := n.start(mode, 3)
		n.runFor(3 * time.Second)
		spectator, late := n.join(true, 0), n.join(false, 0)
		late.bot, spectator.bot = fidget, fidget
		n.runFor(3 * time.Second)
		crashed := players[1]
		crashed.dead = true
		n.runFor(7 * time.Second)
		players[2].Leave()
		players[2].dead = true
		n.runFor(2 * time.Second)
		// The seat that it had, and not the lowest that is free.
		back := n.join(false, players[2].Match.(*Client).Token)
		n.runToEnd()
		n.agree(host, players[0], spectator, late, back)

		comings := func(p *peer, since uint64) string {
			return fmt.Sprint(slices.DeleteFunc(slices.Clone(p.events), func(e Event) bool {
				return e.Kind != PlayerJoined && e.Kind != PlayerLeft || e.Tick <= since
			}))
		}
		since := spectator.find(Started)[0].Tick
		if want := comings(host, since); comings(spectator, since) != want || comings(players[0], since) != want ||
			len(host.find(PlayerLeft)) != 2 || len(host.find(PlayerJoined)) != 5 {
			t.Errorf("the host saw %s, and the spectator %s", want, comings(spectator, since))
		}
		if back.Seat() != players[2].Seat() || host.avatar(late.Seat()).Jumps == 0 {
			t.Errorf("it came back to seat %d; the latecomer has %+v", back.Seat(), host.avatar(late.Seat()))
		}
	})
}

func TestAHostThatDiesEndsTheMatchOnAConfirmedTick(t *testing.T) {
	n := &network{t: t, delay: 50 * ms}
	host, players := n.start(Rollback, 3)
	n.runFor(2 * time.Second)
	host.dead = true
	n.runToEnd()
	for _, p := range players[1:] {
		if e := p.find(Ended)[0]; !strings.Contains(fmt.Sprint(e.Err), "stopped answering") || p.World.Tick() != e.Tick ||
			p.World.Hash() != host.Match.(*Host).hashes[e.Tick] {
			t.Errorf("ended with %+v on tick %d", e, p.World.Tick())
		}
	}
}

func TestOnlyARealDesyncRaisesAnAlarmAndItNamesItsTick(t *testing.T) {
	n := &network{t: t, delay: 150 * ms, lastTick: 10_000}
	n.start(Rollback, 2)
	n.runToEnd()
	if n.agree(n.peers...); n.peers[1].Stats().Rollbacks < 1000 {
		t.Errorf("only %d predictions were wrong", n.peers[1].Stats().Rollbacks)
	}

	n = &network{t: t, delay: 150 * ms, lastTick: 900}
	host := n.host(HostConfig{Players: 2})
	var faulty *peer
	faulty = n.join(false, 0, func(app *takt.App) {
		app.FixedUpdate(func(w *ecs.World) {
			if e, _ := avatars.First(w); w.Tick() == 499 && len(faulty.find(Desynced)) == 0 {
				ecs.Mut[Avatar](w, e).Letters ^= 64
			}
		})
	})
	host.bot, faulty.bot = fidget, fidget
	n.runToEnd()
	alarms := faulty.find(Desynced)
	if len(alarms) != 1 || alarms[0].Tick != 500 || len(host.find(Desynced)) != 1 || faulty.World.Hash() != host.World.Hash() {
		t.Fatalf("%d alarms: %.80v; put right: %v", len(alarms), alarms, faulty.World.Hash() == host.World.Hash())
	}
	ours, errOurs := recording.Parse("ours", alarms[0].Ours)
	theirs, errTheirs := recording.Parse("theirs", alarms[0].Theirs)
	if errOurs != nil || errTheirs != nil {
		t.Fatal(errOurs, errTheirs)
	}
	var report strings.Builder
	if _, err := recording.Diff(&report, ours, theirs, nil); err != nil || !strings.Contains(report.String(), "after tick 500") ||
		!strings.Contains(report.String(), "match.Avatar.Letters is 6") {
		t.Errorf("%v\n%s", err, &report)
	}
}

func TestEachEffectPlaysOnceDespiteRollbacks(t *testing.T) {
	n := &network{t: t, delay: 100 * ms, lastTick: 2000}
	heard := map[Thud]int{}
	listen := func(app *takt.App) {
		app.Update(func(w *ecs.World) {
			for thud := range ecs.Events[Thud](w) {
				heard[thud]++
			}
			for thud := range ecs.Canceled[Thud](w) {
				t.Errorf("%+v was cancelled, though every press is certain", thud)
			}
		})
	}
	host, client := n.host(HostConfig{Players: 2}), n.join(false, 0, listen)
	host.bot, client.bot = fidget, fidget
	n.runToEnd()
	if jumps := host.avatar(0).Jumps + host.avatar(1).Jumps; len(heard) != jumps || jumps < 50 {
		t.Errorf("%d sounds for %d jumps", len(heard), jumps)
	}
	for thud, times := range heard {
		if times != 1 {
			t.Errorf("%+v played %d times", thud, times)
		}
	}
}

func TestCorrectionsAreSmoothedOnScreen(t *testing.T) {
	n := &network{t: t, delay: 150 * ms, lastTick: 400}
	var marker ecs.Entity
	walk := func(app *takt.App) {
		app.Setup(func(w *ecs.World) { marker = w.Spawn(systems.At(0, 9, 0)) })
		app.FixedUpdate(func(w *ecs.World) { ecs.Mut[systems.Transform](w, marker).Position.X += steer.Value(w) * 0.1 })
	}
	var drawn, truth, drawnStep, trueStep float64
	host := n.host(HostConfig{Players: 2}, walk)
	n.join(false, 0, walk, func(app *takt.App) {
		app.Update(func(w *ecs.World) {
			d, x := systems.Drawn(w, marker).Position.X, ecs.Get[systems.Transform](w, marker).Position.X
			drawnStep, trueStep, drawn, truth = max(drawnStep, d-drawn), max(trueStep, x-truth), d, x
		})
	})
	n.runFor(3 * time.Second)
	host.Input.Tilt(steer, 1)
	n.runFor(time.Second)
	host.Input.Tilt(steer, 0)
	n.runFor(2 * time.Second)
	if trueStep < 1 || drawnStep > trueStep/5 || drawn != truth {
		t.Errorf("the simulation jumped %.2f m and the picture %.2f m; it ended %v m off", trueStep, drawnStep, drawn-truth)
	}
}

func TestARecordingOfAMatchHoldsOnlyConfirmedTicks(t *testing.T) {
	n := &network{t: t, delay: 80 * ms, loss: 0.1, lastTick: 700}
	_, players := n.start(Rollback, 2)
	var out bytes.Buffer
	recorder := replay.Record(players[1].World, &out)
	n.runToEnd()
	app := takt.New()
	app.Use(rules)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	rec, err := replay.Parse(out.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	ghost, err := rec.Ghost(takttest.Start(t, app).World, app.Schedule())
	for tick := 0; tick <= 700 && err == nil; tick++ {
		err = ghost.Seek(tick)
	}
	if err != nil || rec.Len() != 700 || ghost.World().Hash() != players[0].World.Hash() {
		t.Errorf("%d ticks; %v", rec.Len(), err)
	}
}

func TestALevelChangesOnOneTickOnceAllHaveIt(t *testing.T) {
	n := &network{t: t, delay: 50 * ms, lastTick: 600}
	var level ecs.Entity
	changed := map[*ecs.World]uint64{}
	levels := func(app *takt.App) {
		app.Setup(func(w *ecs.World) { level = w.Spawn(systems.At(0, 0, 0), scene.Level{}) })
		app.FixedUpdate(func(w *ecs.World) {
			if _, loaded := w.Find("gate"); !loaded {
				changed[w] = w.Tick() + 1
			} else {
				changed[w] = min(changed[w], w.Tick()) // a prediction may have run past it
			}
		})
	}
	host, asking, slow := n.host(HostConfig{Mode: Server, Players: 3}, levels), n.join(false, 0, levels), n.join(false, 0, levels)
	n.runFor(2 * time.Second)
	slow.link.cutUntil = n.now + 2*time.Second
	asked := host.World.Tick()
	scene.RequestLevel(asking.World, level, "level.json")
	n.runToEnd()
	n.agree(n.peers...)
	if at := changed[host.World]; at < asked+120 || at > asked+200 || changed[asking.World] != at || changed[slow.World] != at {
		t.Errorf("asked on tick %d; changed on %v", asked, changed)
	}
}

func TestAnotherBuildIsRefusedWithTheReason(t *testing.T) {
	n := &network{t: t}
	n.host(HostConfig{Players: 2}).Match.(*Host).Build = wire.Build{Revision: 4}
	client := n.join(false, 0)
	n.run(client.Ended)
	if err := client.find(Ended)[0].Err; fmt.Sprint(err) != "the host refused: the host has game revision 4, and this build 0" {
		t.Errorf("it was told %v", err)
	}
}

func TestAPeerThatMisbehavesIsDroppedAlone(t *testing.T) {
	packet := func(p wire.Packet, present uint8) []byte {
		return wire.AppendTick(p.AppendHead(nil), &inputframe.Tick{Present: present}, nil)
	}
	for reason, misbehave := range map[string]func(*end){
		"malformed":      func(e *end) { e.Send([]byte("P\xff")) },
		"a malformed":    func(e *end) { e.SendReliable(wire.Control{Welcome: new(wire.Welcome)}.Encode()) },
		"too large":      func(e *end) { e.SendReliable(make([]byte, wire.MaxFromClient+1)) },
		"another player": func(e *end) { e.Send(packet(wire.Packet{}, 0b11)) },
		"in the future":  func(e *end) { e.Send(packet(wire.Packet{First: 1 << 40}, 1)) },
		"too much": func(e *end) {
			for range 5000 {
				e.Send(packet(wire.Packet{}, 1))
			}
		},
	} {
		n := &network{t: t, delay: 20 * ms, lastTick: 300}
		host, players := n.start(Lockstep, 3)
		n.runFor(time.Second)
		misbehave(players[2].link)
		n.runToEnd()
		n.agree(host, players[1])
		if err := players[2].find(Ended)[0].Err; !strings.Contains(fmt.Sprint(err), reason) || len(host.find(PlayerLeft)) != 1 {
			t.Errorf("%s: it was told %v", reason, err)
		}
	}
}

func FuzzAPeerCannotCrashAnother(f *testing.F) {
	f.Add(wire.AppendTick((&wire.Packet{Ack: 3, First: 20}).AppendHead(nil), &inputframe.Tick{Present: 1}, nil), false)
	f.Add((&wire.Packet{FirstHash: 5, Hashes: []uint32{1}}).AppendHead(nil), false)
	f.Add(wire.Control{Desync: new(uint64(5))}.Encode(), true)
	f.Add(wire.Control{Loaded: new(uint64(5))}.Encode(), true)
	f.Fuzz(func(t *testing.T, message []byte, reliable bool) {
		n := &network{t: t, lastTick: 40}
		host, players := n.start(Rollback, 3)
		n.runFor(300 * ms)
		// One client hears it from the host, and the host from another.
		players[1].link.other.deliver(delivery{message: append([]byte{}, message...), reliable: reliable})
		players[2].link.deliver(delivery{message: append([]byte{}, message...), reliable: reliable})
		if n.runToEnd(); host.World.Tick() != 40 {
			t.Errorf("the host ended on tick %d", host.World.Tick())
		}
	})
}

// BenchmarkRollback compares running 8 ticks again, with 500 awake bodies, against 8 plain ticks.
func BenchmarkRollback(b *testing.B) {
	n := &network{t: b}
	p, game := n.add(func(app *takt.App) {
		app.Setup(func(w *ecs.World) {
			ecs.Resource[systems.PhysicsSettings](w).Sleep = false
			shapes := []systems.Collider{systems.Box(0.7, 0.5, 0.6), systems.Sphere(0.4), systems.Capsule(0.22, 0.9)}
			for i := range 492 {
				w.Spawn(systems.At(w.Rand().Range(-4, 4), 1+float64(i)*0.1, 20+w.Rand().Range(-4, 4)), shapes[i%3], systems.Dynamic())
			}
		})
	})
	t := &timeline{Game: game}
	for t.begin(); p.World.Tick() < 240; t.verified, t.confirmed = p.World.Tick(), p.World.Tick() {
		_ = t.step(true) // plain ticks cannot fail
	}
	t.inputs.put(240)
	var plain, again time.Duration
	for b.Loop() {
		p.World.Snapshot(&t.before[240%kept])
		start := time.Now()
		for range 8 {
			_ = t.Tick(new(inputframe.Tick))
		}
		middle := time.Now()
		t.verified, t.confirmed = 240, 241 // as when a late input arrives for the first of them
		_ = t.rollBack(248)
		plain, again = plain+middle.Sub(start), again+time.Since(middle)
		p.World.Restore(&t.before[240%kept])
	}
	b.ReportMetric(8*float64(again)/float64(plain), "plain-ticks")
	b.ReportMetric(plain.Seconds()*1000/float64(8*b.N), "ms/tick")
}
