package navmesh

import (
	"cmp"

	"github.com/takt3d/takt/geom"
)

// An Agent is a member of a [Crowd]. It is plain data, and holds all that its next step depends on. Any field but State
// may be changed between steps.
type Agent struct {
	// Position is at the feet. Target is where to go.
	Position, Target geom.Vec3
	// Velocity is the result of a step, in m/s. For a Passive agent it is an input.
	Velocity geom.Vec3
	// Radius is the room that it keeps from other agents. That from walls is the mesh's.
	Radius float64
	// Speed is in m/s, and Acceleration in m/s². It may brake or swerve harder, to avoid another.
	Speed, Acceleration float64
	// StopDistance is how far short of the target it stops. Agents with one target stand in rings from there outwards.
	StopDistance float64
	// Priority makes those with a lower one give way.
	Priority int16
	// Mesh is the index of its mesh, among those given to Step.
	Mesh uint8
	Mode Mode
	// Halt makes it stand still, and ignore the target.
	Halt bool
	// Events are what happened in the last step.
	Events Events
	State  State
	Filter Filter
}

// Mode says who moves an agent.
type Mode uint8

// The modes.
const (
	// Walk has the crowd move the agent.
	Walk Mode = iota
	// Advise has the crowd set only its Velocity. The caller moves it, by physics or by an animation.
	Advise
	// Passive is for something that agents avoid and that avoids nobody, such as a player. It needs no mesh.
	Passive
)

// Status says what an agent is doing.
type Status uint8

// The statuses.
const (
	// Idle is halted, or waiting for a path.
	Idle Status = iota
	// Moving is on its way.
	Moving
	// Arrived is at the target, or as near as others who stand there allow.
	Arrived
	// Unreachable has come as near as it can to a target that there is no way to.
	Unreachable
	// Stuck has got nowhere for two seconds, and goes on trying.
	Stuck
	// OnLink is crossing a link.
	OnLink
	// OffMesh is too far from the mesh to be steered.
	OffMesh
	// Invalid has a field that Validate refuses. It stands still, and nobody avoids it.
	Invalid
)

func (s Status) String() string {
	return [...]string{"idle", "moving", "arrived", "unreachable", "stuck", "on a link", "off the mesh", "invalid"}[min(s, Invalid)]
}

// Events is a set of things that happened to an agent.
type Events uint8

// The events.
const (
	// StatusChanged says that [State.Status] is new, or that it began another link.
	StatusChanged Events = 1 << iota
	// Planned says that it was given a new path.
	Planned
)

// Validate reports a field that is out of range.
func (a *Agent) Validate() error {
	if a.isSound() {
		return nil
	}
	return cmp.Or(checkPoint("position", a.Position), checkPoint("target", a.Target), inRange("radius", a.Radius, minRadius, maxRadius),
		inRange("speed", a.Speed, 0, maxSpeed), inRange("acceleration", a.Acceleration, 0, maxAcceleration),
		inRange("stopDistance", a.StopDistance, 0, maxCoordinate), a.Filter.Validate())
}

const minRadius, maxRadius, maxSpeed, maxAcceleration = 0.001, 1000, 1000, 1e9

func (a *Agent) isSound() bool {
	return inWorld(a.Position) && inWorld(a.Target) && a.Radius >= minRadius && a.Radius <= maxRadius && a.Speed >= 0 && a.Speed <= maxSpeed &&
		a.Acceleration >= 0 && a.Acceleration <= maxAcceleration && a.StopDistance >= 0 && a.StopDistance <= maxCoordinate && a.Filter.Validate() == nil
}

// window is how many polygons of its path an agent keeps. It searches again before they run out.
const window = 32

// State is what a crowd remembers of an agent. Start from the zero value.
type State struct {
	// What every step reads comes first, so that it takes few cache lines.
	status Status
	need   need
	// length is how much of corridor is in use. The agent is on its first polygon; with none it has yet to be found.
	length uint8
	// cut says that the path goes on past the corridor, and partial that it does not come to the target.
	routed, cut, partial bool
	// resting is at the end of its path. It goes back there if it is pushed far.
	resting, hasSlot bool
	// queued is resting short of it, against others who are there. It goes on if they leave, or if Target leaves anchor.
	queued bool
	// turnSteps is how many more steps it may head for turn without looking again.
	turnSteps uint8
	turnKind  cornerKind
	waited    uint16 // steps, for a search
	turn      vec

	at             geom.Vec3
	anchor         vec     // where it last made progress
	still, blocked float64 // s: since then, and for which others have held it up
	yielding       float64 // s left
	bearing        float64 // as a body's

	mesh   uint64 // the hash of the one that the polygons are of
	filter uint64 // a digest of the one that the path was found with
	// target is Target as last seen, and end the point that the corridor leads to.
	target, end geom.Vec3
	goalPoly    ref
	corridor    [window]ref

	goal     geom.Vec3 // the target's place on goalPoly
	slot     vec       // its place in the rings, from end
	yield    vec       // the direction
	rank     int64     // that it has from the one it yields to
	crossing crossing
}

// A need is for a search.
type need uint8

const (
	noNeed need = iota
	needSoon
	needNow
)

type crossing struct {
	from, to  geom.Vec3
	arc, time float64
	link      uint64
}

// Status says what the agent is doing.
func (s *State) Status() Status { return s.status }

// Link returns the id and the ends of the link that the agent is on, or was last on.
func (s *State) Link() (id uint64, from, to geom.Vec3) {
	return s.crossing.link, s.crossing.from, s.crossing.to
}

// Ahead calls visit with the next corners of the agent's path. A long path's far end is left out.
func (s *State) Ahead(mesh Mesh, visit func(geom.Vec3)) {
	m, corridor := mesh.m, s.polys()
	if s.status == OnLink {
		visit(s.crossing.to)
		return
	}
	if m == nil || !s.routed || s.resting || len(corridor) == 0 || s.mesh != m.hash || !m.has(corridor[0]) {
		return
	}
	for c := (corner{at: s.at}); c.index < len(corridor); {
		c = m.nextCorner(corridor, c.index, plan(c.at), s.end)
		if c.kind == broken {
			return
		}
		visit(c.at)
		if c.kind == takeOff {
			c = corner{at: m.jumps[corridor[c.index].index()].to.at, index: c.index + 1}
			visit(c.at)
		}
	}
}

func (s *State) polys() []ref { return s.corridor[:min(s.length, window)] }

func (s *State) place() place { return place{s.corridor[0], s.at} }

// setCorridor keeps as much of a corridor as fits.
func (s *State) setCorridor(corridor []ref) {
	s.length, s.cut = uint8(copy(s.corridor[:], corridor)), s.cut || len(corridor) > window
	clear(s.corridor[s.length:])
	s.turnSteps = 0
}

// stand drops the path, and asks for another.
func (s *State) stand(p place) {
	s.setCorridor([]ref{p.poly})
	s.at, s.routed, s.cut, s.need = p.at, false, false, needNow
}

// stopShort returns how far from the end of its path the agent stops.
func (a *Agent) stopShort() float64 {
	if a.State.partial {
		return max(0, a.StopDistance-a.State.end.Dist(a.Target))
	}
	return a.StopDistance
}

func (a *Agent) setStatus(status Status) {
	if a.State.status != status {
		a.State.status, a.Events = status, a.Events|StatusChanged
	}
}
