package util

func Square(x float64) float64 {
	return x * x // want fused
}

func Plus(a, b float64) float64 { return a + b }
