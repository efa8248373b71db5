package match

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/netplay/internal/wire"
)

// MaxSpectators is how many may watch a match.
const MaxSpectators = 16

// HostConfig is what a host chooses.
type HostConfig struct {
	Mode Mode
	// Players must be there and ready for the match to start. More may join later, up to MaxPlayers.
	Players, MaxPlayers int
	// Dedicated hosts without playing.
	Dedicated bool
	// Accept returns a peer who has just connected, or nil.
	Accept func() Link
}

// Host is the peer that confirms each tick.
type Host struct {
	timeline
	config  HostConfig
	guests  []*guest
	tokens  [inputframe.MaxPlayers]uint64 // of the last to have had each seat
	drops   int
	dropped [inputframe.MaxPlayers]int // for a seat that awaits its player, which drop that was, from 1
	ready   bool
	started bool
	ended   bool
	packet  wire.Packet
}

// NewHost opens a lobby.
func NewHost(game Game, config HostConfig) *Host {
	h := &Host{timeline: timeline{Game: game, mode: config.Mode}, config: config}
	if config.Dedicated {
		h.seat = wire.Spectator
	}
	h.early = func(seat int, tick uint64) *inputframe.Frame {
		if g := h.guestIn(seat); g != nil && g.inbox.get(tick) != nil {
			return &g.inbox.get(tick).Players[0]
		}
		return nil
	}
	return h
}

func (h *Host) guestIn(seat int) *guest {
	if i := slices.IndexFunc(h.guests, func(g *guest) bool { return g.welcomed && g.seat == seat && !g.gone }); i >= 0 {
		return h.guests[i]
	}
	return nil
}

// Advance implements [Match].
func (h *Host) Advance(now time.Duration, due int) (pace Pace, err error) {
	pace.Speed = 1
	if h.ended {
		return pace, nil
	}
	for link := h.config.Accept(); link != nil; link = h.config.Accept() {
		h.guests = append(h.guests, &guest{link: link, seat: wire.Spectator, heard: now, progressed: now, allowance: fullAllowance})
	}
	for _, g := range h.guests {
		if err := h.serve(g, now); err != nil {
			h.drop(g, err)
		}
	}
	h.guests = slices.DeleteFunc(h.guests, func(g *guest) bool { return g.gone })
	if !h.started && h.allReady() {
		h.started = true
		h.begin()
		h.Notify(Event{Kind: Started, Player: h.seat, Tick: h.start})
	}
	if !h.started {
		return pace, nil
	}
	if err := h.sendStates(now); err != nil {
		return pace, err
	}
	// The first tick waits until all who were in the lobby have the world.
	if !slices.ContainsFunc(h.guests, func(g *guest) bool { return g.founder && !g.loaded }) {
		h.gatherInput(due)
		h.confirm(now)
	}
	if pace.Stalled, err = h.run(due); err != nil {
		return pace, err
	}
	for _, g := range h.guests {
		if g.loaded && !g.gone && g.outbox.due(now) {
			h.sendTicks(g, now)
		}
	}
	// At the last tick it stays until the others have all that they need.
	if h.verified == h.limit(h.verified+1) && !slices.ContainsFunc(h.guests, func(g *guest) bool { return g.welcomed && !g.finished(h, now) }) {
		h.Leave()
	}
	return pace, nil
}

func (h *Host) allReady() bool {
	players := 0
	for _, p := range h.Roster() {
		if p.Seat != wire.Spectator {
			players++
			if !p.Ready {
				return false
			}
		}
	}
	return players >= h.config.Players
}

// Roster implements [Match].
func (h *Host) Roster() []wire.Peer {
	roster := []wire.Peer{}
	if !h.config.Dedicated {
		roster = append(roster, wire.Peer{Seat: h.seat, Ready: h.ready})
	}
	for _, g := range h.guests {
		if g.welcomed && !g.gone {
			roster = append(roster, wire.Peer{Seat: g.seat, Ready: g.ready})
		}
	}
	slices.SortStableFunc(roster, func(a, b wire.Peer) int { return int(uint8(a.Seat)) - int(uint8(b.Seat)) })
	return roster
}

func (h *Host) announce(why error) {
	message := wire.Control{Roster: new(h.Roster())}.Encode()
	for _, g := range h.guests {
		if g.welcomed && !g.gone {
			g.link.SendReliable(message)
		}
	}
	h.Notify(Event{Kind: RosterChanged, Err: why})
}

// SetReady implements [Match].
func (h *Host) SetReady(ready bool) {
	if h.ready != ready {
		h.ready = ready
		h.announce(nil)
	}
}

