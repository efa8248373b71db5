package store

import (
	"unsafe"

	"github.com/takt3d/takt/internal/core/value"
)

// jump is a move through time, by restores and ticks with no frame between them.
type jump struct {
	depth int
	// After a load or a rollback, an id may be another entity's.
	loaded, mispredicted bool
	suspects             []suspect
	place                ByIndex[int32] // in suspects, plus 1
}

// A suspect is an entity that frames knew, and that may not be there when the jump ends.
type suspect struct {
	entity Entity
	table  *Table
	traits uint64
	lost   bool
}

// Jump runs restores and ticks, and shows frames only the difference that they make together:
// the change logs get each net change once, and an entity that is there both
// before and after keeps what frames gave it.
func (w *World) Jump(travel func()) {
	w.jump.depth++
	defer func() { w.jump.depth-- }()
	travel()
	if w.jump.depth == 1 {
		w.finishJump()
	}
}

// Correct runs a rollback: a restore, and ticks up to the one that the world is on.
func (w *World) Correct(rollback func()) {
	w.jump.mispredicted = true
	w.Jump(func() {
		if w.Corrector == nil {
			rollback()
		} else {
			w.Corrector(rollback)
		}
	})
}

func (j *jump) suspect(e Entity) *suspect {
	if i := j.place.Peek(e); i != nil && *i > 0 && j.suspects[*i-1].entity == e {
		return &j.suspects[*i-1]
	}
	return nil
}

// suspectEntity has an entity looked at when the jump ends. Only the first in a slot can have been seen by frames.
func (w *World) suspectEntity(e Entity) {
	if j := &w.jump; *j.place.At(e) == 0 {
		table, _ := w.Locate(e)
		j.suspects = append(j.suspects, suspect{entity: e, table: table, traits: w.traits(e)})
		*j.place.At(e) = int32(len(j.suspects))
	}
}

// leave takes the presentation off an entity that a restore is about to remove.
// Within a longer jump it is stashed instead.
func (w *World) leave(e Entity) {
	if w.jump.depth > 1 {
		w.suspectEntity(e)
	}
	mayReturn := w.jump.suspect(e) != nil
	if !mayReturn {
		w.cutRelations(e, true)
	}
	for _, l := range w.sideTableList {
		// What a tick authored, it will author again.
		if mayReturn && l.isFromFrames(e) {
			l.values.Type.Copy(l.stash.push(0), l.values.At(l.row(e)), 1)
			l.owners = append(l.owners, e)
		}
		w.dropSide(l, e)
	}
}

// isBack reports whether the entity that has a suspect's id is, by all signs, the same one.
func (w *World) isBack(t *suspect) bool {
	switch table, _ := w.Locate(t.entity); {
	case table == nil:
		return false
	case w.isFromSetup(t.entity) || !w.jump.loaded && !w.jump.mispredicted:
		return true
	default:
		return table == t.table && t.traits == w.traits(t.entity)
	}
}

func (w *World) isFromSetup(e Entity) bool { return e.Index() < w.foundingSlots && e.generation() == 1 }

// traits, in a rollback, digests what tells two entities of a kind apart, such as an
// owner. It leaves out floats, which any correction shifts a little.
func (w *World) traits(e Entity) (sum uint64) {
	t, row := w.Locate(e)
	for i := 0; w.jump.mispredicted && i < len(t.Columns); i++ {
		sum = w.mixTraits(sum, t.Columns[i].Type.Plan, t.Columns[i].At(row))
	}
	return sum
}

func (w *World) mixTraits(sum uint64, p *value.Plan, ptr unsafe.Pointer) uint64 {
	switch p.Kind {
	case value.Int, value.Uint, value.String:
		return value.Mix(sum, w.hasher.Hash(p, ptr, 1))
	case value.Struct:
		for _, f := range p.Fields {
			sum = w.mixTraits(sum, f.Plan, unsafe.Add(ptr, f.Offset))
		}
	}
	return sum
}

func (w *World) finishJump() {
	j := &w.jump
	w.Lock()
	for i := range j.suspects {
		t := &j.suspects[i]
		t.lost = !w.isBack(t)
		if t.lost {
			w.strip(t.entity)
		}
	}
	for _, l := range w.sideTableList {
		for i, e := range l.owners {
			if !j.suspect(e).lost && l.row(e) < 0 {
				w.reviveSide(l, e, l.stash.At(i))
			}
		}
		l.stash.resize(0)
		l.owners = l.owners[:0]
	}
	w.Unlock()
	for _, o := range w.watched {
		w.logJump(o)
	}
	for _, t := range j.suspects {
		*j.place.At(t.entity) = 0
	}
	j.suspects, j.loaded, j.mispredicted = j.suspects[:0], false, false
}

// strip takes away what frames gave an entity that has gone, or whose id is now another's.
func (w *World) strip(e Entity) {
	w.cutRelations(e, true)
	for i := 0; w.Alive(e) && i < len(w.sideTableList); i++ {
		if l := w.sideTableList[i]; l.isFromFrames(e) {
			w.dropSide(l, e)
		}
	}
}
