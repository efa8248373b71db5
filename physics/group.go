package physics

import (
	"slices"

	"github.com/takt3d/takt/physics/internal/kernel"
	"github.com/takt3d/takt/physics/internal/layout"
)

// A group is some islands, in batches for the kernels. Its slots are the special
// ones, then its movers, then its ghosts.
type group struct {
	firstMover, moverCount int32 // in plan.movers
	constraintCount        int32
	constraints            []constraint
	jointed                bool

	ghosts []int32 // bodies that its constraints use but cannot move; negated, a joint's anchor on the fixed world
	runs   []run   // the bodies, then the constraints by colour
	links  []layout.Links
	lanes  int
}

// A run is the items of one class and colour.
type run struct {
	class                 layout.Class
	colour                uint8
	count                 int32
	firstBatch, firstLane int32
}

func (g *group) reset(jointed bool) {
	*g = group{jointed: jointed, ghosts: g.ghosts, runs: g.runs, links: g.links}
}

func (g *group) slotCount() int { return layout.FirstSlot + int(g.moverCount) + len(g.ghosts) }

func batchesOf(items int32) int32 { return (items + layout.Width - 1) / layout.Width }

// addRun returns the index of the run's first item among all of the group's.
func (g *group) addRun(class layout.Class, colour uint8, count int32) int32 {
	first, batches := len(g.links), int(batchesOf(count))
	g.runs = append(g.runs, run{class, colour, count, int32(first), int32(g.lanes)})
	g.links = slices.Grow(g.links, batches)[:first+batches]
	g.lanes += batches * kernel.Lanes(class)
	return int32(first * layout.Width)
}

// batch sorts a group's constraints by colour and class, and links them to their records.
func (w *World) batch(g *group, space *workspace) {
	var next [overflowColour][layout.Classes]int32
	overflow := space.overflow[:0]
	g.ghosts = g.ghosts[:0]
	ghosts := int32(0)
	for i := range g.constraints {
		c := &g.constraints[i]
		if !c.class.IsJoint() {
			c.class = w.patches.Items[c.record].class
		}
		if c.colour == overflowColour {
			overflow = append(overflow, *c)
		} else {
			next[c.colour][c.class]++
		}
		if end := min(c.ends[0], c.ends[1]); end < groundEnd || end == groundEnd && c.class.IsJoint() {
			ghosts++
		}
	}
	g.runs, g.links, g.lanes = g.runs[:0], g.links[:0], 0
	g.addRun(layout.Bodies, 0, g.moverCount+ghosts)
	for colour := range next {
		for class, count := range next[colour] {
			if count > 0 {
				next[colour][class] = g.addRun(layout.Class(class), uint8(colour), count)
			}
		}
	}
	for i := range g.constraints {
		if c := &g.constraints[i]; c.colour != overflowColour {
			w.link(g, c, next[c.colour][c.class])
			next[c.colour][c.class]++
		}
	}
	slices.SortFunc(overflow, compareRecords)
	for i := range overflow {
		w.link(g, &overflow[i], g.addRun(overflow[i].class, overflowColour, 1))
	}
	space.overflow = overflow

	for i := range g.moverCount + ghosts {
		links, at := &g.links[i/layout.Width], i%layout.Width
		if links.A[at], links.Record[at] = layout.FirstSlot+i, 0; i < g.moverCount {
			links.Record[at] = w.plan.movers[g.firstMover+i]
		}
	}
	for _, r := range g.runs {
		l, last := &g.links[r.firstBatch+batchesOf(r.count)-1], (r.count-1)%layout.Width
		for at := last + 1; at < layout.Width; at++ {
			l.A[at], l.B[at], l.WriteA[at], l.WriteB[at] = l.A[last], l.B[last], l.WriteA[last], l.WriteB[last]
			l.Record[at], l.Drive[at] = l.Record[last], l.Drive[last]
		}
	}
}

func (w *World) link(g *group, c *constraint, item int32) {
	l, at := &g.links[uint32(item)/layout.Width], uint32(item)%layout.Width
	l.Record[at] = c.record
	if c.class.IsJoint() {
		l.Drive[at] = w.joints.Items[c.record].drive
	}
	if c.ends[0] >= 0 {
		l.A[at] = w.plan.slots[c.ends[0]]
		l.WriteA[at] = l.A[at]
	} else {
		l.A[at], l.WriteA[at] = g.ghost(c, c.ends[0]), item/layout.Width%layout.Scrap
	}
	if c.ends[1] >= 0 {
		l.B[at] = w.plan.slots[c.ends[1]]
		l.WriteB[at] = l.B[at]
	} else {
		l.B[at], l.WriteB[at] = g.ghost(c, c.ends[1]), item/layout.Width%layout.Scrap
	}
}

// ghost returns a slot for a body that a constraint cannot move.
func (g *group) ghost(c *constraint, end int32) int32 {
	if end == groundEnd && !c.class.IsJoint() {
		return layout.Ground
	}
	if end == groundEnd {
		g.ghosts = append(g.ghosts, -c.record)
	} else {
		g.ghosts = append(g.ghosts, ^end)
	}
	return int32(g.slotCount() - 1)
}
