package physics_test

import (
	"fmt"
	"log"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// check stops an example at its first error.
func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Drop a crate on a floor, and hear it land.
func Example() {
	world := check(physics.NewWorld(physics.DefaultSettings()))
	floor := check(world.AddBody(physics.DefaultBody(physics.Static, geom.PoseAt(geom.V(0, -1, 0)))))
	check(world.AddCollider(floor, physics.DefaultCollider(physics.Box(20, 2, 20))))

	crate := check(world.AddBody(physics.DefaultBody(physics.Dynamic, geom.PoseAt(geom.V(0, 2.3, 0)))))
	shape := physics.DefaultCollider(physics.Box(1, 1, 1))
	shape.Events = true
	check(world.AddCollider(crate, shape))

	for world.IsAwake(crate) {
		world.Step(1.0 / 60)
		for _, event := range world.Events() {
			if event.Kind == physics.ContactHit {
				fmt.Printf("landed at %.0f m/s\n", event.Speed)
			}
		}
	}
	fmt.Printf("asleep at a height of %.2f m\n", world.Pose(crate).Position.Y)
	// Output:
	// landed at 6 m/s
	// asleep at a height of 0.50 m
}

// A door that a motor opens as far as its stop.
func ExampleWorld_AddJoint() {
	world := check(physics.NewWorld(physics.DefaultSettings()))
	door := check(world.AddBody(physics.DefaultBody(physics.Dynamic, geom.PoseAt(geom.V(0.5, 1, 0)))))
	check(world.AddCollider(door, physics.DefaultCollider(physics.Box(1, 2, 0.05))))

	def := world.JointAt(physics.HingeJoint, 0, door, geom.V(0, 1, 0), geom.V(0, 1, 0)) // 0 is the fixed world
	def.Turn[0] = physics.Axis{Limited: true, Upper: 90 * geom.Degree, Speed: 1, MaxForce: 200}
	hinge := check(world.AddJoint(def))

	for range 180 {
		world.Step(1.0 / 60)
	}
	fmt.Printf("open %.0f°\n", world.JointState(hinge).Turn.X/geom.Degree)
	// Output: open 90°
}

// Roll back, and get the same bits again.
func ExampleWorld_Snapshot() {
	world := check(physics.NewWorld(physics.DefaultSettings()))
	check(world.AddBody(physics.DefaultBody(physics.Dynamic, geom.Pose{})))

	var snapshot physics.Snapshot
	world.Snapshot(&snapshot)
	world.Step(1.0 / 60)
	first := world.Hash()

	world.Restore(&snapshot)
	world.Step(1.0 / 60)
	fmt.Println(world.Hash() == first)
	// Output: true
}
