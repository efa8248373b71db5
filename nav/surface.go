package nav

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/systems"
)

// Surface asks for a navigation mesh of the world's static colliders, for agents of one size. The mesh is baked when setup
// ends, or on the tick that the Surface appears, and follows every later change. Its entity's Transform plays no part.
//
// Start from [NewSurface]. A literal with no Settings gets the default ones.
type Surface struct {
	navmesh.Settings
	// Mask is the layers of the colliders that are baked. Zero means all.
	Mask uint32
	// Baked is the path of a file from takt nav --bake, or empty. It only saves time: what is out of date is baked again.
	Baked string `scene:"path"`

	mesh navmesh.Mesh
}

// NewSurface returns a surface for people: 0.4 m in radius and 1.8 m tall, who climb steps of 0.3 m and slopes of 45°.
func NewSurface() Surface { return Surface{Settings: navmesh.DefaultSettings()} }

// SetDefaults gives what a scene file's surface starts from.
func (s *Surface) SetDefaults() { *s = NewSurface() }

// Mesh returns the mesh as of the last bake. It is part of the state, so it rolls back and is saved.
func (s Surface) Mesh() navmesh.Mesh { return s.mesh }

func (s *Surface) settings() navmesh.Settings { return cmp.Or(s.Settings, navmesh.DefaultSettings()) }

const (
	// tilesPerTick is how many tiles a change may bake in a tick. Four cover a door on the corner of one.
	tilesPerTick = 4
	// MaxSurfaces is the most surfaces in a world.
	MaxSurfaces = 16
)

var (
	surfaces   = ecs.NewQuery1(ecs.Read[Surface]())
	tilesBaked = profile.NewCounter("nav tiles baked")
)

// A baker is the cached builder of one surface. The builder is nil if the settings are refused.
type baker struct {
	surface  ecs.Entity
	settings navmesh.Settings
	mask     uint32
	builder  *navmesh.Builder
	// checked is the hash of the last mesh whose faults were reported.
	checked uint64
	// stored is what the file called path holds.
	path   string
	stored navmesh.Mesh
}

func bake(w *ecs.World) {
	l := ext.Cache[level](w)
	if surfaces.Count(w) == 0 {
		if l.bakers != nil {
			*l = level{}
		}
		return
	}
	l.follow(w, l.matchBakers(w))
	baked := 0
	for _, b := range l.bakers {
		baked += b.update(w)
	}
	w.Profiler().Set(tilesBaked, int64(baked))
}

// matchBakers gives each surface a baker, and reports whether any is new.
func (l *level) matchBakers(w *ecs.World) (added bool) {
	before := append(l.spare[:0], l.bakers...)
	l.bakers = l.bakers[:0]
	surfaces.Each(w, func(e ecs.Entity, s *Surface) {
		if e.IsVisual() {
			return
		}
		if len(l.bakers) == MaxSurfaces {
			ext.Warnf(w, "%s: nav.surface: a world may have %d, so this one is not baked", ext.Label(w, e), MaxSurfaces)
			return
		}
		settings := s.settings()
		if i := slices.IndexFunc(before, func(b *baker) bool { return b.surface == e && b.settings == settings && b.mask == s.Mask }); i >= 0 {
			l.bakers = append(l.bakers, before[i])
			return
		}
		builder, err := navmesh.NewBuilder(settings)
		if err != nil {
			ext.Warnf(w, "%s: nav.surface: %v", ext.Label(w, e), err)
		}
		l.bakers, added = append(l.bakers, &baker{surface: e, settings: settings, mask: s.Mask, builder: builder}), added || err == nil
	})
	clear(before)
	l.spare = before
	return added
}

// update brings a surface's mesh up to date, and returns how many tiles that took.
func (b *baker) update(w *ecs.World) int {
	if b.builder == nil {
		return 0
	}
	surface := ecs.Get[Surface](w, b.surface)
	earlier, stored := surface.mesh, false
	b.builder.Workers, b.builder.Budget = w.Workers(), tilesPerTick //takt:allow no result depends on it
	if earlier.Polygons() == 0 && surface.Baked != "" {
		if b.path != surface.Baked {
			// A first bake has no budget, so it gives the same mesh whatever the file holds.
			b.path, b.stored = surface.Baked, b.read(w, surface.Baked) //takt:allow the file only saves time
		}
		if b.stored.Polygons() > 0 {
			earlier, stored, b.builder.Budget = b.stored, true, 0
		}
	}
	mesh, err := b.builder.Build(earlier)
	if err != nil {
		b.warn(w, "%v", err)
		return 0
	}
	if mesh.ContentHash() != surface.mesh.ContentHash() {
		ecs.Mut[Surface](w, b.surface).mesh = mesh
	}
	baked, pending := b.builder.Progress()
	if mesh.Polygons() > 0 {
		b.stored = navmesh.Mesh{}
	}
	if stored && baked > 0 {
		b.warn(w, "%s is out of date, so %d of its tiles were baked again: renew it with takt nav --bake", surface.Baked, baked)
	}
	if pending == 0 && b.checked != mesh.ContentHash() && ext.InTick(w) {
		b.checked = mesh.ContentHash()
		b.check(w, mesh)
	}
	return baked
}

func (b *baker) warn(w *ecs.World, format string, args ...any) {
	ext.Warnf(w, "%s: nav.surface: %s", ext.Label(w, b.surface), fmt.Sprintf(format, args...))
}

func (b *baker) read(w *ecs.World, path string) (mesh navmesh.Mesh) {
	data, err := fs.ReadFile(systems.Assets(w).FS(), path)
	if err == nil {
		err = mesh.UnmarshalBinary(data)
	}
	if err != nil {
		b.warn(w, "baked: %s: %v; the level is baked now", path, err)
	}
	return mesh
}

func (b *baker) check(w *ecs.World, mesh navmesh.Mesh) {
	if mesh.Polygons() == 0 {
		b.warn(w, "%s", noGround(mesh.Settings()))
		return
	}
	for link := range mesh.LooseLinks() {
		ext.Warnf(w, "%s: nav.link: an end is not on the mesh of %s, so the link is unused there", ext.Label(w, ecs.Entity(link)), ext.Label(w, b.surface))
	}
}

func noGround(s navmesh.Settings) string {
	return fmt.Sprintf("there is no ground to walk on: it needs a static collider that faces up, over %.2g m wide, "+
		"no steeper than %.2g rad, and with %.2g m of headroom", float64(2*s.Radius)+float64(4*s.CellSize), s.MaxSlope, s.Height)
}

// Query returns the world's query, set to a surface's mesh and to a filter that allows all. With 0 it takes the surface of
// the smallest agents. It is for one system at a time: in a parallel loop, give each worker a [navmesh.Query] of its own.
func Query(w *ecs.World, surface ecs.Entity) *navmesh.Query {
	q := ext.Cache[navmesh.Query](w)
	q.Mesh, q.Filter, q.Reach = navmesh.Mesh{}, navmesh.Filter{}, 0
	if surface != 0 {
		s, _ := ecs.Try[Surface](w, surface)
		q.Mesh = s.mesh
		return q
	}
	surfaces.Each(w, func(_ ecs.Entity, s *Surface) {
		if q.Mesh.Polygons() == 0 || s.mesh.Polygons() > 0 && s.mesh.Settings().Radius < q.Mesh.Settings().Radius {
			q.Mesh = s.mesh
		}
	})
	return q
}
