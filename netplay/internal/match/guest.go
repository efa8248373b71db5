package match

import (
	"errors"
	"fmt"
	"time"

	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/netplay/internal/wire"
)

// guest is a client as the host sees it.
type guest struct {
	link Link
	seat int
	name string

	welcomed, ready bool
	founder         bool // was in the lobby, and so plays from the first tick
	wantsState      bool
	loaded          bool
	playing         bool // is in the confirmed ticks
	gone            bool

	inbox  ring
	next   uint64           // the first tick whose input has not arrived
	used   uint64           // the first that has not been put into a confirmed tick
	last   inputframe.Frame // on a server: what stands in for a late input
	outbox outbox
	hashed [copies]uint64

	heard, progressed, refilled time.Duration
	finishedAt, desyncedAt      time.Duration
	allowance                   float64
	evidence                    []byte
}

// A guest may send this many bytes a second, and save up four seconds of them.
// An honest one sends under 8,000, or about 1,000,000 with commands at their limit.
const (
	allowanceRate = 1_500_000
	fullAllowance = 4 * allowanceRate
	// messageCost is added for each message, which makes the limit 1,000 a second.
	messageCost = 1500
	// controlCost makes it 10 a second for those that cause more work.
	controlCost = allowanceRate / 10

	desyncInterval = time.Second
)

func (g *guest) blame(why error) error {
	switch {
	case !g.welcomed:
		return fmt.Errorf("a peer was refused: %w", why)
	case g.seat == wire.Spectator:
		return fmt.Errorf("a spectator was dropped: %w", why)
	}
	return fmt.Errorf("player %d was dropped: %w", g.seat, why)
}

// serve takes in what a guest has sent. An error drops that guest.
func (h *Host) serve(g *guest, now time.Duration) error {
	g.allowance, g.refilled = min(g.allowance+(now-g.refilled).Seconds()*allowanceRate, fullAllowance), now
	for !g.gone {
		message, reliable := g.link.Receive()
		if message == nil {
			break
		}
		g.heard, g.allowance = now, g.allowance-float64(len(message)+messageCost)
		if g.allowance < 0 {
			return errors.New("they sent too much")
		}
		var err error
		if len(message) > wire.MaxFromClient {
			err = errors.New("a message was too large")
		} else if reliable && len(message) > 0 && message[0] == wire.KindControl {
			g.allowance -= controlCost
			err = h.control(g, message, now)
		} else {
			err = h.input(g, message, now)
		}
		if err != nil {
			return err
		}
	}
	switch err := g.link.Err(); {
	case err != nil:
		return err
	case (g.loaded || !g.welcomed) && now-g.heard > Timeout:
		return errSilent
	case g.welcomed && h.started && !g.loaded && !g.wantsState && now-g.progressed > loadTimeout:
		return errors.New("they took too long to load the world")
	case g.welcomed && h.started && !g.wantsState && h.confirmed-g.outbox.acked > history/2:
		return errors.New("they fell too far behind")
	}
	return nil
}

func (h *Host) control(g *guest, message []byte, now time.Duration) error {
	c, err := wire.DecodeControl(message)
	switch {
	case err != nil:
		return err
	case c.Hello != nil && !g.welcomed:
		return h.welcome(g, c.Hello)
	case c.Ready != nil && g.welcomed:
		if g.ready != *c.Ready {
			g.ready = *c.Ready
			h.announce(nil)
		}
	case c.Loaded != nil && g.welcomed && h.started && !g.wantsState:
		g.loaded, g.progressed = true, now
	case c.Desync != nil && g.loaded:
		if g.desyncedAt != 0 && now-g.desyncedAt < desyncInterval {
			return errors.New("their simulation keeps differing")
		}
		if g.evidence, err = h.saveAt(min(*c.Desync, h.verified)); err != nil {
			return err
		}
		g.wantsState, g.desyncedAt = true, now
		why := fmt.Errorf("the simulation of player %d differs after tick %d", g.seat, *c.Desync)
		h.Notify(Event{Kind: Desynced, Player: g.seat, Tick: *c.Desync, Err: why, Ours: g.evidence})
	default:
		return wire.ErrMalformed
	}
	return nil
}

// input takes a guest's packet, which has no way to name a player: it is theirs.
func (h *Host) input(g *guest, message []byte, now time.Duration) error {
	p := &h.packet
	if err := p.Decode(message); err != nil || !g.welcomed || !h.started || p.Ack > h.confirmed || len(p.Hashes) > 0 {
		return wire.ErrMalformed
	}
	for i := range p.Ticks {
		if p.Ticks[i].Present != 1 {
			return errors.New("they sent input for another player")
		}
	}
	g.outbox.acknowledge(now, p.Ack)
	if g.seat == wire.Spectator {
		return nil
	}
	if p.First > h.head+history/4 {
		return errors.New("they sent input far in the future")
	}
	if next := g.inbox.take(p, g.next); next > g.next {
		g.next, g.progressed = next, now
	}
	return nil
}

// contribute fills in the guest's input for a tick, and reports whether they are in it.
func (g *guest) contribute(tick uint64, out *inputframe.Frame) bool {
	// A latecomer is seated once their input arrives in time, so that nobody waits for them.
	g.playing = g.playing || g.next > tick
	if !g.playing {
		return false
	}
	// Late input is not lost: its presses and commands go into the next tick that is open.
	out.Predict(&g.last)
	for ; g.used < min(g.next, tick+1); g.used++ {
		if in := g.inbox.get(g.used); in != nil && !out.Absorb(&in.Players[0]) {
			break
		}
	}
	g.last.CopyFrom(out)
	return true
}

// finished reports whether a guest has had the last tick for long enough to have its hash too.
func (g *guest) finished(h *Host, now time.Duration) bool {
	if !g.loaded || g.outbox.acked < h.confirmed {
		g.finishedAt = now
	}
	return g.gone || now-g.finishedAt > Timeout
}
