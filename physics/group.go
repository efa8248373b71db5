package physics

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/kernel"
	"github.com/takt3d/takt/physics/internal/layout"
)

// A group is some islands, in batches for the kernels. Its slots are the special
// ones, then its movers, then its ghosts.
type group struct {
	firstMover, moverCount int32 // in plan.movers
	constraintCount        int32
	constraints            []constraint
	jointed, shared        bool
	level                  uint8

	ghosts  []int32 // bodies that its constraints use but cannot move; negated, a joint's anchor on the fixed world
	runs    []run   // the bodies, then the constraints by colour
	order   []int32 // by lane of a batch: the index of its constraint
	links   []layout.Links
	batches int32
	lanes   int
}

// A run is the items of one class and colour.
type run struct {
	class                 layout.Class
	colour                uint8
	count                 int32
	firstBatch, firstLane int32
}

func (g *group) reset(jointed bool, level uint8) {
	if g.runs == nil {
		g.runs = make([]run, 0, 64)
	}
	*g = group{jointed: jointed, level: level, ghosts: g.ghosts, runs: g.runs, order: g.order, links: g.links}
}

func (g *group) slotCount() int { return layout.FirstSlot + int(g.moverCount) + len(g.ghosts) }

func batchesOf(items int32) int32 { return (items + layout.Width - 1) / layout.Width }

// addRun returns the index of the run's first item among all of the group's.
func (g *group) addRun(class layout.Class, colour uint8, count int32) int32 {
	first := g.batches
	g.runs = append(g.runs, run{class, colour, count, first, int32(g.lanes)})
	g.batches += batchesOf(count)
	g.lanes += int(batchesOf(count)) * kernel.Lanes(class)
	return first * layout.Width
}

// A shared group's bodies are ordered along one axis in this many regions, and so are the constraints
// of each run. Each worker then has its own side of the island, and few bodies pass between cores.
const regionCount = 16

// batch sorts a group's constraints into runs, by colour, class and region.
func (w *World) batch(g *group, space *workspace) {
	const buckets = overflowColour * int(layout.Classes)
	regions, p := 1, &w.plan
	if g.shared {
		regions = regionCount
	}
	next := resize(space.buckets, buckets*regions)
	clear(next)
	overflow := space.overflow[:0]
	g.ghosts = g.ghosts[:0]
	for i := range g.constraints {
		c := &g.constraints[i]
		if p.reclassed && !c.class.IsJoint() {
			c.class = w.patches.Items[c.record].class
		}
		if end := min(c.ends[0], c.ends[1]); end < 0 {
			c.ghost = g.ghost(c, end)
		}
		if c.colour == overflowColour {
			overflow = append(overflow, int32(i))
			continue
		}
		bucket := (int(c.colour)*int(layout.Classes) + int(c.class)) * regions
		if g.shared {
			bucket += int(p.regions[p.roster[c.dynamicEnd()]])
		}
		c.bucket = uint16(bucket)
		next[bucket]++
	}

	g.runs, g.batches, g.lanes = g.runs[:0], 0, 0
	g.addRun(layout.Bodies, 0, g.moverCount+int32(len(g.ghosts)))
	for bucket := range buckets {
		counts, total := next[bucket*regions:][:regions], int32(0)
		for _, count := range counts {
			total += count
		}
		if total == 0 {
			continue
		}
		at := g.addRun(layout.Class(bucket%int(layout.Classes)), uint8(bucket/int(layout.Classes)), total)
		for region, count := range counts {
			counts[region], at = at, at+count
		}
	}
	order := resize(g.order, int(g.batches)*layout.Width)
	for i := range g.constraints {
		if c := &g.constraints[i]; c.colour != overflowColour {
			order[next[c.bucket]] = int32(i)
			next[c.bucket]++
		}
	}
	space.buckets, space.overflow, g.order = next, overflow, order
	if len(overflow) > 0 {
		w.batchOverflow(g, space)
	}
	g.links = resize(g.links, int(g.batches))
}

