package physics

import (
	"cmp"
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
	valid   bool
	batched bool // the groups' batches match their constraints' classes
	workers int

	islands     []island
	groups      []group // the shared ones first
	shared      int
	movers      []int32 // the awake dynamic ones, by group and then by island
	constraints []constraint
	kinematics  []int32 // the awake ones
	drives      []drive
	watched     []int32 // contacts that can bounce or raise events, in order
	breakable   []int32 // joints, in order
	joints      int     // how many of the constraints

	// Working memory, by index in tables.awake.
	parents, slots []int32
	unsorted       []constraint
}

// A drive is an awake kinematic body that keeps a dynamic one awake while it moves.
type drive struct{ kinematic, dynamic int32 }

type island struct {
	first, bodies int32 // in plan.movers
	constraints   int32
	group         int32
	jointed       bool
}

// A constraint is a manifold or a joint. Each of its ends is the index of a
// dynamic body in tables.awake, or the complement of another body's slot.
type constraint struct {
	record int32
	ends   [2]int32
	colour uint8
	class  layout.Class // for a manifold, only that it is no joint
}

const groundEnd = ^int32(0)

// dynamicEnd is the index of one of the constraint's dynamic bodies.
func (c *constraint) dynamicEnd() int32 { return max(c.ends[0], c.ends[1]) }

func (p *plan) invalidate() { p.valid = false }

func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4)
	}
	return s[:n]
}

func (w *World) makePlan(workers int) {
	p := &w.plan
	if p.valid && p.workers == workers {
		return
	}
	p.valid, p.batched, p.workers = true, false, workers
	p.parents, p.slots = resize(p.parents, w.awake.Len()), resize(p.slots, w.awake.Len())
	w.moved, p.kinematics = resize(w.moved, w.awake.Len()), p.kinematics[:0]
	for i, id := range w.awake.Items {
		p.parents[i], w.moved[i] = int32(i), w.movers.Items[id].body
		if w.motions.Items[id].kind == Kinematic {
			p.parents[i], p.kinematics = -1, append(p.kinematics, id)
		}
	}
	w.listConstraints()
	p.findIslands()
	p.formGroups()

	for i, id := range w.awake.Items {
		if p.parents[i] >= 0 {
			island := &p.islands[p.parents[i]]
			at := island.first + island.bodies
			p.movers[at], p.slots[i] = id, layout.FirstSlot+at-p.groups[island.group].firstMover
			island.bodies++
		}
	}
	if len(p.groups) == 1 {
		p.constraints, p.unsorted = p.unsorted, p.constraints
		p.groups[0].constraints = p.constraints
		return
	}
	p.constraints = resize(p.constraints, len(p.unsorted))
	at := int32(0)
	for i := range p.groups {
		g := &p.groups[i]
		g.constraints, at = p.constraints[at:at:at+g.constraintCount], at+g.constraintCount
	}
	for _, c := range p.unsorted {
		g := &p.groups[p.islands[p.parents[c.dynamicEnd()]].group]
		g.constraints = append(g.constraints, c)
	}
}

// listConstraints finds the manifolds and joints of the awake dynamic bodies, and unites the bodies that they join.
func (w *World) listConstraints() {
	p, motions := &w.plan, w.motions.Items
	list := p.unsorted[:0]
	p.watched, p.breakable, p.drives = p.watched[:0], p.breakable[:0], p.drives[:0]
	for i := range w.active.Items {
		entry := &w.active.Items[i]
		if entry.patch == 0 {
			continue
		}
		a, b := &motions[entry.movers[0]], &motions[entry.movers[1]]
		if b.awake == 0 {
			continue
		}
		ends := [2]int32{a.awake - 1, b.awake - 1}
		if a.kind == Dynamic && a.awake != 0 {
			p.unite(ends[0], ends[1])
		} else if ends[0] = groundEnd; a.awake != 0 {
			ends[0] = ^w.movers.Items[entry.movers[0]].body
			p.drives = append(p.drives, drive{entry.movers[0], entry.movers[1]})
		}
		watched := uint8(0)
		for slot := entry.patch; slot != 0; {
			patch := &w.patches.Items[slot]
			list = append(list, constraint{slot, ends, patch.colour, layout.Contact1})
			slot, watched = patch.next, watched|patch.watched
		}
		if watched != 0 {
			p.watched = append(p.watched, entry.contact)
		}
	}
	manifolds := len(list)
	for i := 0; i < len(p.parents) && w.joints.Live() > 0; i++ {
		if p.parents[i] >= 0 {
			list = w.listJoints(int32(i), list)
		}
	}
	p.unsorted, p.joints = list, len(list)-manifolds
	slices.Sort(p.watched)
	slices.Sort(p.breakable)
}

