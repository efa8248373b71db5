package systems

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// stillness is what a game that draws on demand knew on its previous frame.
type stillness struct {
	time           float64
	restores, step uint64
}

// askForRedraw notices what only drawing would otherwise find to have changed.
func askForRedraw(w *ecs.World) {
	s, f, screen := store.Of(w), figuresOf(w), ecs.Resource[Screen](w)
	last, now := store.Local[stillness](s), stillness{w.Time(), s.Restores(), historyOf(w).step}
	changed := now.restores != last.restores || len(f.queue) > 0 || now.time != last.time && (historyOf(w).movedSince(last.step) || emitting(s))
	*last, screen.Redraw = now, screen.Redraw || changed || f.looksWritten()
}

func emitting(s *store.World) bool {
	column, entities := s.Looks(emitterType)
	for i, e := range store.Rows[Emitter](column) {
		if e.Rate > 0 && !visibilityOf(s, entities[i]).Hidden {
			return true
		}
	}
	return false
}

var drawnTypes = append([]*store.Type{visibilityType, emitterType, lightType}, appearanceTypes...)

// looksWritten reports whether anything drawn may have been given another look since it last was.
func (f *figures) looksWritten() bool {
	for _, typ := range drawnTypes {
		if column, _ := f.world.Looks(typ); column.WrittenSince(f.mark) {
			return true
		}
	}
	return false
}
