package scene

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/base/suggest"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems"
)

// parts is the components of the entity being read. They lie in the reader's
// scratch memory, so a file of any size is read without garbage.
type parts struct{ list []store.Component }

// part returns the entity's T, or nil.
func part[T any](p *parts) *T {
	typ := store.TypeOf[T]()
	for _, c := range p.list {
		if c.Type == typ {
			return (*T)(c.Value)
		}
	}
	return nil
}

// add returns the entity's component of a type, with its defaults if it is new.
func (r *reader) add(p *parts, typ *store.Type) reflect.Value {
	if missing := typ.ID + 1 - len(r.scratch); missing > 0 {
		r.scratch = append(r.scratch, make([]reflect.Value, missing)...)
	}
	if !r.scratch[typ.ID].IsValid() {
		r.scratch[typ.ID] = reflect.New(typ.Type).Elem()
	}
	v := r.scratch[typ.ID]
	if !slices.ContainsFunc(p.list, func(c store.Component) bool { return c.Type == typ }) {
		v.SetZero()
		setDefaults(v)
		p.list = append(p.list, store.Component{Type: typ, Value: v.Addr().UnsafePointer()})
	}
	return v
}

var transformType = store.TypeOf[systems.Transform]()

// readEntity reads an entity over its prefab, if it names one. Every entity has a Transform.
func (r *reader) readEntity(at jsonc.Position, p *parts) {
	p.list = p.list[:0]
	r.add(p, transformType)
	if len(r.scene.prefabs) > 0 {
		r.MoveTo(at)
		base := jsonc.Position(-1)
		for key := range r.Object() {
			if jsonc.Is(key, "prefab") {
				base = r.prefab(r.Text())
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
	r.checkEntity(at, p)
}

func (r *reader) readPrefab(at jsonc.Position, p *parts) {
	p.list = p.list[:0]
	r.add(p, transformType)
	r.inPrefab = true
	r.readComponents(at, p)
	r.inPrefab = false
	r.checkEntity(at, p)
}

func (r *reader) checkEntity(at jsonc.Position, p *parts) {
	for _, c := range p.list {
		if c.Type.Relation && c.Type.Key(c.Value) == 0 {
			r.FailAt(at, "%s needs the name of its target", lowerCamel(c.Type.Type.Name()))
		}
	}
	for _, check := range entityChecks {
		if r.Err == nil {
			r.MoveTo(at)
			check(r, p)
		}
	}
}

func (r *reader) readComponents(at jsonc.Position, p *parts) {
	r.MoveTo(at)
	for key := range r.Object() {
		switch typ := findForm(r.scene.forms, key); {
		case typ != nil && r.Null():
		case typ != nil:
			r.component(r.add(p, typ))
		case !jsonc.Is(key, "prefab"):
			r.UnknownKey(key, formKeys(r.scene.forms, "prefab")...)
		case r.inPrefab:
			r.Failf("a prefab cannot be based on another")
		default:
			r.prefab(r.Text())
		}
	}
}

// prefab returns where a prefab is defined.
func (r *reader) prefab(name string) jsonc.Position {
	at, ok := r.scene.prefabs[name]
	if !ok {
		r.Failf(`the file's "prefabs" has no %.60q%s`, name, nearest(name, slices.Sorted(maps.Keys(r.scene.prefabs))))
	}
	return at
}

func nearest(name string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	return "; the nearest is " + strconv.Quote(suggest.Nearest(name, known))
}

// entity reads a reference to an entity. While checking, it gives its place plus one.
func (r *reader) entity() ecs.Entity {
	if r.Peek() != '"' {
		r.Expected("the name of an entity, in double quotes")
	}
	at, name := r.Position(), r.Text()
	switch i, ok := r.scene.names[name]; {
	case r.Err != nil:
	case !ok:
		r.FailAt(at, "no entity is named %.60q%s", name, nearest(name, slices.Sorted(maps.Keys(r.scene.names))))
	case i == ambiguous:
		r.FailAt(at, "several entities are named %.60q; rename the one that is meant", name)
	case r.entities == nil:
		return ecs.Entity(i + 1)
	default:
		return r.entities[i]
	}
	return 0
}

// readPrefabs returns the file's prefabs, given the ids of its entities. Their timers count from tick 0.
func (s *Scene) readPrefabs(entities []ecs.Entity) map[string]ecs.Prefab {
	r, prefabs := s.reader(entities), make(map[string]ecs.Prefab, len(s.prefabs))
	var p parts
	for _, name := range slices.Sorted(maps.Keys(s.prefabs)) {
		r.readPrefab(s.prefabs[name], &p)
		for _, c := range p.list {
			prefabs[name] = append(prefabs[name], c.Type.At(c.Value).Interface())
		}
	}
	return prefabs
}
