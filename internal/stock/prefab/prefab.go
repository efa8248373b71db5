// Package prefab keeps the prefabs that spawners name. Those from setup are part of the program. Those from a level
// or a tick are part of the state, so they follow a rollback and come back with a save.
package prefab

import (
	"maps"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// program is no part of the state.
type program struct {
	byName  map[string]ecs.Prefab
	levelOf func(*ecs.World, ecs.Entity) ecs.Entity
}

// table is the resource that holds the definitions made in play.
type table struct{ Defined definitions }

type definition struct {
	name       string
	level      ecs.Entity // 0 if the game defined it
	left       bool       // its level has moved on to another file
	components ecs.Prefab
	lost       []string // types in a save that this program does not know
}

func init() { ecs.Register[table]() }

func programOf(w *ecs.World) *program { return store.Local[program](store.Of(w)) }

func defined(w *ecs.World) []definition {
	if !ecs.HasResource[table](w) {
		return nil
	}
	return ecs.Resource[table](w).Defined.list
}

// SetLevelOf says how to find the level that a spawner belongs to.
func SetLevelOf(w *ecs.World, levelOf func(*ecs.World, ecs.Entity) ecs.Entity) {
	programOf(w).levelOf = levelOf
}

// DefineInProgram names a prefab outside the state. Every run of the program must do the same.
func DefineInProgram(w *ecs.World, name string, components ecs.Prefab) {
	p := programOf(w)
	if p.byName == nil {
		p.byName = map[string]ecs.Prefab{}
	}
	p.byName[name] = components
	hides := func(d definition) bool { return d.name == name && d.level == 0 }
	if list := defined(w); slices.ContainsFunc(list, hides) {
		ecs.SetResource(w, table{newDefinitions(slices.DeleteFunc(slices.Clone(list), hides))})
	}
}

// DefineInState names prefabs in the state, for a level or with 0 for the game. They are all that the level now has.
func DefineInState(w *ecs.World, level ecs.Entity, prefabs map[string]ecs.Prefab) {
	var list []definition
	for _, d := range defined(w) {
		d.left = d.left || level != 0 && d.level == level
		if _, again := prefabs[d.name]; !again || d.level != level && !d.hasGone(w) {
			list = append(list, d)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(prefabs)) {
		list = append(list, definition{name: name, level: level, components: clone(w, prefabs[name])})
	}
	if len(list) > 0 {
		ecs.SetResource(w, table{newDefinitions(list)})
	}
}

// Patch is [DefineInState] for a level whose file may have been edited. It reports whether the simulation's part of
// the prefabs has changed, and unless it has, leaves the hash of the state as it is.
func Patch(w *ecs.World, level ecs.Entity, prefabs map[string]ecs.Prefab) (changed bool) {
	list, kept := slices.Clone(defined(w)), 0
	for i, d := range list {
		if d.level != level || d.left {
			continue
		}
		kept++
		next := prefabs[d.name]
		changed = changed || next == nil || hashOf(next) != hashOf(d.components)
		list[i].components, list[i].lost = clone(w, next), nil
	}
	if changed || kept != len(prefabs) {
		DefineInState(w, level, prefabs)
		return true
	}
	if kept > 0 {
		ecs.SetResource(w, table{newDefinitions(list)})
	}
	return false
}

func (d *definition) hasGone(w *ecs.World) bool { return d.left || d.level != 0 && !w.Alive(d.level) }

// Find returns what a name means to a spawner, which may be 0, and the types that a save held for it in vain. The first
// of these wins: the spawner's own level's; the latest from a tick or another level in the world; setup's; and the
// latest from a level that has gone.
func Find(w *ecs.World, spawner ecs.Entity, name string) (components ecs.Prefab, lost []string, ok bool) {
	p, list := programOf(w), defined(w)
	var home ecs.Entity
	if spawner != 0 && p.levelOf != nil && len(list) > 0 {
		home = p.levelOf(w, spawner)
	}
	var present, gone *definition
	for i := range list {
		switch d := &list[i]; {
		case d.name != name:
		case d.hasGone(w):
			gone = d
		case home != 0 && d.level == home:
			return d.components, d.lost, true
		default:
			present = d
		}
	}
	if present != nil {
		return present.components, present.lost, true
	}
	if components, ok = p.byName[name]; ok || gone == nil {
		return components, nil, ok
	}
	return gone.components, gone.lost, true
}

// All returns what each name means to a spawner that is in no level.
func All(w *ecs.World) map[string]ecs.Prefab {
	all := map[string]ecs.Prefab{}
	maps.Copy(all, programOf(w).byName)
	for _, d := range defined(w) {
		components, _, _ := Find(w, 0, d.name)
		all[d.name] = clone(w, components)
	}
	return all
}

// Named is one entry of [All].
func Named(w *ecs.World, name string) (ecs.Prefab, bool) {
	components, _, ok := Find(w, 0, name)
	return clone(w, components), ok
}
