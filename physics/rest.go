package physics

import (
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/layout"
)

// A body rests while no point of it moves faster than restSpeed, in m/s. An
// island sleeps once all its bodies have rested for timeToSleep seconds.
const restSpeed, timeToSleep = 0.05, 0.5

// A slow body is setting off, and does not sleep, once it has fallen freely, or
// gained speed at more than leastGain m/s², for timeToSetOff seconds.
const leastGain, timeToSetOff = 0.002, 0.25

func (m *motion) isReadyToSleep() bool { return m.restTime >= timeToSleep && m.gainTime < timeToSetOff }

// rest counts a step of a slow body, given its result and the speed of its fastest point. m is as it was before.
func (w *World) rest(m *motion, info *mover, result *layout.Body, pace float32) {
	dt := float32(w.step.dt)
	m.restTime = min(m.restTime+dt, timeToSleep)

	gain := pace - (length32(&m.linear) + float32(length32(&m.angular)*info.outer))
	change := layout.Vec3{result.Linear[0] - m.linear[0], result.Linear[1] - m.linear[1], result.Linear[2] - m.linear[2]}
	gravity, scale := &w.step.uniforms.Gravity, info.gravityScale
	falls := dot32(&change, gravity)*scale > 0.5*dt*dot32(gravity, gravity)*scale*scale
	if falls || gain > leastGain*dt {
		m.gainTime = min(m.gainTime+dt, timeToSleep)
	} else { // Jitter gains half of the time, so it counts for nothing; but one lapse does not undo a long gain.
		m.gainTime = max(m.gainTime-float32(3*dt), 0)
	}
}

// Rigid bodies have none of the losses that stop real ones from rocking, and one that rocks keeps its whole heap awake.
// So a slow body that gets nowhere in timeToSettle seconds is given rolling resistance: leastSettling at first, and
// twice as much after each further second, settlingSteps times in all.
const (
	timeToSettle, settlingSteps = 2, 5
	leastSettling               = 0.02
	// Slow is under loiterSpeed m/s, for its centre and for its rolling. Getting nowhere is ending up less far away, and
	// less far turned, than restSpeed m/s and loiterSpin rad/s would have taken it.
	loiterSpeed, loiterSpin = 0.75, 0.25
	loiterUnits             = 4096 // to a second
	longestLoiter           = (timeToSettle + settlingSteps - 1) * loiterUnits
)

// settling is the rolling resistance that a body has earned.
func (m *motion) settling() float32 {
	if m.loiter < timeToSettle*loiterUnits {
		return 0
	}
	return leastSettling * float32(int(1)<<(min(m.loiter, longestLoiter)/loiterUnits-timeToSettle))
}

// settlingOf is the rolling resistance of a contact between two bodies, of which b is dynamic.
func settlingOf(a, b *motion) float32 {
	if a.kind == Dynamic {
		return min(a.settling(), b.settling())
	}
	return b.settling()
}

// loiter counts a step of a body, and reports whether its settling has changed.
func (w *World) loiter(id int32, rotation geom.Quat, speed, spin float32) bool {
	m, info := &w.motions.Items[id], &w.movers.Items[id]
	before := m.settling()
	switch {
	case max(speed, spin*info.inner) > loiterSpeed || info.colours == 0 || info.flags&staysAwake != 0 || w.step.restShift == 0:
		m.loiter = 0
	case m.loiter == 0:
		info = w.movers.Mut(id)
		info.haunt, info.hauntTurn, m.loiter = vec32(w.centreOf(info.body)), quat32(rotation), 1
	case m.gainTime < timeToSetOff:
		m.loiter = uint16(min(int(m.loiter)+1+int(w.step.dt*loiterUnits), longestLoiter))
	}
	if m.settling() != 0 {
		position := vec32(w.centreOf(info.body)) // rounded as the haunt was
		distance, cos := vec64(&position).Dist(vec64(&info.haunt)), math.Abs(rotation.Dot(quat64(&info.hauntTurn)))
		within := func(seconds float64) bool {
			return distance < restSpeed*seconds && cos > geom.Cos(float64(loiterSpin/2*seconds))
		}
		// What swings to and fro has room to go farther, and qualifies when it comes back.
		if !within(3 * timeToSettle) {
			m.loiter = 0
		} else if before == 0 && !within(timeToSettle) {
			// The haunt trails it by timeToSettle, and so comes to the middle of a swing.
			m.loiter, info = timeToSettle*loiterUnits-1, w.movers.Mut(id)
			share := w.step.dt / timeToSettle
			info.haunt = vec32(vec64(&info.haunt).Lerp(vec64(&position), share))
			info.hauntTurn = quat32(quat64(&info.hauntTurn).Nlerp(rotation, share))
		}
	}
	return m.settling() != before
}

// unsettle ends a body's loitering, since something means to move it.
func (m *motion) unsettle() {
	if m.settling() != 0 {
		m.sweep += contactMargin // has its manifolds recomputed
	}
	m.loiter = 0
}

// dampLimbs slows the loitering bodies of a jointed island that lies on something, such as a ragdoll's dangling shin.
func (w *World) dampLimbs(members []int32) {
	const rate = 8 // 1/s for each unit of settling
	for _, id := range members {
		if m := &w.motions.Items[id]; m.settling() != 0 {
			keep := 1 / (1 + float64(rate*w.step.dt*float64(m.settling())))
			m.linear, m.angular = vec32(vec64(&m.linear).Scale(keep)), vec32(vec64(&m.angular).Scale(keep))
		}
	}
}

// watchMotors restarts the rest of the bodies whose motor has got somewhere. It goes by
// the joint's position, since a stalled motor may leave its bodies a trace of speed.
func (w *World) watchMotors() {
	const headway = 1e-3 // m or rad
	for _, id := range w.plan.motors {
		movers, resting := w.jointMovers(id), true
		for _, mover := range movers {
			m := &w.motions.Items[mover]
			resting = resting && (m.kind != Dynamic || m.restTime > 0 || m.loiter != 0)
		}
		if !resting {
			continue
		}
		travel, speed := w.motorTravel(id)
		if math.Abs(travel-w.joints.Items[id].motorMark) <= min(headway, speed*timeToSleep/4) {
			continue
		}
		w.joints.Mut(id).motorMark = travel
		w.wakeJoined(id)
	}
}

// motorTravel sums a joint's positions, each taken the way that its motor drives, and the motors' speeds.
func (w *World) motorTravel(id int32) (travel, speed float64) {
	s, axes := w.JointState(w.jointHandle(id)), &w.drives.Items[w.joints.Items[id].drive].Axes
	for i, position := range [...]float64{s.Slide.X, s.Slide.Y, s.Slide.Z, s.Turn.X, s.Turn.Y, s.Turn.Z} {
		if a := &axes[i]; isMotor(a) {
			if a.Speed < 0 {
				position = -position
			}
			travel, speed = travel+position, speed+math.Abs(float64(a.Speed))
		}
	}
	return travel, speed
}

func isMotor(a *layout.Axis) bool { return a.Speed != 0 && a.MaxForce > 0 }

func hasMotor(drive *layout.Drive) bool {
	for i := range drive.Axes {
		if isMotor(&drive.Axes[i]) {
			return true
		}
	}
	return false
}
