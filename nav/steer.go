package nav

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/systems"
)

// crowd is the resource that holds what the agents remember. They are in the order of their query, and then come the
// characters that they avoid.
type crowd struct {
	entities []ecs.Entity
	members  []navmesh.Agent
}

// steering is the scratch memory of steer.
type steering struct {
	solver   navmesh.Crowd
	surfaces []ecs.Entity
	meshes   []navmesh.Mesh
	settings []navmesh.Settings

	entities []ecs.Entity
	former   []navmesh.Agent
	movers   []ecs.Entity // whose members are in former
	places   []int32      // by slot: 1 + an index in those, which may be stale

	// quarry is the last entity that was looked up, since a horde chases the same one.
	quarry quarry
}

type quarry struct {
	entity   ecs.Entity
	position geom.Vec3
	radius   float64
	found    bool
}

var (
	agents     = ecs.NewQuery2(ecs.Write[Agent](), ecs.Write[systems.Transform]())
	readAgents = ecs.NewQuery2(ecs.Read[Agent](), ecs.Read[systems.Transform]())
	bystanders = ecs.NewQuery1(ecs.Read[systems.Character](), ecs.With[systems.Transform](), ecs.Without[Agent]())
	unplaced   = ecs.NewQuery(ecs.With[Agent](), ecs.Without[systems.Transform]())
	agentCount = profile.NewCounter("nav agents")
)

// A kind is what the entities of one table have in common.
type kind struct{ character, body, nested bool }

func kindOf(w *ecs.World, e ecs.Entity) kind {
	return kind{ecs.Has[systems.Character](w, e), ecs.Has[systems.Body](w, e), ecs.Has[ecs.Parent](w, e)}
}

func steer(w *ecs.World) {
	for e := range unplaced.Entities(w) {
		ext.Warnf(w, "%s: nav.agent: the entity needs a Transform too: give it one with systems.At", ext.Label(w, e))
	}
	count := readAgents.Count(w)
	if count == 0 {
		if ecs.HasResource[crowd](w) {
			ecs.RemoveResource[crowd](w)
		}
		return
	}
	if !ecs.HasResource[crowd](w) {
		ecs.SetResource(w, crowd{})
	}
	s, c := ext.Cache[steering](w), ecs.Resource[crowd](w)
	s.listSurfaces(w)
	s.enrol(w, c)
	s.quarry = quarry{}
	members := c.members
	agents.Slices(w, func(entities []ecs.Entity, agents []Agent, places []systems.Transform) {
		for i, k := 0, kindOf(w, entities[0]); i < len(entities); i++ {
			s.describe(w, entities[i], k, &agents[i], &places[i], &members[i])
		}
		members = members[len(entities):]
	})
	bystanders.Each(w, func(e ecs.Entity, c *systems.Character) {
		members[0] = navmesh.Agent{Position: systems.WorldTransform(w, e).Position, Velocity: c.State.Velocity, Radius: c.Radius, Mode: navmesh.Passive}
		members = members[1:]
	})

	s.solver.Workers, s.solver.Profiler = w.Workers(), w.Profiler() //takt:allow no result depends on it
	s.solver.Step(s.meshes, c.members, w.Tick(), w.Dt())
	w.Profiler().Set(agentCount, int64(count))

	members = c.members
	agents.Slices(w, func(entities []ecs.Entity, agents []Agent, places []systems.Transform) {
		for i, k := 0, kindOf(w, entities[0]); i < len(entities); i++ {
			apply(w, entities[i], k, &agents[i], &places[i], &members[i])
			if members[i].Events&navmesh.StatusChanged != 0 {
				s.report(w, entities[i], &agents[i], &members[i])
			}
		}
		members = members[len(entities):]
	})
}

func (s *steering) listSurfaces(w *ecs.World) {
	s.surfaces, s.meshes, s.settings = s.surfaces[:0], s.meshes[:0], s.settings[:0]
	surfaces.Each(w, func(e ecs.Entity, surface *Surface) {
		if len(s.meshes) < MaxSurfaces {
			s.surfaces, s.meshes, s.settings = append(s.surfaces, e), append(s.meshes, surface.mesh), append(s.settings, surface.settings())
		}
	})
}

