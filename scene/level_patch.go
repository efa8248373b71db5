package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/internal/stock/prefab"
	"github.com/takt3d/takt/systems"
)

var levelsWithOrigin = ecs.NewQuery2(ecs.Read[levelFile](), ecs.Read[levelOrigin]())

// patchLevels has the levels of a save that was just loaded follow their files, and returns those that had changed.
func patchLevels(w *ecs.World) (files []string) {
	s := store.Of(w)
	// Presentation that a frame sets is left out of snapshots and saves, and what a file gives must not be.
	defer func(phase store.Phase) { s.Phase = phase }(s.Phase)
	s.Phase = store.Outside

	type held struct {
		level   ecs.Entity
		file    string
		depth   int
		unmoved bool
	}
	var levels []held
	levelsWithOrigin.Each(w, func(e ecs.Entity, file *levelFile, origin *levelOrigin) {
		if file.Path == "" || !origin.Given.known {
			return
		}
		h := held{level: e, file: file.Path, unmoved: systems.WorldTransform(w, e) == origin.Place}
		for outer := levelOf(w, e); outer != 0; outer = levelOf(w, outer) {
			h.depth++
		}
		levels = append(levels, h)
	})
	// An outer level may move or remove an inner one.
	slices.SortStableFunc(levels, func(a, b held) int { return cmp.Compare(a.depth, b.depth) })
	for _, h := range levels {
		if !ecs.Has[levelOrigin](w, h.level) {
			continue
		}
		source, err := store.Local[levelLoader](s).readSource(w, h.level, h.file)
		if err != nil {
			if s.Warn != nil {
				s.Warn(fmt.Errorf("the level stays as it was saved: %w", err))
			}
			continue
		}
		origin := ecs.Get[levelOrigin](w, h.level)
		source.place, source.tick = origin.Place, origin.Tick
		if h.unmoved {
			source.place = systems.WorldTransform(w, h.level)
		}
		if patchLevel(w, source, &origin.Given) && !slices.Contains(files, h.file) {
			files = append(files, h.file)
		}
	}
	if len(files) > 0 && ecs.HasResource[systems.PhysicsSettings](w) {
		systems.SyncPhysics(w) // outside a tick a kinematic body jumps, and sweeps nothing aside
	}
	return files
}

// patchLevel merges three versions of a level: what the file gave, what it gives now, and what play has made of it.
func patchLevel(w *ecs.World, source *levelSource, old *given) (changed bool) {
	entities := make([]ecs.Entity, len(source.index.Items))
	if len(entities) == len(old.items)-1 {
		for i := range entities {
			entities[i] = old.items[1+i].entity
		}
		if same := source.describe(entities); sameItems(old, &same) {
			return prefab.Patch(w, source.level, source.readPrefabs(entities))
		}
	}

	// References need ids before there is a match, and names give nearly all of them.
	byName := map[uint32]ecs.Entity{}
	for _, it := range old.items {
		byName[it.name] = it.entity
	}
	for i, it := range source.describe(entities).items[1:] {
		entities[i] = cmp.Or(byName[it.name], source.level)
	}
	draft := source.describe(entities)
	m := merger{w: w, old: old, olds: matchItems(w, old, &draft), moved: map[ecs.Entity]bool{}}
	for i, from := range m.olds[1:] {
		if from >= 0 {
			entities[i] = old.items[from].entity
		} else {
			entities[i] = w.Spawn()
		}
	}
	var record recorder
	m.noteMoved()
	source.each(entities, func(item int, e ecs.Entity, p *codec.Parts) {
		record.add(e, p.List)
		m.mergeItem(m.olds[item], e, p)
	})
	m.setParents()
	m.removeRest()
	prefab.Patch(w, source.level, source.readPrefabs(entities))
	ecs.Set(w, source.level, levelOrigin{source.place, source.tick, record.finish()})
	return true
}

func sameItems(a, b *given) bool {
	nothing := func(*layout) bool { return false }
	for i := range a.items {
		if a.signature(i, nothing) != b.signature(i, nothing) {
			return false
		}
	}
	return true
}
