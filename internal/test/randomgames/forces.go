package randomgames

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
)

func init() {
	join(feature{
		name: "forces",
		spawns: []func(turn){
			func(t turn) { t.spawn(systems.Water(5, 3, 5), systems.Lifetime{Seconds: 1}) },
			func(t turn) {
				t.spawn(systems.ForceField{Radius: 4, Push: t.Direction(), Pull: 5, Swirl: 2}, systems.Lifetime{Seconds: 1})
			},
		},
		edits: []func(turn){
			on(pieces, func(t turn, e ecs.Entity) { systems.ApplyImpulseAt(t.w, e, t.Direction().Scale(1000), t.point()) }),
			on(pieces, func(t turn, e ecs.Entity) { systems.ApplyForce(t.w, e, t.Direction().Scale(20000)) }),
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, systems.Drag{Coefficient: 5, Wind: t.Direction()}) }),
			func(t turn) { systems.Explode(t.w, t.point(), 3, 3000) },
		},
	})
}