// batchOverflow adds runs for the constraints that have no colour. The result is
// that of solving them one by one in the order of their records: each goes in the
// first layer after all the earlier ones that share a body with it.
func (w *World) batchOverflow(g *group, space *workspace) {
	overflow := space.overflow
	slices.SortFunc(overflow, func(i, j int32) int {
		a, b := &g.constraints[i], &g.constraints[j]
		return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.record, b.record))
	})
	depths, keys := resize(space.buckets, g.slotCount()), space.layers[:0] // by slot
	clear(depths)
	for at, i := range overflow {
		c := &g.constraints[i]
		a, _ := w.plan.slotOf(c, 0, 0)
		b, _ := w.plan.slotOf(c, 1, 0)
		layer := max(depths[a], depths[b])
		depths[a], depths[b], depths[layout.Ground] = layer+1, layer+1, 0
		keys = append(keys, sortKey(layer)<<36|sortKey(c.class)<<32|sortKey(at))
	}
	slices.Sort(keys)
	space.buckets, space.layers = depths, keys
	for len(keys) > 0 {
		n := 1
		for n < len(keys) && keys[n]>>32 == keys[0]>>32 {
			n++
		}
		g.addRun(layout.Class(keys[0]>>32&15), overflowColour, int32(n))
		for i := range int(batchesOf(int32(n))) * layout.Width {
			g.order = append(g.order, overflow[uint32(keys[min(i, n-1)])])
		}
		keys = keys[n:]
	}
}

// ghost returns a slot for a body that a constraint cannot move.
func (g *group) ghost(c *constraint, end int32) int32 {
	switch {
	case end != groundEnd:
		g.ghosts = append(g.ghosts, ^end)
	case c.class.IsJoint():
		g.ghosts = append(g.ghosts, -c.record)
	default:
		return layout.Ground
	}
	return int32(g.slotCount() - 1)
}

// link fills in some batches of a run.
func (w *World) link(g *group, r run, first, end int32) {
	p := &w.plan
	for batch := first; batch < end; batch++ {
		l := &g.links[r.firstBatch+batch]
		for at := range int32(layout.Width) {
			item := min(batch*layout.Width+at, r.count-1)
			if r.class == layout.Bodies {
				if l.A[at], l.Record[at] = layout.FirstSlot+item, 0; item < g.moverCount {
					l.Record[at] = p.movers[g.firstMover+item]
				}
				continue
			}
			c := &g.constraints[g.order[r.firstBatch*layout.Width+item]]
			if l.Record[at] = c.record; r.class.IsJoint() {
				l.Drive[at] = w.joints.Items[c.record].drive
			}
			l.A[at], l.WriteA[at] = p.slotOf(c, 0, batch)
			l.B[at], l.WriteB[at] = p.slotOf(c, 1, batch)
		}
	}
}

func (p *plan) slotOf(c *constraint, side int, batch int32) (read, write int32) {
	if end := c.ends[side]; end >= 0 {
		return p.slots[end], p.slots[end]
	}
	return c.ghost, batch & (layout.Scrap - 1)
}

// orderByRegion sorts the movers of a shared group, which is one island. Regions
// only affect speed, so they are measured now and then.
func (w *World) orderByRegion(g *group, measure bool) {
	p := &w.plan
	movers := p.movers[g.firstMover:][:g.moverCount]
	if measure {
		position := func(id int32) geom.Vec3 { return w.bodies.Items[w.moved[p.ends[id]]].pose.Position }
		box := geom.EmptyAABB()
		for i := 0; i < len(movers); i += len(movers)/61 + 1 {
			box = box.Include(position(movers[i]))
		}
		size := box.Size()
		axis := geom.V(regionCount/size.X, 0, 0)
		if size.Z > size.X {
			axis = geom.V(0, 0, regionCount/size.Z)
		}
		if size.Y > 2*max(size.X, size.Z) { // weight makes the layers of a heap unlike, so prefer to cut downwards
			axis = geom.V(0, regionCount/size.Y, 0)
		}
		for _, id := range movers {
			p.regions[id] = uint8(min(geom.ToUint32(position(id).Sub(box.Min).Dot(axis)), regionCount-1))
		}
	}
	var next [regionCount + 1]int32
	for _, id := range movers {
		next[p.regions[id]+1]++
	}
	for region := range regionCount {
		next[region+1] += next[region]
	}
	p.spare = append(p.spare[:0], movers...)
	for _, id := range p.spare {
		at := &next[p.regions[id]]
		movers[*at], p.slots[p.ends[id]] = id, layout.FirstSlot+*at
		*at++
	}
}
