package match

import (
	"cmp"
	"errors"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

// network is a seeded imitation of a bad one, on a scripted clock.
type network struct {
	t             testing.TB
	now           time.Duration
	rand          geom.Rand
	delay, jitter time.Duration // one way; jitter reorders datagrams
	loss          float64
	waiting       []Link
	peers         []*peer
	lastTick      int64
}

type delivery struct {
	at       time.Duration
	message  []byte
	reliable bool
	closed   *Closed
}

// end is one side of a link.
type end struct {
	net        *network
	other      *end
	inbox      []delivery
	cutUntil   time.Duration
	streamFree time.Duration
	err        error
	sent       int
}

func (e *end) deliver(d delivery) {
	n := e.net
	d.at = n.now + n.delay + time.Duration(n.rand.Range(0, float64(n.jitter)))
	cut := max(e.cutUntil, e.other.cutUntil)
	if e.sent += len(d.message); d.reliable {
		for d.at = max(d.at, cut, e.streamFree+1); n.rand.Float64() < n.loss; {
			d.at += 3 * n.delay
		}
		e.streamFree = d.at
	} else if n.now < cut || n.rand.Float64() < n.loss {
		return
	}
	inbox := &e.other.inbox
	i, _ := slices.BinarySearchFunc(*inbox, d, func(a, b delivery) int { return cmp.Compare(a.at, b.at) })
	*inbox = slices.Insert(*inbox, i, d)
}

func (e *end) Send(datagram []byte)        { e.deliver(delivery{message: slices.Clone(datagram)}) }
func (e *end) SendReliable(message []byte) { e.deliver(delivery{message: message, reliable: true}) }
func (e *end) Close(reason string)         { e.deliver(delivery{reliable: true, closed: &Closed{reason}}) }
func (e *end) Quality() Quality            { return Quality{} }
func (e *end) Err() error                  { return e.err }

func (e *end) Receive() ([]byte, bool) {
	if e.err != nil || len(e.inbox) == 0 || e.inbox[0].at > e.net.now {
		return nil, false
	}
	d := e.inbox[0]
	if e.inbox = e.inbox[1:]; d.closed != nil {
		e.err = d.closed
	}
	return d.message, d.reliable
}

type (
	Avatar struct{ Player, Jumps, Letters int }
	Thud   struct{ Player, Jump int }
)

var (
	jump    = input.NewAction("jump")
	steer   = input.NewAxis("steer")
	turn    = input.NewMotion("turn")
	letter  = input.NewCommand[string]("letter")
	avatars = ecs.NewQuery1(ecs.Write[Avatar]())
)

// rules has eight balls in a pen, each pushed by its player.
func rules(app *takt.App) {
	app.Setup(func(w *ecs.World) {
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(1000, 1, 1000))
		for player := range input.MaxPlayers {
			w.Spawn(systems.At(float64(player), 1, 0), systems.Sphere(0.45), systems.Dynamic(), Avatar{Player: player})
		}
	})
	app.FixedUpdate(func(w *ecs.World) {
		avatars.Each(w, func(e ecs.Entity, a *Avatar) {
			at := ecs.Get[systems.Transform](w, e).Position
			systems.ApplyForce(w, e, geom.V(steer.Of(a.Player).Value(w)*2000, 0, turn.Of(a.Player).Delta(w)*900).AddScaled(at, -300))
			for range jump.Of(a.Player).Presses(w) {
				a.Jumps++
				ecs.Send(w, Thud{a.Player, a.Jumps})
			}
			for player := range letter.Read(w) {
				if player == a.Player {
					a.Letters++
				}
			}
		})
	})
}

// peer is a machine, with a frame rate and a clock of its own.
type peer struct {
	*takttest.Game
	Match
	net           *network
	link          *end
	period, next  time.Duration
	drift         float64
	bot           func(*peer)
	events        []Event
	dead          bool
	taps, letters int
	stalls        int
}

func (p *peer) Advance(l *loop.Loop, due int) error {
	pace, err := p.Match.Advance(p.net.now, due)
	if l.Clock().SetScale(pace.Speed); pace.Stalled && p.Playing() {
		p.stalls++
	}
	return err
}

