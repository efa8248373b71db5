package camera

import (
	"cmp"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/transform"
)

// A rig is a component that moves the Transform of its entity, a visual one with
// a Camera, on every frame.

// FlyCamera flies freely: WASD moves, E and Q rise and sink, Shift hurries, and
// the mouse looks about while its right button is held or the cursor is captured.
// A gamepad's sticks do the same.
type FlyCamera struct {
	ecs.Presentation
	Speed float64 // metres a second; 10 if zero
}

// OrbitCamera circles a point: dragging turns it, dragging with the right or
// middle button pans, and the wheel zooms. It starts from its Transform.
type OrbitCamera struct {
	ecs.Presentation
	Center geom.Vec3
}

// FirstPersonCamera looks from an entity's eyes, along its [Look] if it has one.
// The view answers the mouse on every frame, whatever the tick rate. A target
// with a model would be seen from inside: hide it with [Visibility].
type FirstPersonCamera struct {
	ecs.Presentation
	Target ecs.Entity
	Eye    geom.Vec3 // from the target's origin, in world axes
}

var (
	flyCameras         = ecs.NewQuery2(ecs.Read[FlyCamera](), ecs.Write[transform.Transform]())
	orbitCameras       = ecs.NewQuery2(ecs.Write[OrbitCamera](), ecs.Write[transform.Transform]())
	firstPersonCameras = ecs.NewQuery2(ecs.Read[FirstPersonCamera](), ecs.Write[transform.Transform]())
	followCameras      = ecs.NewQuery2(ecs.Write[FollowCamera](), ecs.Write[transform.Transform]())
)

func moveCameras(w *ecs.World) {
	flyCameras.Each(w, func(_ ecs.Entity, c *FlyCamera, t *transform.Transform) { c.move(w, t) })
	orbitCameras.Each(w, func(_ ecs.Entity, c *OrbitCamera, t *transform.Transform) { c.move(w, t) })
	firstPersonCameras.Each(w, func(_ ecs.Entity, c *FirstPersonCamera, t *transform.Transform) {
		if w.Alive(c.Target) {
			drawn := display.Drawn(w, c.Target)
			if view := (geom.Pose{Position: drawn.Position.Add(c.Eye), Rotation: viewRotation(w, c.Target, &drawn)}); view.IsFinite() {
				t.Position, t.Rotation = view.Position, view.Rotation
			}
		}
	})
	followCameras.Each(w, func(_ ecs.Entity, c *FollowCamera, t *transform.Transform) {
		if w.Alive(c.Target) {
			c.move(w, t)
		}
	})
}

func lookAlong(direction geom.Vec3) transform.Look {
	return transform.Look{Yaw: geom.Atan2(-direction.X, -direction.Z), Pitch: geom.Asin(geom.Clamp(direction.Normalize().Y, -1, 1))}
}

func (c *FlyCamera) move(w *ecs.World, t *transform.Transform) {
	d := input.DevicesOf(w)
	if d.Pressed(input.MouseRight) || d.Released(input.MouseRight) {
		d.CaptureCursor(d.Down(input.MouseRight))
	}
	if yaw, pitch := transform.LookYaw.Delta(w), transform.LookPitch.Delta(w); yaw != 0 || pitch != 0 {
		t.Rotation = lookAlong(t.Forward()).Turned(yaw, pitch).Rotation()
	}
	move := t.Rotation.Rotate(geom.V(
		d.Value(input.KeyD)-d.Value(input.KeyA)+d.Value(input.PadLeftX), 0,
		d.Value(input.KeyS)-d.Value(input.KeyW)-d.Value(input.PadLeftY)))
	move.Y += d.Value(input.KeyE) - d.Value(input.KeyQ) + d.Value(input.PadRightBumper) - d.Value(input.PadLeftBumper)
	speed := cmp.Or(c.Speed, 10)
	if d.Down(input.KeyLeftShift) {
		speed *= 4
	}
	if move != (geom.Vec3{}) {
		t.Position = t.Position.AddScaled(move.ClampLen(1), speed*w.Dt())
		ecs.Resource[display.Screen](w).Redraw = true
	}
}

const (
	orbitTurn = 0.005  // radians a pixel
	orbitPan  = 0.0015 // distances a pixel
	orbitZoom = 0.12   // of the distance, a notch
)

func (c *OrbitCamera) move(w *ecs.World, t *transform.Transform) {
	d, offset := input.DevicesOf(w), c.Center.Sub(t.Position)
	view, distance := lookAlong(offset), max(offset.Len(), 1e-4)
	drag := geom.Vec2{X: d.Value(input.MouseX), Y: d.Value(input.MouseY)}
	switch {
	case d.Down(input.MouseLeft):
		view = view.Turned(-drag.X*orbitTurn, -drag.Y*orbitTurn)
	case d.Down(input.MouseRight) || d.Down(input.MouseMiddle):
		c.Center = c.Center.AddScaled(t.Rotation.Rotate(geom.V(-drag.X, drag.Y, 0)), distance*orbitPan)
	}
	view = view.Turned(d.Value(input.PadRightX)*2*w.Dt(), -d.Value(input.PadRightY)*2*w.Dt())
	distance *= geom.Exp(-d.Value(input.WheelY) * orbitZoom)
	t.Position, t.Rotation = c.Center.AddScaled(view.Direction(), -distance), view.Rotation()
}

// viewRotation is where a camera on an entity looks: along its Look, or else as the entity is drawn.
func viewRotation(w *ecs.World, e ecs.Entity, drawn *transform.Transform) geom.Quat {
	if l, ok := ecs.Try[transform.Look](w, e); ok {
		return l.Live(w).Rotation()
	}
	return drawn.Rotation
}
