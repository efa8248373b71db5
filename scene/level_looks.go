package scene

import (
	"path"
	"slices"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/store"
)

// A look is a presentation resource that a level's file sets, such as the environment.
type look struct {
	typ   *store.Type
	value unsafe.Pointer
}

func (s *Scene) looks() (looks []look) {
	if s == nil {
		return nil
	}
	for _, res := range s.resources {
		if res.typ.Visual {
			r := s.reader(make([]ecs.Entity, len(s.entities)))
			looks = append(looks, look{res.typ, r.resource(res).Addr().UnsafePointer()})
		}
	}
	return looks
}

// followLooks gives levels that a load, a seek or a rollback brought their looks, which are no part of the state.
func followLooks(w *ecs.World) {
	s := store.Of(w)
	l := store.Local[levelLoader](s)
	if l.listHeld(w); l.restores != s.Restores() && !slices.Equal(l.held, l.shown) {
		for _, level := range l.held {
			for _, look := range l.partsOf(level.file).looks {
				look.typ.Copy(s.AddResource(look.typ, false), look.value, 1)
			}
		}
	}
	l.shown, l.restores = append(l.shown[:0], l.held...), s.Restores()
}

// levelParts is what is kept of a level's file, to bring back what the state does not hold.
type levelParts struct {
	withPrefabs *Scene // nil if it has none
	looks       []look
}

func (l *levelLoader) remember(file string, s *Scene) {
	parts := levelParts{looks: s.looks()}
	if s != nil && len(s.prefabs) > 0 {
		parts.withPrefabs = s
	}
	l.parts[file] = parts
}

func (l *levelLoader) partsOf(file string) levelParts {
	if _, known := l.parts[file]; !known {
		s, _ := Read(l.root, path.Clean(file)) // a fault was reported when the level was loaded
		l.remember(file, s)
	}
	return l.parts[file]
}
