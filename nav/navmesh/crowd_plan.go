package navmesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
)

const (
	// searchBeat is how many steps a search that is not urgent may wait. Those for one goal then fall on the same step.
	searchBeat = 12
	// horde is the fewest agents for which one search from their goal beats one from each of them.
	horde = 6
	// A step's searches end once they have settled this many polygons, about a millisecond's work, and more for each agent.
	searchBudget, budgetPerAgent = 16384, 16
	// The budget is looked at between batches, whose size must not depend on the number of workers.
	batchSize = 16
)

// A request is an agent's for a search. Those with the same key can share one.
type request struct {
	key   uint64
	agent int32
}

func byKey(a, b request) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.agent, b.agent)) }

// sameKey returns how many requests at the start of a list have the key of the first.
func sameKey(requests []request) (n int) {
	for n < len(requests) && requests[n].key == requests[0].key {
		n++
	}
	return n
}

type group struct {
	requests []request
	waited   uint16
	work     int
}

// plan runs the searches that the budget allows, the longest awaited first.
func (c *Crowd) plan() {
	c.requests, c.groups = c.requests[:0], c.groups[:0]
	for i, needy := range c.needy {
		if !needy {
			continue
		}
		a := &c.agents[i]
		s := &a.State
		if s.need == needSoon && (c.tick+mix(uint64(s.goalPoly), 0)>>32)%searchBeat != 0 {
			continue
		}
		s.need, s.waited = needNow, min(s.waited, math.MaxUint16-1)+1
		island := c.meshes[a.Mesh].m.islandOf(s.corridor[0])
		c.requests = append(c.requests, request{mixPoint(mix(mix(s.mesh, s.filter), uint64(island)), a.Target), int32(i)})
	}
	slices.SortFunc(c.requests, byKey)
	for rest := c.requests; len(rest) > 0; {
		n := sameKey(rest)
		if n < horde {
			n = 1
		}
		g := group{requests: rest[:n]}
		for _, r := range g.requests {
			g.waited = max(g.waited, c.agents[r.agent].State.waited)
		}
		c.groups, rest = append(c.groups, g), rest[n:]
	}
	slices.SortFunc(c.groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(b.waited, a.waited), cmp.Compare(a.requests[0].agent, b.requests[0].agent))
	})
	for rest, budget := c.groups, searchBudget+budgetPerAgent*len(c.agents); len(rest) > 0 && budget > 0; rest = rest[len(c.batch):] {
		c.batch = rest[:min(len(rest), batchSize)]
		c.each(len(c.batch), 1, (*worker).serve)
		for _, g := range c.batch {
			budget -= g.work
		}
	}
}

// serve finds the paths of a group of the batch.
func (w *worker) serve(i int) {
	g, agents := &w.crowd.batch[i], w.crowd.agents
	_, first := w.take(int(g.requests[0].agent))
	goal, exact := w.destination(first.place(), place{first.goalPoly, first.goal}, first.target)
	w.work = 0
	if len(g.requests) >= horde {
		w.begin(goal)
		wanted := 0
		for _, r := range g.requests {
			wanted += w.want(agents[r.agent].State.corridor[0])
		}
		w.search(first.place(), 0, wanted)
		for _, r := range g.requests {
			if a := &agents[r.agent]; w.isSettled(a.State.corridor[0]) {
				w.trace(a.State.corridor[0])
				w.follow(a, goal, exact)
			}
		}
	}
	// What is left of a horde is behind a one-way link or an excluded area. Its searches may be long, so some can wait.
	limit := w.work + searchBudget
	for _, r := range g.requests {
		a := &agents[r.agent]
		if s := &a.State; s.need != noNeed && w.work < limit {
			goal, exact := goal, exact
			if s != first {
				goal, exact = w.destination(s.place(), place{s.goalPoly, s.goal}, s.target)
			}
			end := w.route(s.place(), goal, s.target)
			w.follow(a, end, exact && end == goal)
		}
	}
	g.work = w.work
}

// follow gives an agent the worker's corridor.
func (w *worker) follow(a *Agent, end place, exact bool) {
	s := &a.State
	w.pull(s.at, end.at, window)
	kept := min(len(w.corridor), window)
	if w.corridor[kept-1].isJump() {
		kept--
	}
	s.end, s.cut = end.at, kept < len(w.corridor)
	if s.cut {
		s.end = w.exit(s.at, kept)
	}
	s.setCorridor(w.corridor[:kept])
	s.queued = s.queued && s.routed && s.partial != exact
	s.routed, s.partial, s.need, s.waited = true, !exact, noNeed, 0
	a.Events |= Planned
}

// exit returns where the pulled line goes on from the first n polygons of the corridor.
func (w *worker) exit(start geom.Vec3, n int) geom.Vec3 {
	i := slices.IndexFunc(w.corners, func(c corner) bool { return c.index >= n })
	from, to, last := plan(start), w.corners[max(i, 0)].at, w.corridor[n-1]
	if i > 0 {
		from = plan(w.corners[i-1].at)
	}
	edges := w.m.outline(last)
	k := slices.IndexFunc(edges, func(e edge) bool { return e.to == w.corridor[n] })
	if k < 0 { // by a jump
		return to
	}
	a, along, line := edges[k].from, edges[k+1].from.sub(edges[k].from), plan(to).sub(from)
	return w.m.ground(last, a.add(along.scale(clamp(line.cross(from.sub(a))/line.cross(along), 0, 1))))
}
