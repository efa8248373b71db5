package scene

import (
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// heldLevel is a level and the file that it holds.
type heldLevel struct {
	entity ecs.Entity
	file   string
}

func (l *levelLoader) listHeld(w *ecs.World) {
	l.held = l.held[:0]
	allLevels.Each(w, func(e ecs.Entity, level *Level) {
		file, known := ecs.Try[levelFile](w, e)
		if !known { // it was saved in a scene file
			file.Path = level.Loaded
		}
		if file.Path != "" && !isModel(file.Path) {
			l.held = append(l.held, heldLevel{e, file.Path})
		}
	})
}

// followPrefabs keeps the prefabs those of the levels in the world. Prefabs are no part of
// the state, so a save, a seek or a rollback brings a level's spawners without them.
func followPrefabs(w *ecs.World) {
	l := store.Local[levelLoader](store.Of(w))
	if l.listHeld(w); slices.Equal(l.held, l.defined) {
		return
	}
	l.defined = append(l.defined[:0], l.held...)
	for _, level := range l.held {
		if s := l.partsOf(level.file).withPrefabs; s != nil {
			s.definePrefabs(w, s.reader(s.namedIn(w, level.entity)))
		}
	}
}

// namedIn returns a level's entities by their place in the file, as far as their names tell.
func (s *Scene) namedIn(w *ecs.World, level ecs.Entity) []ecs.Entity {
	entities := make([]ecs.Entity, len(s.entities))
	for _, e := range ecs.Related[InLevel](w, level) {
		name, named := ecs.Try[ecs.Name](w, e)
		if i, ok := s.names[string(name)]; named && ok && i != ambiguous && entities[i] == 0 {
			entities[i] = e
		}
	}
	return entities
}
