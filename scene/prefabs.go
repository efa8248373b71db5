package scene

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/stock/codec"
)

// A prefabReader reads prefabs on their own, as a spawner gives them.
type prefabReader struct {
	*reader
	read     map[*branch]ecs.Prefab
	inner    map[string]bool // the names of children
	namesOwn bool            // the component being read names one of those
}

func (s *Scene) prefabReader(entities []ecs.Entity) *prefabReader {
	r := &prefabReader{reader: s.reader(entities), read: map[*branch]ecs.Prefab{}, inner: map[string]bool{"..": true}}
	for _, b := range s.branches { //takt:allow it fills a set
		r.inner[b.name] = true
	}
	r.Scope = r
	return r
}

// Find implements codec.Scope.
func (r *prefabReader) Find(name string) (int, bool) {
	first, _, _ := strings.Cut(name, "/")
	place, found := r.reader.Find(name)
	r.namesOwn = r.namesOwn || !found && r.inner[first]
	return place, found
}

// prefab returns a prefab with its children. A spawner cannot point the entities of one at each other, so a component
// that names a child is left out: entities of the file that use the prefab have it.
func (r *prefabReader) prefab(name string) (ecs.Prefab, *jsonc.Error) {
	var fault *jsonc.Error
	r.tolerate = func(err *jsonc.Error) {
		if !r.namesOwn {
			fault = cmp.Or(fault, err)
		}
		r.namesOwn = false
	}
	prefab := r.components(r.branchOf(name, []jsonc.Position{r.File.Prefabs[name]}, 0), false)
	return prefab, cmp.Or(fault, r.Err)
}

func (r *prefabReader) components(b *branch, isChild bool) (prefab ecs.Prefab) {
	if known, ok := r.read[b]; ok {
		return known
	}
	var p codec.Parts
	r.readLayers(b.layers, &p)
	if isChild {
		r.Add(&p, nameType).SetString(b.name) // it is checked in each entity that has it, with that one's overrides
	} else {
		r.CheckEntity(b.layers[len(b.layers)-1], &p)
	}
	for _, c := range p.List {
		prefab = append(prefab, c.Type.At(c.Value).Interface())
	}
	for _, child := range b.children {
		prefab = append(prefab, ecs.Child(r.components(child, true)))
	}
	r.read[b] = prefab
	return prefab
}

// readPrefabs returns the file's prefabs, given the ids of its entities. Their timers count from tick 0.
func (s *Scene) readPrefabs(entities []ecs.Entity) map[string]ecs.Prefab {
	r, prefabs := s.prefabReader(entities), make(map[string]ecs.Prefab, len(s.index.Prefabs))
	for _, name := range slices.Sorted(maps.Keys(s.index.Prefabs)) {
		prefabs[name], _ = r.prefab(name) // the file has been checked
	}
	return prefabs
}
