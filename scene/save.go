package scene

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems"
)

// Save writes a world's simulation entities, resources and prefabs as a scene
// file, all at once or not at all. Asset paths are written so that they lead from
// the file into assetDir; if that is empty, they are written as they are.
//
// A scene holds exported fields only. To carry on bit for bit, use package replay.
func Save(w *ecs.World, name, assetDir string) error {
	from, root := diskpath.Real(diskpath.Dir(name)), diskpath.Real(assetDir)
	relPath := func(asset string) string {
		if assetDir != "" && asset != "" {
			if rel, err := filepath.Rel(from, filepath.Join(root, asset)); err == nil {
				return filepath.ToSlash(rel)
			}
		}
		return asset
	}
	warnOfPrefabChildren(w, name)
	return atomicfile.Write(name, func(file io.Writer) error {
		out := &writer{world: w, names: map[ecs.Entity]string{}, relPath: relPath}
		// The first pass finds which entities are referred to, and so need a name.
		for _, dst := range []io.Writer{io.Discard, file} {
			out.Writer = bufio.NewWriter(dst)
			if out.scene(forms()); out.err != nil {
				return out.err
			}
		}
		return out.Flush()
	})
}

func (w *writer) scene(forms []form) {
	world := store.Of(w.world)
	w.raw(fmt.Sprintf("{\n  \"version\": %d,\n  \"tickRate\": %d,\n", Version, w.world.TickRate()))
	for _, f := range settings {
		if p := world.Resource(f.typ); p != nil {
			w.raw(fmt.Sprintf("  %q: ", f.key))
			w.value(f.typ.At(p))
			w.raw(",\n")
		}
	}
	resources := slices.DeleteFunc(slices.Clone(forms[len(stock):]), func(f form) bool {
		return f.typ.Visual || world.Resource(f.typ) == nil
	})
	if len(resources) > 0 {
		w.raw(`  "resources": `)
		w.components(resources, "the resources", world.Resource)
		w.raw(",\n")
	}
	w.prefabs(forms)
	w.raw(`  "entities": [`)
	for i, e := range world.Entities(0) {
		if i > 0 {
			w.raw(",")
		}
		w.raw("\n    ")
		w.components(forms, world.Label(e), func(typ *store.Type) unsafe.Pointer {
			if name, referred := w.names[ecs.Entity(e)]; referred && typ == store.NameType {
				return unsafe.Pointer(&name)
			}
			return world.Raw(e, typ)
		})
	}
	w.raw("\n  ]\n}\n")
}

func (w *writer) components(forms []form, owner string, get func(*store.Type) unsafe.Pointer) {
	w.raw("{")
	m := members{w: w}
	for _, f := range forms {
		if p := get(f.typ); p != nil && w.err == nil {
			m.key(f.key)
			if w.value(f.typ.At(p)); w.err != nil {
				w.err = fmt.Errorf("%s: %s: %w", owner, f.key, w.err)
			}
		}
	}
	w.raw("}")
}

func (w *writer) prefabs(forms []form) {
	prefabs := systems.Prefabs(w.world)
	if len(prefabs) == 0 {
		return
	}
	w.raw(`  "prefabs": {`)
	for i, name := range slices.Sorted(maps.Keys(prefabs)) {
		if i > 0 {
			w.raw(",")
		}
		w.raw("\n    ")
		w.text(name)
		w.raw(": ")
		w.components(forms, fmt.Sprintf("prefab %q", name), func(typ *store.Type) unsafe.Pointer {
			return lastOfType(prefabs[name], typ.Type)
		})
	}
	w.raw("\n  },\n")
}

func warnOfPrefabChildren(w *ecs.World, file string) {
	prefabs, warn := systems.Prefabs(w), store.Of(w).Warn
	for _, name := range slices.Sorted(maps.Keys(prefabs)) {
		if warn != nil && lastOfType(prefabs[name], reflect.TypeFor[ecs.Child]()) != nil {
			warn(fmt.Errorf("%s: prefab %q is written without its children; define it again after spawning the scene", file, name))
		}
	}
}

func lastOfType(prefab ecs.Prefab, t reflect.Type) unsafe.Pointer {
	for _, component := range slices.Backward(prefab) {
		if nested, ok := component.(ecs.Prefab); ok {
			if p := lastOfType(nested, t); p != nil {
				return p
			}
		} else if reflect.TypeOf(component) == t {
			return addressable(reflect.ValueOf(component)).Addr().UnsafePointer()
		}
	}
	return nil
}

// entity writes a reference, under a name that no other entity has.
func (w *writer) entity(e ecs.Entity) {
	if !w.world.Alive(e) || e.IsVisual() {
		w.raw("null")
		return
	}
	name, ok := w.names[e]
	if !ok {
		own, named := ecs.Try[ecs.Name](w.world, e)
		name = string(own)
		if sharers := store.Of(w.world).Indexed(store.NameType, store.NameType.Key(unsafe.Pointer(&own))); !named || len(sharers) > 1 {
			for taken := true; taken; _, taken = w.world.Find(name) {
				name += fmt.Sprintf("#%d", store.Entity(e).Index())
			}
		}
		w.names[e] = name
	}
	w.text(name)
}
