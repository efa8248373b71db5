package systems

import (
	"maps"
	"math"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
)

// Lifetime is a component that despawns its entity when Seconds have run out: of
// ticks, or for a visual entity, of frames.
type Lifetime struct {
	Seconds float64 `scene:"short,keep"`
}

var (
	mortal       = ecs.NewQuery1(ecs.Write[Lifetime]())
	lifetimeType = store.TypeOf[Lifetime]()
	mortalTables = store.NewQuery([]store.Term{{Type: lifetimeType, Access: store.With}})
)

func expireLifetimes(w *ecs.World) {
	dt := w.Dt()
	mortal.Each(w, func(e ecs.Entity, life *Lifetime) {
		if life.Seconds -= dt; life.Seconds < dt/2 { // the nearest tick
			w.Defer().Despawn(e)
		}
	})
}

// Spawner is a component that spawns a prefab at its entity's pose, again and again.
// It spawns nothing once an entity that the prefab is related to, such as its parent, has gone.
type Spawner struct {
	// Prefab is a name given to [DefinePrefab], or a key of a scene file's "prefabs".
	Prefab string
	// Rate is how many to spawn each second; 0 pauses.
	Rate float64
	// Spread is the size of the box, about the spawner, in which they appear.
	Spread geom.Vec3
	// Limit, unless 0, is the most that it ever spawns.
	Limit int

	// Spawned counts what it has spawned, and Owed is the fraction of the next.
	Spawned int
	Owed    float64
}

// Spawned is the event that a [Spawner] sends for each new entity, so that a
// system can give it a velocity or a colour.
type Spawned struct{ Entity, Spawner ecs.Entity }

// maxSpawnsPerTick keeps a mistyped rate from freezing the game.
const maxSpawnsPerTick = 4096

type prefabs struct {
	byName map[string]ecs.Prefab
	due    []ecs.Entity
}

// DefinePrefab names a prefab for spawners. Call it in setup: the name is state,
// and what it stands for is part of the program.
func DefinePrefab(w *ecs.World, name string, components ...any) {
	p := store.Local[prefabs](store.Of(w))
	if p.byName == nil {
		p.byName = map[string]ecs.Prefab{}
	}
	p.byName[name] = ecs.Prefab{At(0, 0, 0), ecs.Prefab(components)}
}

// Prefabs returns the prefabs that have been defined, by name.
func Prefabs(w *ecs.World) map[string]ecs.Prefab {
	return maps.Clone(store.Local[prefabs](store.Of(w)).byName)
}

var spawners = ecs.NewQuery1(ecs.Write[Spawner]())

func init() { ecs.Register[Spawned]() }

func runSpawners(w *ecs.World) {
	p, dt := store.Local[prefabs](store.Of(w)), w.Dt()
	p.due = p.due[:0]
	spawners.Each(w, func(e ecs.Entity, s *Spawner) {
		if s.Rate > 0 {
			s.Owed = min(s.Owed+float64(s.Rate*dt), maxSpawnsPerTick)
		}
		for ; s.Owed > 1-1e-9 && (s.Limit == 0 || s.Spawned < s.Limit); s.Owed, s.Spawned = s.Owed-1, s.Spawned+1 {
			p.due = append(p.due, e)
		}
		s.Owed = math.Mod(s.Owed, 1)
	})
	for _, e := range p.due {
		if s, ok := ecs.Try[Spawner](w, e); ok {
			p.spawn(w, e, &s)
		}
	}
}

func (p *prefabs) spawn(w *ecs.World, spawner ecs.Entity, s *Spawner) {
	prefab, ok := p.byName[s.Prefab]
	if !ok {
		store.Of(w).Fail("the Spawner of %s names the prefab %q; define it with systems.DefinePrefab in setup",
			store.Of(w).Label(store.Entity(spawner)), s.Prefab)
	}
	if lostATarget(w, prefab) {
		return
	}
	r, place := w.Rand(), WorldTransform(w, spawner)
	place.Position = place.Apply(geom.V(r.Range(-0.5, 0.5), r.Range(-0.5, 0.5), r.Range(-0.5, 0.5)).Mul(s.Spread))
	place.Scale = unitScale
	if !place.isFinite() {
		warnNotFinite(w, spawner, "it spawns nothing")
		return
	}
	e := w.Spawn(prefab...)
	if w.Alive(e) {
		ecs.Set(w, e, place.Mul(ecs.Get[Transform](w, e)))
		ecs.Send(w, Spawned{e, spawner})
	}
}

func lostATarget(w *ecs.World, components []any) bool {
	return slices.ContainsFunc(components, func(component any) bool {
		switch c := component.(type) {
		case ecs.Prefab:
			return lostATarget(w, c)
		case ecs.Child:
			return lostATarget(w, c)
		case ecs.Relater:
			return !w.Alive(c.Target())
		}
		return false
	})
}

// expireVisualLifetimes counts in frames' time, since ticks never see visual entities.
func expireVisualLifetimes(w *ecs.World) {
	s := store.Of(w)
	for _, table := range s.Matching(mortalTables) {
		if !table.Visual {
			continue
		}
		column := table.Column(lifetimeType)
		for row, e := range table.Entities() {
			life := &store.Rows[Lifetime](column)[row]
			if column.Touch(row, s.Now()); life.Seconds <= 0 {
				w.Defer().Despawn(ecs.Entity(e))
			}
			life.Seconds -= w.Dt()
		}
	}
}