// enrol gives the crowd a member for each entity, which keeps what it remembered.
func (s *steering) enrol(w *ecs.World, c *crowd) {
	s.entities = s.entities[:0]
	readAgents.Slices(w, func(entities []ecs.Entity, _ []Agent, _ []systems.Transform) {
		s.entities = append(s.entities, entities...)
	})
	bystanders.Slices(w, func(entities []ecs.Entity, _ []systems.Character) { s.entities = append(s.entities, entities...) })
	c.members = c.members[:min(len(c.members), len(c.entities))] // they differ only in a damaged save
	c.entities = c.entities[:len(c.members)]
	if slices.Equal(s.entities, c.entities) {
		return
	}
	// Only those that have moved are copied, since a despawn moves one row.
	s.former = s.former[:0]
	moved := s.movers[:0]
	for i, e := range c.entities {
		if (i >= len(s.entities) || s.entities[i] != e) && w.Alive(e) && !e.IsVisual() {
			s.places = append(s.places, make([]int32, max(0, ext.Slot(e)+1-len(s.places)))...)
			s.former, moved = append(s.former, c.members[i]), append(moved, e)
			s.places[ext.Slot(e)] = int32(len(moved))
		}
	}
	c.members = append(c.members, make([]navmesh.Agent, max(0, len(s.entities)-len(c.members)))...)[:len(s.entities)]
	for i, e := range s.entities {
		if i < len(c.entities) && c.entities[i] == e {
			continue
		}
		c.members[i] = navmesh.Agent{}
		if slot := ext.Slot(e); slot < len(s.places) && s.places[slot] > 0 && int(s.places[slot]) <= len(moved) && moved[s.places[slot]-1] == e {
			c.members[i] = s.former[s.places[slot]-1]
		}
	}
	c.entities, s.movers = append(c.entities[:0], s.entities...), moved
}

// surfaceFor returns the index of an agent's surface, or else a number past them all.
func (s *steering) surfaceFor(chosen ecs.Entity, radius float64) int {
	if chosen != 0 {
		return int(uint8(slices.Index(s.surfaces, chosen)))
	}
	best := 0
	for i := 1; i < len(s.settings); i++ {
		this, that := s.settings[i].Radius, s.settings[best].Radius
		if that < radius && this > that || this >= radius && this < that {
			best = i
		}
	}
	return best
}

// describe gives a member what the components say.
func (s *steering) describe(w *ecs.World, e ecs.Entity, k kind, a *Agent, place *systems.Transform, m *navmesh.Agent) {
	a.mend()
	m.Position, m.Radius, m.Mode = place.Position, a.Radius, navmesh.Walk
	m.Speed, m.Acceleration, m.StopDistance, m.Priority, m.Filter = a.Speed, a.Acceleration, a.StopDistance, a.Priority, a.Filter
	if k.nested {
		m.Position = systems.WorldTransform(w, e).Position
	}
	if k.character && m.Radius == 0 {
		m.Radius = ecs.Get[systems.Character](w, e).Radius
	}
	// Physics cannot climb a ladder, so a link is crossed by moving the Transform.
	if a.Manual || m.State.Status() != navmesh.OnLink && (k.character || k.body && ecs.Get[systems.Body](w, e).Type == systems.DynamicBody) {
		m.Mode = navmesh.Advise
	}
	surface := s.surfaceFor(a.Surface, m.Radius)
	m.Mesh = uint8(surface)
	if m.Radius == 0 {
		m.Radius = defaultRadius
		if surface < len(s.settings) {
			m.Radius = cmp.Or(s.settings[surface].Radius, defaultRadius)
		}
	}
	switch {
	case a.Target.Entity != 0:
		q := s.find(w, a.Target.Entity)
		m.Halt = !q.found || q.entity == e
		if !m.Halt {
			m.Target = q.position
		}
		if q.radius > 0 {
			const air = 0.1 // m
			m.StopDistance = max(m.StopDistance, m.Radius+q.radius+air)
		}
	case a.Target.HasPoint || a.Target.Point != geom.Vec3{}:
		m.Target, m.Halt = a.Target.Point, false
	default:
		m.Halt = true
	}
	if m.Halt && m.State.Status() == navmesh.Invalid {
		m.Target = geom.Vec3{} // or a bad one that has been withdrawn would still be refused
	}
}

const defaultRadius = 0.4