func (p *peer) Ticks(*loop.Loop) int64 { return 0 }
func (p *peer) Done(*loop.Loop) bool   { return p.Ended() }

func (n *network) add(more ...takt.Plugin) (*peer, Game) {
	app, i := takt.New(takt.Assets(fstest.MapFS{"level.json": {Data: []byte(`{"entities": [{"name": "gate"}]}`)}})), len(n.peers)
	app.Use(append(more, rules)...)
	p := &peer{net: n, period: time.Second / []time.Duration{60, 144, 30, 75}[i%4], next: n.now, drift: 1 + float64(i%3-1)*0.002}
	loop.Of(app).Driver, p.Game = p, takttest.Start(n.t, app, "--workers", "1")
	n.peers = append(n.peers, p)
	return p, Game{World: p.World, Tick: loop.Of(app).Tick, LastTick: cmp.Or(n.lastTick, -1), Notify: func(e Event) { p.events = append(p.events, e) }}
}

func (n *network) host(config HostConfig, more ...takt.Plugin) *peer {
	p, game := n.add(more...)
	config.MaxPlayers, config.Accept = cmp.Or(config.MaxPlayers, inputframe.MaxPlayers), n.accept
	p.Match = NewHost(game, config)
	p.SetReady(true)
	return p
}

func (n *network) connect() *end {
	near, far := &end{net: n}, &end{net: n}
	near.other, far.other, n.waiting = far, near, append(n.waiting, far)
	return near
}

func (n *network) join(spectate bool, token uint64, more ...takt.Plugin) *peer {
	p, game := n.add(more...)
	p.link = n.connect()
	p.Match = NewClient(game, p.link, spectate, token)
	p.SetReady(true)
	return p
}

// fidget changes every kind of input often, and now and then sends a command too large for a datagram.
func fidget(p *peer) {
	r := &p.net.rand
	p.Input.Move(turn, r.Range(-1, 1))
	if r.IntN(10) == 0 {
		p.Input.Tilt(steer, r.Range(-1, 1))
	}
	if r.IntN(25) == 0 {
		p.Tap(jump)
		p.taps++
	}
	if r.IntN(600) == 0 && letter.Send(p.World, string(make([]byte, r.IntN(4000)))) == nil {
		p.letters++
	}
}

// run plays until done, or fails after ten simulated minutes.
func (n *network) run(done func() bool) {
	n.t.Helper()
	for deadline := n.now + 10*time.Minute; !done(); {
		p := slices.MinFunc(n.peers, func(a, b *peer) int { return cmp.Compare(a.next, b.next) })
		if n.now, p.next = p.next, p.next+p.period; n.now > deadline {
			n.t.Fatalf("still not done on tick %d", n.peers[0].Verified())
		}
		if p.bot != nil && p.Playing() {
			p.bot(p)
		}
		if !p.dead {
			p.Frame(time.Duration(float64(p.period) * p.drift))
		}
	}
}

func (n *network) runFor(d time.Duration) {
	until := n.now + d
	n.run(func() bool { return n.now >= until })
}

func (n *network) runToEnd() {
	n.t.Helper()
	n.run(func() bool { return !slices.ContainsFunc(n.peers, func(p *peer) bool { return !p.dead && !p.Ended() }) })
}

func (p *peer) find(kind EventKind) (found []Event) {
	return slices.DeleteFunc(slices.Clone(p.events), func(e Event) bool { return e.Kind != kind })
}

func (p *peer) avatar(player int) (found Avatar) {
	avatars.Each(p.World, func(_ ecs.Entity, a *Avatar) {
		if a.Player == player {
			found = *a
		}
	})
	return found
}

// agree checks that some peers ended on the last tick with one hash and no alarm.
func (n *network) agree(peers ...*peer) {
	n.t.Helper()
	for i, p := range peers {
		why := p.find(Ended)[0].Err
		if p.World.Tick() != uint64(n.lastTick) || p.World.Hash() != peers[0].World.Hash() || len(p.find(Desynced)) > 0 ||
			why != nil && !errors.Is(why, ErrHostLeft) {
			n.t.Errorf("peer %d ended on tick %d (%v), with %d desyncs:\n%s", i, p.World.Tick(), why, len(p.find(Desynced)), takttest.Diff(p.World, peers[0].World))
		}
	}
}
