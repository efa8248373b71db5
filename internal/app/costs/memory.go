package costs

import (
	"path"
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/ranking"
	"github.com/takt3d/takt/internal/base/footprint"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems"
)

const kib = 1024.0

// memory is KiB by name.
type memory struct {
	assets, components sums
	// holders has each byte once, under what would be to blame if it grew: a kind of asset, a resource,
	// the slices in a component, or a kind of entity.
	holders sums
	heap    float64
}

// LookAtMemory runs the collector, and measures the world and its assets.
func (l *Ledger) LookAtMemory(w *ecs.World) {
	l.latest = memory{}
	l.latest.addAssets(w)
	l.latest.addWorld(store.Of(w))
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	l.latest.heap = float64(stats.HeapAlloc) / kib
	if l.first.heap == 0 {
		l.first = l.latest
	}
}

func (m *memory) addAssets(w *ecs.World) {
	add := func(name, kind string, bytes int64) {
		m.assets.add(name, float64(bytes)/kib)
		m.holders.add(kind, float64(bytes)/kib, 1)
	}
	for file, bytes := range systems.Assets(w).Sizes() {
		add(file, "assets "+path.Join(path.Dir(file), "*"+path.Ext(file)), bytes)
	}
	meter := footprint.Meter{Pointers: true}
	measure := func(what string, asset any) {
		if bytes := meter.Behind(reflect.ValueOf(asset)); bytes > 0 {
			add(what+" made in code", what+" made in code", bytes)
		}
	}
	meshes.Each(w, func(_ ecs.Entity, mesh *systems.Mesh) { measure("meshes", mesh.Asset) })
	models.Each(w, func(_ ecs.Entity, model *systems.Model) { measure("models", model.Asset) })
	materials.Each(w, func(_ ecs.Entity, material *systems.Material) {
		if material.Asset == nil {
			return
		}
		for _, texture := range material.Asset.Textures() {
			if isFromCode(texture.Image) {
				measure("images", texture.Image)
			}
		}
	})
}

// isFromCode goes by the name, which a file's image has from its path.
func isFromCode(m *assets.Image) bool { return m != nil && !strings.Contains(m.Name, ".") }

func (m *memory) addWorld(s *store.World) {
	var meter footprint.Meter
	type total struct{ count, behind int64 }
	totals := map[*store.Type]*total{}
	for _, table := range s.Tables() {
		own := int64(0)
		visit := func(typ *store.Type, value unsafe.Pointer) {
			if totals[typ] == nil {
				totals[typ] = new(total)
			}
			t := totals[typ]
			t.count, own = t.count+1, own+int64(typ.Size)
			if !typ.Flat {
				t.behind += meter.Behind(reflect.NewAt(typ.Type, value).Elem())
			}
		}
		for _, e := range table.Entities() {
			s.Components(e, visit)
		}
		m.holders.add(kindOf(table), float64(own)/kib, float64(table.Len()))
	}
	for typ, t := range totals {
		m.components.add(typ.Name, float64(t.count*int64(typ.Size)+t.behind)/kib, float64(t.count))
		m.holders.add("slices, maps and strings in "+typ.Name, float64(t.behind)/kib)
	}
	for _, typ := range store.Types() {
		if value := s.PeekResource(typ); value != nil {
			size := float64(int64(typ.Size)+meter.Behind(reflect.NewAt(typ.Type, value).Elem())) / kib
			m.components.add("resource "+typ.Name, size, 1)
			m.holders.add("resource "+typ.Name, size)
		}
	}
}

func kindOf(table *store.Table) string {
	var names []string
	for i := range table.Columns {
		names = append(names, table.Columns[i].Type.Type.Name())
	}
	kind := "entities with "
	if table.Visual {
		kind = "visual " + kind
	}
	if len(names) == 0 {
		return kind + "only presentation"
	}
	return kind + strings.Join(names, ", ")
}

// growthSince lists what has grown. What the engine cannot see into comes last, whatever its size,
// since a leak that is named grows that too.
func (m *memory) growthSince(first *memory) ranking.Table {
	var grown sums
	rest := m.heap - first.heap
	for name, now := range m.holders {
		if then := first.holders[name]; now[0] > then[0] {
			grown.add(name, now[0]-then[0], now[1]-then[1])
			rest -= now[0] - then[0]
		}
	}
	t := grown.table(Growth, 1, "KiB", "count")
	if rest > 0 {
		t.Rows = append(t.Rows, ranking.Row{Name: "the rest of the heap", Values: []float64{rest, 0}})
	}
	return t
}
