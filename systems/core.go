package systems

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems/anim"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/camera"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/spawn"
	"github.com/takt3d/takt/systems/transform"
	"github.com/takt3d/takt/systems/visual"
)

//go:generate go run ../internal/gen/prelude

// AddCore adds interpolation, spawners, lifetimes, tweens and the camera rigs.
func AddCore(s *ecs.Schedule) {
	transform.Add(s)
	display.Add(s)
	spawn.Add(s)
	camera.Add(s)
}

// AddPhysics adds bodies, colliders, joints, forces, characters and vehicles. The step is the late fixedUpdate system
// named "physics", so what other systems do takes effect in the same tick.
func AddPhysics(s *ecs.Schedule) {
	body.Add(s)
	visual.AddPhysicsDebug(s)
}

// AddRendering adds models, animation, cameras, lights and particles; it needs [AddCore].
//
// In update, "animation" runs early, so a game's systems see and may adjust this frame's bones. In
// render, "extract" runs early and fills the draw list. None of it uses OpenGL.
func AddRendering(s *ecs.Schedule) {
	visual.Add(s)
	anim.Add(s)
}
