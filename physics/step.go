package physics

import (
	"fmt"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/physics/internal/collide"
	"github.com/takt3d/takt/physics/internal/layout"
	"github.com/takt3d/takt/profile"
)

// A phase is a part of a step.
type phase uint8

const (
	pairsPhase phase = iota
	contactsPhase
	islandsPhase
	solvePhase
	kinematicPhase
	boundsPhase
	strainPhase
	eventsPhase
	phaseCount
)

var (
	phaseLabels, workerLabels = func() (phases, workers [phaseCount]profile.Label) {
		for i, name := range [phaseCount]string{"pairs", "contacts", "islands", "solve", "kinematic", "bounds", "strain", "events and sleep"} {
			phases[i], workers[i] = profile.NewLabel("physics", name), profile.NewLabel("physics worker", name)
		}
		return phases, workers
	}()
	awakeCounter    = profile.NewCounter("awake bodies")
	pairCounter     = profile.NewCounter("contact pairs")
	manifoldCounter = profile.NewCounter("contact manifolds")
	islandCounter   = profile.NewCounter("awake islands")
)

// stepper holds what the phases of one step share, and spreads them over the workers.
type stepper struct {
	world     *World
	team      pool.Team
	phase     phase
	running   bool
	dt        float64
	restShift float32
	bounds    geom.AABB
	uniforms  layout.Uniforms

	everyMoverShifted bool
	keys, removals    []sortKey
	sorter            sorter
	wave              []activeContact
	approaches        []approach
	belts             []layout.Belt // by manifold
	sensors           sensorList
	legs              []leg
	speedLimits       []speedLimit
	tangle            tangle
	ownMasses         []ownMass
}

// A workspace is one worker's memory, and its results until they are merged.
type workspace struct {
	solver  solver
	scratch collide.Scratch
	pair    pairing
	paths   [2]collide.Sweep
	flight  flight
	fetched uint32 // keeps prefetching from being optimised away

	buckets, overflow []int32 // for batching
	layers            []sortKey

	found, partners []int32
	known           []bool // by collider; all false between searches

	pairs   []sortKey
	changes []change
	patches []freshPatch
	regroup bool // a manifold has changed class
	refits  []refit
	bullets []flight
	trips   []trip
	escaped []int32 // bodies

	_ [128]byte // keeps workers off each other's cache lines
}

// Step advances the world by dt seconds, from 1e-6 to 1. Use the same dt every
// time. Zero moves nothing and leaves no events. Once its buffers have grown, it does not allocate.
func (w *World) Step(dt float64) {
	if dt == 0 {
		w.forgetStep()
		return
	}
	if !(dt >= 1e-6 && dt <= 1) {
		panic(fmt.Sprintf("physics: Step of %v s; pass the length of a tick, from 1e-6 to 1", dt))
	}
	w.weighBodies()
	s := &w.step
	s.world, s.dt, s.restShift, s.bounds = w, dt, float32(2*restSpeed*dt), w.settings.Items[0].bounds
	if w.settings.Items[0].sleep == 0 {
		s.restShift = 0 // so that nothing rests
	}
	s.uniforms = w.uniforms(dt)
	s.team = pool.Acquire(w.usefulWorkers())
	defer s.end()
	s.team.Wake()
	for len(w.spaces) < s.team.Size() {
		w.spaces = append(w.spaces, new(workspace))
	}
	w.events, s.running = append(w.events[:0], w.pending.Items...), true
	w.pending.Truncate(0)

	span := w.recorder.Begin(phaseLabels[pairsPhase])
	next := func(p phase) {
		span.End()
		span = w.recorder.Begin(phaseLabels[p])
	}
	w.aimAtTargets(dt)
	w.untangle()
	firstNew := w.active.Len()
	w.findPairs()
	next(contactsPhase)
	w.updateContacts(firstNew)
	next(islandsPhase)
	w.makePlan(s.team.Size())
	w.touchAwake()
	next(solvePhase)
	w.resolveImpacts()
	w.addMasses()
	w.listSensors()
	w.runBelts()
	w.noteSpeeds()
	w.solveGroups()
	w.limitSpeeds()
	w.restoreMasses()
	next(boundsPhase)
	s.run(kinematicPhase, len(w.plan.kinematics), 256)
	w.applyRefits()
	w.sweepBullets()
	w.sweepSensors()
	next(strainPhase)
	w.watchStrain()
	next(eventsPhase)
	w.reportContacts()
	w.reportEscapes()
	w.clearForces()
	w.sleepIslands()
	w.breakJoints()
	span.End()

	w.recorder.Set(awakeCounter, int64(len(w.moved)))
	w.recorder.Set(pairCounter, int64(w.contacts.Live()))
	w.recorder.Set(manifoldCounter, int64(w.patches.Live()))
	w.recorder.Set(islandCounter, int64(len(w.plan.islands)))
}

