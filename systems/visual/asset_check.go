package visual

import (
	"io/fs"
	"path"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/internal/library"
)

// assetCheck reports mistyped paths in a headless game, which draws nothing and so loads nothing that is only shown.
type assetCheck struct {
	mark    uint64
	checked map[string]bool
}

func checkAssetPaths(w *ecs.World) {
	if !ecs.Resource[display.Screen](w).Headless {
		return
	}
	s := store.Of(w)
	c := store.Local[assetCheck](s)
	since := c.mark
	c.mark = s.Mark()
	eachWrittenValue(s, since, func(e store.Entity, m *Model) {
		if m.Asset == nil {
			checkAsset(w, e, "model.path", m.Path, assets.LoadModel)
		}
	})
	eachWrittenValue(s, since, func(e store.Entity, m *Material) {
		checkAsset(w, e, "material.texture", m.Texture, assets.LoadImage)
		checkAsset(w, e, "material.normalMap", m.NormalMap, assets.LoadImage)
		checkAsset(w, e, "material.shader", m.Shader, assets.LoadShader)
	})
	eachWrittenValue(s, since, func(e store.Entity, lod *LOD) {
		for _, level := range lod.Levels {
			if level.Asset == nil {
				checkAsset(w, e, "lod.levels.model", level.Model, assets.LoadModel)
			}
		}
	})
	eachWrittenValue(s, since, func(e store.Entity, emitter *Emitter) {
		checkAsset(w, e, "emitter.texture", emitter.Texture, assets.LoadImage)
	})
	eachWrittenValue(s, since, func(e store.Entity, d *Decal) { checkAsset(w, e, "visual.decal.texture", d.Texture, assets.LoadImage) })
	eachWrittenValue(s, since, func(e store.Entity, t *Trail) { checkAsset(w, e, "visual.trail.texture", t.Texture, assets.LoadImage) })
	if ecs.HasResource[Environment](w) {
		checkAsset(w, 0, "environment.map", ecs.Resource[Environment](w).Map, assets.LoadImage)
	}
}

func eachWrittenValue[T any](s *store.World, since uint64, visit func(store.Entity, *T)) {
	typ := store.TypeOf[T]()
	column, entities := s.Presented(typ)
	eachRowWritten(column, entities, since, func(e store.Entity) { visit(e, (*T)(s.Raw(e, typ))) })
}

// checkAsset warns, once for each path, of a file that is not there. It does not read one that is.
func checkAsset[T any](w *ecs.World, e store.Entity, field, file string, load func(fs.FS, string) (*T, error)) {
	if file == "" {
		return
	}
	c, root := store.Local[assetCheck](store.Of(w)), library.Of(w).Store.FS()
	if c.checked[file] {
		return
	}
	if c.checked == nil {
		c.checked = map[string]bool{}
	}
	c.checked[file] = true
	if info, err := fs.Stat(root, path.Clean(file)); err == nil && !info.IsDir() {
		return
	}
	// The loader has the last word on how a path may be spelled, and gives the message that a window would.
	if _, err := load(root, file); err != nil {
		if e != 0 {
			field = store.Of(w).Label(e) + ": " + field
		}
		ext.Warnf(w, "%s: %w", field, err)
	}
}
