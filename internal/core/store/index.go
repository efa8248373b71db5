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
}

// bySlot puts simulation entities before visual ones.
func bySlot(a, b Entity) int { return cmp.Compare(uint32(a), uint32(b)) }

func (x *index) get(key uint64) []Entity { return x.lists[key] }

func (x *index) list(key uint64) []Entity {
	list := x.lists[key]
	if n := len(x.spare); list == nil && n > 0 {
		list, x.spare = x.spare[n-1], x.spare[:n-1]
	}
	if x.lists == nil {
		x.lists = map[uint64][]Entity{}
	}
	return list
}

func (x *index) add(key uint64, e Entity) {
	list := x.list(key)
	i, _ := slices.BinarySearchFunc(list, e, bySlot)
	x.lists[key] = slices.Insert(list, i, e)
}

func (x *index) remove(key uint64, e Entity) {
	list := x.lists[key]
	i, found := slices.BinarySearchFunc(list, e, bySlot)
	switch {
	case !found:
	case len(list) == 1:
		delete(x.lists, key)
		x.spare = append(x.spare, list[:0])
	case i == 0:
		x.lists[key] = list[1:]
	default:
		x.lists[key] = slices.Delete(list, i, i+1)
	}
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
