package physics_test

import (
	"fmt"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

func ExampleWorld_RayCast() {
	w, _ := physics.NewWorld(physics.DefaultSettings())
	target, _ := w.AddBody(physics.DefaultBody(physics.Static, geom.PoseAt(geom.V(0, 0, -10))))
	_, _ = w.AddCollider(target, physics.DefaultCollider(physics.Sphere(1)))

	if hit, ok := w.RayCast(geom.Ray{Direction: geom.V(0, 0, -1)}, 100, physics.Filter{}); ok {
		fmt.Println(hit.Body == target, hit.Distance)
	}
	// Output: true 9
}

func ExampleWorld_MoveCharacter() {
	w, _ := physics.NewWorld(physics.DefaultSettings())
	level, _ := physics.Compound(
		physics.Child{Shape: physics.Box(20, 1, 20), Position: geom.V(0, -0.5, 0)},
		physics.Child{Shape: physics.Box(4, 0.2, 4), Position: geom.V(3, 0.1, 0)},
	)
	ground, _ := w.AddBody(physics.DefaultBody(physics.Static, geom.Pose{}))
	_, _ = w.AddCollider(ground, physics.DefaultCollider(level))

	def, hero := physics.DefaultCharacter(), physics.Character{}
	for range 60 {
		w.Step(1.0 / 60)
		_ = w.MoveCharacter(&hero, &def, physics.CharacterInput{Move: geom.V(3, 0, 0)}, 1.0/60)
	}
	fmt.Printf("%.1f m along, %.1f m up, grounded: %v\n", hero.Position.X, hero.Position.Y, hero.Grounded)
	// Output: 3.0 m along, 0.2 m up, grounded: true
}
