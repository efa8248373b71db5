package spawn

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/prefab"
	"github.com/takt3d/takt/systems/internal/finite"
	"github.com/takt3d/takt/systems/transform"
)

// Spawner is a component that spawns a prefab at its entity's pose, again and again.
// It spawns nothing once an entity that the prefab is related to, such as its parent, has gone.
type Spawner struct {
	// Prefab is a name given to [DefinePrefab], or a key of a scene file's "prefabs".
	// A level's spawner looks in that level's file first.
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

// dueSpawns is scratch memory: a spawner for each entity that this tick spawns.
type dueSpawns struct{ due []ecs.Entity }

// DefinePrefab names a prefab for spawners. One from setup is part of the program, so a save
// gets its newest version. One from fixedUpdate is part of the state, as a level's are.
func DefinePrefab(w *ecs.World, name string, components ...any) {
	whole := ecs.Prefab{transform.At(0, 0, 0), ecs.Prefab(components)}
	if store.Of(w).Phase == store.Tick {
		prefab.DefineInState(w, 0, map[string]ecs.Prefab{name: whole})
	} else {
		prefab.DefineInProgram(w, name, whole)
	}
}

// Prefabs returns the prefabs that have been defined, by name.
func Prefabs(w *ecs.World) map[string]ecs.Prefab { return prefab.All(w) }

// PrefabNamed returns a copy of one prefab, such as a level's, to spawn from code. It panics if there is none of that name.
func PrefabNamed(w *ecs.World, name string) ecs.Prefab {
	components, ok := prefab.Named(w, name)
	if !ok {
		ext.Panicf(w, "there is no prefab %q; define it in a level or with systems.DefinePrefab, or use one of %.400q", name, slices.Sorted(maps.Keys(Prefabs(w))))
	}
	return components
}

var spawners = ecs.NewQuery1(ecs.Write[Spawner]())

func runSpawners(w *ecs.World) {
	p, dt := store.Local[dueSpawns](store.Of(w)), w.Dt()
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
			s.spawn(w, e)
		}
	}
}

func (s *Spawner) spawn(w *ecs.World, spawner ecs.Entity) {
	components, lost, ok := prefab.Find(w, spawner, s.Prefab)
	if !ok {
		store.Of(w).Fail("the Spawner of %s names the prefab %q; define it with systems.DefinePrefab in setup",
			store.Of(w).Label(store.Entity(spawner)), s.Prefab)
	}
	if len(lost) > 0 {
		ext.Warnf(w, "the saved prefab %q is spawned without %s, for which the game has no place", s.Prefab, strings.Join(lost, ", "))
	}
	if lostATarget(w, components) {
		return
	}
	r, place := w.Rand(), transform.WorldTransform(w, spawner)
	place.Position = place.Apply(geom.V(r.Range(-0.5, 0.5), r.Range(-0.5, 0.5), r.Range(-0.5, 0.5)).Mul(s.Spread))
	place.Scale = geom.V(1, 1, 1)
	if !place.IsFinite() {
		finite.Warn(w, spawner, "it spawns nothing")
		return
	}
	e := w.Spawn(components...)
	if w.Alive(e) {
		ecs.Set(w, e, place.Mul(ecs.Get[transform.Transform](w, e)))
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
