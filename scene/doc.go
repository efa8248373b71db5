// Package scene reads and writes worlds as JSON that people can type.
//
//   - Read a file and check all of it: [Read], [Open]
//   - Put it in a world: [Scene.Spawn]
//   - Write a world: [Save]
//   - Load and unload levels, from scene files or Blender: [Level], [RequestLevel], [PrepareLevel]
//
// A game's own component is a key of an entity, named after its type, once the
// type is known: see ecs.Register. Its exported fields are the keys of its object.
// Vectors, rotations and colours are lists of numbers, and an entity is its name.
// A type may have these methods, on its pointer:
//
//	SetDefaults()    // gives the values of the fields that a file leaves out
//	Validate() error // refuses a value that was read
//
// and these field tags:
//
//	json:"key"    another key; json:"-" leaves the field out
//	scene:"path"  an asset's path, relative to the file
//	scene:"short" a bare value stands for an object with only this field
//	scene:"keep"  written even when it has its default
//
// docs/scene-file.md describes the format.
package scene
