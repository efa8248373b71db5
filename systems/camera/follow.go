package camera

import (
	"cmp"
	"iter"
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/transform"
)

// FollowCamera trails an entity: behind its [Look] if it has one, and otherwise behind its heading. When scenery
// would hide its target it moves in at once, and then eases back out. Scenery is what is static or kinematic,
// apart from characters and what they carry.
type FollowCamera struct {
	ecs.Presentation
	Target   ecs.Entity
	Offset   geom.Vec3 // of the point looked at, from the target's origin, in world axes
	Distance float64   // metres; 6 if zero
	Pitch    float64   // radians, for a target with no Look; below 0 looks down
	Lag      float64   // seconds to close most of a gap; 0 is rigid

	Shoulder   float64 // metres to the right of the target; negative is to the left
	SkipLayers uint32  // of colliders that are not scenery, as in a query's Filter
	Recovery   float64 // seconds to get most of the way back out; 0.5 if zero
	// LockOn, while it is alive, turns the camera to keep it ahead of the target. The target's Look is left alone.
	LockOn ecs.Entity
	// Shake goes from 0 to 1, and dies away within a second. Add to it on a hit.
	Shake float64
	// FadeHiders makes whatever is still in the way see-through: characters, loose bodies, and the skipped layers.
	FadeHiders bool

	focus           geom.Vec3
	yaw             float64
	reach, sidestep float64
	locked          float64   // how far it has turned to LockOn, from 0 to 1
	lockedView      geom.Quat // as of the last frame with one
	clock           float64   // seconds of shaking
	hiders          [8]ecs.Entity
	started         bool
}

// Hiders yields the nearest few entities whose colliders are between a camera with FadeHiders and its target.
func (c *FollowCamera) Hiders() iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		for _, e := range c.hiders {
			if e == 0 || !yield(e) {
				return
			}
		}
	}
}

const (
	// lensRadius, in metres, covers the corners of the default lens's near plane.
	lensRadius = 0.2
	// shoulderRadius is larger. An arm that started against a wall would lose all its length at the slightest turn towards it.
	shoulderRadius = 0.4
	// lockTime is the seconds in which the camera makes most of its turn to a LockOn, or back.
	lockTime = 0.15
	// lockPitch tilts a locked view down, in radians, so that the target does not hide its foe.
	lockPitch = -0.3
	// A full shake turns the view by up to shakeAngle radians, and loses shakeDecay a second.
	shakeAngle, shakeDecay = 0.06, 1.5
)

// closing returns the share of a gap that closes in this frame. It is the same in a second at every frame rate.
func closing(w *ecs.World, seconds float64) float64 { return 1 - geom.Exp(-w.Dt()/seconds) }

func (c *FollowCamera) move(w *ecs.World, t *transform.Transform) {
	drawn := display.Drawn(w, c.Target)
	if !drawn.Pose().IsFinite() || !viewRotation(w, c.Target, &drawn).IsFinite() {
		return // the camera would keep a NaN after its target had lost it
	}
	focus, yaw, distance := drawn.Position.Add(c.Offset), lookAlong(drawn.Forward()).Yaw, cmp.Or(c.Distance, 6)
	closed := 1.0
	if c.started && c.Lag > 0 && focus.Dist(c.focus) < 4*distance {
		closed = closing(w, c.Lag)
	}
	c.focus, c.yaw = c.focus.Lerp(focus, closed), geom.Lerp(c.yaw, c.yaw+geom.WrapAngle(yaw-c.yaw), closed)
	view := geom.Euler(c.yaw, c.Pitch, 0)
	if ecs.Has[transform.Look](w, c.Target) {
		view = viewRotation(w, c.Target, &drawn)
	}
	t.Rotation = c.lock(w, view, drawn.Position)

	side := t.Right().Scale(math.Copysign(1, c.Shoulder))
	c.extend(w, &c.sidestep, c.focus, side, math.Abs(c.Shoulder), shoulderRadius)
	pivot, back := c.focus.AddScaled(side, c.sidestep), t.Forward().Neg()
	c.extend(w, &c.reach, pivot, back, distance, lensRadius)
	t.Position, c.started = pivot.AddScaled(back, c.reach), true
	c.findHiders(w, t.Position)
	t.Rotation = c.shake(w, t.Rotation)
}

