// Package physics simulates rigid bodies in 3D. It stands alone: it needs no ECS and no OpenGL.
//
// The same calls give the same bits on every CPU and with any number of workers.
// Units are metres, kilograms, seconds and radians. A definition is checked where
// it enters; if it is refused, the error names the field and the world is untouched.
//
//   - Make a world and advance it: [NewWorld], [DefaultSettings], [World.Step], [World.SetWorkers]
//   - Make shapes: [Sphere], [Box], [Capsule], [Cylinder], [Hull], [Mesh], [HeightField], [Compound]
//   - Add things: [World.AddBody], [DefaultBody], [World.AddCollider], [DefaultCollider]
//   - Change or remove them: [World.SetBodyDef], [World.SetColliderDef], [World.DestroyBody], [Shape.WithHeights]
//   - Move a body: [World.ApplyForce], [World.ApplyImpulse], [World.SetVelocity], [World.SetPose], [World.MoveTo]
//   - Read the results: [World.Pose], [World.Velocity], [World.Moved], [World.Contacts], [World.Mass]
//   - Join bodies: [World.JointAt], [World.JointBetween], [World.AddJoint], [World.SetJointDef], [World.JointState]
//   - Learn what touched, entered or broke: [World.Events], [World.Sensed]
//   - Ask what is where: [World.RayCast], [World.ShapeCast], [World.Overlap], [World.ClosestPoint], [Filter], [World.Query]
//   - Walk a character: [DefaultCharacter], [World.MoveCharacter], [World.MoveCharacters], [World.AddCharacterBody]
//   - Drive a vehicle: [DefaultVehicle], [World.DriveVehicle]
//   - Draw the world for debugging: [World.DebugLines], [Shape.Triangulate]
//   - Roll back and compare: [World.Snapshot], [World.Restore], [World.Hash]
//   - Write to a file or the network: [World.AppendBinary], [World.UnmarshalBinary], [Revision]
//   - Time a step: [World.SetProfiler]
//
//takt:fixed
package physics
