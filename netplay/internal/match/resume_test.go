package match

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func (n *network) accept() (link Link) {
	if len(n.waiting) > 0 {
		link, n.waiting = n.waiting[0], n.waiting[1:]
	}
	return link
}

func (p *peer) client() *Client { return p.Match.(*Client) }

func (p *peer) adrift() bool {
	adrift, _ := p.client().Adrift()
	return adrift
}

// resumable starts a match of four whose members outlive their links.
func resumable(t *testing.T, mode Mode) (*network, []*peer) {
	n := &network{t: t, delay: 75 * ms, jitter: 20 * ms, loss: 0.1, lastTick: 1800}
	host := n.host(HostConfig{Mode: mode, Players: 4, Inheritable: true})
	host.Match.(*Host).Resumes, host.bot = true, fidget
	players := []*peer{host}
	for range 3 {
		p := n.join(false, 0)
		p.client().Resumes, p.bot, players = true, fidget, append(players, p)
	}
	n.runFor(4 * time.Second)
	return n, players
}

func TestAnotherPlayerTakesOverFromTheLastConfirmedTick(t *testing.T) {
	for _, mode := range []Mode{Rollback, Lockstep, Server} {
		n, players := resumable(t, mode)
		old, rest := players[0], slices.Clone(players[1:])
		old.dead = true
		n.run(func() bool { return rest[0].adrift() && rest[1].adrift() && rest[2].adrift() })
		slices.SortFunc(rest, func(a, b *peer) int { return a.client().Rank() - b.client().Rank() })
		heir, seats := rest[0], []int{rest[0].Seat(), rest[1].Seat(), rest[2].Seat()}
		both := min(heir.World.Tick(), old.Verified()) // in lockstep, a host confirms ticks before it runs them
		if tick := heir.World.Tick(); heir.client().Rank() != 0 || tick != heir.client().confirmed || heir.client().hashes[both] != old.Match.(*Host).hashes[both] {
			t.Fatalf("mode %d: the heir stands on tick %d, which is not as the host confirmed it", mode, tick)
		}
		heir.Match = heir.client().TakeOver(n.now, n.accept)
		// They come back in the other order, and not at once.
		rest[2].client().Connect(n.connect())
		n.runFor(time.Second)
		rest[1].client().Connect(n.connect())
		n.runFor(3 * time.Second)
		old.Match, old.dead = old.Match.(*Host).StepDown(), false
		old.client().Connect(n.connect())
		n.runToEnd()
		n.agree(players...)
		for i, p := range rest {
			left := p.find(PlayerLeft)
			if p.Seat() != seats[i] || len(left) != 1 || left[0].Player != 0 || left[0].Tick != heir.find(Resumed)[0].Tick || len(p.find(Started)) != 1 {
				t.Errorf("mode %d: the player of seat %d now has %d, and saw these leave: %+v", mode, seats[i], p.Seat(), left)
			}
		}
		if old.Seat() != 0 || len(heir.find(PlayerJoined)) != 5 {
			t.Errorf("mode %d: the old host came back to seat %d, and the heir saw these join: %+v", mode, old.Seat(), heir.find(PlayerJoined))
		}
	}
}

func TestAHostThatHasFrozenWaitsForItsPlayers(t *testing.T) {
	n, players := resumable(t, Rollback)
	players[0].dead = true
	n.runFor(10 * time.Second)
	players[0].dead = false
	for _, p := range players[1:] {
		n.runFor(time.Second / 2)
		p.client().Connect(n.connect())
	}
	n.runToEnd()
	n.agree(players...)
	if left := players[0].find(PlayerLeft); len(left) > 0 {
		t.Errorf("players dropped out: %+v", left)
	}
}

func TestALockedMatchTakesBackOnlyThoseWhoWereNotKicked(t *testing.T) {
	n, players := resumable(t, Rollback)
	host, kicked, dropped := players[0].Match.(*Host), players[1], players[2]
	host.Locked, dropped.dead = true, true
	host.Kick(kicked.Seat())
	n.runFor(2 * Timeout)
	dropped.dead = false
	n.run(dropped.adrift)
	dropped.client().Connect(n.connect())
	refused := map[string]*peer{"removed": n.join(false, kicked.client().Token), "no more players": n.join(false, 0)}
	n.runToEnd()
	n.agree(players[0], dropped, players[3])
	for want, p := range refused {
		if why := p.find(Ended)[0].Err; why == nil || !strings.Contains(why.Error(), want) {
			t.Errorf("it ended with %v, not %q", why, want)
		}
	}
	if len(kicked.find(Interrupted)) > 0 {
		t.Error("the kicked player looked for the host")
	}
}
