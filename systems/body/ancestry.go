package body

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/transform"
)

// ancestry remembers, for one pass over a hierarchy, what each ancestor hands down. So a pass costs the number of
// entities and not the sum of their depths.
type ancestry struct {
	list  []ancestor
	index store.ByIndex[int32] // into list; an entry that names another entity is stale
}

type ancestor struct {
	entity store.Entity
	// owner is the nearest entity with a Body, and wearer the nearest character or vehicle, at or above it.
	owner, wearer store.Entity
	depth         int
	lastSlot      int  // the highest at or above it
	expanded      bool // its descendants are among the suspects

	// The rest is filled in on demand, once the pass has dealt with the entity.
	placed bool
	sound  bool                // physics can work with world
	world  transform.Transform // as WorldTransform gives it
	within transform.Transform // in the owner's unscaled frame, so it does not depend on where the owner is
}

// beginPass forgets the hierarchy, which the game may have changed.
func (b *bridge) beginPass() {
	b.suspects, b.ancestry.list = b.suspects[:0], b.ancestry.list[:0]
}

// ancestor returns an entity's entry, which is valid until the next call, and has it and all above it watched.
func (b *bridge) ancestor(e store.Entity) *ancestor {
	known := &b.ancestry
	if i := int(*known.index.At(e)); i < len(known.list) && known.list[i].entity == e {
		return &known.list[i]
	}
	a := ancestor{entity: e, lastSlot: e.Index()}
	if parent := b.parentOf(e); parent != 0 {
		above := b.ancestor(parent)
		a.owner, a.wearer, a.depth, a.lastSlot = above.owner, above.wearer, above.depth+1, max(above.lastSlot, a.lastSlot)
	}
	if b.store.Raw(e, bodyType) != nil {
		a.owner = e
	}
	if b.store.Raw(e, characterType) != nil || b.store.Raw(e, vehicleType) != nil {
		a.wearer = e
	}
	if seen := b.frames.At(e); *seen == 0 {
		*seen, b.hasAncestors = staleFrame, true
	}
	*known.index.At(e) = int32(len(known.list))
	known.list = append(known.list, a)
	return &known.list[len(known.list)-1]
}

// placedAncestor is ancestor with the transforms filled in. The pass must not move the entity afterwards.
func (b *bridge) placedAncestor(e store.Entity) *ancestor {
	a := b.ancestor(e) // lists all those above it too, so the calls below do not move it
	if a.placed {
		return a
	}
	local, parent := peek[transform.Transform](b, e, transformType), b.parentOf(e)
	a.placed, a.world = true, transform.At(0, 0, 0)
	if local != nil {
		a.world = *local
	}
	if parent != 0 {
		above := b.placedAncestor(parent)
		a.world, a.within = above.world.Mul(a.world), above.within
		if local != nil && a.owner != 0 {
			a.within = above.within.Mul(*local)
		}
	}
	if a.owner == e {
		a.within = transform.Transform{Rotation: geom.Identity(), Scale: a.world.Scale}
	}
	a.sound = a.world.Scale.IsFinite() && physics.DefaultBody(physics.Static, a.world.Pose()).Validate() == nil
	return a
}

func (b *bridge) parentOf(e store.Entity) store.Entity {
	if parent := peek[ecs.Parent](b, e, parentType); parent != nil {
		return store.Entity(parent.Target())
	}
	return 0
}

// suspectDescendants lists all that is below an entity, once in a pass.
func (b *bridge) suspectDescendants(e store.Entity) {
	children := b.store.Indexed(parentType, uint64(e))
	if len(children) == 0 || children[0].Visual() || b.ancestor(e).expanded {
		return
	}
	b.ancestor(e).expanded = true
	for _, child := range children {
		if !child.Visual() {
			b.suspects = append(b.suspects, child)
			b.suspectDescendants(child)
		}
	}
}

// staleFrame is no frame's digest, so the entity's descendants are looked at when it is next found written.
const staleFrame = 1

func (b *bridge) isWatched(e store.Entity) bool {
	seen := b.frames.Peek(e)
	return seen != nil && *seen != 0
}

func (b *bridge) forgetFrame(e store.Entity) {
	if b.isWatched(e) {
		*b.frames.At(e) = staleFrame
	}
}

// stampChildren has an entity's descendants looked at when it loses a component, after which it may have none left to
// carry a stamp.
func (b *bridge) stampChildren(e store.Entity) {
	if e.Visual() || !b.isWatched(e) {
		return
	}
	b.forgetFrame(e) // or gaining the same component again would pass for no change
	for _, child := range b.store.Indexed(parentType, uint64(e)) {
		if !child.Visual() {
			table, row := b.store.Locate(child)
			table.Column(parentType).Touch(row, b.store.Now())
			b.forgetFrame(child)
		}
	}
}

// place sets an entity's Transform so that it has a pose in the world. Under an ancestor with a NaN, or one that is
// far out of range, no Transform would give that pose, so the entity keeps the one it has. It is stamped all the same,
// since it now disagrees with physics, and every run must look at it.
func (b *bridge) place(e store.Entity, pose geom.Pose) {
	t := mutate[transform.Transform](b, e, transformType)
	placed := transform.Transform{Position: pose.Position, Rotation: pose.Rotation}
	if parent := b.parentOf(e); parent != 0 {
		above := b.placedAncestor(parent)
		placed = placed.RelativeTo(above.world)
		if !above.sound || !placed.IsFinite() {
			return
		}
	}
	t.Position, t.Rotation = placed.Position, placed.Rotation
}
