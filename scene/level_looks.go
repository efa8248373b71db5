package scene

import (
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
			r := s.reader(make([]ecs.Entity, len(s.index.Items)))
			looks = append(looks, look{res.typ, r.resource(res).Addr().UnsafePointer()})
		}
	}
	return looks
}

// coverLooks puts by the game's own values of the looks that a file is about to set.
func (l *levelLoader) coverLooks(w *ecs.World, file string) {
	for _, next := range l.looksOf(file) {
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
			setLooks(w, l.looksOf(level.file))
		}
	}
	l.shown, l.restores = append(l.shown[:0], l.held...), s.Restores()
}

// heldLevel is a level and the file that it holds.
type heldLevel struct {
	entity ecs.Entity
	file   string
}

func (l *levelLoader) listHeld(w *ecs.World) {
	l.held = l.held[:0]
	allLevels.Each(w, func(e ecs.Entity, level *Level) {
		if file := heldFile(w, e, level); file != "" && !isModel(file) {
			l.held = append(l.held, heldLevel{e, file})
		}
	})
}

func (l *levelLoader) looksOf(file string) []look {
	if _, known := l.looks[file]; !known {
		s, _ := l.readScene(file) // a fault was reported when the level was loaded
		l.looks[file] = s.looks()
	}
	return l.looks[file]
}
