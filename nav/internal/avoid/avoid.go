// Package avoid picks a velocity that runs into nobody, by van den Berg, Guy, Lin and Manocha's "Reciprocal n-body
// Collision Avoidance": each neighbour rules out a half-plane of velocities, and a linear program finds the best one left.
//
//takt:fixed
package avoid

import (
	"math"

	"github.com/takt3d/takt/geom"
)

type vec = geom.Vec2

func cross(a, b vec) float64 { return float64(a.X*b.Y) - float64(a.Y*b.X) }

// A halfPlane holds the velocities whose part along a unit normal is at least some value.
type halfPlane struct {
	normal vec
	least  float64
}

func (h *halfPlane) holds(v vec) bool { return v.Dot(h.normal) >= h.least-1e-9 }

// A Solver gathers what one agent must avoid.
type Solver struct {
	wish       vec
	speed      float64
	hard, soft []halfPlane
}

// Reset starts on an agent.
func (s *Solver) Reset(speed float64) {
	s.speed, s.hard, s.soft = speed, s.hard[:0], s.soft[:0]
}

// Limit requires a velocity's part along a unit normal to be at least a value, which must not be positive.
func (s *Solver) Limit(normal vec, least float64) { s.hard = append(s.hard, halfPlane{normal, least}) }

// separation is the time in which two that overlap try to part, in seconds. One step, as in the paper, makes them shake.
const separation = 0.2

// Pass asks for a share of the change that keeps the agent clear of another for a time. The other is at an offset, radius
// is the sum of theirs, and away is the unit direction from it.
func (s *Solver) Pass(offset, away, own, other vec, radius, horizon, share float64) {
	relative, distanceSq := own.Sub(other), offset.Dot(offset)
	var (
		normal vec
		change float64 // along it, to the edge of the velocities that collide
	)
	fromCap := relative.Sub(offset.Scale(1 / horizon))
	switch toward := fromCap.Dot(offset); {
	case distanceSq <= float64(radius*radius):
		normal, change = away, (radius-math.Sqrt(distanceSq))/separation-relative.Dot(away)
	case toward < 0 && toward*toward > radius*radius*fromCap.Dot(fromCap):
		length := fromCap.Len()
		normal, change = fromCap.Scale(1/length), radius/horizon-length
	default:
		leg := math.Sqrt(distanceSq - float64(radius*radius))
		if cross(offset, fromCap) <= 0 {
			leg = -leg
		}
		normal = vec{X: -offset.Y, Y: offset.X}.Scale(leg).Sub(offset.Scale(radius)).Scale(1 / distanceSq)
		change = -relative.Dot(normal)
	}
	if change < 0 {
		share = 0.5 // room to spare is split evenly, or the one that should give way would get most of it
	}
	s.soft = append(s.soft, halfPlane{normal, own.Dot(normal) + float64(change*share)})
}

// Allows reports whether a velocity meets all that has been asked.
func (s *Solver) Allows(v vec) bool {
	for _, planes := range [2][]halfPlane{s.hard, s.soft} {
		for i := range planes {
			if !planes[i].holds(v) {
				return false
			}
		}
	}
	return true
}

// Within returns the greatest part of a velocity, up to all of it, that keeps to the limits.
func (s *Solver) Within(v vec) float64 {
	part := 1.0
	for i := range s.hard {
		if h := &s.hard[i]; !h.holds(v) {
			part = min(part, h.least/v.Dot(h.normal))
		}
	}
	return part
}

// Solve returns the allowed velocity that is nearest to a wish. If there is none, all that Pass asked is eased by the
// same amount, and by little more than is needed.
func (s *Solver) Solve(wish vec) vec {
	s.wish = wish
	limits := len(s.hard)
	s.hard = append(s.hard, s.soft...)
	defer func() { s.hard = s.hard[:limits] }()
	best, ok := s.nearest()
	if ok {
		return best
	}
	low, high := 0.0, 0.0
	for _, h := range s.soft {
		high = max(high, h.least)
	}
	best = vec{} // which easing by high allows
	const halvings = 5
	for range halvings {
		ease := float64((low + high) / 2)
		for i, h := range s.soft {
			s.hard[limits+i].least = h.least - ease
		}
		if v, ok := s.nearest(); ok {
			best, high = v, ease
		} else {
			low = ease
		}
	}
	return best
}

// nearest is Seidel's incremental method: when the best so far fails a half-plane, the new best is on its edge.
func (s *Solver) nearest() (best vec, ok bool) {
	best = s.wish
	if length := best.Len(); length > s.speed {
		best = best.Scale(s.speed / length)
	}
	for i := range s.hard {
		h := &s.hard[i]
		if h.holds(best) {
			continue
		}
		if h.least > s.speed {
			return best, false
		}
		origin, along := h.normal.Scale(h.least), vec{X: -h.normal.Y, Y: h.normal.X}
		high := math.Sqrt(max(0, float64(s.speed*s.speed)-float64(h.least*h.least)))
		low := -high
		for _, earlier := range s.hard[:i] {
			rate, lack := along.Dot(earlier.normal), earlier.least-origin.Dot(earlier.normal)
			switch {
			case rate > 1e-9:
				low = max(low, lack/rate)
			case rate < -1e-9:
				high = min(high, lack/rate)
			case lack > 1e-9:
				return best, false
			}
		}
		if low > high+1e-9 {
			return best, false
		}
		best = origin.Add(along.Scale(max(low, min(high, s.wish.Dot(along)))))
	}
	return best, true
}
