package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/netplay/internal/match"
	"github.com/takt3d/takt/netplay/internal/transport"
	"github.com/takt3d/takt/netplay/internal/wire"
	"github.com/takt3d/takt/replay"
)

// Mode is how a match copes with delay. The host's choice holds for all.
type Mode int

// The modes.
const (
	// Rollback shows your input at once, predicts the others', and runs ticks again
	// when it was wrong. Everyone waits for a player who falls half a second behind.
	Rollback = Mode(match.Rollback)
	// Lockstep runs a tick only once it has everyone's input, so input is delayed by
	// a round trip. It never runs a tick twice, which suits large worlds.
	Lockstep = Mode(match.Lockstep)
	// Server waits for nobody: input that is late counts on a later tick. Clients
	// predict, as in Rollback. Usually its host is Dedicated.
	Server = Mode(match.Server)
)

// Spectator is the Player of a peer who only watches.
const Spectator = wire.Spectator

// Status is where a session has got to.
type Status uint8

// The statuses.
const (
	Offline    Status = iota
	Connecting        // after Join, until Connected; after Host, until the relay answers
	Lobby             // until enough players are ready; the world still runs by itself
	Playing
)

// HostOptions configures [Session.Host]. The zero value hosts two players, on the
// [Session.Relay] if there is one, and otherwise on UDP port 7477.
type HostOptions struct {
	// Address is a relay's room, such as "wss://example.com/room"; a relay, ending in a slash, for a room with a
	// made-up name; or a UDP address, such as ":7477", or "127.0.0.1:0" for this machine only.
	Address string
	Secret  string // made up if empty: see [Session.Secret]
	// Players must be there and ready for the match to start: 2 if zero. More may
	// join later, up to MaxPlayers: the session's if zero.
	Players, MaxPlayers int
	// Dedicated hosts without playing.
	Dedicated bool
	// Public puts the match, with its secret, in the relay's list: see [Session.PublicRooms].
	Public bool
}

// JoinOptions configures [Session.Join].
type JoinOptions struct {
	// Address is a [Session.Link], a [Session.Code], a relay's room, or a UDP address such as "192.0.2.7", with ":port" unless it is 7477.
	Address  string
	Secret   string // unless Address holds it
	Spectate bool
}

// Stats describes how a match is going.
type Stats struct {
	RoundTrip time.Duration // to the host; on the host, to the farthest peer
	// Predicted is how many ticks are shown ahead of the confirmed ones, and Delay
	// how many this machine's input is held back.
	Predicted, Delay int
	Rollbacks        int
	BytesSent        int64 // with the headers of QUIC, UDP and IPv4

	RollbackDepth int // ticks, of the latest
	// Ping is the network's own share of RoundTrip, which also has the waits for frames.
	Ping time.Duration
	Loss float64 // the share of packets sent in the last few seconds
	// Route is "direct", "TURN" or "WebSocket"; or "WebRTC" for either of the first two, in a browser that does not say.
	Route string
}

// Session is a game's connection to others. Use it from setup and update.
type Session struct {
	// Mode is used by the next Host, and InputDelay by the next Host or Join. A
	// tick or two of delay makes rollbacks shorter.
	Mode       Mode
	InputDelay int
	// MaxPlayers is the most that the game has room for, however it is hosted: 8 if zero.
	MaxPlayers int
	// Name is what others see this machine's player as, from the next Host or Join: up to 24 characters.
	// --net-name sets it after setup.
	Name string
	// Relay is where takt relay runs for this game, such as "wss://relay.example.com". --net-relay overrides it.
	Relay string
	// Page is where the game's web build is published, for [Session.Link]. A page knows its own. --net-page overrides it.
	Page string
	// Locked, on the host, refuses newcomers. A player who was dropped may still return.
	Locked bool
	// Overlay shows the route, ping, loss and rollbacks, as F3 does.
	Overlay bool

	loop      *loop.Loop
	local     loop.Driver
	flags     flags
	epoch     time.Time
	speed     float64 // of the clock, as the match last asked
	match     match.Match
	endpoint  *transport.Endpoint
	closing   sync.WaitGroup
	build     *wire.Build
	place     destination
	hosted    HostOptions
	failure   error // why hosting ended
	term      int   // of the room's host, as of the last frame
	search    *search
	rooms     roomList
	connected bool
	ready     bool                // as SetReady last said, in this match
	translate func(string) string // the stock lobby's
	inMenu    bool                // the stock lobby has been shown in this frame
	farewell  string              // for the last frame of a match that flags began
	tokens    map[string]uint64   // by address, to get a seat back
	desyncs   int
	lastSeat  int // of a match that flags began, once it has ended
}

// SessionOf returns a game's session.
func SessionOf(w *ecs.World) *Session {
	world := store.Of(w)
	s := store.Local[Session](world)
	if s.loop == nil || world.Phase == store.Tick {
		world.Fail("netplay.SessionOf is for setup and update, in a game that has called app.Use(netplay.Plugin(mode))")
	}
	return s
}

func (s *Session) game() (match.Game, error) {
	if s.match != nil {
		return match.Game{}, errors.New("a match is going on already; leave it first")
	}
	if replay.Watching(s.loop.World) {
		return match.Game{}, errors.New("a recording is being played")
	}
	if s.build == nil {
		build, err := describeBuild(s.loop)
		if err != nil {
			return match.Game{}, err
		}
		s.build = &build
	}
	last := int64(-1)
	if s.flags.active() {
		last = s.loop.Flags.Ticks
	}
	return match.Game{
		World: s.loop.World, Build: *s.build, Tick: s.loop.Tick, Notify: s.notify,
		InputDelay: min(max(s.InputDelay, 0), maxInputDelay), LastTick: last,
		Name: wire.PlayerName(s.Name), Resumes: true,
	}, nil
}