// usefulWorkers keeps a step that is shorter than waking a thread on one.
func (w *World) usefulWorkers() int {
	const workPerWorker = 256
	return min(w.workers, 1+(w.awake.Len()+w.active.Len()+w.shifted.Len())/workPerWorker)
}

// forgetStep drops the results of the last step.
func (w *World) forgetStep() {
	w.events, w.moved = w.events[:0], w.moved[:0]
	w.plan.invalidateBodies()
}

func (s *stepper) end() {
	s.team.Release()
	s.running = false
}

func (w *World) solveGroups() {
	p := &w.plan
	// Batching a shared group is work for one thread, which the others spend on the small groups.
	w.step.run(solvePhase, len(p.groups), 1)
	for i := range p.shared {
		w.spaces[0].solver.solve(w, &p.groups[i], w.step.team, 0)
	}
	p.batched = true
}

func (s *stepper) run(p phase, n, grain int) {
	s.phase = p
	// Enough chunks to balance the load, few enough that each is worth a span in a trace.
	const chunksPerWorker = 24
	s.team.For(n, max(grain, n/(chunksPerWorker*s.team.Size())), s)
}

// Run implements pool.Job.
func (s *stepper) Run(lo, hi, worker int) {
	w, space := s.world, s.world.spaces[worker]
	if s.team.Size() > 1 {
		defer w.recorder.BeginOn(worker, workerLabels[s.phase]).End()
	}
	switch s.phase {
	case pairsPhase:
		w.searchPairs(w.shifted.Items[lo:hi], space)
	case contactsPhase:
		w.collideRange(s.wave[lo:hi], space)
	case islandsPhase:
		for i, n := lo, w.active.Len(); i < hi; i++ {
			w.listManifolds(w.active.Items[n*i/w.plan.workers:n*(i+1)/w.plan.workers], &w.plan.listings[i])
		}
	case solvePhase:
		for i := lo; i < hi; i++ {
			g := &w.plan.groups[i]
			if !w.plan.batched {
				w.batch(g, space)
			}
			if !g.shared {
				space.solver.solve(w, g, pool.Team{}, worker)
			}
		}
	case strainPhase:
		for i := lo; i < hi; i++ {
			w.measureStrain(&w.plan.groups[i])
		}
	case kinematicPhase:
		for _, id := range w.plan.kinematics[lo:hi] {
			w.advanceKinematic(id, space)
		}
	}
}

// touchAwake marks the records that the solver is about to write. Where that is
// much of a table it marks all, so this costs little and still follows what is awake.
func (w *World) touchAwake() {
	const much = 8
	p := &w.plan
	if w.awake.Len()*much > w.bodies.Len() {
		w.bodies.TouchAll()
		w.motions.TouchAll()
	} else {
		for i, id := range w.awake.Items {
			w.bodies.Touch(w.moved[i])
			w.motions.Touch(id)
		}
	}
	manifolds := len(p.constraints) - p.joints
	allManifolds, allJoints := manifolds*much > w.manifolds.Len(), p.joints*much > w.joints.Len()
	if allManifolds {
		w.manifolds.TouchAll()
	}
	if allJoints {
		w.jointRecords.TouchAll()
		w.drives.TouchAll()
	}
	if (allManifolds || manifolds == 0) && (allJoints || p.joints == 0) {
		return
	}
	for i := range p.groups {
		for _, c := range p.groups[i].constraints {
			if c.class.IsJoint() {
				w.jointRecords.Touch(c.record)
				w.drives.Touch(w.joints.Items[c.record].drive)
			} else {
				w.manifolds.Touch(c.record)
			}
		}
	}
}
