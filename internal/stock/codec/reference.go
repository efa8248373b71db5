package codec

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/base/suggest"
	"github.com/takt3d/takt/internal/core/store"
)

// Prefab returns where a prefab is defined.
func (r *Reader) Prefab(name string) jsonc.Position {
	at, ok := r.File.Prefabs[name]
	if !ok && name == "" {
		r.Failf(`a prefab's name is missing; a "spawner" or a "prefab" names one of the file's "prefabs"`)
	} else if !ok {
		r.Failf(`the file's "prefabs" has no %.60q%s`, name, nearest(name, slices.Sorted(maps.Keys(r.File.Prefabs))))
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
func (r *Reader) entity() ecs.Entity {
	if r.Peek() != '"' {
		r.Expected("the name of an entity, in double quotes")
	}
	at, name := r.Position(), r.Text()
	switch i, ok := r.Scope.Find(name); {
	case r.Err != nil:
	case !ok:
		r.FailAt(at, "no entity is named %.60q%s", name, nearest(name, slices.Sorted(maps.Keys(r.File.Names))))
	case i == Ambiguous:
		r.FailAt(at, "several entities are named %.60q; rename the one that is meant", name)
	case r.Entities == nil:
		return ecs.Entity(i + 1)
	default:
		return r.Entities[i]
	}
	return 0
}

// HasKey reports whether the object at a position has any of some keys.
func (r *Reader) HasKey(at jsonc.Position, keys ...string) bool {
	other := r.From(at)
	for key := range other.Object() {
		if slices.ContainsFunc(keys, func(wanted string) bool { return jsonc.Is(key, wanted) }) {
			return true
		}
		other.Skip()
	}
	return other.Err != nil // Its own check will say what is wrong with it.
}

// entity writes a reference, under a name that no other entity has.
func (w *Writer) entity(e ecs.Entity) {
	if !w.World.Alive(e) || e.IsVisual() {
		w.Raw("null")
		return
	}
	name, ok := w.Names[e]
	if !ok {
		own, named := ecs.Try[ecs.Name](w.World, e)
		name = string(own)
		if sharers := store.Of(w.World).Indexed(store.NameType, store.NameType.Key(unsafe.Pointer(&own))); !named || len(sharers) > 1 {
			for taken := true; taken; _, taken = w.World.Find(name) {
				name += fmt.Sprintf("#%d", store.Entity(e).Index())
			}
		}
		w.Names[e] = name
	}
	w.Text(name)
}
