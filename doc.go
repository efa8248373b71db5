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
//   - Meshes, images, models and colours: package assets
//   - HUDs and menus: package ui
//   - Sound and music: package audio
//   - Paths and crowds: package nav
//   - Scene files and levels: package scene
//   - Saves, recordings, ghosts and rewind: package replay
//   - Settings and best scores: package prefs
//   - Playing over a network: package netplay
//   - Frame budgets and timing your own code: [App.Budget], [App.OnOverrun], package profile
//   - Testing a game: package takttest
//   - Without the ECS: package physics simulates, and packages render and render/draw draw
package takt
