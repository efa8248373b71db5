package navmesh

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// A vec is a point or a direction in plan. As in geom, products are rounded, so that no CPU fuses them with a sum.
type vec struct{ x, z float64 }

func plan(v geom.Vec3) vec { return vec{v.X, v.Z} }

func (v vec) at(y float64) geom.Vec3 { return geom.Vec3{X: v.x, Y: y, Z: v.z} }
func (v vec) add(u vec) vec          { return vec{v.x + u.x, v.z + u.z} }
func (v vec) sub(u vec) vec          { return vec{v.x - u.x, v.z - u.z} }
func (v vec) scale(s float64) vec    { return vec{float64(v.x * s), float64(v.z * s)} }
func (v vec) dot(u vec) float64      { return float64(v.x*u.x) + float64(v.z*u.z) }
func (v vec) lenSq() float64         { return v.dot(v) }
func (v vec) len() float64           { return math.Sqrt(v.dot(v)) }

// cross is positive if u is to the right of v, seen from above. A polygon lies to the right of its edges.
func (v vec) cross(u vec) float64 { return float64(v.x*u.z) - float64(v.z*u.x) }

// right is v turned a quarter to the right.
func (v vec) right() vec { return vec{-v.z, v.x} }

func (v vec) unit() vec {
	if length := v.len(); length > 1e-12 {
		return v.scale(1 / length)
	}
	return vec{}
}

func (v vec) clampLen(limit float64) vec {
	if sq := v.lenSq(); sq > limit*limit {
		return v.scale(limit / math.Sqrt(sq))
	}
	return v
}

// closest returns the point of a segment that is nearest to v.
func (v vec) closest(a, b vec) vec {
	along := b.sub(a)
	t, lengthSq := v.sub(a).dot(along), along.lenSq()
	if t <= 0 {
		return a
	}
	if t >= lengthSq {
		return b
	}
	return a.add(along.scale(t / lengthSq))
}

// clamp gives low for a NaN.
func clamp(x, low, high float64) float64 {
	if x > high {
		return high
	}
	if x > low {
		return x
	}
	return low
}

func square(x float64) float64 { return float64(x * x) }

// mix is SplitMix64's finaliser, over two words.
func mix(a, b uint64) uint64 {
	a = (a ^ a>>31 + b + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	a = (a ^ a>>27) * 0x94d049bb133111eb
	return a ^ a>>31
}

func mixPoint(h uint64, p geom.Vec3) uint64 {
	return mix(mix(mix(h, math.Float64bits(p.X)), math.Float64bits(p.Y)), math.Float64bits(p.Z))
}

// resized returns a slice of a length, whose items may be stale.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/4)
	}
	return s[:n]
}
