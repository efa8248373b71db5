package match

import (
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
	// Inheritable lets a player take over if this host goes.
	Inheritable bool
	// Accept returns a peer who has just connected, or nil.
	Accept func() Link
}

// Host is the peer that confirms each tick.
type Host struct {
	timeline
	config  HostConfig
	guests  []*guest
	token   uint64                        // of its own seat
	keys    [inputframe.MaxPlayers]uint64 // of the token of the last to have had each seat
	kicked  []uint64                      // keys
	drops   int
	dropped [inputframe.MaxPlayers]int // for a seat that awaits its player, which drop that was, from 1
	ready   bool
	started bool
	ended   bool
	packet  wire.Packet
	// Locked refuses newcomers.
	Locked bool

	now, nextPings time.Duration
	announced      []wire.Peer
	// awaited has a bit for each player who is expected to connect again. No tick is confirmed until they have, or until graceEnds.
	awaited   uint8
	graceEnds time.Duration
}

// NewHost opens a lobby.
func NewHost(game Game, config HostConfig) *Host {
	h := &Host{timeline: timeline{Game: game, mode: config.Mode}, config: config}
	if config.Dedicated {
		h.seat = wire.Spectator
	} else {
		h.token = h.newToken(h.seat)
	}
	h.early = h.earlyInput
	return h
}

func (h *Host) earlyInput(seat int, tick uint64) *inputframe.Frame {
	if g := h.guestIn(seat); g != nil && g.inbox.get(tick) != nil {
		return &g.inbox.get(tick).Players[0]
	}
	return nil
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
	h.noteTime(now)
	for link := h.config.Accept(); link != nil; link = h.config.Accept() {
		h.guests = append(h.guests, &guest{link: link, seat: wire.Spectator, heard: now, progressed: now, allowance: fullAllowance})
	}
	for _, g := range h.guests {
		if err := h.serve(g, now); err != nil {
			h.drop(g, err)
		}
	}
	h.guests = slices.DeleteFunc(h.guests, func(g *guest) bool { return g.gone })
	h.sharePings()
	if !h.started && h.allReady() {
		h.started = true
		h.begin()
		h.Notify(Event{Kind: Started, Player: h.seat, Tick: h.start})
	}
	if !h.started {
		return pace, nil
	}
	if h.awaited == 0 {
		if err := h.sendStates(now); err != nil {
			return pace, err
		}
	}
	// The first tick waits until all who were in the lobby have the world.
	if h.awaited == 0 && !slices.ContainsFunc(h.guests, func(g *guest) bool { return g.founder && !g.loaded }) {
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
		h.close(h.config.Inheritable)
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
					h.drop(g, errNoInput)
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
		if quality := g.link.Quality(); quality.Ping >= stats.Link.Ping {
			stats.Link = quality
		}
	}
	return stats
}

// Ended implements [Match].
func (h *Host) Ended() bool { return h.ended }

// Leave implements [Match].
func (h *Host) Leave() { h.close(false) }

// close ends the match here, and if forAll, tells the guests that none is to take it over.
func (h *Host) close(forAll bool) {
	if h.ended {
		return
	}
	reason := ""
	if forAll {
		reason = matchOver
	}
	for _, g := range h.guests {
		g.link.Close(reason)
	}
	h.guests, h.ended = nil, true
	h.end()
	h.Notify(Event{Kind: Ended, Tick: h.verified})
}
