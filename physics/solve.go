package physics

import (
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/physics/internal/kernel"
	"github.com/takt3d/takt/physics/internal/layout"
)

// Contacts and joints are damped springs, as stiff as the substep allows (Catto, "Solver2D", 2024).
const (
	contactStiffness, contactDamping = 0.125, 10 // cycles per substep; damping ratio
	jointStiffness, jointDamping     = 0.25, 2
	maxPush                          = 3           // m/s
	maxTurn                          = math.Pi / 4 // rad per substep
)

func softness(cyclesPerSubstep, dampingRatio, h float64) layout.Softness {
	phase := float64(2 * math.Pi * cyclesPerSubstep)
	lag := float64(2*dampingRatio) + phase
	gain := float64(phase * lag)
	return layout.Softness{Rate: float32(phase / lag / h), Scale: float32(gain / (1 + gain))}
}

func (w *World) uniforms(dt float64) layout.Uniforms {
	s := &w.settings.Items[0]
	h, warm := dt/float64(s.substeps), 1.0
	if h != s.lastSubstep {
		warm = min(h/s.lastSubstep, 2)
		w.settings.Mut(0).lastSubstep = h
	}
	return layout.Uniforms{
		H: float32(h), InvH: float32(1 / h), Gravity: vec32(s.gravity), WarmScale: float32(warm), StoreScale: 1,
		MaxSpeed: float32(s.maxSpeed), MaxSpin: float32(maxTurn / h), MaxPush: maxPush,
		Contact:       softness(contactStiffness, contactDamping, h),
		StaticContact: softness(2*contactStiffness, contactDamping/2, h),
		Joint:         softness(jointStiffness, jointDamping, h),
	}
}

// refined returns uniforms for substeps that are halved a number of times. Records keep the impulses of a whole one.
func refined(u layout.Uniforms, level uint8) layout.Uniforms {
	n := float32(int(1) << level)
	u.H, u.InvH, u.WarmScale, u.StoreScale = u.H/n, u.InvH*n, u.WarmScale/n, n
	u.Contact.Rate, u.StaticContact.Rate, u.Joint.Rate = u.Contact.Rate*n, u.StaticContact.Rate*n, u.Joint.Rate*n
	return u
}

// A solver takes one group through a step, alone or with a team.
type solver struct {
	world *World
	group *group
	team  pool.Team
	args  layout.Args
	lanes []layout.Lane

	// What Run does: a task, over runs that are each cut into parts.
	task  task
	stage layout.Stage
	runs  []run
	parts int
	owner int // the worker whose solver this is
}

type task uint8

const (
	applyStage task = iota
	loadBodies
	storeBodies
)

func (s *solver) solve(w *World, g *group, team pool.Team, worker int) {
	s.world, s.group, s.team, s.owner = w, g, team, worker
	s.lanes = resize(s.lanes, g.lanes)
	a := &s.args
	a.Bodies, a.Inertias, a.Places = resize(a.Bodies, g.slotCount()), resize(a.Inertias, g.slotCount()), resize(a.Places, g.slotCount())
	a.Masses, a.Manifolds, a.Joints, a.Drives = w.masses.Items, w.manifolds.Items, w.jointRecords.Items, w.drives.Items
	a.Belts, a.Uniforms = w.step.belts, refined(w.step.uniforms, g.level)
	softJoint := a.Joint
	bodies, constraints, settings := g.runs[:1], g.runs[1:], &w.settings.Items[0]

	s.spread(loadBodies, layout.Prepare, bodies)
	s.spread(applyStage, layout.Prepare, constraints)
	s.followJoints()
	for substep := range settings.substeps << g.level {
		carry := substep > 0 && !g.jointed
		a.Carry = float32(flag(carry, uint8(1)))
		s.spread(applyStage, layout.Warm, bodies)
		if !carry {
			s.byColour(layout.Warm)
		}
		a.Biased, a.Joint = 1, softJoint
		for range settings.iterations {
			s.byColour(layout.Solve)
		}
		s.spread(applyStage, layout.Move, bodies)
		s.followJoints()
		a.Biased, a.Joint = 0, layout.Softness{Scale: 1}
		for i := range settings.iterations {
			a.Tally = float32(flag(i == settings.iterations-1, uint8(1)))
			s.byColour(layout.Relax)
		}
	}
	s.spread(applyStage, layout.Store, constraints)
	s.spread(storeBodies, layout.Store, bodies)
}

func (s *solver) followJoints() {
	if s.group.jointed {
		s.spread(applyStage, layout.Move, s.group.runs[1:])
	}
}

// byColour applies a stage to the constraints, one colour after another.
func (s *solver) byColour(stage layout.Stage) {
	runs := s.group.runs[1:]
	for len(runs) > 0 && s.team.Size() > 1 && runs[0].colour != overflowColour {
		n := 1
		for n < len(runs) && runs[n].colour == runs[0].colour {
			n++
		}
		s.spread(applyStage, stage, runs[:n])
		runs = runs[n:]
	}
	s.task, s.stage, s.runs, s.parts = applyStage, stage, runs, 1
	s.Run(0, 1, 0)
}

