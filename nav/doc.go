// Package nav finds paths and moves crowds, with the same bits on every CPU, and rolls back with the rest of the game.
//
//		app.Use(nav.Plugin)
//		w.Spawn(nav.NewSurface())
//		w.Spawn(systems.At(5, 0, 5), nav.NewAgent(nav.Chase(player)))
//
//	  - Bake the level's static colliders: [Surface], [Ignore]
//	  - Change where agents can go: [Door], [Obstacle], [Area], [Link]
//	  - Send something somewhere: [Agent], [To], [Chase]
//	  - Hear how it went: [Arrived], [Stuck], [LinkEntered]
//	  - Ask for a path, a ray or a random point: [Query]
//	  - See it all: [Debug]
//
// docs/navigation.md teaches from an example. Package navmesh is the same without the ECS.
package nav
