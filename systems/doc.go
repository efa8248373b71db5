// Package systems has the stock components, and the systems that join the ECS to
// physics, input and drawing. An App adds them all; a game only spawns components.
//
//   - Place things: [At], [Transform], [WorldTransform], [Teleport], [Attach]
//   - See where they are drawn: [Drawn], [Smoothing], [Interpolate]
//   - Make them solid: [Box], [Sphere], [Collider], [Dynamic], [Kinematic], [Body], [PhysicsSettings]
//   - Push them: [ApplyForce], [ApplyImpulse], [ForceField], [Explode], [Drag], [Fluid]
//   - Join, walk and drive them: [Joint], [Hinge], [Spring], [Character], [Vehicle]
//   - Learn what touches what: [PhysicsEvent], [RayCast], [Overlap], [Sensed], [PickCollider], [PhysicsDebug]
//   - Make and remove things over time: [Spawner], [Lifetime], [Tween]
//   - Move the camera: [FlyCamera], [OrbitCamera], [FollowCamera], [FirstPersonCamera], [Look]
//   - Draw things: [Model], [Mesh], [Material], [Tint], [Visibility], [LOD], [Emitter], [DrawList]
//   - See and light them: [Camera], [Light], [Environment], [Pick], [ScreenRay]
//   - Animate: [Animator], [FindNode], [SpringBone]; in the simulation, [TickAnimator] and [Bone]
//   - Load ahead of time: [Assets], [SimulationModel]
//   - Ask about the window: [Screen]
package systems
