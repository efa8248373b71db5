package store

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
)

// archetype is a set of component types. Archetypes are numbered across the
// process, so that a snapshot means the same in every world.
type archetype struct {
	id    int     // from 1
	types []*Type // by name
}

var archetypes struct {
	sync.Mutex
	byTypes map[string]*archetype
}

func byName(a, b *Type) int { return cmp.Compare(a.Name, b.Name) }

func archetypeOf(types []*Type) *archetype {
	slices.SortFunc(types, byName)
	var key []byte
	for _, t := range types {
		key = binary.AppendUvarint(key, uint64(t.ID))
	}
	archetypes.Lock()
	defer archetypes.Unlock()
	a := archetypes.byTypes[string(key)]
	if a == nil {
		if archetypes.byTypes == nil {
			archetypes.byTypes = map[string]*archetype{}
		}
		if len(archetypes.byTypes)+1 == maxTables/2 {
			panic("ecs: over 32,766 combinations of components are in use; keep flags in fields, not in components of their own")
		}
		a = &archetype{id: len(archetypes.byTypes) + 1, types: types}
		archetypes.byTypes[string(key)] = a
	}
	return a
}
