package match

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/netplay/internal/wire"
)

// Client is a peer that follows a [Host].
type Client struct {
	timeline
	// Token, once welcomed, gets this seat back in a later [wire.Hello].
	Token uint64
	// Retries leaves it adrift if a link times out before play too, until a host lets it in again.
	Retries bool

	link     Link // nil at times while adrift
	spectate bool
	seats    int
	// adrift is why it lost its host, until it has a world from one again.
	adrift   error
	roster   []wire.Peer
	welcomed bool
	ended    bool
	outbox   outbox
	packet   wire.Packet
	heard    time.Duration
	clock    clockSync

	ready, saidReady bool
	nextReady        time.Duration

	theirs     [history]struct{ tick, hash uint64 } // the host's hashes
	checked    uint64
	desync     *Event         // until it is mended
	remedy     *store.Encoded // the host's answer to it
	desyncedAt time.Duration
	arrivedAt  time.Duration // at the last tick
}

// NewClient asks to join over a link.
func NewClient(game Game, link Link, spectate bool, token uint64) *Client {
	c := &Client{timeline: timeline{Game: game, seat: wire.Spectator}, Token: token, spectate: spectate, desyncedAt: -time.Hour}
	c.Connect(link)
	return c
}

// Connect asks to join over a link, in place of any that it had.
func (c *Client) Connect(link Link) {
	c.hangUp(errHostSilent.Error())
	c.link, c.welcomed, c.saidReady, c.clock = link, false, false, clockSync{}
	link.SendReliable(wire.Control{Hello: &wire.Hello{Build: c.Build, Spectate: c.spectate, Token: c.Token, Name: c.Name}}.Encode())
}

func (c *Client) hangUp(reason string) {
	if c.link != nil {
		c.link.Close(reason)
	}
	c.link, c.welcomed = nil, false
}

// Advance implements [Match].
func (c *Client) Advance(now time.Duration, due int) (pace Pace, err error) {
	pace.Speed = 1
	if c.ended {
		return pace, nil
	}
	if c.link == nil {
		return Pace{Speed: 1, Stalled: true}, nil
	}
	if why := c.receive(now); why != nil {
		return Pace{Speed: 1, Stalled: true}, c.Lose(why)
	}
	c.sayReady(now)
	if !c.playing || c.adrift != nil {
		return Pace{Speed: 1, Stalled: c.playing}, nil
	}
	var jump int
	switch {
	case c.seat == wire.Spectator:
		if c.head > c.confirmed+maxPrediction/2 {
			jump = -due
		}
	case c.clock.aimed:
		pace.Speed, jump = c.clock.adjust(now, c.outbox.roundTrip)
	case c.outbox.quickest > 0 && c.World.Tick()+maxPrediction >= c.confirmed:
		// Not before it has caught up, as once it is seated the others may wait for it.
		jump = c.clock.aim(now, c.outbox.quickest, c.World.TickRate(), c.head+uint64(due))
	}
	c.gatherInput(due + jump)
	if pace.Stalled, err = c.run(due); err != nil {
		return pace, err
	}
	if err := c.mend(); err != nil || c.ended {
		return pace, err
	}
	if err := c.compareHashes(now); err != nil {
		return pace, err
	}
	if c.outbox.due(now) {
		end := c.head
		if c.seat == wire.Spectator {
			end = 0
		}
		c.outbox.send(now, &wire.Packet{Ack: c.confirmed}, &c.own, end)
	}
	// It gives the last hash a moment to arrive.
	if c.verified < c.limit(c.verified+1) {
		c.arrivedAt = now
	} else if c.desync == nil && (c.checked >= c.verified || now-c.arrivedAt > time.Second) {
		c.Leave()
	}
	return pace, nil
}

// receive takes in what the host has sent. An error ends the match.
func (c *Client) receive(now time.Duration) error {
	for message, reliable := c.link.Receive(); message != nil; message, reliable = c.link.Receive() {
		c.heard = now
		var err error
		if reliable && len(message) > 0 && message[0] == wire.KindControl {
			err = c.control(message, now)
		} else {
			err = c.ticks(message, now)
		}
		if err != nil {
			return err
		}
	}
	// Until its first packet, the host may be waiting for someone else to load.
	if c.clock.heard && now-c.heard > Timeout {
		return errHostSilent
	}
	return c.link.Err()
}

