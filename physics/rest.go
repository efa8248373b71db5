package physics

import (
	"math"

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

// watchMotors restarts the rest of the bodies whose motor has got somewhere. It goes by
// the joint's position, since a stalled motor may leave its bodies a trace of speed.
func (w *World) watchMotors() {
	const headway = 1e-3 // m or rad
	for _, id := range w.plan.motors {
		movers, resting := w.jointMovers(id), true
		for _, mover := range movers {
			m := &w.motions.Items[mover]
			resting = resting && (m.kind != Dynamic || m.restTime > 0)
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
