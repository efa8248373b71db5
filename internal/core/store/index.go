package store

import (
	"cmp"
	"slices"
)

// index finds entities by a key in one of their components. It is derived from
// the tables, and its order depends on ids alone, so a restore can mend it.
type index struct {
	lists map[uint64][]Entity
	spare [][]Entity
	// pending holds the edits to long lists, which are applied together when the
	// list is next read. One at a time, each would move half of the list.
	pending map[uint64][]indexEdit
	keys    []uint64 // of pending, perhaps with more
	world   *World
}

type indexEdit struct {
	entity Entity
	add    bool
}

// maxShift is the most entries that an edit moves at once: 4 KiB, which costs about what deferring it does.
const maxShift = 512

// bySlot puts simulation entities before visual ones.
func bySlot(a, b Entity) int { return cmp.Compare(uint32(a), uint32(b)) }

func (x *index) get(key uint64) []Entity {
	if len(x.pending) > 0 {
		x.settle(key)
	}
	return x.lists[key]
}

func (x *index) add(key uint64, e Entity)    { x.edit(key, indexEdit{e, true}) }
func (x *index) remove(key uint64, e Entity) { x.edit(key, indexEdit{e, false}) }

func (x *index) edit(key uint64, edit indexEdit) {
	list, edits := x.lists[key], x.pending[key]
	if len(edits) == 0 {
		i, found := slices.BinarySearchFunc(list, edit.entity, bySlot)
		if len(list)-i <= maxShift || i == 0 && !edit.add {
			x.store(key, list, x.edited(list, i, found, edit))
			return
		}
		if len(x.keys) == 0 {
			x.world.unsettled = append(x.world.unsettled, x)
		}
		x.keys = append(x.keys, key)
	}
	if x.pending == nil {
		x.pending = map[uint64][]indexEdit{}
	}
	x.pending[key] = append(edits, edit)
}

// edited applies an edit whose place in the list is i.
func (x *index) edited(list []Entity, i int, found bool, edit indexEdit) []Entity {
	switch n := len(x.spare); {
	case edit.add && list == nil && n > 0:
		list, x.spare = x.spare[n-1], x.spare[:n-1]
		return append(list, edit.entity)
	case edit.add:
		return slices.Insert(list, i, edit.entity)
	case !found:
		return list
	case i == 0:
		return list[1:]
	}
	return slices.Delete(list, i, i+1)
}

func (x *index) store(key uint64, old, list []Entity) {
	switch {
	case len(list) > 0 && x.lists == nil:
		x.lists = map[uint64][]Entity{key: list}
	case len(list) > 0:
		x.lists[key] = list
	case old != nil:
		delete(x.lists, key)
		x.spare = append(x.spare, old[:0])
	}
}

// settle applies the pending edits of a key. Of those to one slot, the last counts.
func (x *index) settle(key uint64) {
	edits, old := x.pending[key], x.lists[key]
	if len(edits) == 0 {
		return
	}
	delete(x.pending, key)
	slices.SortStableFunc(edits, func(a, b indexEdit) int { return bySlot(a.entity, b.entity) })
	merged, rest := slices.Grow(x.world.mergedIndex[:0], len(old)+len(edits)), old
	for n, edit := range edits {
		if n+1 < len(edits) && bySlot(edit.entity, edits[n+1].entity) == 0 {
			continue
		}
		i, found := slices.BinarySearchFunc(rest, edit.entity, bySlot)
		merged, rest = append(merged, rest[:i]...), rest[i:]
		if found {
			rest = rest[1:]
		}
		if edit.add {
			merged = append(merged, edit.entity)
		}
	}
	x.store(key, old, append(merged, rest...))
	if x.lists[key] != nil {
		x.world.mergedIndex = old // the two trade places
	}
}

// settleIndexes applies every pending edit, after which workers may read the indexes together.
func (w *World) settleIndexes() {
	for _, x := range w.unsettled {
		for _, key := range x.keys {
			x.settle(key)
		}
		x.keys = x.keys[:0]
	}
	w.unsettled = w.unsettled[:0]
}

// reindex files or unfiles the rows of some chunks.
func (w *World) reindex(t *Table, c *Column, differs func(chunk int) bool, add bool) {
	x, entities := &w.observers[c.Type.ID].index, t.Entities()
	for chunk := range chunkCount(c.n) {
		if !differs(chunk) {
			continue
		}
		for row, hi := c.chunkRows(chunk); row < hi; row++ {
			if key := c.Type.Key(c.At(row)); add {
				x.add(key, entities[row])
			} else {
				x.remove(key, entities[row])
			}
		}
	}
}

// Indexed returns the entities whose typ has a key, in the order of their slots.
// A tick sees no visual ones. The slice is valid until the world next changes.
func (w *World) Indexed(typ *Type, key uint64) []Entity {
	o := at(w.observers, typ.ID)
	if o == nil {
		return nil
	}
	list := o.index.get(key)
	for w.Phase == Tick && len(list) > 0 && list[len(list)-1].Visual() {
		list = list[:len(list)-1]
	}
	return slices.Clip(list)
}
