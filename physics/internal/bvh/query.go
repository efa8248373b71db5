package bvh

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// queryPortable defines the results of Query and their order.
func queryPortable(nodes []Node, box *Box, out []int32) []int32 {
	if len(nodes) == 0 {
		return out
	}
	var stack [stackSize]int32
	for top := 1; top > 0; {
		top--
		n := &nodes[stack[top]]
		for slot, child := range &n.Child {
			if n.Min[0][slot] <= box.Max[0] && box.Min[0] <= n.Max[0][slot] &&
				n.Min[2][slot] <= box.Max[2] && box.Min[2] <= n.Max[2][slot] &&
				n.Min[1][slot] <= box.Max[1] && box.Min[1] <= n.Max[1][slot] {
				if child < 0 {
					out = append(out, ^child)
				} else if child > 0 {
					stack[top] = child
					top++
				}
			}
		}
	}
	return out
}

// Ray is a box moving in a straight line, prepared for slab tests.
type Ray struct {
	// The box's far and near corners at the start: a slab is met when one of them crosses its plane.
	high, low, inverse [3]float64
}

// NewRay prepares a box, centred on origin, that moves by translation as the fraction goes from 0 to 1.
func NewRay(origin, translation, halfExtent geom.Vec3) Ray {
	high, low := origin.Add(halfExtent), origin.Sub(halfExtent)
	r := Ray{high: [3]float64{high.X, high.Y, high.Z}, low: [3]float64{low.X, low.Y, low.Z}}
	for axis, d := range [3]float64{translation.X, translation.Y, translation.Z} {
		r.inverse[axis] = 1e200 // Large but finite, so that no product is NaN.
		if math.Abs(d) > 1e-200 {
			r.inverse[axis] = 1 / d
		}
	}
	return r
}

// Enter returns the fraction at which the ray first meets a box, and whether that is within limit.
func (r *Ray) Enter(b *Box, limit float64) (float64, bool) {
	enter := 0.0
	for axis := range 3 {
		near := (float64(b.Min[axis]) - r.high[axis]) * r.inverse[axis]
		far := (float64(b.Max[axis]) - r.low[axis]) * r.inverse[axis]
		if r.inverse[axis] < 0 {
			near, far = far, near
		}
		if near > enter {
			enter = near
		}
		if far < limit {
			limit = far
		}
		if enter > limit {
			return 0, false
		}
	}
	return enter, true
}

// Cast visits, roughly nearest first, the leaves that the ray meets within limit. Visit returns the new limit, and
// ends the cast with a negative one. Cast returns the last limit.
func Cast(nodes []Node, r *Ray, limit float64, visit func(id int32) float64) float64 {
	if len(nodes) == 0 {
		return limit
	}
	var children [stackSize]int32
	var enters [stackSize]float64
	for top := 1; top > 0; {
		top--
		if enters[top] > limit {
			continue
		}
		if children[top] < 0 {
			limit = min(limit, visit(^children[top]))
			continue
		}
		n, base := &nodes[children[top]], top
		for slot, child := range &n.Child {
			if child == 0 {
				continue
			}
			box := n.Box(slot)
			enter, ok := r.Enter(&box, limit)
			if !ok {
				continue
			}
			at := top
			for ; at > base && enters[at-1] < enter; at-- {
				children[at], enters[at] = children[at-1], enters[at-1]
			}
			children[at], enters[at] = child, enter
			top++
		}
	}
	return limit
}
