package systems

import "github.com/takt3d/takt/ecs"

// AddPhysics adds bodies, colliders, forces and the physics step.
func AddPhysics(*ecs.Schedule) {}
