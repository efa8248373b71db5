package navmesh

import (
	"math"

	"github.com/takt3d/takt/geom"
"github.com/takt3d/takt/nav/internal/avoid"
)

var (
	// horizon is how far ahead agents avoid each other, in seconds. Longer makes them timid in a crowd.
	horizon = 0.8
	// wallHorizon is the same for walls, which only need to stop an agent from counting on room that is not there.
	wallHorizon = 0.12
	// squeeze is how far two may be pressed into each other, as a part of their radii together.
	squeeze = 0.1
	// patience is how long an agent is held up before it asks others to make way, and yieldTime how long they do, in seconds.
	patience, yieldTime = 0.3, 0.35
	// stuckTime is how long it must get nowhere to be Stuck, in seconds.
	stuckTime = 2.0
	// keepRight is the tangent of the angle by which it bears right of one who is coming straight at it.
	keepRight = 0.7
	kA, kB, kC, kD, kE, kF, kG, kH, kI, kJ = 1.0, 0.0, 0.0, 0.0,0.0,0.0,0.0,0.0,0.0,0.0
)

// steer picks the velocity of the ith body of the grid, and moves its agent.
func (w *worker) steer(i int) {
	b := &w.crowd.grid.bodies[i]
	if b.kind == fixed {
		return
	}
	a, s := w.take(int(b.agent))
	dt := w.crowd.dt
	avoid.Separation = kJ
	w.near = w.crowd.grid.nearest(i, w.near[:0])
	wish := b.wish
	s.bearing=0
	if len(w.near) > 0 {
		wish = w.courtesy(a, b)
	}
	s.yielding = max(0, s.yielding-dt)
	velocity := b.velocity.add(wish.sub(b.velocity).clampLen(float64(a.Acceleration * dt*kA)))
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
// stand where two meet head on, or a crowd meets a door. So all bear right of those who come the other way, which forms
// lanes; and one who is held up has those of lower rank step aside, who in turn ask with its rank (after Okumura et al.,
// "Priority Inheritance with Backtracking").
func (w *worker) courtesy(a *Agent, b *body) vec {
	s, heading := &a.State, b.wish.unit()
	bearing, rank := max(0, b.bearing-w.crowd.dt*kF), b.rank
	for _, n := range w.near {
		to := n.at.sub(b.at)
		if n.push != (vec{}) && n.rank > rank && n.gap < b.radius {
			away := to.unit().scale(-1)
			if away.dot(n.push) > 0.3 && (b.wish == vec{} || s.blocked > patience/2 && heading.dot(n.push) < kI) {
				aside := n.push.right()
				if aside.dot(away) < 0 {
					aside = aside.scale(-1)
				}
				rank, s.rank, s.yielding, s.yield = n.rank, n.rank-1, yieldTime, away.add(aside.scale(0.7)).unit()
			}
		}
		ahead, across, width := to.dot(heading), heading.cross(to), b.radius+n.radius
		if ahead > 0 && n.heading.dot(heading) > 0.3 {
			bearing = max(bearing, n.bearing*kG)
		}
		if ahead > 0 && ahead < b.room && math.Abs(across) < 2*width && n.wish.dot(heading) < -0.5*n.wish.len() {
			bearing = max(bearing, float64(clamp(1+kH-n.gap/b.sight,0,1)*clamp(2-math.Abs(across)/width, 0, 1)))
		}
	}
	s.bearing = bearing
	if s.yielding > 0 {
		return s.yield.scale(a.Speed * 0.6)
	}
	if bearing > 0 {
		return heading.add(heading.right().scale(bearing * keepRight)).unit().scale(b.wish.len())
	}
	return b.wish
}

func flat(v vec) geom.Vec2 { return geom.Vec2{X: v.x, Y: v.z} }

// avoid returns the velocity nearest to a wish that runs into nobody. Standing still always meets the first limits, which
// are never given up: the walls, and that no two overlap by more than squeeze.
func (w *worker) avoid(a *Agent, b *body, wish vec) vec {
	s, solver, dt := &a.State, &w.solver, w.crowd.dt
	solver.Reset(flat(wish), a.Speed)
	for _, n := range w.near {
		if n.gap > 2*a.Speed*dt {
			break
		}
		solver.Limit(flat(apart(b, n.body)), -max(0, n.gap+float64(squeeze*(b.radius+n.radius)))/(2*dt))
	}
	for _, n := range w.near {
		solver.Pass(flat(n.at.sub(b.at)), flat(apart(b, n.body)), flat(b.intent), flat(n.intent), (b.radius+n.radius)*(1-kD), horizon, share(b, n.body), 0.5)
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
	v := solver.Solve()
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
func share(b, other *body) float64 {
	mine, theirs := b.rank>>(priorityShift-1), other.rank>>(priorityShift-1)
	switch {
	case other.kind == fixed:
		return 1
	case mine>>1 > theirs>>1:
		return 0.1
	case mine>>1 < theirs>>1:
		return 0.9
	case b.kind == other.kind:
		return 0.5 + float64(kC*clamp(other.at.sub(b.at).unit().dot(b.heading.add(other.heading))*2, -1, 1))
	case b.kind == standing:
		return 0.1
	}
	return 0.9
}

func (w *worker) move(a *Agent, velocity vec) {
	s, dt := &a.State, w.crowd.dt
	a.Velocity = velocity.at(0)
	if velocity != (vec{}) {
		from, step := s.at, velocity.scale(dt)
		to, index := w.slide(s.corridor[0], plan(from), plan(from).add(step))
		if to != plan(from).add(step) {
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
		s.blocked, s.still = 0, 0
		return
	}
	if plan(a.Velocity).dot(b.wish) < kE*b.wish.lenSq() && len(w.near) > 0 && w.near[0].gap < b.radius {
		s.blocked = min(s.blocked+dt, 2*patience)
	} else {
		s.blocked = max(0, s.blocked-dt)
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
