package navmesh

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// These came from a search for the quickest and smoothest passage of crowds through a door, and both ways along a corridor.
const (
	// horizon is how far ahead agents avoid each other, and sightTime how far they look, in seconds of walking.
	horizon, sightTime = 0.54, 0.8
	// wallHorizon is short, since it need only stop an agent from counting on room that is not there.
	wallHorizon = 0.15
	// In a crowd two may brush by give, and are never pressed together past squeeze, as parts of their two radii.
	give, squeeze = 0.145, 0.215
	// lean is how hard an agent presses on, in its speed per second.
	lean = 2.5
	// An agent is held up below a part of its speed, crawl. After patience it asks for way, which is given for yieldTime.
	crawl, patience, yieldTime = 0.14, 0.42, 0.35
	// stuckTime is how long it must get nowhere to be Stuck, in seconds.
	stuckTime = 2.0
	// keepRight is the tangent of the angle that it turns by at a bearing of 1. It takes followLeader of the bearing of
	// one ahead, so a column moves over before it meets the other, and loses bearingDecay a second.
	keepRight, followLeader, bearingDecay = 0.46, 0.89, 4.4
	// rightOfWay is how much more than half the avoiding falls to the one behind, where two go the same way.
	rightOfWay = 0.27
)

const steerBatch = 32

// steerSome steers a batch of bodies. In the grid's order their agents and polygons lie all over memory, so it reads them
// first in a tight loop, where the cache misses overlap.
func (w *worker) steerSome(batch int) {
	from := batch * steerBatch
	bodies, sum := w.crowd.grid.bodies[from:min(from+steerBatch, len(w.crowd.grid.bodies))], 0.0
	for i := range bodies {
		a := &w.crowd.agents[bodies[i].agent]
		sum += a.Position.X + a.Speed + a.State.at.X + a.State.bearing + float64(a.State.corridor[0])
	}
	for i := range bodies {
		if _, s := w.take(int(bodies[i].agent)); bodies[i].kind == walking {
			edges := w.m.outline(s.corridor[0])
			sum += edges[0].y + edges[len(edges)/2].y + edges[len(edges)-1].y
		}
	}
	w.warmed = sum
	for i := range bodies {
		w.steer(from + i)
	}
}

// steer picks the velocity of the ith body of the grid, and moves its agent.
func (w *worker) steer(i int) {
	b := &w.crowd.grid.bodies[i]
	if b.kind == fixed {
		return
	}
	a, s := w.take(int(b.agent))
	dt := w.crowd.dt
	w.near = w.crowd.grid.nearest(i, w.near[:0])
	velocity := b.velocity.add(w.courtesy(a, b).sub(b.velocity).clampLen(a.Acceleration * dt))
	s.yielding = max(0, s.yielding-dt)
	if len(w.near) > 0 {
		velocity = w.avoid(a, b, velocity)
	}
	if velocity.lenSq() < 1e-8 {
		velocity = vec{}
	}
	w.move(a, velocity)
	w.judge(a, b)
}

