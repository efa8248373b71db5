package scene

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
)

// matchItems returns, for each item of a file's new version, the same item in the old one, or -1. An entity is known by
// its name. Among those that share a name, or have none, it is known by what has stayed the same, and then by its order.
func matchItems(w *ecs.World, old, next *given) []int {
	// A parent in a model may have no name, and so no id until it is matched.
	allBut := func(typ *store.Type) func(*given, int) uint64 {
		return func(g *given, i int) uint64 {
			return g.signature(i, func(l *layout) bool { return l.typ == parentType || l.typ == typ })
		}
	}
	place := func(g *given, i int) uint64 {
		return g.signature(i, func(l *layout) bool { return l.typ != transformType })
	}
	kinds := func(g *given, i int) (sum uint64) {
		for l := range g.components(i) {
			if l.typ != nil {
				sum += value.Mix(1, uint64(l.typ.ID)) // only compared
			}
		}
		return sum
	}
	m := matcher{old: old, next: next, olds: make([]int, len(next.items)), taken: make([]bool, len(old.items))}
	for i := 1; i < len(m.olds); i++ {
		m.olds[i] = -1
	}
	everyItem := func(item) bool { return true }
	m.pair(allBut(parentType), everyItem)
	m.pair(allBut(transformType), everyItem)
	m.pair(place, everyItem)
	m.pair(func(*given, int) uint64 { return 0 }, func(it item) bool { return it.name != 0 })
	// This is a guess, so it must not take a new entity for one that play has despawned.
	m.pair(kinds, func(it item) bool { return w.Alive(it.entity) })
	return m.olds
}

type matcher struct {
	old, next *given
	olds      []int  // by new item
	taken     []bool // by old item
}

// pair matches, in order, the items that are still free and have one name and one key.
func (m *matcher) pair(key func(*given, int) uint64, eligible func(old item) bool) {
	free := map[uint64][]int{}
	for i := 1; i < len(m.old.items); i++ {
		if it := m.old.items[i]; !m.taken[i] && eligible(it) {
			k := value.Mix(key(m.old, i), uint64(it.name))
			free[k] = append(free[k], i)
		}
	}
	for i := 1; i < len(m.olds) && len(free) > 0; i++ {
		if m.olds[i] >= 0 {
			continue
		}
		k := value.Mix(key(m.next, i), uint64(m.next.items[i].name))
		if list := free[k]; len(list) > 0 {
			m.olds[i], m.taken[list[0]], free[k] = list[0], true, list[1:]
		}
	}
}
