package store

import (
	"encoding/binary"
	"errors"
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

// maxArchetypes follows from the size of a record. A process has no more, so neither has a file.
const maxArchetypes = maxTables/2 - 2

var errArchetypes = errors.New("over 32,766 combinations of components are in use; keep flags in fields, not in components of their own")

func archetypeOf(types []*Type) *archetype {
	a := tryArchetype(types)
	if a == nil {
		panic("ecs: " + errArchetypes.Error())
	}
	return a
}

// tryArchetype returns nil if there is no room for another.
func tryArchetype(types []*Type) *archetype {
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
		if len(archetypes.byTypes) == maxArchetypes {
			return nil
		}
		a = &archetype{id: len(archetypes.byTypes) + 1, types: types}
		archetypes.byTypes[string(key)] = a
	}
	return a
}
