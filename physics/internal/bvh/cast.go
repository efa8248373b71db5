package bvh

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// Ray is a box moving in a straight line, prepared for slab tests in single precision. Every rounding errs towards a hit.
type Ray struct {
	// lead and trail are the box's front and back corners at the start. It enters a slab with one and leaves with the other.
	lead, trail, inverse [3]float32
	// back is, for each axis, 1 if the motion is negative and otherwise 0.
	back [3]int32
}

// roundingRoom covers the three roundings of a slab test, and those of a limit.
const roundingRoom = 1 + 0x1p-20

// Set prepares a box, centred on origin, that moves by translation as the fraction goes from 0 to 1.
func (r *Ray) Set(origin, translation, halfExtent geom.Vec3) {
	r.setAxis(0, origin.X, translation.X, halfExtent.X)
	r.setAxis(1, origin.Y, translation.Y, halfExtent.Y)
	r.setAxis(2, origin.Z, translation.Z, halfExtent.Z)
}

func (r *Ray) setAxis(axis int, origin, translation, half float64) {
	// With no motion the inverse is large but finite, so that no product is NaN. The pad times it exceeds any limit.
	const leastMotion, pad = 1e-30, 1e-12
	if !(math.Abs(origin) < Limit) {
		origin = math.Copysign(Limit, origin)
	}
	if math.Abs(translation) < leastMotion {
		translation = leastMotion
	}
	ahead := math.Copysign(float64((math.Abs(origin)+half)*0x1p-23)+half+pad, translation)
	r.lead[axis], r.trail[axis], r.inverse[axis] = float32(origin+ahead), float32(origin-ahead), float32(1/translation)
	r.back[axis] = int32(math.Float64bits(translation) >> 63)
}

// Meets reports whether the ray meets a box within limit.
func (r *Ray) Meets(b *Box, limit float64) bool {
	enter, leave := float32(0), float32(limit)
	for axis := range 3 {
		near, far := b.Min[axis], b.Max[axis]
		if r.back[axis] != 0 {
			near, far = far, near
		}
		enter, leave = r.narrow(axis, near, far, enter, leave)
	}
	return enter <= leave*roundingRoom
}

func (r *Ray) narrow(axis int, near, far, enter, leave float32) (float32, float32) {
	if t := (near - r.lead[axis]) * r.inverse[axis]; t > enter {
		enter = t
	}
	if t := (far - r.trail[axis]) * r.inverse[axis]; t < leave {
		leave = t
	}
	return enter, leave
}

// A castStack holds the children still to visit, the nearest last. A key is the bits of the fraction at which the ray
// enters, which order as integers, with the slot in the lowest two. The assembly relies on this layout.
type castStack struct {
	top            int
	keys, children [stackSize]int32
}

// Cast visits, roughly nearest first, the leaves that the ray meets within limit. Visit returns the new limit, and
// ends the cast with a negative one. Cast returns the last limit.
func Cast(nodes []Node, r *Ray, limit float64, visit func(id int32) float64) float64 {
	if len(nodes) == 0 {
		return limit
	}
	stack := castStack{top: 1}
	for limit >= 0 {
		leaf := nextLeaf(nodes, r, &stack, float32(math.Abs(limit)))
		if leaf == 0 {
			break
		}
		if shorter := visit(^leaf); shorter < limit {
			limit = shorter
		}
	}
	return limit
}

// nextLeafPortable defines nextLeaf, which opens nodes until it comes to a leaf, and returns that child or else 0.
func nextLeafPortable(nodes []Node, r *Ray, s *castStack, limit float32) int32 {
	lastKey := int32(math.Float32bits(limit*roundingRoom) | 3)
	for s.top > 0 {
		s.top--
		if s.keys[s.top] > lastKey {
			continue
		}
		if s.children[s.top] < 0 {
			return s.children[s.top]
		}
		n, base := &nodes[s.children[s.top]], s.top
		sides := [2]*[3][4]float32{&n.Min, &n.Max}
		x, y, z := r.back[0]&1, r.back[1]&1, r.back[2]&1
		for slot, child := range &n.Child {
			enter, leave := r.narrow(0, sides[x][0][slot], sides[x^1][0][slot], 0, limit)
			enter, leave = r.narrow(1, sides[y][1][slot], sides[y^1][1][slot], enter, leave)
			enter, leave = r.narrow(2, sides[z][2][slot], sides[z^1][2][slot], enter, leave)
			if child == 0 || !(enter <= leave*roundingRoom) {
				continue
			}
			key, at := int32(math.Float32bits(enter)&^3)|int32(slot), s.top
			for ; at > base && s.keys[at-1] < key; at-- {
				s.keys[at], s.children[at] = s.keys[at-1], s.children[at-1]
			}
			s.keys[at], s.children[at] = key, child
			s.top++
		}
	}
	return 0
}