func (s *steering) find(w *ecs.World, e ecs.Entity) *quarry {
	q := &s.quarry
	if q.entity == e {
		return q
	}
	*q = quarry{entity: e, found: !e.IsVisual() && w.Alive(e)}
	if !q.found {
		return q
	}
	q.position = systems.WorldTransform(w, e).Position
	if character, ok := ecs.Try[systems.Character](w, e); ok {
		q.radius = character.Radius
	}
	if agent, ok := ecs.Try[Agent](w, e); ok {
		q.radius = cmp.Or(agent.Radius, q.radius)
		if i := s.surfaceFor(agent.Surface, 0); q.radius == 0 && i < len(s.settings) {
			q.radius = s.settings[i].Radius
		}
	}
	return q
}

// apply gives the components what the step did.
func apply(w *ecs.World, e ecs.Entity, k kind, a *Agent, place *systems.Transform, m *navmesh.Agent) {
	a.Status, a.Velocity = m.State.Status(), m.Velocity
	if a.Manual {
		return
	}
	walking := m.Velocity
	if a.Status == navmesh.OnLink || m.Mode == navmesh.Walk {
		walking = geom.Vec3{}
	}
	if k.character {
		c := ecs.Mut[systems.Character](w, e)
		c.Input.Move = walking
		if m.Mode == navmesh.Walk {
			c.State.Momentum = geom.Vec3{}
		}
	} else if k.body && ecs.Get[systems.Body](w, e).Type == systems.DynamicBody && a.Status < navmesh.OffMesh {
		b := ecs.Mut[systems.Body](w, e)
		b.Velocity.X, b.Velocity.Z = walking.X, walking.Z
		if m.Mode == navmesh.Walk {
			b.Velocity.Y = 0
		}
	}
	if a.Status >= navmesh.OffMesh {
		return
	}
	world := *place
	if k.nested {
		world = systems.WorldTransform(w, e)
	}
	moved := world
	moved.Rotation = turned(world.Rotation, m.Velocity, a.TurnRate*w.Dt(), a.Speed)
	if m.Mode == navmesh.Walk {
		moved.Position = m.Position
	}
	if k.nested && moved != world {
		moved = moved.RelativeTo(systems.WorldTransform(w, parentOf(w, e)))
		if moved.IsFinite() {
			place.Position, place.Rotation = moved.Position, moved.Rotation
		}
	} else if !k.nested {
		*place = moved
	}
}

// turned brings a rotation a part of the way to facing along a velocity. A nudge turns it less than a stride does.
func turned(from geom.Quat, velocity geom.Vec3, part, topSpeed float64) geom.Quat {
	speed := geom.Vec2{X: velocity.X, Y: velocity.Z}.Len()
	if !(part > 0) || speed < 0.1*topSpeed || speed == 0 {
		return from
	}
	// Half way between -Z and the heading is the rotation's half angle.
	to := geom.Quat{Y: -velocity.X, W: speed - velocity.Z}
	if to.W < 1e-6*speed {
		to = geom.Quat{Y: 1}
	}
	return from.Nlerp(to.Normalize(), min(1, part*min(1, 2*speed/topSpeed)))
}

// report tells of a new status.
func (s *steering) report(w *ecs.World, e ecs.Entity, a *Agent, m *navmesh.Agent) {
	switch a.Status {
	case navmesh.Arrived, navmesh.Unreachable:
		ecs.Send(w, Arrived{e, a.Status == navmesh.Arrived})
	case navmesh.Stuck:
		ecs.Send(w, Stuck{e})
	case navmesh.OnLink:
		link, from, to := m.State.Link()
		ecs.Send(w, LinkEntered{e, ecs.Entity(link), from, to})
	case navmesh.Invalid:
		ext.Warnf(w, "%s: nav.agent: %v", ext.Label(w, e), m.Validate())
	case navmesh.OffMesh:
		switch surface := int(m.Mesh); {
		case len(s.meshes) == 0:
			ext.Warnf(w, "nav.agent: no entity has a nav.surface, so agents have no mesh to walk on: spawn nav.NewSurface()")
		case surface >= len(s.meshes):
			ext.Warnf(w, "%s: nav.agent: surface is %s, which has no nav.surface", ext.Label(w, e), ext.Label(w, a.Surface))
		case s.meshes[surface].Polygons() > 0: // or else the surface has said why
			ext.Warnf(w, "%s: nav.agent: it is off the navigation mesh, and waits until its feet are on or near it; --nav-debug shows the mesh", ext.Label(w, e))
		}
	}
}
