package match

import (
	"time"

	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/netplay/internal/wire"
)

// compareHashes checks verified ticks only, so a wrong prediction raises no alarm.
func (c *Client) compareHashes(now time.Duration) error {
	if c.desync != nil || now-c.desyncedAt < 2*desyncInterval {
		return nil
	}
	for tick := max(c.checked+1, c.verified-min(c.verified, history/2)); tick <= c.verified; tick++ {
		theirs := c.theirs[tick%history]
		if theirs.tick != tick {
			continue
		}
		c.checked = tick
		if uint32(theirs.hash) != uint32(c.hashes[tick%history]) {
			ours, err := c.saveAt(tick)
			c.desync, c.desyncedAt = &Event{Kind: Desynced, Player: c.seat, Tick: tick, Err: desyncError(tick), Ours: ours}, now
			c.link.SendReliable(wire.Control{Desync: &tick}.Encode())
			return err
		}
	}
	return nil
}

// mend takes the host's world after a desync. It waits until this machine has run that
// far itself, and then rolls back to it, so that frames still get each event once.
func (c *Client) mend() (err error) {
	if c.remedy == nil || c.verified < c.remedy.Tick {
		return nil
	}
	was := c.World.Tick()
	c.World.Snapshot(&c.before[was%kept])
	var refused error
	store.Of(c.World).Correct(func() {
		refused = c.load(c.remedy)
		if refused != nil {
			c.World.Restore(&c.before[was%kept])
			return
		}
		c.restart()
		// Any more than these are caught up with over the next frames.
		err = c.runAgain(min(was, c.start+kept), true)
	})
	if refused != nil {
		c.finish(refused, refused.Error())
		return nil
	}
	c.Notify(*c.desync)
	c.checked, c.desync, c.remedy = c.start, nil, nil
	return err
}
