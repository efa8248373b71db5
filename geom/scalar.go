package geom

import "math"

// Degree is one degree in radians: write 90 * geom.Degree.
const Degree = math.Pi / 180

// MulAdd returns a*b + c with the product rounded first. Written plainly, Go
// fuses the two on some CPUs and not on others.
func MulAdd[F float32 | float64](a, b, c F) F { return F(a*b) + F(c) }

// Min returns the smaller value. -0 is below +0, and any NaN gives one NaN pattern.
func Min(a, b float64) float64 { return canonical(min(a, b)) }

// Max returns the larger value. +0 is above -0, and any NaN gives one NaN pattern.
func Max(a, b float64) float64 { return canonical(max(a, b)) }

// Clamp limits x to the range from low to high, by the rules of [Min] and [Max].
func Clamp(x, low, high float64) float64 { return canonical(min(max(x, low), high)) }

// Lerp returns a at t = 0 and b at t = 1.
func Lerp(a, b, t float64) float64 { return float64(a) + float64((float64(b)-float64(a))*t) }

// WrapAngle returns the same angle within -π to π.
func WrapAngle(angle float64) float64 { return math.Remainder(angle, 2*math.Pi) }

// IsFinite reports whether x is neither NaN nor infinite.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func canonical(x float64) float64 {
	if x != x {
		return math.NaN()
	}
	return x
}

// ToInt32 truncates towards zero. It saturates, and gives 0 for NaN, where a
// plain conversion gives each CPU's own answer.
func ToInt32(x float64) int32 { return int32(ToInt(min(max(x, math.MinInt32), math.MaxInt32))) }

// ToUint32 is [ToInt32] for unsigned results: negative values give 0.
func ToUint32(x float64) uint32 { return uint32(ToInt(min(max(x, 0), math.MaxUint32))) }

// ToInt is [ToInt32] for int.
func ToInt(x float64) int {
	switch {
	case x >= math.MaxInt:
		return math.MaxInt
	case x <= math.MinInt:
		return math.MinInt
	case x != x:
		return 0
	}
	return int(x)
}

// polynomial evaluates coefficients, highest power first, by Horner's rule.
func polynomial(x float64, coefficients ...float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}