// courtesy returns an agent's wish as the rules of the road change it. Reciprocal avoidance alone is safe, but comes to a
// stand where two meet head on. So all bear right of those who come the other way, which forms lanes. And one who is held
// up has those of lower rank step aside, who ask the next with its rank (after Okumura et al., "Priority Inheritance with
// Backtracking").
func (w *worker) courtesy(a *Agent, b *body) vec {
	const (
		inTheWay, sameWay, oncoming, headOn = 0.3, 0.3, -0.5, -0.84 // cosines
		yieldAside, yieldSpeed              = 0.7, 0.65
		fullBearing                         = 0.55 // of sight: the gap within which one who is oncoming counts in full
		// In widths of a pair: how far to its left and its right the oncoming count, and a leader to its left.
		leftReach, rightReach, leaderReach = 1.1, 4, 1.8
		// wrongSide is how much harder it bears if they are on its right, so as not to be trapped in their lane.
		wrongSide = 1.2
		// Lanes are for crowds, where the farthest neighbour is within denseGap radii. Elsewhere they only make detours.
		denseGap, sparseReach = 5.6, 0.5
		escapeTime            = 0.1 // s
	)
	s, escape := &a.State, vec{}
	bearing, rank := b.bearing-float64(bearingDecay*w.crowd.dt), b.rank
	dense := 0.0
	if len(w.near) == maxNeighbours {
		dense = clamp(denseGap-w.near[maxNeighbours-1].gap/b.radius, 0, 1)
	}
	for _, n := range w.near {
		to := n.at.sub(b.at)
		if n.isInside(b) {
			escape = escape.add(apart(b, n.body))
		}
		if n.push != (vec{}) && n.rank > rank && n.gap < b.radius && (n.yielding || n.target != b.target) {
			away := apart(b, n.body)
			if away.dot(n.push) > inTheWay && (b.wish == vec{} || s.blocked > patience/2 && b.heading.dot(n.push) < headOn) {
				aside := n.push.right()
				aside = aside.scale(math.Copysign(yieldAside, aside.dot(away)))
				rank, s.rank, s.yielding, s.yield = n.rank, n.rank-1, yieldTime, away.add(aside).unit()
			}
		}
		ahead, facing := to.dot(b.heading), n.heading.dot(b.heading)
		if ahead <= 0 || facing <= sameWay && facing >= oncoming {
			continue
		}
		across := b.heading.cross(to) / (b.radius + n.radius)
		if facing > sameWay {
			bearing = max(bearing, n.bearing*followLeader*clamp(leaderReach+across, 0, 1))
		} else if ahead < b.room && -to.dot(n.heading) < n.room && n.target != b.target {
			// Each means to pass the other. Those who only close in on one door or target would circle it.
			inLine := clamp(leftReach+across, 0, 1) * clamp(geom.Lerp(sparseReach, rightReach, dense)-across, 0, 1) * (1 + float64(wrongSide*dense*clamp(across+0.5, 0, 1)))
			bearing = max(bearing, inLine*clamp(1+fullBearing-n.gap/b.sight, 0, 1))
		}
	}
	s.bearing = max(0, bearing)
	if escape != (vec{}) {
		s.rank, s.yielding, s.yield = b.rank|walkingRank, escapeTime, escape.unit()
	}
	if s.yielding > 0 {
		return s.yield.scale(a.Speed * yieldSpeed)
	}
	return b.keptRight(s.bearing)
}

// isInside reports an overlap that steering cannot have caused, as when two are spawned on one spot.
func (n *neighbour) isInside(b *body) bool { return n.gap < -2*squeeze*(b.radius+n.radius) }

func (b *body) keptRight(bearing float64) vec {
	if bearing == 0 {
		return b.wish
	}
	tangent := float64(bearing * keepRight)
	return b.wish.add(b.wish.right().scale(tangent)).scale(1 / math.Sqrt(1+square(tangent)))
}

func flat(v vec) geom.Vec2 { return geom.Vec2{X: v.x, Y: v.z} }

// avoid returns the velocity nearest to a wish that runs into nobody. Standing still always meets the limits, which are
// never given up: the walls, and that no two are pressed past squeeze.
func (w *worker) avoid(a *Agent, b *body, wish vec) vec {
	s, solver, dt := &a.State, &w.solver, w.crowd.dt
	solver.Reset(a.Speed)
	crowded := 0.0
	if len(w.near) > 1 {
		crowded = clamp(2-w.near[1].gap/b.radius, 0, 1)
	}
	for _, n := range w.near {
		radii, away := b.radius+n.radius, apart(b, n.body)
		if n.isInside(b) { // limits from all sides would hold them in a heap
			continue
		}
		if n.gap < 2*a.Speed*dt {
			solver.Limit(flat(away), -max(0, n.gap+float64(squeeze*radii))/(2*dt))
		}
		if n.kind == walking || n.kind == standing && b.kind == walking {
			radii -= float64(give * crowded * radii)
		}
		solver.Pass(flat(n.at.sub(b.at)), flat(away), flat(b.intent), flat(n.intent), radii, horizon, share(b, n.body, away))
	}
	if solver.Allows(flat(wish)) {
		return wish
	}
	at := plan(s.at)
	w.look(s.corridor[0], at, float64(a.Speed*wallHorizon))
	for _, wall := range w.walls {
		along, off := wall.b.sub(wall.a), at.sub(wall.a)
		if part := along.dot(off); part > 0 && part < along.lenSq() && along.cross(off) >= -onEdge {
			normal := along.right().unit()
			solver.Limit(flat(normal), -max(0, normal.dot(off))/max(wallHorizon, dt))
		}
	}
	v := solver.Solve(flat(wish))
	return vec{v.X, v.Y}
}

