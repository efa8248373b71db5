package rules

import (
	"math"

	"example.com/game/util"
)

//takt:fixed
func blend(a, b, t float64) float64 { return util.Lerp(a, b, t) }

const one = 1.0

//takt:fixed
func Forms(out *[8]float64, s *Ship, x, v, dt float64) {
	step := func(a float64) float64 { return a * dt }
	out[0] = out[0] + step(v)     // want fused
	out[1] = math.Dim(v*x, dt)    // want fused
	out[2] = out[2] + x*dt/one*-1 // want fused
	out[3] = out[3] - x/4         // want here on arm64, and not
	p := &s.X
	*p = v * v
	out[4] = x + s.X // want fused
	x *= x
	x++ // want fused
	out[5] = x + float64(v*dt)
	out[6] = out[6] + dt*dt //takt:allow it is only drawn
	out[7] = scaled(out[7], v)
}

func scaled[T ~float64](a, b T) T { return a*b + a } // want T(...)

// The sum of Plus runs on ticks, and this product does not.
func OnFrames(a, b float64) float64 { return util.Plus(a*b, a) }
