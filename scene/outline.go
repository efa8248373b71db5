package scene

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/stock/codec"
)

// outline checks the syntax, and finds the entities and their names, so that
// they can refer to each other in any order.
func (s *Scene) outline() error {
	r := s.text.From(0)
	if r.Peek() == 0 && r.Err == nil {
		return errors.New(`the file is empty; the least scene is {"version": 1, "entities": []}`)
	}
	var unknown *jsonc.Error // reported after the version, which may explain it
	for key := range r.Object() {
		switch typ := codec.Find(codec.Settings(), key); {
		case r.Null():
		case jsonc.Is(key, "version"):
			if version := r.Int(1, 1<<31); version > Version {
				r.Failf("version %d needs a newer Takt; this one reads up to version %d", version, Version)
			}
		case jsonc.Is(key, "tickRate"):
			s.tickRate = int(r.Int(1, ecs.MaxTickRate))
		case jsonc.Is(key, "entities"):
			s.outlineEntities(r)
		case jsonc.Is(key, "prefabs"):
			for name := range r.Map() {
				s.index.Prefabs[name] = r.Position()
				r.Skip()
			}
		case jsonc.Is(key, "resources"):
			s.outlineResources(r)
		case typ != nil:
			s.resources = append(s.resources, resourceAt{strings.Clone(key), typ, r.Position()})
			r.Skip()
		default:
			if probe := *r; unknown == nil {
				probe.UnknownKey(key, codec.Keys(codec.Settings(), "version", "tickRate", "entities", "prefabs", "resources")...)
				unknown = probe.Err
			}
			r.Skip()
		}
	}
	r.End()
	if r.Err != nil {
		return r.Err
	}
	if unknown != nil {
		return unknown
	}
	return nil
}

func (s *Scene) outlineEntities(r *jsonc.Reader) {
	for i := range r.Array() {
		if i == MaxEntities {
			r.Failf("a scene may have at most %d entities", MaxEntities)
		}
		s.index.Items = append(s.index.Items, r.Position())
		for key := range r.Object() {
			s.anyChildren = s.anyChildren || jsonc.Is(key, ChildrenKey)
			if !jsonc.Is(key, "name") || r.Peek() != '"' {
				r.Skip()
				continue
			}
			name := r.Text()
			if _, taken := s.index.Names[name]; taken {
				s.index.Names[name] = codec.Ambiguous
			} else {
				s.index.Names[name] = i
			}
		}
	}
}

func (s *Scene) outlineResources(r *jsonc.Reader) {
	game := codec.Resources(s.forms)
	for key := range r.Object() {
		typ := codec.Find(game, key)
		if typ == nil {
			r.UnknownKey(key, codec.Keys(game)...)
			continue
		}
		s.resources = append(s.resources, resourceAt{"resources." + key, typ, r.Position()})
		r.Skip()
	}
}

// check reads every value, as a spawn would.
func (s *Scene) check() error {
	r := s.reader(nil)
	for _, res := range s.resources {
		r.resource(res)
		if r.Err != nil {
			r.Err.Path = strings.TrimSuffix(res.key+"."+r.Err.Path, ".")
			return r.Err
		}
	}
	prefabs := s.prefabReader(nil)
	for _, name := range slices.Sorted(maps.Keys(s.index.Prefabs)) {
		if _, err := prefabs.prefab(name); err != nil {
			return within(err, fmt.Sprintf("prefab %.60q", name))
		}
	}
	var p codec.Parts
	parents, levels := make([]int32, len(s.index.Items)), make([]int32, len(s.index.Items)) // place + 1
	for i := range s.index.Items {
		r.readEntity(i, &p)
		if r.Err != nil {
			return within(r.Err, s.describe(i))
		}
		if parent := codec.Part[ecs.Parent](&p); parent != nil {
			parents[i] = int32(parent.Target())
		}
		if level := codec.Part[InLevel](&p); level != nil {
			levels[i] = int32(level.Target())
		}
	}
	if err := s.checkAncestors("parent", parents); err != nil {
		return err
	}
	return s.checkAncestors("inLevel", levels)
}

// checkAncestors refuses loops and long chains of a relation, given as each entity's target's place plus 1.
func (s *Scene) checkAncestors(key string, parents []int32) error {
	for i := range parents {
		for up, depth := parents[i], 0; up != 0; up, depth = parents[up-1], depth+1 {
			if depth == MaxAncestors {
				return fmt.Errorf("line %d: %s: %s: it has more than %d ancestors, or they form a loop",
					s.text.Line(s.index.Items[i]), s.describe(i), key, MaxAncestors)
			}
		}
	}
	return nil
}

func within(err *jsonc.Error, owner string) error {
	err.Path = strings.TrimSuffix(owner+": "+err.Path, ": ")
	return err
}

// describe names an entity, or else gives its place in the list.
func (s *Scene) describe(i int) string {
	if s.isChild(i) {
		return fmt.Sprintf("%s: child %.60q", s.describe(s.nests[i].holder), s.nests[i].name)
	}
	r := s.text.From(s.index.Items[i])
	for key := range r.Object() {
		if jsonc.Is(key, "name") && r.Peek() == '"' {
			return fmt.Sprintf("entity %.60q", r.Text())
		}
		r.Skip()
	}
	return fmt.Sprintf("entities[%d]", i)
}
