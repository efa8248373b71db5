package visual

import (
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/internal/history"
)

// stillness is what a game that draws on demand knew on its previous frame.
type stillness struct {
	time           float64
	restores, step uint64
}

// askForRedraw notices what only drawing would otherwise find to have changed.
func askForRedraw(w *ecs.World) {
	s, f, screen := store.Of(w), renderablesOf(w), ecs.Resource[display.Screen](w)
	last, now := store.Local[stillness](s), stillness{w.Time(), s.Restores(), history.Of(w).Step()}
	changed := now.restores != last.restores || len(f.queue) > 0 || now.time != last.time && (history.Of(w).MovedSince(last.step) || emitting(s))
	*last, screen.Redraw = now, screen.Redraw || changed || f.appearanceWritten() || uiBusy(s)
}

func emitting(s *store.World) bool {
	column, entities := s.Presented(emitterType)
	for i, e := range store.Rows[Emitter](column) {
		if e.Rate > 0 && !visibilityOf(s, entities[i]).Hidden {
			return true
		}
	}
	return false
}

var drawnTypes = slices.Concat([]*store.Type{emitterType, particlesType, decalType, barType, labelType, lightType}, inheritedTypes, appearanceTypes)

// appearanceWritten reports whether anything drawn may have been given another look since it last was.
func (f *renderables) appearanceWritten() bool {
	for _, typ := range drawnTypes {
		if column, _ := f.world.Presented(typ); column.WrittenSince(f.mark) {
			return true
		}
	}
	return false
}
