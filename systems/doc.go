// Package systems has the stock components, and the systems that join the ECS to
// physics, input and drawing. An App adds them all; a game only spawns components.
// It is a prelude: each name is defined in one of the packages below it, whose documentation lists its fields and methods.
//
//   - Place things: [At], [Transform], [WorldTransform], [Teleport], [Attach], [Detach]
//   - See where they are drawn: [Drawn], [Smoothing], [Interpolate], [Blended]
//   - Make them solid: [Box], [Sphere], [Collider], [Dynamic], [Kinematic], [Body], [PhysicsSettings]
//   - Take a shape from a model: [HullOf], [MeshOf]; reshape the ground: [Sculpt]
//   - Weigh them: [MassOf], [Balance]
//   - Push them: [ApplyForce], [ApplyImpulse], [ApplyTorque], [ForceField], [Explode], [Drag], [Fluid]
//   - Join them: [Joint], [Hinge], [Slider], [BallJoint], [Weld], [Rope], [Spring], [NoCollision], [JointAxes], [JointState]
//   - Walk and drive: [Character], [Walker], [Vehicle], [Car], [Wheel]
//   - Learn what touches what: [PhysicsEvent], [Contacts], [Sensed], [IsAwake], [PhysicsDebug]
//   - Ask what is where: [RayCast], [ShapeCast], [Overlap], [ClosestPoint], [QueryBatch], [PickCollider], [SyncPhysics]
//   - Make and remove things over time: [Spawner], [DefinePrefab], [Lifetime], [Tween]
//   - Move the camera: [FlyCamera], [OrbitCamera], [FollowCamera], [FirstPersonCamera], [Look]
//   - Draw things: [Model], [Mesh], [Material], [Paint], [Tint], [Visibility], [LOD], [DrawList]
//   - Show hits and motion: [Flash], [Glow], [Fade], [Outline], [Decal], [Trail], [Emitter], [Particles], [Bar], [Label]
//   - See and light them: [Camera], [Light], [Sun], [Environment]
//   - Go between screen and world: [Pick], [ScreenRay], [ScreenPoint]
//   - Show a HUD or a menu: [UI]
//   - Animate: [Animator], [AnimationEvent], [FindNode], [Morph], [SpringBone]; in the simulation, [TickAnimator] and [AnimationController]
//   - Fight: [Bone], [HitBox], [RootMotion], [IK], [Ragdoll], [Retarget], [OnPose]
//   - Load ahead of time: [Assets], [SimulationModel]
//   - Ask about the window: [Screen]
//   - Run without an App: [AddCore], [AddPhysics], [AddRendering], [SetAssets]
package systems
