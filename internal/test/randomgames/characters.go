package randomgames

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

func init() {
	join(feature{
		name: "characters and vehicles",
		spawns: []func(turn){
			func(t turn) { t.spawn(systems.Walker(), systems.Look{}) },
			func(t turn) {
				t.spawn(systems.Car(), systems.Box(1.8, 0.6, 4), systems.Body{Mass: 1200}, ecs.Child{systems.At(0, 0, 0), systems.Wheel{}, systems.Sphere(0.2)})
			},
		},
		edits: []func(turn){
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, systems.Walker()) }),
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, systems.Car()) }),
			change(func(t turn, c *systems.Character) {
				c.Input.Move.X, c.Input.Move.Z = t.Range(-5, 5), t.Range(-5, 5)
				c.Input.Jump, c.Input.Crouch = oneOf(t, 0.0, 5), t.oneIn(3)
			}),
			change(func(t turn, c *systems.Character) { c.Radius, c.State.Momentum = t.Range(0.1, 0.5), t.Direction() }),
			change(func(t turn, v *systems.Vehicle) {
				v.Input = physics.VehicleInput{Throttle: t.Range(-1, 1), Steer: t.Range(-1, 1)}
			}),
			remove[systems.Character](), remove[systems.Vehicle](),
		},
	})
}