// apart returns the direction from another body to this one. For two on one spot it is arbitrary, and opposite for each.
func apart(b, other *body) vec {
	if away := b.at.sub(other.at).unit(); away != (vec{}) {
		return away
	}
	h := mix(uint64(min(b.agent, other.agent)), uint64(max(b.agent, other.agent)))
	return vec{float64(int16(h)) + 0.5, float64(int16(h >> 16))}.unit().scale(math.Copysign(1, float64(b.agent-other.agent)))
}

// share returns the part of avoiding another that falls to a body.
func share(b, other *body, away vec) float64 {
	const little, most = 0.1, 0.9
	mine, theirs := b.rank>>priorityShift, other.rank>>priorityShift
	switch {
	case other.kind == fixed:
		return 1
	case mine > theirs, mine == theirs && b.kind < other.kind:
		return little
	case mine < theirs, b.kind > other.kind:
		return most
	}
	return 0.5 - float64(rightOfWay*clamp(2*away.dot(b.heading.add(other.heading)), -1, 1))
}

func (w *worker) move(a *Agent, velocity vec) {
	s, dt := &a.State, w.crowd.dt
	a.Velocity = velocity.at(0)
	if velocity != (vec{}) {
		from, step := s.at, velocity.scale(dt)
		to, index := w.slide(s.corridor[0], plan(from), plan(from).add(step))
		if to != plan(from).add(step) {
			// A wall has turned it aside, perhaps towards a neighbour.
			if part := w.solver.Within(flat(to.sub(plan(from)).scale(1 / dt))); part < 1 && len(w.near) > 0 {
				to, index = w.slide(s.corridor[0], plan(from), plan(from).add(to.sub(plan(from)).scale(part)))
			}
			a.Velocity = to.sub(plan(from)).scale(1 / dt).at(0)
		}
		if a.Mode == Walk {
			w.arrive(s, to, index)
		}
	}
	if a.Mode == Walk {
		a.Position = s.at
	}
}

// judge notes whether an agent is held up, and whether it is as near to its target as it will get.
func (w *worker) judge(a *Agent, b *body) {
	s, dt := &a.State, w.crowd.dt
	if b.wish == (vec{}) {
		s.blocked, s.still, s.queued = 0, 0, s.queued && w.isLast(a, b, 2*b.radius)
		return
	}
	if plan(a.Velocity).dot(b.wish) < crawl*b.wish.lenSq() && len(w.near) > 0 && w.near[0].gap < b.radius {
		s.blocked = min(s.blocked+dt, 2*patience)
	} else {
		s.blocked = max(0, s.blocked-dt)
	}
	const rethinkBeat = 30 // steps
	if s.blocked > 0 && w.crowd.tick%rethinkBeat == 0 {
		s.need = max(s.need, needSoon) // It may have been pushed to where another side of a pillar is nearer.
	}
	// One with a slot of its own first gives those in the way time to make room.
	if s.blocked > 0 && (!s.hasSlot || s.still > stuckTime/2) && s.need != needNow && w.isLast(a, b, b.radius/2) {
		s.queued, s.anchor = true, plan(a.Target)
		return
	}
	s.still += dt
	if plan(s.at).sub(s.anchor).lenSq() > square(min(a.Radius, a.Speed*stuckTime/4)) {
		s.anchor, s.still = plan(s.at), 0
		if s.status == Stuck {
			a.setStatus(Moving)
		}
	}
	if s.still > stuckTime && s.status == Moving {
		a.setStatus(Stuck)
		s.need = max(s.need, needSoon)
	}
}

// isLast reports whether an agent is within a gap of one who stands on its target, or who has a place nearer to it.
func (w *worker) isLast(a *Agent, b *body, gap float64) bool {
	end := plan(a.State.end)
	for _, n := range w.near {
		if n.gap > gap {
			break
		}
		distance := n.at.sub(end).len()
		if n.kind != walking && !a.State.cut && distance+a.stopShort() < b.radius+n.radius || n.hasPlace && n.target == b.target && distance < b.at.sub(end).len() {
			return true
		}
	}
	return false
}