// listJoints appends the joints of an awake dynamic body, leaving those between two such bodies to B.
func (w *World) listJoints(index int32, list []constraint) []constraint {
	p := &w.plan
	for e := w.bodies.Items[w.moved[index]].joint; e != 0; e = w.joints.Items[e.slot()].next[e.side()] {
		j := &w.joints.Items[e.slot()]
		otherBody := j.bodies[1-e.side()]
		otherMover := w.bodies.Items[otherBody].mover
		c := constraint{record: e.slot(), colour: j.colour, class: j.class}
		c.ends[e.side()], c.ends[1-e.side()] = index, ^otherBody
		if other := &w.motions.Items[otherMover]; other.awake != 0 && other.kind == Kinematic {
			p.drives = append(p.drives, drive{otherMover, w.awake.Items[index]})
		} else if other.awake != 0 {
			if e.side() == 0 {
				continue
			}
			c.ends[0] = other.awake - 1
			p.unite(c.ends[0], index)
		}
		list = append(list, c)
		if j.breakForce > 0 || j.breakTorque > 0 {
			p.breakable = append(p.breakable, e.slot())
		}
	}
	return list
}

// unite joins two sets by Rem's algorithm, which keeps every parent below its child.
func (p *plan) unite(a, b int32) {
	parents := p.parents
	for parents[a] != parents[b] {
		if parents[a] < parents[b] {
			a, b = b, a
		}
		a, parents[a] = parents[a], parents[b]
	}
}

// findIslands replaces each parent by the number of its island, and measures the islands.
func (p *plan) findIslands() {
	p.islands = p.islands[:0]
	for i, parent := range p.parents {
		switch {
		case parent < 0:
			continue
		case int(parent) == i:
			p.parents[i] = int32(len(p.islands))
			p.islands = append(p.islands, island{})
		default:
			p.parents[i] = p.parents[parent]
		}
		p.islands[p.parents[i]].bodies++
	}
	for i := range p.unsorted {
		c := &p.unsorted[i]
		island := &p.islands[p.parents[c.dynamicEnd()]]
		island.constraints++
		island.jointed = island.jointed || c.class.IsJoint()
	}
}

// A group's weight is its bodies plus its constraints, at about 350 bytes each.
const (
	minGroupWeight, maxGroupWeight = 256, 1024
	minSharedWeight                = 2048 // below this, barriers cost more than a second thread saves
)

// formGroups assigns each island a group and a place in movers, and zeroes its count of bodies for makePlan to refill.
func (p *plan) formGroups() {
	total := int32(len(p.parents) + len(p.unsorted))
	target := int32(maxGroupWeight)
	if p.workers > 1 {
		target = max(minGroupWeight, min(target, total/int32(6*p.workers)))
	}
	p.groups = p.groups[:0]
	join := func(island *island, g int32) int32 {
		if g < 0 {
			g = int32(len(p.groups))
			p.groups = slices.Grow(p.groups, 1)[:g+1]
			p.groups[g].reset(island.jointed)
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
			join(island, -1)
		}
	}
	p.shared = len(p.groups)
	open := [2]int32{-1, -1} // without joints, and with: they are warm started differently
	for i := range p.islands {
		if island := &p.islands[i]; island.group < 0 {
			g := &open[flag(island.jointed, uint8(1))]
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

func compareRecords(a, b constraint) int {
	return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.record, b.record))
}
