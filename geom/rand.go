package geom

import (
	"math"
	"math/bits"
)

// Rand is a seeded generator (SplitMix64) that is plain data, so it can live in
// a component or a resource. The zero value is seed 0.
type Rand struct{ state uint64 }

// NewRand returns the generator for a seed.
func NewRand(seed uint64) Rand { return Rand{seed} }

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := r.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Float64 returns a value from 0 up to, but not including, 1.
func (r *Rand) Float64() float64 { return float64(float64(r.Uint64()>>11) * (1.0 / (1 << 53))) }

// Range returns a value from low to high.
func (r *Rand) Range(low, high float64) float64 { return Lerp(low, high, r.Float64()) }

// IntN returns a value from 0 to n-1.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic("geom: Rand.IntN needs n above 0; check for an empty list before picking from it")
	}
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Direction returns a unit vector, uniform over the sphere.
func (r *Rand) Direction() Vec3 {
	y := r.Range(-1, 1)
	sin, cos := Sincos(r.Range(-math.Pi, math.Pi))
	ring := math.Sqrt(1 - float64(y*y))
	return Vec3{float64(ring * cos), y, float64(ring * sin)}
}

// Rotation returns a rotation, uniform over all rotations.
func (r *Rand) Rotation() Quat {
	u := r.Float64()
	a, b := math.Sqrt(u), math.Sqrt(1-u)
	s1, c1 := Sincos(r.Range(-math.Pi, math.Pi))
	s2, c2 := Sincos(r.Range(-math.Pi, math.Pi))
	return Quat{float64(a * s1), float64(a * c1), float64(b * s2), float64(b * c2)}
}
