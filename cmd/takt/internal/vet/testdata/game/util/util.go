package util

func Square(x float64) float64 {
	return x * x
}

func Lerp(a, b, t float64) float64 {
	return a + (b-a)*t // want arm64 and amd64 v3
}

func Plus(a, b float64) float64 { return a + b }
