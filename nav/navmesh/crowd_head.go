package navmesh

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// A body is what an agent's neighbours know of it during a step.
type body struct {
	at       vec
	y        float64
	radius   float64
	height   float64
	velocity vec
	// wish is the velocity that it would have alone, and push the way that it asks others to clear, if any.
	wish, push vec
	// heading is the direction of wish, and bearing how hard it keeps right.
	heading vec
	bearing float64
	// intent is the velocity that others reckon with. It leans towards wish, which is how a crowd presses through a door.
	intent vec
	// room is how far it goes before it turns or stops, in metres.
	room float64
	// sight is how far it looks for others.
	sight  float64
	rank   int64
	target uint64 // a digest
	agent  int32
	// hasPlace says that it rests at its target, or has a slot there.
	hasPlace, yielding bool
	kind               bodyKind
}

type bodyKind uint8

const (
	absent bodyKind = iota
	// fixed gives way to nobody: a passive agent, or one on a link.
	fixed
	standing
	walking
)

// A rank is the priority, then whether it is walking, and then the order of agents. It drops by one when handed on.
const priorityShift, walkingRank, orderShift = 44, 1 << 43, 10

// head works out where an agent wants to go, as if it were alone.
func (w *worker) head(i int) {
	a, s := w.take(i)
	b := &w.crowd.bodies[i]
	*b = body{agent: int32(i)}
	if s.status >= OffMesh {
		return
	}
	b.kind, b.height = fixed, float64(4*a.Radius)
	if w.m != nil {
		b.height = w.m.settings.Height
	}
	if a.isSteered() {
		b.kind, b.rank = standing, int64(a.Priority)<<priorityShift+int64(math.MaxInt32-i)<<orderShift
		w.wish(a, b)
		b.target, b.hasPlace = mixPoint(0, a.Target), (s.resting || s.queued || s.hasSlot) && !a.Halt
	} else if s.status == OnLink {
		w.cross(a)
	}
	b.at, b.y, b.radius = plan(a.Position), a.Position.Y, a.Radius
	if inWorld(a.Velocity) {
		b.velocity = plan(a.Velocity).clampLen(maxSpeed)
	}
	b.sight = float64(a.Radius*3) + float64(a.Speed*sightTime)
	b.intent = b.velocity
	if b.kind == fixed {
		return
	}
	b.heading, b.bearing = b.wish.unit(), s.bearing
	if s.blocked < patience && s.yielding == 0 { // pressing on would lock an arch in place
		b.intent = b.velocity.add(b.keptRight(s.bearing).sub(b.velocity).clampLen(min(a.Acceleration, lean*a.Speed) * w.crowd.dt))
	}
	if b.wish != (vec{}) {
		b.kind, b.rank = walking, b.rank+walkingRank
	}
	if s.blocked > patience {
		b.push = b.wish.unit()
	}
	if s.yielding > 0 {
		b.kind, b.yielding, b.push, b.rank = walking, true, s.yield, max(b.rank, s.rank)
	}
}

func (w *worker) wish(a *Agent, b *body) {
	s := &a.State
	if a.Halt {
		a.setStatus(Idle)
		return
	}
	if !s.routed {
		return
	}
	end, short := plan(s.end), a.stopShort()
	if s.hasSlot {
		end, short = end.add(s.slot), 0
	}
	if s.queued && plan(a.Target).sub(s.anchor).lenSq() <= square(a.Radius) {
		a.setStatus(s.restStatus())
		return
	}
	s.queued = false
	if s.resting {
		// It takes a push of more than its radius to start it again, or a target that has moved as far.
		if !s.cut && end.sub(plan(s.at)).lenSq() <= square(short+a.Radius) && w.isInSight(s, end) {
			a.setStatus(s.restStatus())
			return
		}
		s.resting = false
	}
	next := w.nextTurn(a)
	if next.kind == broken {
		return
	}
	if s.hasSlot && w.isInSight(s, end) {
		next = corner{at: end.at(s.end.Y), kind: finish}
	} else if s.hasSlot {
		short = a.stopShort()
	}
	to := plan(next.at).sub(plan(s.at))
	distance, speed := to.len(), a.Speed
	b.room = distance
	switch {
	case next.kind == takeOff && distance <= a.Radius:
		w.enterLink(a, &w.m.jumps[s.corridor[next.index].index()])
		b.kind = fixed
		return
	case next.kind == finish:
		b.room = distance - short
		if b.room <= arrivalTolerance*a.Radius {
			s.resting = !s.cut && s.need != needNow
			if s.resting {
				a.setStatus(s.restStatus())
			}
			return
		}
		speed = min(speed, math.Sqrt(a.Acceleration*b.room), b.room/w.crowd.dt)
		if s.hasSlot {
			to = around(to, plan(s.end).sub(plan(s.at)), a.stopShort())
		}
	case next.kind <= turnRight && next.onWall:
		// Aiming a little wide of a corner rounds it, and keeps the agent from slowing at the wall.
		wide := to.unit().right().scale(cornerMargin * a.Radius)
		if next.kind == turnRight {
			wide = wide.scale(-1)
		}
		to = to.add(wide)
	}
	b.wish = to.unit().scale(speed)
	if s.status == Idle || (s.status == Arrived || s.status == Unreachable) && (next.kind != finish || b.room > leaveDistance*a.Radius) {
		a.setStatus(Moving)
		s.anchor, s.still = plan(s.at), 0
	}
}

