package geom

import "math"

// ln 2 in two parts, the first short enough to multiply exactly by any exponent.
const (
	ln2High = 744261117.0 / (1 << 30)
	ln2Low  = math.Ln2 - ln2High
)

// Exp returns e to the power x.
func Exp(x float64) float64 {
	switch {
	case x != x:
		return math.NaN()
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	}
	doublings := math.RoundToEven(float64(x * math.Log2E))
	r := x - float64(doublings*ln2High) - float64(doublings*ln2Low)
	return math.Ldexp(polynomial(r, 1.0/6227020800, 1.0/479001600, 1.0/39916800, 1.0/3628800,
		1.0/362880, 1.0/40320, 1.0/5040, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 0.5, 1, 1), ToInt(doublings))
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	switch {
	case x != x || x < 0:
		return math.NaN()
	case x == 0:
		return math.Inf(-1)
	case math.IsInf(x, 1):
		return x
	}
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = m+m, exponent-1
	}
	// ln m = 2 atanh((m-1)/(m+1)).
	s := (m - 1) / (m + 1)
	series := float64(s * polynomial(float64(s*s), 2.0/21, 2.0/19, 2.0/17, 2.0/15, 2.0/13,
		2.0/11, 2.0/9, 2.0/7, 2.0/5, 2.0/3, 2))
	k := float64(exponent)
	return float64(k*ln2High) + (series + float64(k*ln2Low))
}

// Pow returns x to the power y, to within 2e-13 of the result. Small whole
// powers of whole numbers are exact.
func Pow(x, y float64) float64 {
	whole := y == math.Trunc(y)
	switch {
	case y == 0 || x == 1:
		return 1
	case x != x || y != y || x < 0 && !whole:
		return math.NaN()
	case whole && math.Abs(y) <= 64:
		return wholePower(x, ToInt(y))
	case x == -1 && math.IsInf(y, 0):
		return 1
	}
	magnitude := Exp(float64(y * Log(math.Abs(x))))
	if math.Signbit(x) && math.Abs(math.Mod(y, 2)) == 1 {
		return -magnitude
	}
	return magnitude
}

func wholePower(x float64, n int) float64 {
	if n < 0 {
		return 1 / wholePower(x, -n)
	}
	result := 1.0
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			result = float64(result * x)
		}
		x = float64(x * x)
	}
	return result
}
