package geom

import "math"

// π/2 in three parts. The first two have 26 bits, so their products with a
// count of quarter turns below 2^27 are exact (Cody and Waite's reduction).
const (
	quarterHigh = 52707178.0 / (1 << 25)
	quarterMid  = 35788428.0 / (1 << 51)
	quarterLow  = math.Pi/2 - quarterHigh - quarterMid

	exactAngleLimit = 2e8
)

// Sincos returns the sine and cosine. The error is under 3e-16 for angles up to
// 2e8, and grows with the angle beyond that.
func Sincos(angle float64) (sin, cos float64) {
	if !IsFinite(angle) {
		return math.NaN(), math.NaN()
	}
	if math.Abs(angle) > exactAngleLimit {
		angle = WrapAngle(angle)
	}
	quarters := math.RoundToEven(float64(angle * (2 / math.Pi)))
	r := angle - float64(quarters*quarterHigh) - float64(quarters*quarterMid) - float64(quarters*quarterLow)
	r2 := float64(r * r)
	// Taylor series: on |r| <= π/4 the first term left out is below 1e-17.
	sin = r + float64(float64(r*r2)*polynomial(r2, 1.0/355687428096000, -1.0/1307674368000,
		1.0/6227020800, -1.0/39916800, 1.0/362880, -1.0/5040, 1.0/120, -1.0/6))
	cos = polynomial(r2, 1.0/20922789888000, -1.0/87178291200, 1.0/479001600,
		-1.0/3628800, 1.0/40320, -1.0/720, 1.0/24, -0.5, 1)
	switch ToInt(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Sin returns the sine.
func Sin(angle float64) float64 {
	sin, _ := Sincos(angle)
	return sin
}

// Cos returns the cosine.
func Cos(angle float64) float64 {
	_, cos := Sincos(angle)
	return cos
}

// Tan returns the tangent.
func Tan(angle float64) float64 {
	sin, cos := Sincos(angle)
	return canonical(sin / cos)
}

// atanOfQuarters holds atan(k/4).
var atanOfQuarters = [5]float64{0, 0.24497866312686415417, 0.46364760900080611621, 0.64350110879328438680, math.Pi / 4}

// atanUnit returns atan(x) for x from 0 to 1, as an offset from the nearest quarter.
func atanUnit(x float64) float64 {
	k := ToInt(float64(x*4) + 0.5)
	near := float64(float64(k) * 0.25)
	t := (x - near) / (1 + float64(x*near))
	t2 := float64(t * t)
	return atanOfQuarters[k] + (t + float64(float64(t*t2)*polynomial(t2,
		1.0/17, -1.0/15, 1.0/13, -1.0/11, 1.0/9, -1.0/7, 1.0/5, -1.0/3)))
}

// Atan2 returns the angle of the point (x, y), from -π to π.
func Atan2(y, x float64) float64 {
	ax, ay := math.Abs(x), math.Abs(y)
	var angle float64
	switch {
	case x != x || y != y:
		return math.NaN()
	case ay == 0:
	case ax == ay:
		angle = math.Pi / 4
	case ay < ax:
		angle = atanUnit(ay / ax)
	default:
		angle = math.Pi/2 - atanUnit(ax/ay)
	}
	if math.Signbit(x) {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// Atan returns the arctangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Asin returns the arcsine, or NaN outside -1 to 1.
func Asin(x float64) float64 { return Atan2(x, otherLeg(float64(x))) }

// Acos returns the arccosine, or NaN outside -1 to 1.
func Acos(x float64) float64 { return Atan2(otherLeg(float64(x)), x) }

// otherLeg completes a right triangle whose hypotenuse is 1.
func otherLeg(x float64) float64 { return math.Sqrt((1 - x) * (1 + x)) }
