package history

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/transform"
)

// Presented returns the history, ready for a frame to read.
func Presented(w *ecs.World, caller string) *Poses {
	s, h := store.Of(w), Of(w)
	switch {
	case s.Phase == store.Tick:
		s.Fail("%s depends on the frame rate; in fixedUpdate use the Transform or systems.WorldTransform", caller)
	case h.world == nil:
		s.Fail("%s needs the core systems; call systems.AddCore on the schedule, and run its setup", caller)
	case !h.active || h.restores != s.Restores():
		h.settle()
	}
	return h
}

// Drawn returns where an entity appears in the world.
func (h *Poses) Drawn(e store.Entity) transform.Transform {
	local, parent := h.drawnLocal(e)
	if parent != 0 {
		return h.Drawn(parent).Mul(local)
	}
	return local
}

// DrawnAffine is drawn as a matrix, which keeps the shear of a Turned child under an uneven scale.
func (h *Poses) DrawnAffine(e store.Entity) assets.Affine {
	local, parent := h.drawnLocal(e)
	if parent != 0 {
		return placeIn(h.DrawnAffine(parent), &local)
	}
	return assets.Transform(local).Affine()
}

func placeIn(parent assets.Affine, local *transform.Transform) assets.Affine {
	own := (*assets.Transform)(local).Affine()
	return parent.Mul(&own)
}

func (h *Poses) drawnLocal(e store.Entity) (local transform.Transform, parent store.Entity) {
	if p := (*ecs.Parent)(h.world.Raw(e, parentType)); p != nil {
		parent = store.Entity(p.Target())
	}
	pose := (*transform.Transform)(h.world.Raw(e, transformType))
	if pose == nil {
		return transform.At(0, 0, 0), parent
	}
	return *h.blend(e, parent, pose, &local), parent
}

// blend returns an entity's drawn local pose: pose itself, or scratch filled in.
func (h *Poses) blend(e, parent store.Entity, pose, scratch *transform.Transform) *transform.Transform {
	pose = h.betweenTicks(e, parent, pose, scratch)
	if fix := h.corrections.of(e); fix != nil {
		*scratch = transform.Transform{Position: pose.Position.Add(fix.position), Rotation: fix.rotation.Mul(pose.Rotation), Scale: pose.Scale}
		return scratch
	}
	return pose
}

func (h *Poses) betweenTicks(e, parent store.Entity, pose, scratch *transform.Transform) *transform.Transform {
	n := h.node(e)
	if n == nil || n.movedIn != h.step || n.parent != parent || n.to != *pose {
		return pose
	}
	fraction := h.world.Alpha
	if h.smoothings.Len() > 0 {
		if s := (*transform.Smoothing)(h.world.Raw(e, smoothingType)); s != nil && s.Mode == transform.Stepped {
			return pose
		} else if s != nil && s.Mode == transform.Extrapolated {
			fraction++
		}
	}
	*scratch = n.from.Lerp(n.to, fraction)
	return scratch
}

// RedrawMark is where one reader of EachRedrawn has got to. The zero value asks for everything.
type RedrawMark struct{ since uint64 }

// EachRedrawn visits every entity whose drawn pose may differ from the previous
// call with this mark. Those with a Transform and no parent go to roots, a chunk at a
// time and with their true poses; settled says that the history holds those same
// poses. Their descendants go to child. Some are visited in vain, and a child perhaps
// more than once. The arguments are good only during the call.
func (h *Poses) EachRedrawn(mark *RedrawMark, roots func(entities []store.Entity, poses []transform.Transform, settled bool), child func(store.Entity, *assets.Affine)) {
	// What the latest tick wrote is drawn anew on every frame, and once more after the next tick.
	since := mark.since
	mark.since = h.tickMark
	if mark.since == 0 {
		mark.since = h.world.Mark()
	}
	h.noteParents(since)
	for _, table := range h.world.Tables() {
		poses, parents := table.Column(transformType), table.Column(parentType)
		if !poses.WrittenSince(since) && !parents.WrittenSince(since) {
			continue
		}
		entities, rows := table.Entities(), store.Rows[transform.Transform](poses)
		for lo := 0; lo < len(entities); lo += store.ChunkLen {
			if !poses.ChunkWrittenSince(lo, since) && !parents.ChunkWrittenSince(lo, since) {
				continue
			}
			hi := min(lo+store.ChunkLen, len(entities))
			if parents == nil {
				roots(entities[lo:hi], rows[lo:hi], !table.Visual && !poses.ChunkWrittenSince(lo, h.mark) && len(h.corrections.list) == 0)
			}
			for _, e := range entities[lo:hi] {
				if parents != nil {
					// A parent that is redrawn takes its whole tree with it.
					if !h.ancestorWrittenSince(e, since) {
						h.redrawTree(e, h.DrawnAffine(e), child)
					}
				} else if h.MayHaveChildren(e) {
					h.redrawChildren(e, h.DrawnAffine(e), child)
				}
			}
		}
	}
}

func (h *Poses) ancestorWrittenSince(e store.Entity, since uint64) bool {
	for p := (*ecs.Parent)(h.world.Raw(e, parentType)); p != nil; p = (*ecs.Parent)(h.world.Raw(e, parentType)) {
		e = store.Entity(p.Target())
		if table, row := h.world.Locate(e); table != nil && table.Column(transformType).ChunkWrittenSince(row, since) {
			return true
		}
	}
	return false
}

func (h *Poses) noteParents(since uint64) {
	for _, table := range h.world.Tables() {
		if column := table.Column(parentType); column.WrittenSince(since) {
			for row, parent := range store.Rows[ecs.Parent](column) {
				if column.ChunkWrittenSince(row, since) {
					*h.hasChildren.At(store.Entity(parent.Target())) = true
				}
			}
		}
	}
}

func (h *Poses) redrawTree(e store.Entity, world assets.Affine, visit func(store.Entity, *assets.Affine)) {
	h.scratchAffine = world
	visit(e, &h.scratchAffine)
	if h.MayHaveChildren(e) {
		h.redrawChildren(e, world, visit)
	}
}

func (h *Poses) redrawChildren(e store.Entity, world assets.Affine, visit func(store.Entity, *assets.Affine)) {
	for _, child := range h.world.Indexed(parentType, uint64(e)) {
		local, _ := h.drawnLocal(child)
		h.redrawTree(child, placeIn(world, &local), visit)
	}
}

// DrawnRoot returns the drawn pose of an entity with no parent, given its true one. It is good until the next call.
func (h *Poses) DrawnRoot(e store.Entity, pose *transform.Transform) *transform.Transform {
	return h.blend(e, 0, pose, &h.scratch)
}

// AllInterpolated reports whether no entity has a Smoothing.
func (h *Poses) AllInterpolated() bool { return h.smoothings.Len() == 0 }

// Move returns the poses of a simulation entity before and after the latest tick, or nil if it did not move in it.
func (h *Poses) Move(e store.Entity) (from, to *transform.Transform) {
	if i := e.Index(); i < len(h.nodes) {
		if n := &h.nodes[i]; n.entity == e && n.movedIn == h.step {
			return &n.from, &n.to
		}
	}
	return nil, nil
}

// MayHaveChildren is false only for an entity that has had none, as of the last EachRedrawn.
func (h *Poses) MayHaveChildren(e store.Entity) bool {
	has := h.hasChildren.Peek(e)
	return has != nil && *has
}

// Step counts the ticks that the history has seen.
func (h *Poses) Step() uint64 { return h.step }
