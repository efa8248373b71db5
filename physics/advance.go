package physics

import (
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/layout"
)

// A flight is a fast body's step, as a sweep needs it.
type flight struct {
	mover    int32
	from     geom.Pose
	velocity layout.Vec3 // before the step
}

// advance moves a dynamic body by the solver's result. It writes only that body's records.
func (w *World) advance(id int32, result *layout.Body, space *workspace) {
	m, info := &w.motions.Items[id], &w.movers.Items[id]
	r := &w.bodies.Items[info.body]
	shift, turn := length32(&result.Shift), length32(&result.Turn)
	speed, spin := length32(&result.Linear), length32(&result.Angular)

	rotation := quat64(&result.Rotation).Mul(r.pose.Rotation)
	// One step of Newton's method, from a length that is within rounding of 1.
	scale := 1.5 - float64(0.5*rotation.Dot(rotation))
	rotation = geom.Quat{X: float64(rotation.X * scale), Y: float64(rotation.Y * scale), Z: float64(rotation.Z * scale), W: float64(rotation.W * scale)}
	position := r.pose.Position.Add(vec64(&result.Shift))
	if info.flags&isOffCentre != 0 {
		position = position.Add(r.pose.Rotation.Rotate(info.centre).Sub(rotation.Rotate(info.centre)))
	}
	// Written so that a NaN fails it: none may enter the state.
	if !(speed+spin+turn < maxMagnitude && math.Abs(scale-1) < 1e-3 && w.step.bounds.Contains(position)) {
		w.halt(id, space)
		return
	}
	sweep := float32(turn * info.reach)
	threshold := float32(0.5 * info.inner)
	if info.flags&isBouncy != 0 {
		threshold = min(threshold, contactMargin) // sinking in, and being pushed out, would add energy
	}
	fast := shift+sweep > threshold
	if fast {
		space.flight = flight{id, r.pose, m.linear}
	}
	pace := speed + float32(spin*info.outer)
	// Being pushed out of an overlap leaves no velocity, but it is not rest.
	if shift+sweep < w.step.restShift && pace < restSpeed && info.flags&staysAwake == 0 {
		w.rest(m, info, result, pace)
	} else {
		m.restTime, m.gainTime = 0, 0
	}
	w.noteTrip(info, &r.pose, shift+sweep, space)
	r.pose.Position, r.pose.Rotation = position, rotation
	m.linear, m.angular, m.shift, m.sweep = result.Linear, result.Angular, result.Shift, sweep
	if (m.loiter != 0 || w.step.restShift != 0) && w.loiter(id, rotation, speed, spin) {
		m.sweep += contactMargin // has its manifolds recomputed
	}
	if info.flags&isOutOfBounds != 0 {
		w.movers.Mut(id).flags &^= isOutOfBounds
	}
	if fast {
		if info.flags&isBullet != 0 {
			space.bullets = append(space.bullets, space.flight)
			return
		}
		w.sweep(&space.flight, space)
	}
	if m.slack -= shift + m.sweep; !(m.slack > 0) {
		space.refits = w.checkBoxes(r, m, space.refits)
	}
}

// halt stops a body where it is, at the edge of the world.
func (w *World) halt(id int32, space *workspace) {
	m := &w.motions.Items[id]
	// The sweep has its manifolds recomputed, since the solver took it to have moved.
	*m = motion{kind: m.kind, awake: m.awake, restTime: timeToSleep, sweep: 1}
	if w.movers.Items[id].flags&isOutOfBounds == 0 {
		w.movers.Mut(id).flags |= isOutOfBounds
		space.escaped = append(space.escaped, w.movers.Items[id].body)
	}
}

func (w *World) advanceKinematic(id int32, space *workspace) {
	m, info, dt := &w.motions.Items[id], &w.movers.Items[id], w.step.dt
	r := &w.bodies.Items[info.body]
	if m.shift, m.sweep, m.restTime = (layout.Vec3{}), 0, timeToSleep; m.isStill() && info.target == 0 {
		return
	}
	shift, turn := vec64(&m.linear).Scale(dt), vec64(&m.angular).Scale(dt)
	pose := r.pose
	if info.target != 0 {
		pose = w.targets.Items[info.target-1].pose
	} else {
		if turn != (geom.Vec3{}) {
			pose.Rotation = geom.AxisAngle(turn.Normalize(), turn.Len()).Mul(pose.Rotation).Normalize()
		}
		pose.Position = r.pose.Position.Add(shift).Add(r.pose.Rotation.Rotate(info.centre).Sub(pose.Rotation.Rotate(info.centre)))
	}
	if !w.step.bounds.Contains(pose.Position) {
		w.halt(id, space)
		return
	}
	m.shift, m.sweep, m.restTime = vec32(shift), float32(turn.Len()*float64(info.reach)), 0
	w.noteTrip(info, &r.pose, length32(&m.shift)+m.sweep, space)
	r.pose = pose
	if m.slack -= length32(&m.shift) + m.sweep; !(m.slack > 0) {
		space.refits = w.checkBoxes(r, m, space.refits)
	}
}
