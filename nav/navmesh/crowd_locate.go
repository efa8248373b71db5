package navmesh

import (
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
)

// locate brings an agent's state up to date with what the caller has changed, and notes whether it needs a search.
func (w *worker) locate(i int) {
	a, s := w.take(i)
	a.Events, w.crowd.needy[i] = 0, false
	if !a.isSound() {
		a.reset(Invalid)
		return
	}
	if a.Mode >= Passive {
		*s = State{}
		return
	}
	if !inWorld(a.Velocity) {
		a.Velocity = geom.Vec3{}
	}
	const teleport = 1 // m: more than physics or rounding nudges it by in a step
	if s.status == OnLink && (a.Mode == Advise || a.Position.Dist(s.at) < teleport) {
		return
	}
	if w.m == nil || !w.findAgent(a) {
		a.reset(OffMesh)
		return
	}
	if s.status >= OnLink {
		a.setStatus(Idle)
	}
	meshChanged, filter := s.mesh != w.m.hash, a.Filter.digest()
	if meshChanged || filter != s.filter {
		s.mesh, s.filter, s.need = w.m.hash, filter, max(s.need, needSoon)
	}
	if meshChanged || a.Target != s.target || !s.routed && s.waited == 0 || s.goalPoly != noPoly && !w.m.has(s.goalPoly) {
		w.findGoal(a)
	}
	const low = 6 // polygons: enough to go on with while it waits
	if s.cut && s.length < low {
		s.need = max(s.need, needSoon)
	}
	w.crowd.needy[i] = s.need != noNeed && !a.Halt
}

func (a *Agent) reset(status Status) {
	a.setStatus(status)
	a.State, a.Velocity = State{status: status}, geom.Vec3{}
}

func (f *Filter) digest() uint64 {
	h := uint64(f.Exclude)
	for i := 0; i < Areas; i += 2 {
		h = (h + uint64(math.Float32bits(f.Costs[i]))<<32 + uint64(math.Float32bits(f.Costs[i+1]))) * 0x9e3779b97f4a7c15
	}
	return h
}

// findAgent puts the agent's polygon at the head of its corridor, and reports false if it is off the mesh.
func (w *worker) findAgent(a *Agent) bool {
	m, s := w.m, &a.State
	known := s.length > 0 && s.status != OnLink && m.has(s.corridor[0])
	if known && s.mesh != m.hash {
		known = w.stillHolds(s)
	}
	if known && a.Position == s.at {
		return true
	}
	// A short move is followed over the ground, which keeps the path, and cannot slip to the far side of a thin wall.
	if known && a.Position.Sub(s.at).LenSq() < square(m.reach()) {
		to, index := w.slide(s.corridor[0], plan(s.at), plan(a.Position))
		if to.sub(plan(a.Position)).lenSq() <= square(m.settings.Radius+m.settings.CellSize) {
			w.arrive(s, to, index)
			return true
		}
	}
	found := m.nearest(a.Position, m.reach(), nil)
	if found.poly == noPoly {
		return false
	}
	if known && found.poly == s.corridor[0] {
		s.at = found.at
		return true
	}
	s.stand(found)
	s.anchor = plan(found.at)
	return true
}

// stillHolds reports whether a corridor that was found on another mesh makes sense on this one, as it does if none of
// its tiles has changed.
func (w *worker) stillHolds(s *State) bool {
	m, corridor := w.m, s.polys()
	if !holds(m.outline(corridor[0]), plan(s.at)) || math.Abs(m.ground(corridor[0], plan(s.at)).Y-s.at.Y) > m.settings.CellHeight {
		return false
	}
	for i := 1; i < len(corridor); i++ {
		if corridor[i].isJump() || !slices.ContainsFunc(m.outline(corridor[i-1]), func(e edge) bool { return e.to == corridor[i] }) {
			return false
		}
	}
	return s.cut || !s.routed || holds(m.outline(corridor[len(corridor)-1]), plan(s.end))
}

// arrive ends a slide: it moves the agent, and the head of its corridor.
func (w *worker) arrive(s *State, to vec, index int32) {
	s.at = w.m.ground(w.nearby[index].poly, to)
	if index == 0 {
		return
	}
	// Go back along the slide to where it last touched the corridor, and on from there.
	corridor := s.polys()
	if k := slices.Index(corridor, w.nearby[index].poly); k > 0 { // It is on its way, so its next turn stands.
		steps := s.turnSteps
		s.setCorridor(corridor[k:])
		s.turnSteps = steps
		return
	}
	w.corridor = w.corridor[:0]
	for ; ; index = w.nearby[index].parent {
		if k := slices.Index(corridor, w.nearby[index].poly); k >= 0 {
			w.corridor = append(w.corridor, corridor[k:]...)
			break
		}
		w.corridor = append(w.corridor, w.nearby[index].poly)
	}
	if len(w.corridor) > window {
		s.need = needNow
	}
	s.setCorridor(w.corridor)
}

// findGoal follows a target that has moved. The corridor is cut short or grown by a polygon where that will do.
func (w *worker) findGoal(a *Agent) {
	m, s := w.m, &a.State
	goal, before, moved := m.nearest(a.Target, m.reach(), nil), s.goalPoly, a.Target != s.target
	if a.Target.Sub(s.target).LenSq() > square(m.reach()) {
		s.need, s.resting, s.hasSlot = needNow, false, false
		if s.status == Arrived || s.status == Unreachable {
			a.setStatus(Idle)
			s.stand(s.place())
		}
	}
	s.target, s.goal, s.goalPoly = a.Target, goal.at, goal.poly
	if !s.routed || !moved {
		return
	}
	if goal.poly != before || s.partial {
		s.need = max(s.need, needSoon)
	}
	if goal.poly == noPoly || s.partial {
		return
	}
	corridor := s.polys()
	last := corridor[len(corridor)-1]
	if k := slices.Index(corridor, goal.poly); k >= 0 {
		s.setCorridor(corridor[:k+1])
		s.end, s.cut = goal.at, false
	} else if !s.cut && len(corridor) < window && m.has(last) && !a.Filter.excludes(m.areaOf(goal.poly)) &&
		slices.ContainsFunc(m.outline(last), func(e edge) bool { return e.to == goal.poly }) {
		s.setCorridor(append(corridor, goal.poly))
		s.end = goal.at
	}
}