const maxInputDelay = 30

// Host opens a lobby. When the match starts, everyone gets this machine's world as it then is.
// Through a relay it returns at once, and the status is Connecting until the room is open, or Ended says why not.
func (s *Session) Host(o HostOptions) error {
	o.Players, o.MaxPlayers = cmp.Or(o.Players, 2), cmp.Or(o.MaxPlayers, s.MaxPlayers, input.MaxPlayers)
	if o.Players < 1 || o.Players > o.MaxPlayers || o.MaxPlayers > input.MaxPlayers {
		return fmt.Errorf("a match has from 1 to %d players, and MaxPlayers (%d) is at least Players (%d)", input.MaxPlayers, o.MaxPlayers, o.Players)
	}
	game, err := s.game()
	if err != nil {
		return err
	}
	place, err := s.placeToHost(o)
	if err != nil {
		return err
	}
	endpoint, err := s.listen(place)
	if err != nil {
		return err
	}
	s.begin(endpoint, place, match.NewHost(game, match.HostConfig{
		Mode: match.Mode(s.Mode), Players: o.Players, MaxPlayers: o.MaxPlayers, Dedicated: o.Dedicated,
		Inheritable: place.room != nil, Accept: endpoint.Accept,
	}))
	s.hosted, s.connected = o, place.room == nil
	if s.connected {
		s.sayHosting()
	}
	return nil
}

func (s *Session) listen(place destination) (*transport.Endpoint, error) {
	// The port or the room must be free again. A page cannot wait within a frame, and has no port.
	if runtime.GOOS != "js" {
		s.closing.Wait()
	}
	if place.room == nil {
		return transport.Listen(place.direct, place.secret, s.flags.faults)
	}
	endpoint := transport.Enter(place.room, place.secret, true, s.flags.faults)
	if err := endpoint.Host(); err != nil {
		s.closing.Go(endpoint.Close)
		return nil, err
	}
	return endpoint, nil
}

// Join starts connecting, and returns at once: Connected or Ended follows. It also
// joins a match that has started, and after a drop it gets the same seat back,
// unless a newcomer found no other free.
func (s *Session) Join(o JoinOptions) error {
	game, err := s.game()
	if err != nil {
		return err
	}
	place, err := parseDestination(o.Address, o.Secret, s.relay())
	var endpoint *transport.Endpoint
	var link match.Link
	switch {
	case err != nil:
	case place.room == nil:
		endpoint, link, err = transport.Dial(place.direct, place.secret, s.flags.faults)
	case place.roomName() == "":
		err = fmt.Errorf("%s names a relay, but no room on it; use the host's link", place)
	default:
		endpoint = transport.Enter(place.room, place.secret, false, s.flags.faults)
		link = endpoint.Join()
	}
	if err == nil {
		client := match.NewClient(game, link, o.Spectate, s.tokens[place.String()])
		client.Retries = place.room != nil
		s.begin(endpoint, place, client)
	}
	return err
}

func (s *Session) begin(endpoint *transport.Endpoint, place destination, m match.Match) {
	s.endpoint, s.place, s.match, s.connected, s.loop.Realtime = endpoint, place, m, false, true
	s.hosted, s.failure, s.term, s.search, s.ready = HostOptions{}, nil, 0, nil, false
	s.loop.GuardFrames(s.loop.Warn)
}

// SetReady says whether this machine's player is ready for the match to start.
// It may be called on every frame.
func (s *Session) SetReady(ready bool) {
	if s.match != nil {
		s.ready = ready
		s.match.SetReady(ready)
	}
}

// Leave leaves the match, with the world on its last confirmed tick. If this is the host, a match
// that has started through a relay goes on under another player, and any other ends for all.
func (s *Session) Leave() {
	if s.match != nil {
		s.match.Leave()
		s.release()
	}
}

func (s *Session) release() {
	if s.flags.active() { // the run ends too, and its last picture is still this player's
		s.lastSeat = s.match.Seat()
	}
	s.closing.Go(s.endpoint.Close)
	s.match, s.endpoint, s.loop.Realtime = nil, nil, false
	s.loop.Clock().SetScale(1)
}

// Status returns where the session has got to.
func (s *Session) Status() Status {
	switch {
	case s.match == nil:
		return Offline
	case s.match.Playing():
		return Playing
	case s.connected:
		return Lobby
	}
	return Connecting
}

// Player returns the number by which ticks know this machine's player: 0 when offline.
// With --host or --join it stays the same to the last frame.
func (s *Session) Player() int {
	if s.match == nil {
		return s.lastSeat
	}
	return s.match.Seat()
}

// Secret returns what others need to join.
func (s *Session) Secret() string { return s.place.secret }

// Address returns the relay's room, or else this machine's socket, with its port; "" when offline.
func (s *Session) Address() string {
	if s.endpoint == nil {
		return ""
	}
	if s.place.room != nil {
		return s.place.String()
	}
	return s.endpoint.Address()
}

// Stats returns the figures of the match.
func (s *Session) Stats() Stats {
	if s.match == nil {
		return Stats{}
	}
	m := s.match.Stats()
	return Stats{m.RoundTrip, m.Predicted, m.Delay, m.Rollbacks, s.endpoint.BytesSent(), m.RollbackDepth, m.Link.Ping, m.Link.Loss, m.Link.Route}
}
