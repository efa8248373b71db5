package anim

import (
	"cmp"
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/internal/history"
	"github.com/takt3d/takt/systems/transform"
)

// SpringBone swings a visual entity, such as a node from [FindNode], so that its tip trails the
// motion: for tails, hair and aerials. It follows the drawn motion, so it is smooth at any tick rate.
type SpringBone struct {
	ecs.Presentation
	Tip       geom.Vec3 // in the entity's space; 1 m along +Y if zero
	Frequency float64   // swings a second; 2 if zero
	Damping   float64   // 1 comes to rest without swinging; 0.3 if zero
	Drag      float64   // per second: how much the air holds the tip back

	started           bool
	time              float64
	target            geom.Vec3 // where the tip would be, in the world
	lag, velocity     geom.Vec3 // of the tip: from the target, and in the world
	unsprung, written geom.Quat
}

// springStep, in seconds, keeps the integration stable up to the highest frequency.
const springStep, maxSpringFrequency = 1.0 / 480, 30

var springBones = ecs.NewQuery2(ecs.Write[SpringBone](), ecs.Write[transform.Transform]())

func swingSprings(w *ecs.World) {
	springBones.Each(w, func(e ecs.Entity, s *SpringBone, t *transform.Transform) {
		if !e.IsVisual() {
			store.Of(w).Fail("a SpringBone moves its entity on every frame; put it on a visual entity")
		}
		if s.started && t.Rotation == s.written {
			t.Rotation = s.unsprung // nothing animates it
		}
		tip, drawn := cmp.Or(s.Tip, geom.V(0, 1, 0)), display.Drawn(w, e)
		if !drawn.IsFinite() {
			s.started = false // it starts afresh when its ancestors are mended
			return
		}
		s.advance(drawn.Apply(tip), w.Time())
		arm := s.target.Sub(drawn.Position)
		s.lag = s.lag.ClampLen(arm.Len())
		turn := geom.RotationBetween(drawn.Rotation.Unrotate(arm).Normalize(), drawn.Rotation.Unrotate(arm.Add(s.lag)).Normalize())
		s.unsprung, s.written = t.Rotation, t.Rotation.Mul(turn).Normalize()
		t.Rotation = s.written
	})
}

func (s *SpringBone) advance(target geom.Vec3, time float64) {
	dt, moved := time-s.time, target.Sub(s.target)
	if !s.started || dt < 0 || dt > 1 || dt > 0 && moved.Len() > history.JumpSpeed*dt {
		s.started, s.lag, s.velocity = true, geom.Vec3{}, geom.Vec3{}
	} else if dt > 0 {
		pace, steps := moved.Scale(1/dt), math.Ceil(dt/springStep)
		omega, h := 2*math.Pi*min(cmp.Or(s.Frequency, 2), maxSpringFrequency), dt/steps
		damping := float64(2 * float64(omega*cmp.Or(s.Damping, 0.3)))
		for range int(steps) {
			// Damping and drag are implicit, so that no amount of them is unstable.
			pull := pace.Scale(damping).AddScaled(s.lag, -omega*omega)
			s.velocity = s.velocity.AddScaled(pull, h).Scale(1 / (1 + float64(h*(damping+s.Drag))))
			s.lag = s.lag.AddScaled(s.velocity.Sub(pace), h)
		}
	}
	s.target, s.time = target, time
}
