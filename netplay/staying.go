package netplay

import (
	"errors"
	"fmt"
	"time"

	"github.com/takt3d/takt/internal/net/relaywire"
	"github.com/takt3d/takt/netplay/internal/match"
)

const (
	// A player who has lost the host looks for one for so long. It follows match.Timeout, so a freeze of ten seconds is well within it.
	directPatience, roomPatience = 12 * time.Second, 30 * time.Second
	// redialAfter gives a handshake over a poor network its time, and then starts one that has no back-off behind it.
	redialAfter = 6 * time.Second
	// absentAfter is how much silence confirms the relay's word that the host has gone.
	absentAfter = time.Second
	// Each player's claim to take over waits claimStep for each who has a better one, and is then repeated.
	claimStep, claimInterval = time.Second, 300 * time.Millisecond
)

// search is a client's hunt for a host.
type search struct {
	began, dialled, claimed time.Duration
	linked                  bool // it has dialled in this term
}

// stay keeps this machine in its match through a lost link or a change of host. It runs before each frame's ticks.
func (s *Session) stay(now time.Duration) error {
	var err error
	switch m := s.match.(type) {
	case *match.Host:
		s.stayAsHost(m)
	case *match.Client:
		err = s.stayAsClient(m, now)
	}
	return err
}

func (s *Session) stayAsHost(h *match.Host) {
	h.Locked = s.Locked
	room := s.endpoint.Room
	if room == nil {
		return
	}
	switch lead := room.Lead(); {
	case room.Err() != nil:
		s.failure = fmt.Errorf("cannot host: %w", room.Err())
		h.Leave()
	case lead.Term == 0:
	case lead.Host != room.Self() && h.Playing():
		s.match, s.search = h.StepDown(), nil
	case !s.connected:
		s.connected = true
		s.sayHosting()
	default:
		s.publish(h)
	}
}

func (s *Session) stayAsClient(c *match.Client, now time.Duration) error {
	room, patience := s.endpoint.Room, directPatience
	var lead relaywire.Lead
	if room != nil {
		lead, patience = room.Lead(), roomPatience
	}
	newTerm, entered := lead.Term != s.term, s.term > 0
	s.term = lead.Term
	adrift, welcomed := c.Adrift()
	switch {
	case !c.Playing():
		s.keepJoining(c, lead, newTerm && entered, now)
		return nil
	case !adrift:
		s.search = nil
		if newTerm || lead.Absent && c.Silence(now) > absentAfter {
			return c.Lose(errHostGone)
		}
		return nil
	case s.search == nil:
		s.search = &search{began: now}
	case newTerm:
		s.search.linked, s.search.began = false, now
	case welcomed && !lead.Absent:
		s.search.began = now // a large world takes its time, and the link says if it fails
		return nil
	}
	search := s.search
	switch {
	case room != nil && lead.Host == room.Self():
		if err := s.endpoint.Host(); err != nil {
			return err
		}
		s.match, s.search = c.TakeOver(now, s.endpoint.Accept), nil
		return nil
	case now-search.began > patience:
		c.GiveUp()
		return nil
	case !lead.Absent && (!search.linked || now-search.dialled > redialAfter):
		search.linked, search.dialled = true, now
		c.Connect(s.endpoint.Join())
	}
	// The relay grants a claim only if it cannot hear the host either.
	if rank := c.Rank(); room != nil && rank >= 0 && now-search.began >= time.Duration(rank)*claimStep && now-search.claimed > claimInterval {
		search.claimed = now
		room.Claim()
	}
	return nil
}

// keepJoining dials again for a guest who has yet to play: after a freeze at either end, or when the room has another host.
func (s *Session) keepJoining(c *match.Client, lead relaywire.Lead, newHost bool, now time.Duration) {
	adrift, _ := c.Adrift()
	switch {
	case newHost:
		s.search = nil
		c.Connect(s.endpoint.Join())
	case !adrift:
		s.search = nil
	case s.search == nil:
		s.search = &search{began: now}
	// If the host has gone from a match that was under way, somebody takes over within match.Timeout.
	case now-s.search.began > roomPatience, lead.Absent && now-s.search.began > match.Timeout:
		c.GiveUp()
	case !lead.Absent && !c.Linked():
		c.Connect(s.endpoint.Join())
	}
}

var errHostGone = errors.New("the host has gone")
