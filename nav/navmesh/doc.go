// Package navmesh bakes navigation meshes, searches them and steers crowds over them. It needs no ECS: package nav joins
// it to a game. Every result has the same bits on every CPU and with any number of workers.
//
//   - Bake: [NewBuilder], [Builder.SetSolid], [Builder.Build]
//   - Ask: [Query.Path], [Query.Nearest], [Query.RayCast], [Query.RandomPoint], [Query.NearestWall]
//   - Steer: [Crowd.Step], [Agent]
//
// A [Mesh] never changes, and an [Agent] is plain data. To roll back, keep the one and copy the other.
//
//takt:fixed
package navmesh
