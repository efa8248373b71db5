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
	"github.com/takt3d/takt/internal/stock/codec"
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
		out := &writer{codec.Writer{World: w, Names: map[ecs.Entity]string{}, RelPath: relPath}}
		// The first pass finds which entities are referred to, and so need a name.
		for _, dst := range []io.Writer{io.Discard, file} {
			out.Writer.Writer = bufio.NewWriter(dst)
			out.scene(codec.Components())
			if out.Err != nil {
				return out.Err
			}
		}
		return out.Flush()
	})
}

// writer writes a whole file.
type writer struct{ codec.Writer }

func (w *writer) scene(forms []codec.Form) {
	world := store.Of(w.World)
	w.Raw(fmt.Sprintf("{\n  \"version\": %d,\n  \"tickRate\": %d,\n", Version, w.World.TickRate()))
	for _, f := range codec.Settings() {
		if p := world.PeekResource(f.Type); p != nil {
			w.Raw(fmt.Sprintf("  %q: ", f.Key))
			w.Value(f.Type.At(p))
			w.Raw(",\n")
		}
	}
	resources := slices.DeleteFunc(codec.Resources(forms), func(f codec.Form) bool {
		return f.Type.Visual || world.PeekResource(f.Type) == nil
	})
	if len(resources) > 0 {
		w.Raw(`  "resources": `)
		w.components(resources, "the resources", world.PeekResource)
		w.Raw(",\n")
	}
	w.prefabs(forms)
	w.Raw(`  "entities": [`)
	for i, e := range world.Entities(0) {
		if i > 0 {
			w.Raw(",")
		}
		w.Raw("\n    ")
		w.components(forms, world.Label(e), func(typ *store.Type) unsafe.Pointer {
			if name, referred := w.Names[ecs.Entity(e)]; referred && typ == store.NameType {
				return unsafe.Pointer(&name)
			}
			return world.Raw(e, typ)
		})
	}
	w.Raw("\n  ]\n}\n")
}

func (w *writer) components(forms []codec.Form, owner string, get func(*store.Type) unsafe.Pointer) {
	w.Raw("{")
	m := codec.Members{Writer: &w.Writer}
	for _, f := range forms {
		if p := get(f.Type); p != nil && w.Err == nil {
			m.Key(f.Key)
			w.Value(f.Type.At(p))
			if w.Err != nil {
				w.Err = fmt.Errorf("%s: %s: %w", owner, f.Key, w.Err)
			}
		}
	}
	w.Raw("}")
}

func (w *writer) prefabs(forms []codec.Form) {
	prefabs := systems.Prefabs(w.World)
	if len(prefabs) == 0 {
		return
	}
	w.Raw(`  "prefabs": {`)
	for i, name := range slices.Sorted(maps.Keys(prefabs)) {
		if i > 0 {
			w.Raw(",")
		}
		w.Raw("\n    ")
		w.Text(name)
		w.Raw(": ")
		w.components(forms, fmt.Sprintf("prefab %q", name), func(typ *store.Type) unsafe.Pointer {
			return lastOfType(prefabs[name], typ.Type)
		})
	}
	w.Raw("\n  },\n")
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
			return codec.Addressable(reflect.ValueOf(component)).Addr().UnsafePointer()
		}
	}
	return nil
}