func (c *Client) control(message []byte, now time.Duration) error {
	m, err := wire.DecodeControl(message)
	switch {
	case err != nil:
		return err
	case m.Welcome != nil && !c.welcomed:
		if w := m.Welcome; w.Seat < wire.Spectator || w.Seat >= inputframe.MaxPlayers || w.Mode < 0 || w.Mode > int(Server) {
			return wire.ErrMalformed
		}
		c.welcomed, c.seat, c.Token, c.mode = true, m.Welcome.Seat, m.Welcome.Token, Mode(m.Welcome.Mode)
		c.seats = m.Welcome.Seats
		if !c.playing {
			c.adrift = nil
			c.Notify(Event{Kind: Connected, Player: c.seat})
		}
	case m.Roster != nil:
		return c.takeRoster(*m.Roster)
	case m.State != nil && c.welcomed && (!c.playing || c.adrift != nil || c.desync != nil):
		return c.takeState(m.State, now)
	default:
		return wire.ErrMalformed
	}
	return nil
}

func (c *Client) takeRoster(roster []wire.Peer) error {
	for i, p := range roster {
		if p.Seat < wire.Spectator || p.Seat >= inputframe.MaxPlayers {
			return wire.ErrMalformed
		}
		roster[i].Name = wire.PlayerName(p.Name)
	}
	onlyPings := slices.EqualFunc(c.roster, roster, func(a, b wire.Peer) bool {
		a.Ping = b.Ping
		return a == b
	})
	c.roster = roster
	if !onlyPings {
		c.Notify(Event{Kind: RosterChanged})
	}
	return nil
}

// takeState starts the match, or keeps the answer to a desync for [Client.mend].
func (c *Client) takeState(state *wire.State, now time.Duration) error {
	file, err := recording.Parse("the host's world", state.Save)
	if err != nil {
		return err
	}
	file.StateLimit = recording.MaxSentStateSize
	encoded, err := file.State(0)
	if err != nil {
		return err
	}
	if c.playing && c.adrift == nil {
		if c.confirmed > encoded.Tick+history/2 {
			return wire.ErrMalformed
		}
		c.remedy, c.desync.Theirs = encoded, state.Evidence
		return nil
	}
	if err := c.load(encoded); err != nil {
		return err
	}
	kind := Started
	if c.playing {
		kind = Resumed
		c.resume()
	} else {
		c.begin()
	}
	c.checked, c.adrift = c.start, nil
	clear(c.theirs[:])
	c.outbox.start(c.link, c.start)
	c.outbox.nextSend = now + 1 // not in this frame, or loading would count as part of a round trip
	c.link.SendReliable(wire.Control{Loaded: &c.start}.Encode())
	c.Notify(Event{Kind: kind, Player: c.seat, Tick: c.start})
	return nil
}

func (c *Client) load(state *store.Encoded) error {
	loaded, err := store.Of(c.World).Load(state)
	if err != nil {
		return fmt.Errorf("the host's world cannot be loaded: %w", err)
	}
	if !loaded.Exact {
		return errors.New("the host's build has other components or resources")
	}
	return nil
}

func (c *Client) ticks(message []byte, now time.Duration) error {
	p := &c.packet
	if err := p.Decode(message); err != nil || !c.playing || c.adrift != nil {
		return err
	}
	if p.First < c.verified+history/2 {
		c.confirmed = c.inputs.take(p, c.confirmed)
	}
	c.outbox.acknowledge(now, p.Ack)
	c.clock.observe(now, p.Ack, p.Lead)
	for i, hash := range p.Hashes {
		tick := p.FirstHash + uint64(i)
		c.theirs[tick%history].tick, c.theirs[tick%history].hash = tick, uint64(hash)
	}
	return nil
}

// ErrHostLeft is why a match ends when its host leaves in good order.
var ErrHostLeft = errors.New("the host left")

func (c *Client) finish(why error, reason string) {
	if c.ended {
		return
	}
	c.ended = true
	if c.desync != nil {
		c.Notify(*c.desync)
	}
	c.hangUp(reason)
	c.end()
	c.Notify(Event{Kind: Ended, Tick: c.verified, Err: why})
}

// Leave implements [Match].
func (c *Client) Leave() { c.finish(nil, "") }

// SetReady implements [Match].
func (c *Client) SetReady(ready bool) { c.ready = ready }

// sayReady tells the host of a change, seldom enough to stay within its limit on control messages.
func (c *Client) sayReady(now time.Duration) {
	const interval = time.Second / 5
	if c.ready != c.saidReady && now >= c.nextReady {
		c.saidReady, c.nextReady = c.ready, now+interval
		c.link.SendReliable(wire.Control{Ready: &c.ready}.Encode())
	}
}

// Roster implements [Match].
func (c *Client) Roster() []wire.Peer { return c.roster }

// Ended implements [Match].
func (c *Client) Ended() bool { return c.ended }

// Stats implements [Match].
func (c *Client) Stats() Stats {
	stats := c.stats
	stats.RoundTrip = c.outbox.roundTrip
	if c.link != nil {
		stats.Link = c.link.Quality()
	}
	return stats
}
