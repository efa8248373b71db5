// Package takt is a 3D game engine whose simulation is a pure function of its
// inputs, bit for bit on every CPU.
//
//	func main() {
//		app := takt.New(takt.Title("Hello"))
//		app.Setup(func(w *ecs.World) {
//			w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20))
//			w.Spawn(systems.At(0, 5, 0), systems.Box(1, 1, 1), systems.Dynamic())
//		})
//		app.Main()
//	}
//
// An [App] runs [App.FixedUpdate] systems in equal ticks, and [App.Update] systems
// once a frame. Every game takes the standard flags, such as --headless and
// --report: --help lists them.
//
//   - Entities, components, queries and events: package ecs
//   - Transforms, bodies, models, cameras and lights: package systems
//   - Actions and commands: package input
//   - Vectors and portable mathematics: package geom
//   - Scene files: package scene
//   - Testing a game: package takttest
package takt
