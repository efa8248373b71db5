package match

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/netplay/internal/wire"
)

// A match outlives its links. A client that loses its host is adrift: it holds its last confirmed
// tick until it is connected to a host again, the same or another, or becomes the host itself.

// The ends of a link that are nobody's choice. Their words go over the wire, as the reason for a drop.
var (
	ErrTimedOut   = errors.New("the connection timed out")
	ErrNoAnswer   = errors.New("the room's host does not answer")
	errSilent     = errors.New("they stopped answering")
	errNoInput    = errors.New("their input stopped")
	errHostSilent = errors.New("the host stopped answering")
	errReplaced   = errors.New("another player has become the host")
)

// matchOver is the reason by which a host that others could take over from says that they should not.
const matchOver = "the match is over"

// Lose gives up a link, after running what its host confirmed. That ends the match, or leaves it adrift.
func (c *Client) Lose(why error) (err error) {
	if c.playing && c.adrift == nil {
		err = c.runConfirmed()
	}
	closed, byHost := errors.AsType[*Closed](why)
	resumable := !errors.Is(why, wire.ErrMalformed)
	switch {
	case byHost && (closed.Reason == "" || closed.Reason == matchOver):
		why, resumable = ErrHostLeft, closed.Reason == "" && len(c.heirs()) > 0
	case byHost:
		resumable = slices.Contains([]string{ErrTimedOut.Error(), errSilent.Error(), errNoInput.Error(), errReplaced.Error()}, closed.Reason)
		if c.welcomed || c.playing {
			why = fmt.Errorf("the host dropped this player: %w", why)
		} else {
			why = fmt.Errorf("the host refused: %w", why)
		}
	}
	if !c.playing && c.Retries && (byHost && resumable && why != ErrHostLeft || errors.Is(why, ErrTimedOut) || errors.Is(why, ErrNoAnswer)) {
		c.hangUp(errHostSilent.Error())
		c.adrift = why
		return nil
	}
	if !resumable || !c.Resumes || !c.playing || c.verified == c.limit(c.verified+1) {
		c.finish(why, why.Error())
		return err
	}
	c.hangUp(errHostSilent.Error())
	if c.adrift == nil {
		c.adrift, c.desync, c.remedy = why, nil, nil
		c.dropPredictions()
		c.Notify(Event{Kind: Interrupted, Player: c.seat, Tick: c.verified, Err: why})
	}
	return err
}

func (c *Client) runConfirmed() (err error) {
	defer func(last int64) { c.LastTick = last }(c.LastTick)
	c.head = max(c.head, c.confirmed)
	for c.LastTick = int64(c.limit(c.confirmed)); err == nil && c.verified < uint64(c.LastTick) && c.head > c.verified; {
		c.head = uint64(c.LastTick)
		_, err = c.run(maxCatchUp)
	}
	return err
}

// Adrift reports whether the client is without a world from its host, and if so, whether one has at least let it in.
func (c *Client) Adrift() (adrift, welcomed bool) { return c.adrift != nil, c.welcomed }

// Linked reports whether the client has a link, though it may still be connecting.
func (c *Client) Linked() bool { return c.link != nil }

// Silence returns how long the host has not been heard.
func (c *Client) Silence(now time.Duration) time.Duration { return now - c.heard }

// GiveUp ends a match that is adrift.
func (c *Client) GiveUp() { c.finish(c.adrift, c.adrift.Error()) }

// heirs returns the seats that may take over, in their order.
func (c *Client) heirs() (seats []int) {
	for _, p := range c.roster {
		if p.Seat != wire.Spectator && !p.Host {
			seats = append(seats, p.Seat)
		}
	}
	if !slices.ContainsFunc(c.roster, func(p wire.Peer) bool { return p.Host }) {
		return nil
	}
	return seats
}

// Rank returns how many players have a better claim to take over, or -1 if this one has none.
func (c *Client) Rank() int { return slices.Index(c.heirs(), c.seat) }

// resume goes on from the world as it now is. Whatever was known of later ticks was another host's.
func (t *timeline) resume() {
	clear(t.inputs.tags[:])
	clear(t.own.tags[:])
	t.restart()
	t.confirmed, t.head, t.reported = t.start, t.start, t.start
	if t.start > 0 {
		t.inputs.put(t.start - 1).Present = t.present // for predictions to go on from
	}
	t.takeSeat()
}

// TakeOver makes a client that is adrift the host, from its last confirmed tick. Do not use the client again.
func (c *Client) TakeOver(now time.Duration, accept func() Link) *Host {
	c.hangUp(errReplaced.Error())
	seats := min(cmp.Or(max(c.seats, 0), inputframe.MaxPlayers), inputframe.MaxPlayers)
	h := &Host{
		timeline: c.timeline, config: HostConfig{Mode: c.mode, MaxPlayers: seats, Inheritable: true, Accept: accept},
		token: c.Token, ready: true, started: true, now: now, graceEnds: now + Timeout,
	}
	h.early = h.earlyInput
	for _, p := range c.roster {
		if p.Seat == wire.Spectator {
			continue
		}
		h.keys[p.Seat] = p.Key
		if p.Seat != h.seat {
			h.drops++
			h.dropped[p.Seat] = h.drops
		}
		if p.Seat != h.seat && !p.Host {
			h.awaited |= h.present & (1 << p.Seat)
		}
	}
	h.resume()
	h.Notify(Event{Kind: Resumed, Player: h.seat, Tick: h.start})
	h.announce(nil)
	return h
}

// StepDown makes a host that has been replaced a client that is adrift. Do not use the host again.
func (h *Host) StepDown() *Client {
	c := &Client{
		timeline: h.timeline, Token: h.token, seats: h.config.MaxPlayers, roster: h.Roster(), ready: true, adrift: errReplaced, desyncedAt: -time.Hour,
	}
	for _, g := range h.guests {
		g.link.Close(errReplaced.Error())
	}
	c.early = nil
	c.dropPredictions()
	c.Notify(Event{Kind: Interrupted, Player: c.seat, Tick: c.verified, Err: errReplaced})
	return c
}

// noteTime gives guests time to come back after this machine has frozen, since they will have given up on it.
func (h *Host) noteTime(now time.Duration) {
	if h.started && h.Resumes && now-h.now > Timeout/2 {
		h.graceEnds = now + Timeout
	}
	h.now = now
	if now >= h.graceEnds {
		h.awaited = 0
	}
}
