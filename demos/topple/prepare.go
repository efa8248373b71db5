package topple

import (
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// prepareActors gets ready what no level's file holds, so that no first throw or explosion is a hitch.
func prepareActors(w *ecs.World) {
	systems.Prepare(w,
		ecs.Prefab{systems.Model{Path: heroModels[0]}}, ecs.Prefab{systems.Model{Path: heroModels[1]}},
		ecs.Prefab{systems.Sphere(rules.BallRadius), systems.Material{Roughness: 0.25}},
		ecs.Prefab{systems.Emitter{}},
	)
}

// prepareLevels keeps ready each level that a button could start: this one, and the next or the title's choice.
func (g *game) prepareLevels(w *ecs.World) {
	round := roundOf(w)
	next := (round.Level + 1) % len(rules.Levels)
	if round.Phase == rules.Waiting {
		next = g.menu.level
	}
	scene.PrepareLevel(w, rules.Levels[round.Level].File)
	scene.PrepareLevel(w, rules.Levels[next].File)
}