func (c *FollowCamera) lock(w *ecs.World, free geom.Quat, from geom.Vec3) geom.Quat {
	wanted := 0.0
	if w.Alive(c.LockOn) {
		// Closer than this, in metres over the ground, the direction would whirl as the two pass.
		const nearest = 0.5
		way := display.Drawn(w, c.LockOn).Position.Sub(from)
		if level := math.Hypot(way.X, way.Z); way.IsFinite() && (level > nearest || c.locked == 0) {
			view := geom.Euler(lookAlong(way).Yaw, geom.Clamp(math.Atan2(way.Y, level+nearest)+lockPitch, -1, 1), 0)
			if c.locked == 0 {
				c.lockedView = view
			}
			c.lockedView = c.lockedView.Slerp(view, closing(w, lockTime))
		}
		if c.lockedView != (geom.Quat{}) {
			wanted = 1
		}
	}
	c.locked = geom.Lerp(c.locked, wanted, closing(w, lockTime))
	if wanted == 0 && c.locked < 1e-4 {
		c.locked = 0
		return free
	}
	// By angles, since a blend of the two rotations would roll the horizon.
	a, b := lookAlong(free.Rotate(geom.V(0, 0, -1))), lookAlong(c.lockedView.Rotate(geom.V(0, 0, -1)))
	return geom.Euler(b.Yaw+float64(geom.WrapAngle(a.Yaw-b.Yaw)*(1-c.locked)), geom.Lerp(a.Pitch, b.Pitch, c.locked), 0)
}

// extend lengthens an arm of the rig to as far as the scenery allows: inwards at once, and outwards slowly.
func (c *FollowCamera) extend(w *ecs.World, arm *float64, from, direction geom.Vec3, wanted, radius float64) {
	if wanted > 0 && body.HasPhysics(w) {
		filter := body.Filter{Skip: c.Target, SkipDynamic: true, SkipLayers: c.SkipLayers, Accept: func(e ecs.Entity) bool { return characterOf(w, e) == 0 }}
		if hit, ok := body.ShapeCast(w, physics.Sphere(radius), geom.PoseAt(from), direction.Scale(wanted), filter); ok {
			wanted = hit.Distance
		}
	}
	if !c.started || wanted < *arm {
		*arm = wanted
	}
	*arm = geom.Lerp(*arm, wanted, closing(w, cmp.Or(max(c.Recovery, 0), 0.5)))
}

// characterOf returns the character that an entity is or belongs to, or 0.
func characterOf(w *ecs.World, e ecs.Entity) ecs.Entity {
	for !ecs.Has[body.Character](w, e) {
		parent, ok := ecs.Try[ecs.Parent](w, e)
		if !ok {
			return 0
		}
		e = parent.Target()
	}
	return e
}

func (c *FollowCamera) findHiders(w *ecs.World, eye geom.Vec3) {
	clear(c.hiders[:])
	if !c.FadeHiders || !body.HasPhysics(w) {
		return
	}
	var buffer [16]body.Hit
	// From the target outwards, since a ray does not hit what it starts in, and the camera may be inside a hider.
	hits, n := body.RayCastAll(w, geom.Ray{Origin: c.focus, Direction: eye.Sub(c.focus)}, eye.Dist(c.focus), body.Filter{Skip: c.Target}, buffer[:0]), 0
	for _, hit := range hits {
		if e := cmp.Or(characterOf(w, hit.Entity), hit.Body, hit.Entity); n < len(c.hiders) && e != c.Target && e != c.LockOn {
			c.hiders[n] = e
			n++
		}
	}
}

// shake goes by the square of Shake, so that small hits stay subtle (Eiserloh, "Juicing Your Cameras With Math", 2016).
func (c *FollowCamera) shake(w *ecs.World, view geom.Quat) geom.Quat {
	if !(c.Shake > 0) {
		c.Shake, c.clock = 0, 0
		return view
	}
	c.Shake, c.clock = max(min(c.Shake, 1)-float64(shakeDecay*w.Dt()), 0), c.clock+w.Dt()
	// Two waves whose frequencies, in radians a second, share no factor, so the shake never seems to repeat.
	wave := func(slow, fast float64) float64 {
		return shakeAngle * c.Shake * c.Shake * (math.Sin(slow*c.clock) + math.Sin(fast*c.clock)) / 2
	}
	ecs.Resource[display.Screen](w).Redraw = true
	return view.Mul(geom.Euler(wave(47, 83), wave(59, 97), wave(41, 71)))
}
