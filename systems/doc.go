// Package systems has the stock components, and the systems that join the ECS to
// physics, input and drawing. An App adds them all; a game only spawns components.
//
//   - Place things: [At], [Transform], [WorldTransform], [Teleport], [Attach]
//   - See where they are drawn: [Drawn], [Smoothing], [Interpolate]
//   - Make and remove things over time: [Spawner], [Lifetime], [Tween]
//   - Move the camera: [FlyCamera], [OrbitCamera], [FollowCamera], [FirstPersonCamera], [Look]
//   - Draw things: [Model], [Mesh], [Material], [Tint], [Visibility], [LOD], [Emitter], [DrawList]
//   - See and light them: [Camera], [Light], [Environment], [Pick], [ScreenRay]
//   - Animate: [Animator], [FindNode], [SpringBone]; in the simulation, [TickAnimator] and [Bone]
//   - Load ahead of time: [Assets], [SimulationModel]
//   - Ask about the window: [Screen]
package systems
