// Package history keeps the poses that frames blend between, and tells a renderer which of them have changed.
package history

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/systems/transform"
)

// JumpSpeed is the change of speed in one tick, in metres a second, beyond which
// a move is taken for a teleport even though nobody said so.
const JumpSpeed = 600

var (
	transformType = store.TypeOf[transform.Transform]()
	parentType    = store.TypeOf[ecs.Parent]()
	smoothingType = store.TypeOf[transform.Smoothing]()

	placedTables = store.NewQuery([]store.Term{{Type: transformType, Access: store.With}})
	historyLabel = profile.NewLabel("engine", "pose history")
)

// Poses keeps each simulation entity's local pose before and after the
// latest tick. It is presentation, and follows the write stamps, so an entity
// that is not written costs nothing.
//
// It starts at the first use, so a server that draws nothing keeps none.
type Poses struct {
	world       *store.World
	active      bool
	nodes       []poseNode // by entity index
	step        uint64     // counts ticks seen
	mark        uint64     // of the latest capture
	tickMark    uint64     // of the start of the latest tick
	stirred     uint64     // the latest step in which anything moved or appeared
	restores    uint64
	moved       []reparented
	corrections corrections

	scratch       transform.Transform
	scratchAffine assets.Affine
	smoothings    *store.Column
	hasChildren   store.ByIndex[bool] // never cleared, so it may be true in vain
}

type poseNode struct {
	entity, parent store.Entity
	movedIn        uint64 // the step in which it went from from to to
	jumpedIn       uint64 // likewise, if it is not to be drawn on the way
	from, to       transform.Transform
}

// reparented is an entity whose earlier pose is still in its earlier parent's space.
type reparented struct {
	node   int
	parent store.Entity
	world  transform.Transform
}

// Of returns a world's history.
func Of(w *ecs.World) *Poses { return store.Local[Poses](store.Of(w)) }

// Attach has the history follow a world's ticks: from now on if eager, and otherwise from its first use.
func (h *Poses) Attach(w *ecs.World, eager bool) {
	h.world, h.step = store.Of(w), 1
	h.world.Corrector = h.correct
	h.smoothings, _ = h.world.Presented(smoothingType)
	h.world.BeforeTick = append(h.world.BeforeTick, func() {
		if h.active {
			h.settle()
			h.tickMark = h.mark
		}
	})
	h.world.AfterTick = append(h.world.AfterTick, func() {
		if h.active {
			span := w.Profiler().Begin(historyLabel)
			h.advance()
			for jump := range ecs.Events[transform.Teleported](w) {
				h.stop(store.Entity(jump.Entity))
			}
			span.End()
		}
	})
	h.active = eager
}

// settle takes in what was written outside a tick, which is drawn where it was put.
func (h *Poses) settle() {
	h.active = true
	if h.restores != h.world.Restores() {
		h.restores = h.world.Restores()
		h.step++
	}
	h.capture(false)
}

// advance takes in a tick.
func (h *Poses) advance() {
	h.step++
	h.capture(true)
	for i := range h.moved {
		m := &h.moved[i]
		m.world = h.earlierWorld(h.nodes[m.node].entity)
	}
	for _, m := range h.moved {
		h.nodes[m.node].parent, h.nodes[m.node].from = 0, m.world
	}
	for i := range h.moved {
		m := &h.moved[i]
		m.world = m.world.RelativeTo(h.earlierWorld(m.parent))
	}
	for _, m := range h.moved {
		h.nodes[m.node].parent, h.nodes[m.node].from = m.parent, m.world
	}
	h.moved = h.moved[:0]
}

func (h *Poses) capture(ticked bool) {
	since := h.mark
	h.mark = h.world.Mark()
	if missing := h.world.Slots(0) - len(h.nodes); missing > 0 {
		h.nodes = append(h.nodes, make([]poseNode, missing)...)
	}
	for _, table := range h.world.Matching(placedTables) {
		poses, parents := table.Column(transformType), table.Column(parentType)
		if table.Visual || !poses.WrittenSince(since) && !parents.WrittenSince(since) {
			continue
		}
		for lo := 0; lo < table.Len(); lo += store.ChunkLen {
			if poses.ChunkWrittenSince(lo, since) || parents.ChunkWrittenSince(lo, since) {
				h.captureRows(table, lo, min(lo+store.ChunkLen, table.Len()), ticked)
			}
		}
	}
}

func (h *Poses) captureRows(table *store.Table, lo, hi int, ticked bool) {
	entities, poses := table.Entities(), store.Rows[transform.Transform](table.Column(transformType))
	parents := store.Rows[ecs.Parent](table.Column(parentType))
	reach := JumpSpeed / float64(h.world.Rate)
	for row := lo; row < hi; row++ {
		e, pose := entities[row], &poses[row]
		n, parent := &h.nodes[e.Index()], store.Entity(0)
		if parents != nil {
			parent = store.Entity(parents[row].Target())
		}
		if h.corrections.open && n.entity == e {
			h.corrections.note(n)
		}
		switch {
		case n.entity != e:
			*n = poseNode{entity: e, parent: parent, to: *pose}
		case n.to.Position == pose.Position && n.to.Rotation == pose.Rotation && n.to.Scale == pose.Scale && n.parent == parent:
			continue
		case !ticked:
			n.parent, n.to, n.movedIn = parent, *pose, 0
		case n.parent != parent:
			n.from, n.to, n.movedIn = n.to, *pose, h.step
			h.moved = append(h.moved, reparented{node: e.Index(), parent: parent})
		default:
			jumped := pose.Position.Sub(n.to.Position).LenSq() > reach*reach && n.surprise(pose, h.step) > reach
			n.from = n.to // apart, since one assignment of both would copy through the stack
			n.to, n.movedIn = *pose, h.step
			if jumped {
				n.movedIn, n.jumpedIn = 0, h.step
			}
		}
		h.stirred = h.step
	}
}

// MovedSince reports whether a pose may be drawn elsewhere than it was during an earlier step.
func (h *Poses) MovedSince(step uint64) bool {
	return h.stirred >= step || len(h.corrections.list) > 0
}

// surprise is how far a pose is from where the previous step's motion leads.
func (n *poseNode) surprise(pose *transform.Transform, step uint64) float64 {
	expected := n.to.Position
	if max(n.movedIn, n.jumpedIn) == step-1 {
		expected = n.from.Position.Lerp(n.to.Position, 2)
	}
	return pose.Position.Dist(expected)
}

func (h *Poses) node(e store.Entity) *poseNode {
	if i := e.Index(); !e.Visual() && i < len(h.nodes) && h.nodes[i].entity == e {
		return &h.nodes[i]
	}
	return nil
}

func (h *Poses) stop(e store.Entity) {
	if n := h.node(e); n != nil {
		n.movedIn = 0
	}
}

// earlierWorld returns an entity's pose in the world before the latest tick.
func (h *Poses) earlierWorld(e store.Entity) transform.Transform {
	world := transform.At(0, 0, 0)
	// The bound stops at a loop through the stale node of an entity that lost its Transform.
	for range len(h.nodes) {
		n := h.node(e)
		if n == nil {
			parent := (*ecs.Parent)(h.world.Raw(e, parentType))
			if parent == nil {
				break
			}
			e = store.Entity(parent.Target())
			continue
		}
		local := n.to
		if n.movedIn == h.step {
			local = n.from
		}
		world, e = local.Mul(world), n.parent
	}
	return world
}
