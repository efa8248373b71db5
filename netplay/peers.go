package netplay

import (
	"time"

	"github.com/takt3d/takt/netplay/internal/match"
	"github.com/takt3d/takt/netplay/internal/wire"
)

// Peer is someone in a match.
type Peer struct {
	Player int // from 0, or Spectator
	Ready  bool
}

// Peers returns everyone in the match, this machine too: players in order, then spectators.
func (s *Session) Peers() (peers []Peer) {
	if s.match != nil {
		for _, p := range s.match.Roster() {
			peers = append(peers, Peer{p.Seat, p.Ready})
		}
	}
	return peers
}

func (s *Session) peer(player int) wire.Peer {
	if s.match != nil && player != Spectator {
		for _, p := range s.match.Roster() {
			if p.Seat == player {
				return p
			}
		}
	}
	return wire.Peer{}
}

// NameOf returns the [Session.Name] that a player gave, or "".
func (s *Session) NameOf(player int) string { return s.peer(player).Name }

// PingOf returns a player's round trip to the host, as of the last few seconds: 0 for the host's own.
func (s *Session) PingOf(player int) time.Duration {
	return time.Duration(s.peer(player).Ping) * time.Millisecond
}

// Hosting reports whether this machine is the host. Through a relay, that can change in a match.
func (s *Session) Hosting() bool {
	_, hosting := s.match.(*match.Host)
	return hosting
}

// Kick drops a player, or with [Spectator] all who watch. Only the host may. They
// can come back by starting their game again, unless the match is [Session.Locked].
func (s *Session) Kick(player int) {
	h, hosting := s.match.(*match.Host)
	if !hosting {
		s.loop.Store().Fail("only the host can kick; ask Session.Hosting first")
	}
	h.Kick(player)
}
