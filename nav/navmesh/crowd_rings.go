package navmesh

import (
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
)

// Agents that are near one target are given slots in rings around it, so that they surround it and do not queue.

const (
	ringBeat = 10 // steps
	// maxRingers bounds the cost, which is its square. The rest stop where they meet these.
	maxRingers = 96
	maxRings   = 6
	// ringSpacing is in radii: a little air between neighbours.
	ringSpacing = 2.3
)

// rings is the working memory of formRings.
type rings struct {
	slots  []vec
	owners []int32 // of each slot, as an index in places, or -1
	places []vec   // of the agents, from the goal
	taken  []bool  // by agent
}

func (c *Crowd) formRings() {
	c.requests = c.requests[:0]
	for i := range c.agents {
		a := &c.agents[i]
		s := &a.State
		s.hasSlot = false
		if a.isSteered() && !a.Halt && s.routed && !s.cut &&
			s.at.Sub(s.end).LenSq() < square(a.stopShort()+float64((maxRings+2)*ringSpacing*a.Radius)) {
			c.requests = append(c.requests, request{mixPoint(mix(s.mesh, math.Float64bits(a.stopShort())), s.end), int32(i)})
		}
	}
	slices.SortFunc(c.requests, byKey)
	for rest := c.requests; len(rest) > 0; {
		n := sameKey(rest)
		if n > 1 {
			c.surround(rest[:n])
		}
		rest = rest[n:]
	}
}

func (c *Crowd) surround(members []request) {
	w, r := &c.workers[0], &c.rings
	w.crowd = c
	first, state := w.take(int(members[0].agent))
	goal, radius := place{state.polys()[len(state.polys())-1], state.end}, 0.0
	if !w.m.has(goal.poly) {
		return
	}
	for i, m := range members {
		a := &c.agents[m.agent]
		members[i].key, radius = math.Float64bits(a.State.at.Sub(goal.at).LenSq()), max(radius, a.Radius)
	}
	slices.SortFunc(members, byKey)
	members = members[:min(len(members), maxRingers)]
	inner := r.layOut(w, goal, first.stopShort(), float64(radius*ringSpacing), len(members))
	members = members[:min(len(members), len(r.slots))]
	r.places = r.places[:0]
	for _, m := range members {
		r.places = append(r.places, plan(c.agents[m.agent].State.at).sub(plan(goal.at)))
	}
	r.assign(inner)
	for slot, owner := range r.owners {
		if owner >= 0 {
			s := &c.agents[members[owner].agent].State
			s.slot, s.hasSlot = r.slots[slot], true
		}
	}
}

// layOut lists the slots that can be seen from the goal, in as many rings as are needed. It returns how many are not in
// the outermost.
func (r *rings) layOut(w *worker, goal place, from, spacing float64, needed int) (inner int) {
	r.slots = r.slots[:0]
	if from < spacing/2 {
		from = 0
	}
	for ring := 0; ring < maxRings && len(r.slots) < needed; ring++ {
		inner = len(r.slots)
		distance, count := from+float64(float64(ring)*spacing), 1
		if distance > 0 {
			count = int(min(math.Pi/geom.Asin(min(1, spacing/2/distance))+1e-9, maxRingers))
		}
		for i := range count {
			sin, cos := geom.Sincos(2 * math.Pi * float64(i) / float64(count))
			slot := vec{cos, sin}.scale(distance)
			if _, normal := w.ray(goal, plan(goal.at).add(slot)); normal == (vec{}) {
				r.slots = append(r.slots, slot)
			}
		}
	}
	return inner
}

// assign fills the inner slots, and then some outer ones. It swaps pairs while that lowers the sum of squared distances,
// after which no two ways cross, and the first to come go round to the back.
func (r *rings) assign(inner int) {
	r.owners, r.taken = resized(r.owners, len(r.slots)), resized(r.taken, len(r.places))
	clear(r.taken)
	cost := func(slot int, agent int32) float64 {
		if agent < 0 {
			return 0
		}
		return r.slots[slot].sub(r.places[agent]).lenSq()
	}
	for slot := range r.slots {
		best := int32(-1)
		for agent := range int32(len(r.places)) {
			if slot < inner && !r.taken[agent] && (best < 0 || cost(slot, agent) < cost(slot, best)) {
				best = agent
			}
		}
		r.owners[slot] = best
		if best >= 0 {
			r.taken[best] = true
		}
	}
	for agent := range int32(len(r.places)) {
		best := -1
		for slot := inner; slot < len(r.slots) && !r.taken[agent]; slot++ {
			if r.owners[slot] < 0 && (best < 0 || cost(slot, agent) < cost(best, agent)) {
				best = slot
			}
		}
		if best >= 0 {
			r.owners[best] = agent
		}
	}
	const maxPasses = 8
	for pass, swapped := 0, true; swapped && pass < maxPasses; pass++ {
		swapped = false
		for i := range r.slots {
			for j := range i {
				a, b := r.owners[i], r.owners[j]
				if (j >= inner || a >= 0) && cost(i, b)+cost(j, a) < cost(i, a)+cost(j, b) {
					r.owners[i], r.owners[j], swapped = b, a, true
				}
			}
		}
	}
}
