package systems

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// SmoothingMode is how an entity is drawn between ticks.
type SmoothingMode uint8

// The modes.
const (
	// Interpolated blends the last two ticks, and so shows up to one tick in the past.
	Interpolated SmoothingMode = iota
	// Stepped shows the latest tick as it is.
	Stepped
	// Extrapolated carries the latest tick's motion forward. It has no lag, and overshoots at a bounce.
	Extrapolated
)

// Smoothing is a component that changes how an entity's own Transform is drawn
// between ticks. Without it, it is interpolated.
type Smoothing struct {
	ecs.Presentation
	Mode SmoothingMode `scene:"short"`
}

var smoothingType = store.TypeOf[Smoothing]()

// Drawn returns where an entity appears in the world on this frame. Cameras,
// labels and effects follow this; game logic uses [WorldTransform].
func Drawn(w *ecs.World, e ecs.Entity) Transform {
	mustBeAlive(w, e, "Drawn")
	return presentedHistory(w, "Drawn").drawn(store.Entity(e))
}

// presentedHistory returns the history, ready for a frame to read.
func presentedHistory(w *ecs.World, caller string) *poseHistory {
	s, h := store.Of(w), historyOf(w)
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

func (h *poseHistory) drawn(e store.Entity) Transform {
	local, parent := h.drawnLocal(e)
	if parent != 0 {
		return h.drawn(parent).Mul(local)
	}
	return local
}

// drawnAffine is drawn as a matrix, which keeps the shear of a turned child under an uneven scale.
func (h *poseHistory) drawnAffine(e store.Entity) assets.Affine {
	local, parent := h.drawnLocal(e)
	if parent != 0 {
		return placeIn(h.drawnAffine(parent), &local)
	}
	return local.affine()
}

func (t *Transform) affine() assets.Affine { return (*assets.Transform)(t).Affine() }

func placeIn(parent assets.Affine, local *Transform) assets.Affine {
	own := local.affine()
	return parent.Mul(&own)
}

func (h *poseHistory) drawnLocal(e store.Entity) (local Transform, parent store.Entity) {
	if p := (*ecs.Parent)(h.world.Raw(e, parentType)); p != nil {
		parent = store.Entity(p.Target())
	}
	pose := (*Transform)(h.world.Raw(e, transformType))
	if pose == nil {
		return At(0, 0, 0), parent
	}
	return *h.blend(e, parent, pose, &local), parent
}

// blend returns an entity's drawn local pose: pose itself, or scratch filled in.
func (h *poseHistory) blend(e, parent store.Entity, pose, scratch *Transform) *Transform {
	pose = h.betweenTicks(e, parent, pose, scratch)
	if fix := h.corrections.of(e); fix != nil {
		*scratch = Transform{pose.Position.Add(fix.position), fix.rotation.Mul(pose.Rotation), pose.Scale}
		return scratch
	}
	return pose
}

func (h *poseHistory) betweenTicks(e, parent store.Entity, pose, scratch *Transform) *Transform {
	n := h.node(e)
	if n == nil || n.movedIn != h.step || n.parent != parent || n.to != *pose {
		return pose
	}
	fraction := h.world.Alpha
	if h.smoothings.Len() > 0 {
		if s := (*Smoothing)(h.world.Raw(e, smoothingType)); s != nil && s.Mode == Stepped {
			return pose
		} else if s != nil && s.Mode == Extrapolated {
			fraction++
		}
	}
	blendTransforms(scratch, &n.from, &n.to, fraction)
	return scratch
}

// redrawMark is where one reader of eachRedrawn has got to. The zero value asks for everything.
type redrawMark struct{ since uint64 }

// eachRedrawn visits every entity whose drawn pose may differ from the previous
// call with this mark. Those with a Transform and no parent go to roots, a chunk at a
// time and with their true poses; settled says that the history holds those same
// poses. Their descendants go to child. Some are visited in vain, and a child perhaps
// more than once. The arguments are good only during the call.
func (h *poseHistory) eachRedrawn(mark *redrawMark, roots func(entities []store.Entity, poses []Transform, settled bool), child func(store.Entity, *assets.Affine)) {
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
		entities, rows := table.Entities(), store.Rows[Transform](poses)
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
						h.redrawTree(e, h.drawnAffine(e), child)
					}
				} else if has := h.hasChildren.Peek(e); has != nil && *has {
					h.redrawChildren(e, h.drawnAffine(e), child)
				}
			}
		}
	}
}

func (h *poseHistory) ancestorWrittenSince(e store.Entity, since uint64) bool {
	for p := (*ecs.Parent)(h.world.Raw(e, parentType)); p != nil; p = (*ecs.Parent)(h.world.Raw(e, parentType)) {
		e = store.Entity(p.Target())
		if table, row := h.world.Locate(e); table != nil && table.Column(transformType).ChunkWrittenSince(row, since) {
			return true
		}
	}
	return false
}

func (h *poseHistory) noteParents(since uint64) {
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

func (h *poseHistory) redrawTree(e store.Entity, world assets.Affine, visit func(store.Entity, *assets.Affine)) {
	h.scratchAffine = world
	visit(e, &h.scratchAffine)
	if has := h.hasChildren.Peek(e); has != nil && *has {
		h.redrawChildren(e, world, visit)
	}
}

func (h *poseHistory) redrawChildren(e store.Entity, world assets.Affine, visit func(store.Entity, *assets.Affine)) {
	for _, child := range h.world.Indexed(parentType, uint64(e)) {
		local, _ := h.drawnLocal(child)
		h.redrawTree(child, placeIn(world, &local), visit)
	}
}
