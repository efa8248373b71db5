// Package assets holds art as plain data, and loads it. It uses no OpenGL and no ECS.
//
//   - Make a mesh: [Box], [Sphere], [Capsule], [Cylinder], [Cone], [Torus], [Plane], [HeightField],
//     or fill in a [Mesh]. After changing one, call [Mesh.Touch].
//   - Describe a surface: [NewMaterial], [Texture], [Color]. Add GLSL of your own with a [Shader].
//   - Make or read a picture: [NewImage], [DecodeImage], [LoadImage]; draw into one: [NewTarget].
//   - Read a glTF or GLB file: [LoadModel], which gives a [Model].
//   - Animate: [Clip.Sample], [Model.Compose], [Mesh.DeformedBounds].
//   - Load in the background, unload, and reload on change: [Store].
//
// Assets are shared by pointer: two things that use the same *Mesh and *Material are drawn
// together. A GPU copy is made on first use, and lives until the asset is released or collected.
// Change an asset only on the goroutine that draws.
package assets
