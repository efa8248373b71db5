// Package ecs stores a game's state and runs its systems.
//
// An entity is an id, a component is any plain Go value attached to one, and a
// system is a func(*World).
//
//   - Make and remove entities: [World.Spawn], [Spawn2], [World.SpawnBatch], [Prefab], [World.Despawn]
//   - Use one entity: [Get], [Try], [Has], [Mut], [Set], [Remove], [Lookup]
//   - Loop over many: [NewQuery2], [Query2.Each], [Query2.Slices], [Query2.Parallel]
//   - Change the world from inside a loop: [World.Defer]
//   - Keep one value for the whole world: [SetResource], [Resource]
//   - Link entities: [ChildOf], [Child], [World.Children], [Relation], [Name]
//   - Tell other systems: [Send], [Events], [Canceled], [OnAdd], [Watch]
//   - Make a type known to files: [Register], [Retire]
//   - Keep something out of the simulation: [Presentation], [World.SpawnVisual]
//   - Order systems: [Schedule], [Before], [After], [RunIf], [Every], [AddState]
//   - Tell the time: [World.Dt], [World.Tick], [Timer], [Clock]
//   - Go back: [World.Snapshot], [World.Restore], [World.Hash]
//
// Misuse panics with the name of the running system and the remedy.
package ecs

//go:generate go run ../internal/gen/arity
