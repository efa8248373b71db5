package spawn

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// Lifetime is a component that despawns its entity when Seconds have run out: of
// ticks, or for a visual entity, of frames.
type Lifetime struct {
	Seconds float64 `scene:"short,keep"`
}

var (
	mortal       = ecs.NewQuery1(ecs.Write[Lifetime]())
	lifetimeType = store.TypeOf[Lifetime]()
	mortalTables = store.NewQuery([]store.Term{{Type: lifetimeType, Access: store.With}})
)

func expireLifetimes(w *ecs.World) {
	dt := w.Dt()
	mortal.Each(w, func(e ecs.Entity, life *Lifetime) {
		life.Seconds -= dt
		if life.Seconds < dt/2 { // the nearest tick
			w.Defer().Despawn(e)
		}
	})
}

// expireVisualLifetimes counts in frames' time, since ticks never see visual entities.
func expireVisualLifetimes(w *ecs.World) {
	s := store.Of(w)
	for _, table := range s.Matching(mortalTables) {
		if !table.Visual {
			continue
		}
		column := table.Column(lifetimeType)
		for row, e := range table.Entities() {
			life := &store.Rows[Lifetime](column)[row]
			column.Touch(row, s.Now())
			if life.Seconds <= 0 {
				w.Defer().Despawn(ecs.Entity(e))
			}
			life.Seconds -= w.Dt()
		}
	}
}
