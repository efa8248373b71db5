package audio

import (
	"cmp"
	"math"

	"github.com/takt3d/takt/geom"
)

const (
	speedOfSound = 343 // m/s
	// Beyond this speed a move is a jump, and has no Doppler shift.
	maxSpeed = speedOfSound / 2
	// smoothing is the seconds over which a velocity is averaged, as frames are uneven.
	smoothing = 0.08
	// audible is how many times Near a sound carries.
	audible = 40
)

// motion follows something from frame to frame.
type motion struct {
	position, velocity geom.Vec3
	known              bool
}

func (m *motion) moveTo(position geom.Vec3, dt float64) {
	if m.known && dt > 0 {
		if velocity := position.Sub(m.position).Scale(1 / dt); velocity.Len() < maxSpeed {
			m.velocity = m.velocity.Lerp(velocity, 1-math.Exp(-dt/smoothing))
		}
	}
	m.position, m.known = position, true
}

type ear struct {
	motion
	right geom.Vec3
}

func nearest(ears []ear, to geom.Vec3) *ear {
	e := &ears[0]
	for i := range ears {
		if ears[i].position.Dist(to) < e.position.Dist(to) {
			e = &ears[i]
		}
	}
	return e
}

// hear returns a sound's gains and pitch for the nearest ear.
func hear(ears []ear, source *motion, near float64) (left, right, pitch float64) {
	e := nearest(ears, source.position)
	offset, near := source.position.Sub(e.position), cmp.Or(max(near, 0), 5)
	distance, towards := offset.Len(), offset.Normalize()
	// Inverse distance, tapered to nothing over the second half of its range.
	gain := near / max(distance, near) * geom.Clamp(2-2*distance/(near*audible), 0, 1)
	// Constant power. Within a metre it closes to the middle, so that passing through does not flip it.
	right, left = math.Sincos((towards.Dot(e.right)*min(distance, 1) + 1) * math.Pi / 4)
	return left * gain, right * gain, (speedOfSound + e.velocity.Dot(towards)) / (speedOfSound + source.velocity.Dot(towards))
}
