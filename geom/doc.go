// Package geom is the simulation's mathematics. Every function gives the same
// bits on every CPU: products are rounded before they are added, and nothing
// calls the standard library's transcendentals.
//
//   - Points and directions: [Vec3], [V], [Vec2]
//   - Rotations: [Quat], [AxisAngle], [Euler], [LookRotation], [Mat3]
//   - Placements and regions: [Pose], [AABB], [Ray]
//   - In place of package math: [Sin], [Cos], [Atan2], [Exp], [Log], [Pow], [MulAdd]
//   - Floats to integers: [ToInt32], [ToInt], [ToUint32]
//   - Random numbers: [Rand]
//   - For the GPU: [Vec3.Mgl], [Quat.Mgl]
//
// Units are metres, kilograms, seconds and radians. Space is right-handed with
// +Y up, and things face -Z.
//
//takt:fixed
package geom
