package topple

import (
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/netplay"
)

func (g *game) followMatch(w *ecs.World) {
	m := &g.menu
	for e := range ecs.Events[netplay.Event](w) {
		switch e.Kind {
		case netplay.Started:
			m.page, g.time.round = mainPage, 0 // It is another world, whatever its round's number.
			if roundOf(w).Phase == rules.Waiting && netplay.SessionOf(w).Hosting() {
				start(w, m.level)
			}
		case netplay.Ended:
			if roundOf(w).Phase != rules.Waiting {
				start(w, rules.Title)
			}
			if !m.lobby.Open { // which says why itself
				m.page, m.notice = mainPage, ""
				if e.Err != nil {
					m.notice = e.Err.Error()
				}
			}
		}
	}
}