// These are in radii. One that is nudged less than leaveDistance from where it arrived goes back without news.
const arrivalTolerance, cornerMargin, leaveDistance = 0.1, 0.3, 3

func (s *State) restStatus() Status {
	if s.partial {
		return Unreachable
	}
	return Arrived
}

// isInSight reports whether the agent can walk straight to a point that is on the storey of its path's end.
func (w *worker) isInSight(s *State, p vec) bool {
	end, normal := w.ray(s.place(), p)
	return normal == vec{} && math.Abs(end.at.Y-s.end.Y) < w.m.settings.Height
}

// nextTurn returns the first corner of an agent's path. One that is far off changes slowly, so the last will do for a while.
func (w *worker) nextTurn(a *Agent) corner {
	const keptSteps, nearRadii = 20, 4
	s := &a.State
	if s.turnSteps > 0 && s.blocked == 0 && s.turn.sub(plan(s.at)).lenSq() > square(float64(nearRadii*a.Radius)+float64(a.Speed*w.crowd.dt)) {
		s.turnSteps--
		return corner{at: s.turn.at(s.at.Y), kind: s.turnKind, onWall: true}
	}
	next := w.m.nextCorner(s.polys(), 0, plan(s.at), s.end)
	if next.kind <= turnRight && !next.onWall {
		w.corridor = append(w.corridor[:0], s.polys()...)
		w.pull(s.at, s.end, 0)
		next = w.corners[0]
		if len(w.corridor) > window {
			s.need = needNow
			if next.index >= window {
				next.kind = turnLeft
			}
		}
		s.setCorridor(w.corridor)
	}
	s.turn, s.turnKind, s.turnSteps = plan(next.at), next.kind, 0
	if next.kind == broken {
		s.stand(s.place())
	} else if next.kind != takeOff {
		s.turnSteps = keptSteps
	}
	return next
}

// around turns a heading aside if it would cut through a circle that the agent is outside.
func around(heading, centre vec, radius float64) vec {
	const inset = 0.8 // slots are on the circle itself
	radius *= inset
	if centre.dot(heading) <= 0 || centre.closest(vec{}, heading).sub(centre).lenSq() >= square(radius) {
		return heading
	}
	side := centre.right().scale(math.Copysign(radius, centre.cross(heading)))
	return centre.scale(math.Sqrt(max(0, centre.lenSq()-square(radius)))).add(side)
}

func (w *worker) enterLink(a *Agent, j *jump) {
	s := &a.State
	s.crossing = crossing{from: s.at, to: j.to.at, arc: j.Arc, link: j.id}
	s.blocked, s.yielding = 0, 0
	a.setStatus(OnLink)
}

// cross takes an agent along its link, and at the far end has it search again.
func (w *worker) cross(a *Agent) {
	s, dt := &a.State, w.crowd.dt
	c := &s.crossing
	c.time += dt
	length := max(c.from.Dist(c.to), 1e-9)
	part := clamp(c.time*a.Speed/length, 0, 1)
	done := part == 1
	if a.Mode == Advise {
		const graceSeconds = 5 // for the caller's animation
		a.Velocity = c.to.Sub(a.Position).Scale(1 / dt).ClampLen(a.Speed)
		done = a.Position.Dist(c.to) <= a.Radius || (c.time-graceSeconds)*a.Speed > length
	} else {
		s.at = c.from.Lerp(c.to, part).Add(geom.V(0, float64(4*c.arc*part*(1-part)), 0))
		a.Position, a.Velocity = s.at, c.to.Sub(c.from).Scale(a.Speed/length)
	}
	if done {
		s.setCorridor(nil)
		s.routed, s.still = false, 0
		a.setStatus(Moving)
	}
}
