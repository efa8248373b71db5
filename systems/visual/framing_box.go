package visual

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/body"
)

const (
	// framingLead is how many seconds of a body's way ahead are framed: a little more than the camera lags by.
	framingLead = 1.25 / framingEase
	// A frame looks at so many bodies, or at as many as it takes to see all in so many seconds.
	framingBodies, framingRound = 500, 1.0 / 6
)

// framedBox is the part of the world that the supplied camera shows.
type framedBox struct {
	shown, first geom.AABB
	world        geom.AABB // all that there was at first
	scenery      bool      // some of that stands still

	// A round of looking at the bodies may take several frames.
	moving, fallen geom.AABB
	seen, bodies   int
}

// begin frames what moves, down to the ground that it will fall on; or everything, if nothing
// moves. It reports whether there is anything.
func (b *framedBox) begin(f *renderables) bool {
	all, ok := f.instances.Bounds(0)
	if !ok || !all.Size().IsFinite() {
		b.shown = geom.AABB{Min: geom.V(-4, 0, -4), Max: geom.V(4, 2, 4)}
		return false
	}
	moving, pieces := geom.EmptyAABB(), 0
	f.eachMover(func(e store.Entity, _ geom.Vec3) { pieces += f.includeTree(&moving, e) })
	*b = framedBox{shown: all, first: all, world: all, scenery: pieces < f.instances.Len()}
	// A small scene is shown whole. Otherwise a margin shows what the bodies stand on.
	if !moving.IsEmpty() && all.Size().Len() >= float64(1.2*moving.Size().Len())+8 {
		moving.Min.Y = all.Min.Y
		b.shown, b.first = moving.Expand(1), moving.Expand(1)
	}
	return true
}

// track grows the box to hold what moves, and draws in the sides that are left far behind. A body
// that is falling away below the world is let go, unless there is nothing else to show.
func (b *framedBox) track(w *ecs.World, f *renderables) {
	if !b.look(w, f) {
		return
	}
	switch {
	case b.fallen.IsEmpty() && b.moving.IsEmpty():
	case b.fallen.IsEmpty():
		b.fit(b.moving)
	case b.scenery || !b.moving.IsEmpty():
		b.shown = b.first.Union(b.moving)
	default:
		b.fit(b.fallen)
	}
}

// fit changes the box as little as will hold what moves, without too wide a margin.
func (b *framedBox) fit(moving geom.AABB) {
	grown, most := b.shown.Union(moving), moving.Expand(max(2*b.first.Size().Len(), moving.Size().Len()))
	b.shown = geom.AABB{Min: grown.Min.Max(most.Min), Max: grown.Max.Min(most.Max)}
}

// look adds this frame's share of the bodies to moving and fallen, and reports whether that ends a round.
func (b *framedBox) look(w *ecs.World, f *renderables) bool {
	if b.seen >= b.bodies {
		b.moving, b.fallen, b.seen = geom.EmptyAABB(), geom.EmptyAABB(), 0
	}
	from := b.seen
	b.seen, b.bodies = from+max(framingBodies, int(float64(b.bodies)*min(1, w.Dt()/framingRound))), 0
	down := worldUp.Neg()
	if ecs.HasResource[body.PhysicsSettings](w) {
		down = ecs.Resource[body.PhysicsSettings](w).Gravity.Normalize()
	}
	bottom := b.world.Center().Dot(down) + b.world.Size().Scale(0.5).Dot(down.Abs()) + b.first.Size().Len()
	f.eachMover(func(e store.Entity, velocity geom.Vec3) {
		b.bodies++
		if b.bodies <= from || b.bodies > b.seen {
			return
		}
		box := geom.EmptyAABB()
		if f.includeTree(&box, e) == 0 || !velocity.IsFinite() {
			return
		}
		lead := velocity.Scale(framingLead)
		if above := box.Min.Y - b.world.Min.Y; b.scenery && above >= 0 {
			lead.Y = max(lead.Y, -above) // it will most likely land
		}
		way := box.Include(box.Min.Add(lead)).Include(box.Max.Add(lead))
		const resting = 0.1 // m/s
		if box.Center().Dot(down) > bottom && (velocity.Dot(down) > resting || f.world.Raw(e, characterType) != nil) {
			b.fallen = b.fallen.Union(way)
		} else {
			b.moving = b.moving.Union(way)
		}
	})
	return b.seen >= b.bodies
}

// eachMover visits the bodies that can move, and the characters, with no velocity.
func (f *renderables) eachMover(visit func(e store.Entity, velocity geom.Vec3)) {
	for _, table := range f.world.Tables() {
		bodies, characters := store.Rows[body.Body](table.Column(bodyType)), table.Column(characterType) != nil
		if bodies == nil && !characters {
			continue
		}
		for row, e := range table.Entities() {
			if characters {
				visit(e, geom.Vec3{})
			} else if bodies[row].Type != body.StaticBody {
				visit(e, bodies[row].Velocity)
			}
		}
	}
}

// includeTree grows a box around the renderables of an entity and its descendants, and counts their pieces.
func (f *renderables) includeTree(box *geom.AABB, e store.Entity) (pieces int) {
	if p := f.placed.Peek(e); p != nil && p.entity == e {
		for g, i := f.built.At(e), 0; i < g.count; i++ {
			p := g.piece(i)
			at := f.instances.Placement(p.id)
			if one := at.Box(p.Mesh.Bounds()); one.Size().IsFinite() {
				*box, pieces = box.Union(one), pieces+1
			}
		}
	}
	if f.history.MayHaveChildren(e) {
		for _, child := range f.world.Indexed(parentType, uint64(e)) {
			pieces += f.includeTree(box, child)
		}
	}
	return pieces
}
