package match

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/takt3d/takt/netplay/internal/wire"
)

// Roster implements [Match].
func (h *Host) Roster() []wire.Peer {
	roster := []wire.Peer{}
	if !h.config.Dedicated {
		roster = append(roster, wire.Peer{Seat: h.seat, Ready: h.ready, Name: h.Name, Key: h.keys[h.seat], Host: h.config.Inheritable})
	}
	for _, g := range h.guests {
		if g.welcomed && !g.gone {
			p := wire.Peer{Seat: g.seat, Ready: g.ready, Name: g.name, Ping: int(g.link.Quality().Ping.Milliseconds())}
			if g.seat != wire.Spectator {
				p.Key = h.keys[g.seat]
			}
			roster = append(roster, p)
		}
	}
	slices.SortStableFunc(roster, func(a, b wire.Peer) int { return int(uint8(a.Seat)) - int(uint8(b.Seat)) })
	return roster
}

func (h *Host) announce(why error) {
	h.sendRoster()
	h.Notify(Event{Kind: RosterChanged, Err: why})
}

func (h *Host) sharePings() {
	const interval = 2 * time.Second
	if h.now >= h.nextPings {
		h.nextPings = h.now + interval
		if !slices.Equal(h.Roster(), h.announced) {
			h.sendRoster()
		}
	}
}

func (h *Host) sendRoster() {
	h.announced = h.Roster()
	message := wire.Control{Roster: &h.announced}.Encode()
	for _, g := range h.guests {
		if g.welcomed && !g.gone {
			g.link.SendReliable(message)
		}
	}
}

// keyOf hashes a token, so that every peer may know how to check one, and none can make one.
func keyOf(token uint64) uint64 {
	sum := sha256.Sum256(binary.LittleEndian.AppendUint64(nil, token))
	return binary.LittleEndian.Uint64(sum[:])
}

func (h *Host) newToken(seat int) uint64 {
	token := rand.Uint64() | 1
	h.keys[seat] = keyOf(token)
	return token
}

var errKicked = errors.New("the host removed them")

// Kick drops the guest in a seat, or every spectator, and reports whether there was one.
func (h *Host) Kick(seat int) (found bool) {
	for _, g := range h.guests {
		if g.welcomed && !g.gone && g.seat == seat {
			if seat != wire.Spectator {
				h.kicked, h.keys[seat] = append(h.kicked, h.keys[seat]), 0
			}
			h.drop(g, errKicked)
			found = true
		}
	}
	return found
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
	if seat := slices.Index(h.keys[:], keyOf(token)); seat >= 0 && seat != h.seat {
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
	key, token := keyOf(hello.Token), hello.Token
	switch {
	case slices.Contains(h.kicked, key):
		return errKicked
	case h.Locked && !slices.Contains(h.keys[:], key):
		return errors.New("the match takes no more players")
	}
	if hello.Spectate {
		if len(slices.DeleteFunc(h.Roster(), func(p wire.Peer) bool { return p.Seat != wire.Spectator })) >= MaxSpectators {
			return errors.New("the match has all the spectators that it can take")
		}
	} else {
		g.seat = h.seatFor(token)
		if g.seat == wire.Spectator {
			return errors.New("the match is full")
		}
		// One who returns keeps their token, in case this Welcome is lost with another link.
		if h.keys[g.seat] != key {
			token = h.newToken(g.seat)
		}
		g.founder = !h.started || h.awaited>>g.seat&1 == 1
		h.dropped[g.seat], h.awaited = 0, h.awaited&^(1<<g.seat)
	}
	g.welcomed, g.wantsState, g.name = true, true, wire.PlayerName(hello.Name)
	g.link.SendReliable(wire.Control{Welcome: &wire.Welcome{Seat: g.seat, Token: token, Mode: int(h.mode), Seats: h.config.MaxPlayers}}.Encode())
	h.announce(nil)
	return nil
}

func (h *Host) drop(g *guest, why error) {
	if g.gone {
		return
	}
	g.gone = true
	g.link.Close(why.Error())
	kicked := why == errKicked
	if closed, ok := errors.AsType[*Closed](why); ok && closed.Reason == "" {
		why = nil
	} else {
		why = g.blame(why)
	}
	if why != nil && h.started && g.seat != wire.Spectator && !kicked {
		h.drops++
		h.dropped[g.seat] = h.drops
		if g.playing && h.now < h.graceEnds {
			h.awaited |= 1 << g.seat
		}
	}
	if g.welcomed || why != nil {
		h.announce(why)
	}
}