// seatFor returns a guest's own earlier seat, or else the first that is free. The seats
// of those who were dropped go last, starting with the one that has waited longest.
func (h *Host) seatFor(token uint64) int {
	if seat := slices.Index(h.tokens[:], token); token != 0 && seat >= 0 {
		if old := h.guestIn(seat); old != nil {
			h.drop(old, errors.New("they have connected again"))
		}
		return seat
	}
	best := wire.Spectator
	for seat := range h.config.MaxPlayers {
		if seat != h.seat && h.guestIn(seat) == nil && (best == wire.Spectator || h.dropped[seat] < h.dropped[best]) {
			best = seat
		}
	}
	return best
}

func (h *Host) welcome(g *guest, hello *wire.Hello) error {
	if reason := h.Build.Mismatch(hello.Build); reason != "" {
		return errors.New(reason)
	}
	var token uint64
	if hello.Spectate {
		if len(slices.DeleteFunc(h.Roster(), func(p wire.Peer) bool { return p.Seat != wire.Spectator })) >= MaxSpectators {
			return errors.New("the match has all the spectators that it can take")
		}
	} else if g.seat = h.seatFor(hello.Token); g.seat == wire.Spectator {
		return errors.New("the match is full")
	} else {
		token = rand.Uint64() | 1
		h.tokens[g.seat], h.dropped[g.seat] = token, 0
	}
	g.welcomed, g.founder, g.wantsState = true, !h.started && !hello.Spectate, true
	g.link.SendReliable(wire.Control{Welcome: &wire.Welcome{Seat: g.seat, Token: token, Mode: int(h.mode)}}.Encode())
	h.announce(nil)
	return nil
}

func (h *Host) drop(g *guest, why error) {
	if g.gone {
		return
	}
	g.gone = true
	g.link.Close(why.Error())
	if closed, ok := errors.AsType[*Closed](why); ok && closed.Reason == "" {
		why = nil
	} else {
		why = g.blame(why)
	}
	if why != nil && h.started && g.seat != wire.Spectator {
		h.drops++
		h.dropped[g.seat] = h.drops
	}
	if g.welcomed || why != nil {
		h.announce(why)
	}
}

func (h *Host) sendStates(now time.Duration) (err error) {
	var save []byte
	for _, g := range h.guests {
		if !g.wantsState {
			continue
		}
		if save == nil {
			if save, err = h.saveAt(h.verified); err != nil {
				return err
			}
		}
		g.link.SendReliable(wire.Control{State: &wire.State{Save: save, Evidence: g.evidence}}.Encode())
		g.wantsState, g.evidence = false, nil
		if !g.loaded {
			g.outbox.start(g.link, h.verified)
			g.next, g.used, g.progressed, g.playing = h.verified, h.verified, now, g.founder
		}
	}
	return nil
}

// confirm joins the players' inputs into ticks, as far as the mode allows.
func (h *Host) confirm(now time.Duration) {
	for ; h.confirmed < h.head; h.confirmed++ {
		tick, waiting := h.confirmed, false
		for _, g := range h.guests {
			if g.playing && !g.gone && g.next <= tick && h.mode != Server {
				waiting = true
				if now-g.progressed > Timeout {
					h.drop(g, errors.New("their input stopped"))
				}
			} else {
				g.progressed = now
			}
		}
		if waiting {
			return
		}
		out := h.inputs.put(tick)
		if h.seat != wire.Spectator {
			out.Present = 1 << h.seat
			out.Players[h.seat].CopyFrom(&h.own.get(tick).Players[0])
		}
		for _, g := range h.guests {
			if g.seat != wire.Spectator && g.loaded && !g.gone && g.contribute(tick, &out.Players[g.seat]) {
				out.Present |= 1 << g.seat
			}
		}
	}
}

func (h *Host) sendTicks(g *guest, now time.Duration) {
	// Like inputs, each hash goes in several packets in a row.
	first := max(g.hashed[0]+1, h.start+1, h.verified+1-min(h.verified, wire.MaxHashes/2))
	copy(g.hashed[:], g.hashed[1:])
	g.hashed[copies-1] = h.verified
	p := &h.packet
	p.Ack, p.Lead, p.FirstHash, p.Hashes = g.next, int64(g.next)-int64(h.head), first, p.Hashes[:0]
	for tick := first; tick <= h.verified; tick++ {
		p.Hashes = append(p.Hashes, uint32(h.hashes[tick%history]))
	}
	g.outbox.send(now, p, &h.inputs, h.confirmed)
}

// Stats implements [Match].
func (h *Host) Stats() Stats {
	stats := h.stats
	for _, g := range h.guests {
		stats.RoundTrip = max(stats.RoundTrip, g.outbox.roundTrip)
	}
	return stats
}

// Ended implements [Match].
func (h *Host) Ended() bool { return h.ended }

// Leave implements [Match].
func (h *Host) Leave() {
	if h.ended {
		return
	}
	for _, g := range h.guests {
		g.link.Close("")
	}
	h.guests, h.ended = nil, true
	h.end()
	h.Notify(Event{Kind: Ended, Tick: h.verified})
}
