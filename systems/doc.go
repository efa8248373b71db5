// Package systems has the stock components, and the systems that join the ECS to
// physics, input and drawing. An App adds them all; a game only spawns components.
//
//   - Place things: [At], [Transform], [WorldTransform], [Teleport], [Attach]
//   - See where they are drawn: [Drawn], [Smoothing], [Interpolate]
//   - Make and remove things over time: [Spawner], [Lifetime], [Tween]
//   - Move the camera: [FlyCamera], [OrbitCamera], [FollowCamera], [FirstPersonCamera], [Look]
//   - Ask about the window: [Screen]
package systems
