package navmesh

import (
	"fmt"

	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/nav/internal/avoid"
	"github.com/takt3d/takt/profile"
)

// A Crowd moves agents along their paths and round each other. It is only working memory: all that a step depends on
// is in its arguments. The zero value is ready.
type Crowd struct {
	// Workers is the most threads that a step uses.
	Workers int
	// Profiler, which may be nil, is given the spans "nav/search" and "nav/steer".
	Profiler *profile.Recorder

	agents []Agent
	meshes []Mesh
	tick   uint64
	dt     float64

	workers  []worker
	phase    func(w *worker, i int)
	requests []request
	groups   []group
	batch    []group
	rings    rings
	bodies   []body // by agent
	needy    []bool // likewise: whether it wants a search
	grid     grid
}

type worker struct {
	searcher
	crowd  *Crowd
	solver avoid.Solver
	near   []neighbour
	warmed float64
	_      [64]byte // keeps workers off each other's cache lines
}

var searchLabel, steerLabel = profile.NewLabel("nav", "search"), profile.NewLabel("nav", "steer")

// Step advances agents by dt seconds. Each walks on one of the meshes, and avoids those on all. tick counts the steps,
// and says whose turn it is to search again. The order of the agents breaks ties.
func (c *Crowd) Step(meshes []Mesh, agents []Agent, tick uint64, dt float64) {
	if !(dt > 0 && dt <= 10) {
		panic(fmt.Sprintf("navmesh: Step was given a dt of %v: it is in seconds, above 0 and up to 10", dt))
	}
	c.meshes, c.agents, c.tick, c.dt = meshes, agents, tick, dt
	if n := max(1, min(c.Workers, pool.MaxWorkers)); len(c.workers) != n {
		c.workers = make([]worker, n)
	}
	c.bodies, c.needy = resized(c.bodies, len(agents)), resized(c.needy, len(agents))
	const agentsPerChunk = 128

	span := c.Profiler.Begin(searchLabel)
	c.each(len(agents), agentsPerChunk, (*worker).locate)
	c.plan()
	span.End()

	span = c.Profiler.Begin(steerLabel)
	if tick%ringBeat == 0 {
		c.formRings()
	}
	c.each(len(agents), agentsPerChunk, (*worker).head)
	c.grid.fill(c.bodies)
	c.each((len(c.grid.bodies)+steerBatch-1)/steerBatch, agentsPerChunk/steerBatch, (*worker).steerSome)
	span.End()
	c.meshes, c.agents = nil, nil
}

type crowdJob Crowd

// Run implements pool.Job.
func (j *crowdJob) Run(lo, hi, number int) {
	w := &j.workers[number]
	w.crowd = (*Crowd)(j)
	for i := lo; i < hi; i++ {
		j.phase(w, i)
	}
}

func (c *Crowd) each(n, grain int, phase func(*worker, int)) {
	c.phase = phase
	pool.For(len(c.workers), n, grain, (*crowdJob)(c))
}

// take readies the worker for an agent. Its mesh is nil if the agent has none.
func (w *worker) take(i int) (*Agent, *State) {
	a := &w.crowd.agents[i]
	w.m, w.filter = nil, &a.Filter
	if int(a.Mesh) < len(w.crowd.meshes) {
		w.m = w.crowd.meshes[a.Mesh].m
	}
	return a, &a.State
}

// isSteered reports whether locate has found an agent on its mesh.
func (a *Agent) isSteered() bool { return a.Mode < Passive && a.State.status < OnLink }
