package scene

import (
	"path"
	"slices"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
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

// coverLooks puts by the game's own values of the looks that a file is about to set.
func (l *levelLoader) coverLooks(w *ecs.World, file string) {
	for _, next := range l.partsOf(file).looks {
		if !slices.ContainsFunc(l.covered, func(own look) bool { return own.typ == next.typ }) {
			own := look{next.typ, next.typ.New()}
			own.typ.Copy(own.value, store.Of(w).AddResource(own.typ, false), 1)
			l.covered = append(l.covered, own)
		}
	}
}

func setLooks(w *ecs.World, looks []look) {
	for _, look := range looks {
		look.typ.Copy(store.Of(w).AddResource(look.typ, false), look.value, 1)
	}
}

// followLooks keeps the looks those of the levels in the world. They are no part of the state, so
// nothing else takes them away with a level, or brings them with a load, a seek or a rollback.
func followLooks(w *ecs.World) {
	s := store.Of(w)
	l := store.Local[levelLoader](s)
	l.listHeld(w)
	hasGone := func(level heldLevel) bool { return !slices.Contains(l.held, level) }
	if !slices.Equal(l.held, l.shown) && (l.restores != s.Restores() || slices.ContainsFunc(l.shown, hasGone)) {
		setLooks(w, l.covered)
		l.covered = nil
		for _, level := range l.held {
			l.coverLooks(w, level.file)
			setLooks(w, l.partsOf(level.file).looks)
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
