// Package body is the bridge to package physics: bodies, colliders, joints, forces, characters, vehicles and queries.
package body

import "github.com/takt3d/takt/ecs"

// Add adds bodies, colliders, joints, forces, characters and vehicles. The step is the late fixedUpdate system
// named "physics", so what other systems do takes effect in the same tick.
func Add(s *ecs.Schedule) {
	s.Add(ecs.Setup, setUpPhysics, ecs.Named("physics"), ecs.Early())
	s.Add(ecs.Setup, loadPhysics, ecs.Named("physics.sync"), ecs.Late())
	s.Add(ecs.FixedUpdate, SyncPhysics, ecs.Named("physics.sync"), ecs.Early())
	s.Add(ecs.FixedUpdate, stepPhysics, ecs.Named("physics"), ecs.Late())
}
