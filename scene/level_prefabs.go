package scene

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/internal/stock/prefab"
)

// levelOf returns the level that an entity is in, or 0.
func levelOf(w *ecs.World, e ecs.Entity) ecs.Entity {
	in, _ := ecs.Try[InLevel](w, e)
	return in.Target()
}

var levelsWithoutOrigin = ecs.NewQuery1(ecs.Read[Level](), ecs.Without[levelOrigin]())

// adoptLevels defines the prefabs of levels that came into the world already loaded: from a scene file, or from a save
// of revision 1, which holds no prefabs.
func adoptLevels(w *ecs.World) {
	levelsWithoutOrigin.Each(w, func(e ecs.Entity, level *Level) {
		file := heldFile(w, e, level)
		if file == "" {
			return
		}
		ecs.Set(w.Defer(), e, levelOrigin{})
		if isModel(file) {
			return
		}
		if s, err := store.Local[levelLoader](store.Of(w)).readScene(file); err == nil {
			prefab.DefineInState(w, e, s.readPrefabs(s.namedIn(w, e)))
		} else if warn := store.Of(w).Warn; warn != nil {
			warn(err)
		}
	})
}

// heldFile returns the file whose entities a level holds.
func heldFile(w *ecs.World, e ecs.Entity, level *Level) string {
	if file, known := ecs.Try[levelFile](w, e); known {
		return file.Path
	}
	return level.Loaded // it was saved in a scene file
}

// namedIn returns a level's entities by their place in the file, as far as their names tell.
func (s *Scene) namedIn(w *ecs.World, level ecs.Entity) []ecs.Entity {
	entities := make([]ecs.Entity, len(s.index.Items))
	for _, e := range ecs.Related[InLevel](w, level) {
		name, named := ecs.Try[ecs.Name](w, e)
		if i, ok := s.index.Names[string(name)]; named && ok && i != codec.Ambiguous && entities[i] == 0 {
			entities[i] = e
		}
	}
	return entities
}