// spread does a task on runs whose items are independent. A worker gets the same
// share of each run in every stage, and so mostly finds its data in its own cache.
func (s *solver) spread(task task, stage layout.Stage, runs []run) {
	s.task, s.stage, s.runs, s.parts = task, stage, runs, 1
	if size := s.team.Size(); size > 1 {
		const itemsPerPart, partsPerWorker = 48, 4
		items := 0
		for _, r := range runs {
			items += int(r.count)
		}
		if s.parts = min(items/itemsPerPart, size*partsPerWorker); s.parts > size {
			s.parts -= s.parts % size
		}
		s.parts = max(s.parts, 1)
	}
	s.team.For(s.parts, 1, s)
}

// Run implements pool.Job.
func (s *solver) Run(lo, hi, worker int) {
	g := s.group
	for _, r := range s.runs {
		first, end := int32(0), batchesOf(r.count)
		if hi-lo != s.parts {
			first, end = int32(int(end)*lo/s.parts), int32(int(end)*hi/s.parts)
		}
		from, to := first*layout.Width, min(end*layout.Width, r.count)
		if s.stage == layout.Prepare && !s.world.plan.batched {
			s.world.link(g, r, first, end)
		}
		if s.stage == layout.Prepare {
			s.world.spaces[s.owner+worker].fetched += s.prefetch(r.class, g.links[r.firstBatch+first:r.firstBatch+end])
		}
		switch s.task {
		case storeBodies:
			s.storeBodies(from, min(to, g.moverCount), s.world.spaces[s.owner+worker])
			continue
		case loadBodies:
			s.loadBodies(from, to)
		}
		lanes := s.lanes[int(r.firstLane)+int(first)*kernel.Lanes(r.class):]
		kernel.Run(r.class, s.stage, &s.args, g.links[r.firstBatch+first:], lanes, int(to-from))
	}
}

// prefetch reads a word of each cache line of some batches' records, so that their
// misses overlap; a kernel is too long for the CPU to look past. The sum means nothing.
func (s *solver) prefetch(class layout.Class, batches []layout.Links) (sum uint32) {
	w := s.world
	for i := range batches {
		for _, id := range &batches[i].Record {
			switch {
			case class == layout.Bodies:
				mass, m := &w.masses.Items[id], &w.movers.Items[id]
				sum += math.Float32bits(mass.InvMass[0]) + math.Float32bits(mass.Locked[0]) + uint32(m.flags) + uint32(w.motions.Items[id].kind)
			case class.IsJoint():
				j := &w.jointRecords.Items[id]
				sum += math.Float32bits(j.AnchorA[0]) + math.Float32bits(j.LinearImpulse[0])
			default:
				sum += touchManifold(&w.manifolds.Items[id])
			}
		}
	}
	return sum
}

func touchManifold(m *layout.Manifold) uint32 {
	return math.Float32bits(m.Normal[0]) + m.Points[1].ID + math.Float32bits(m.States[3].Impulse) + math.Float32bits(m.StepImpulse)
}

func (s *solver) loadBodies(from, to int32) {
	w, g := s.world, s.group
	for i := from; i < to; i++ {
		var id int32
		if i < g.moverCount {
			id = w.movers.Items[w.plan.movers[g.firstMover+i]].body
		} else {
			id = g.ghosts[i-g.moverCount]
		}
		r := &w.bodies.Items[max(id, 0)]
		m, b, place := &w.motions.Items[r.mover], &s.args.Bodies[layout.FirstSlot+i], &s.args.Places[layout.FirstSlot+i]
		*b = layout.Body{}
		b.Linear, b.Angular, b.Rotation[3] = m.linear, m.angular, 1
		q := &r.pose.Rotation
		place.Rotation[0], place.Rotation[1], place.Rotation[2], place.Rotation[3] = float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)
		if r.joint != 0 {
			centre := w.centreOf(max(id, 0))
			if id < 0 {
				centre = w.joints.Items[-id].worldAnchor
			}
			put32(&place.High, centre)
			put32(&place.Low, centre.Sub(vec64(&place.High)))
			put32(&place.LocalCentre, w.movers.Items[r.mover].centre)
		}
	}
}

// put32 is *to = vec32(v) without the copy, which would stall on the three separate stores.
func put32(to *layout.Vec3, v geom.Vec3) {
	to[0], to[1], to[2] = float32(v.X), float32(v.Y), float32(v.Z)
}

func (s *solver) storeBodies(from, to int32, space *workspace) {
	for i := from; i < to; i++ {
		s.world.advance(s.world.plan.movers[s.group.firstMover+i], &s.args.Bodies[layout.FirstSlot+i], space)
	}
}
