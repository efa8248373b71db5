package physics

import (
	"slices"

	"github.com/takt3d/takt/physics/internal/layout"
)

// A plan arranges the awake bodies and their constraints for the solver. It is
// not state, and no result depends on it. It is kept until a contact begins or
// ends, a joint changes, or a body wakes or sleeps.
//
// Islands are gathered into groups small enough to stay in one core's cache, and
// one worker takes a group through every substep without waiting for another.
// Only an island too large for that is shared, colour by colour.
type plan struct {
	valid, bodiesValid bool
	batched            bool // the groups' batches match their constraints' classes
	reclassed          bool
	workers            int

	islands     []island
	groups      []group // the shared ones first
	shared      int
	movers      []int32      // the awake dynamic ones, by group and then by island
	constraints []constraint // all, until dealConstraints leaves only the length meaningful
	kinematics  []int32      // the awake ones
	drives      []drive
	watched     []int32 // contacts that can bounce or raise events, in order
	belts, deep []int32 // contacts with those duties, in no order
	breakable   []int32 // joints, in order
	motors      []int32 // joints, in order
	joints      int     // how many of the constraints

	// Working memory.
	roster         []int32 // a copy of tables.awake
	ends           []int32 // by mover: what it is as the end of a contact
	parents, slots []int32 // by index in roster
	regions        []uint8 // by mover
	spare          []int32
	age            int     // counts plans that have shared groups
	loads          []int32 // by index in roster: the constraints counted to that body, hasJoint and hasManifold
	dealt          []constraint
	strains        []float32 // by island
	listings       []listing
}

// A listing is what one worker found in its share of the active contacts.
type listing struct {
	constraints []constraint
	dutiful     []dutiful
	drives      []drive
	_           [64]byte
}

type dutiful struct {
	contact int32
	duties  patchDuties
}

// A drive is an awake kinematic body that keeps a dynamic one awake while it moves.
type drive struct{ kinematic, dynamic int32 }

type island struct {
	first, bodies    int32 // in plan.movers
	constraints      int32
	group            int32
	jointed, touches bool  // it has a joint; a manifold
	level            uint8 // see maxLevel
}

// A constraint is a manifold or a joint. Each of its ends is the index of a
// dynamic body in tables.awake, or the complement of another body's slot.
type constraint struct {
	record int32
	ends   [2]int32
	ghost  int32  // the slot of an end that is not dynamic
	bucket uint16 // for sorting
	colour uint8
	class  layout.Class // a manifold's is out of date while plan.reclassed is set
}

const (
	groundEnd   = ^int32(0)
	hasJoint    = 1 << 30
	hasManifold = 1 << 29
)

// dynamicEnd is the index of one of the constraint's dynamic bodies.
func (c *constraint) dynamicEnd() int32 { return max(c.ends[0], c.ends[1]) }

func (p *plan) invalidate() { p.valid = false }

// invalidateBodies is for when the set of awake bodies, or the type of one, has changed.
func (p *plan) invalidateBodies() { p.valid, p.bodiesValid = false, false }

// resize returns n items of working memory, with unspecified contents.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n+n/16, 2*cap(s))+32)
	}
	return s[:n]
}

func (w *World) makePlan(workers int) {
	p := &w.plan
	if p.valid && p.workers == workers {
		return
	}
	p.valid, p.batched, p.reclassed, p.workers = true, false, false, workers
	for len(p.ends) < w.movers.Len() {
		p.ends, p.regions = append(p.ends, groundEnd), append(p.regions, 0)
	}
	if !p.bodiesValid {
		w.listBodies()
	}
	for i, id := range p.roster {
		p.parents[i] = max(p.ends[id], -1)
	}
	w.listConstraints()
	p.findIslands(w.motions.Items)
	fresh := p.shared == 0
	p.formGroups()

	for i, id := range w.awake.Items {
		if p.parents[i] >= 0 {
			island := &p.islands[p.parents[i]]
			at := island.first + island.bodies
			p.movers[at], p.slots[i] = id, layout.FirstSlot+at-p.groups[island.group].firstMover
			island.bodies++
		}
	}
	const plansPerMeasure = 16
	for i := range p.shared {
		w.orderByRegion(&p.groups[i], p.age%plansPerMeasure == 0 || fresh)
	}
	p.age += min(p.shared, 1)
	p.dealConstraints()
}

// dealConstraints gives each group its constraints. The group with most keeps its own where they are.
func (p *plan) dealConstraints() {
	if len(p.groups) == 0 {
		return
	}
	largest := int32(0)
	for i := range p.groups {
		if p.groups[i].constraintCount > p.groups[largest].constraintCount {
			largest = int32(i)
		}
	}
	list, kept := p.constraints, int(p.groups[largest].constraintCount)
	p.dealt = resize(p.dealt, len(list)-kept)
	at := int32(0)
	for i := range p.groups {
		if g := &p.groups[i]; int32(i) != largest {
			g.constraints, at = p.dealt[at:at:at+g.constraintCount], at+g.constraintCount
		}
	}
	for i := len(list) - 1; len(list) > kept; i-- {
		if g := p.islands[p.parents[list[i].dynamicEnd()]].group; g != largest {
			p.groups[g].constraints = append(p.groups[g].constraints, list[i])
			list[i], list = list[len(list)-1], list[:len(list)-1]
		}
	}
	p.groups[largest].constraints = list
}

// A group's weight is its bodies plus its constraints, at about 350 bytes each.
const (
	minGroupWeight, maxGroupWeight = 256, 1024
	minSharedWeight                = 2048 // below this, barriers cost more than a second thread saves
)

// formGroups assigns each island a group and a place in movers, and zeroes its count of bodies for makePlan to refill.
func (p *plan) formGroups() {
	total := int32(len(p.parents) + len(p.constraints))
	target := int32(maxGroupWeight)
	if p.workers > 1 {
		target = max(minGroupWeight, min(target, total/int32(6*p.workers)))
	}
	p.groups = p.groups[:0]
	join := func(island *island, g int32) int32 {
		if g < 0 {
			g = int32(len(p.groups))
			p.groups = slices.Grow(p.groups, 1)[:g+1]
			p.groups[g].reset(island.jointed, island.level)
		}
		group := &p.groups[g]
		island.group, island.first = g, group.moverCount
		group.moverCount, group.constraintCount = group.moverCount+island.bodies, group.constraintCount+island.constraints
		return g
	}
	sharedWeight := max(minSharedWeight, total/int32(2*p.workers))
	for i := range p.islands {
		island := &p.islands[i]
		if island.group = -1; p.workers > 1 && island.bodies+island.constraints >= sharedWeight {
			g := join(island, -1)
			p.groups[g].shared = true
		}
	}
	p.shared = len(p.groups)
	var open [maxLevel + 1][2]int32 // without joints, and with: they are warm started differently
	for level := range open {
		open[level] = [2]int32{-1, -1}
	}
	for i := range p.islands {
		if island := &p.islands[i]; island.group < 0 {
			g := &open[island.level][flag(island.jointed, uint8(1))]
			if *g = join(island, *g); p.groups[*g].moverCount+p.groups[*g].constraintCount >= target {
				*g = -1
			}
		}
	}
	movers := int32(0)
	for i := range p.groups {
		p.groups[i].firstMover, movers = movers, movers+p.groups[i].moverCount
	}
	p.movers = resize(p.movers, int(movers))
	for i := range p.islands {
		island := &p.islands[i]
		island.first, island.bodies = island.first+p.groups[island.group].firstMover, 0
	}
}
