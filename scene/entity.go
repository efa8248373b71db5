package scene

import (
	"maps"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/systems"
)

// reader reads whole entities.
type reader struct {
	codec.Reader
	scene    *Scene
	inPrefab bool
}

var transformType = store.TypeOf[systems.Transform]()

// readEntity reads an entity over its prefab, if it names one. Every entity has a Transform.
func (r *reader) readEntity(at jsonc.Position, p *codec.Parts) {
	p.List = p.List[:0]
	r.Add(p, transformType)
	if len(r.File.Prefabs) > 0 {
		r.MoveTo(at)
		base := jsonc.Position(-1)
		for key := range r.Object() {
			if jsonc.Is(key, "prefab") {
				base = r.Prefab(r.Text())
			} else {
				r.Skip()
			}
		}
		if base >= 0 && r.Err == nil {
			r.readComponents(base, p)
		}
	}
	if r.Err == nil {
		r.readComponents(at, p)
	}
	r.CheckEntity(at, p)
}

func (r *reader) readPrefab(at jsonc.Position, p *codec.Parts) {
	p.List = p.List[:0]
	r.Add(p, transformType)
	r.inPrefab = true
	r.readComponents(at, p)
	r.inPrefab = false
	r.CheckEntity(at, p)
}

func (r *reader) readComponents(at jsonc.Position, p *codec.Parts) {
	r.MoveTo(at)
	for key := range r.Object() {
		switch typ := codec.Find(r.scene.forms, key); {
		case typ != nil && r.Null():
		case typ != nil:
			r.Component(r.Add(p, typ))
		case !jsonc.Is(key, "prefab"):
			r.UnknownKey(key, codec.Keys(r.scene.forms, "prefab")...)
		case r.inPrefab:
			r.Failf("a prefab cannot be based on another")
		default:
			r.Prefab(r.Text())
		}
	}
}

// readPrefabs returns the file's prefabs, given the ids of its entities. Their timers count from tick 0.
func (s *Scene) readPrefabs(entities []ecs.Entity) map[string]ecs.Prefab {
	r, prefabs := s.reader(entities), make(map[string]ecs.Prefab, len(s.index.Prefabs))
	var p codec.Parts
	for _, name := range slices.Sorted(maps.Keys(s.index.Prefabs)) {
		r.readPrefab(s.index.Prefabs[name], &p)
		for _, c := range p.List {
			prefabs[name] = append(prefabs[name], c.Type.At(c.Value).Interface())
		}
	}
	return prefabs
}
