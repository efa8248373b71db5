package geom

import (
	"math"
	"testing"
)

// Variables, so that the compiler cannot fold the arithmetic.
var (
	above64, below64, minusOne64 = 1 + 0x1p-27, 1 - 0x1p-27, -1.0
	above32, below32, minusOne32 = float32(1 + 0x1p-13), float32(1 - 0x1p-13), float32(-1)
)

func TestProductsAreRoundedBeforeTheyAreAdded(t *testing.T) {
	for name, got := range map[string]float64{
		"MulAdd":             MulAdd(above64, below64, minusOne64),
		"MulAdd float32":     float64(MulAdd(above32, below32, minusOne32)),
		"AddScaled":          V(minusOne64, 0, 0).AddScaled(V(above64, 0, 0), below64).X,
		"Scale then Add":     V(above64, 0, 0).Scale(below64).Add(V(minusOne64, 0, 0)).X,
		"a caller's product": V(above64*below64, 0, 0).Add(V(minusOne64, 0, 0)).X,
		"Dot":                V(minusOne64, above64, 0).Dot(V(1, below64, 0)),
		"Cross":              V(0, above64, minusOne64).Cross(V(0, minusOne64, below64)).X,
	} {
		if got != 0 {
			t.Errorf("%s gave %g: the multiply and the add were fused", name, got)
		}
	}
}

func TestTranscendentalsGiveTheSameBitsEverywhere(t *testing.T) {
	r, hash := NewRand(1), uint64(14695981039346656037)
	fixed := []float64{math.Pi / 4, 1, 0.03876046633991314, 0, math.Inf(1), math.NaN(), 1e300}
	for i := range 1_000_000 {
		x, y := math.Ldexp(r.Range(-1, 1), r.IntN(24)-12), r.Range(-8, 8)
		if i < len(fixed) {
			x = fixed[i]
		}
		for _, v := range [...]float64{Sin(x), Cos(x), Tan(x), Atan2(x, y), Exp(x), Log(x), Pow(math.Abs(x), y)} {
			hash = (hash ^ math.Float64bits(v)) * 1099511628211
			hash ^= hash >> 32
		}
	}
	if want := uint64(0x73e51c67d7dad8ea); hash != want {
		t.Errorf("hash %#x, want %#x", hash, want)
	}
}

func TestTranscendentalsAreAccurate(t *testing.T) {
	r := NewRand(2)
	check := func(name string, x, got, want, tolerance float64) {
		if got != want && !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
			t.Fatalf("%s(%v) = %v, want %v", name, x, got, want)
		}
	}
	for range 20_000 {
		x, y, unit := math.Ldexp(r.Range(-1, 1), r.IntN(30)-10), r.Range(-8, 8), r.Range(-0.99, 0.99)
		check("Sin", x, Sin(x), math.Sin(x), 4e-16)
		check("Cos", x, Cos(x), math.Cos(x), 4e-16)
		check("Atan2", x, Atan2(x, y), math.Atan2(x, y), 6e-16)
		check("Asin", unit, Asin(unit), math.Asin(unit), 2e-15)
		check("Acos", unit, Acos(unit), math.Acos(unit), 2e-15)
		check("Exp", y*80, Exp(y*80)/math.Exp(y*80), 1, 1e-15)
		check("Log", x, Log(math.Abs(x)), math.Log(math.Abs(x)), 6e-16)
		check("Pow", x, Pow(math.Abs(x), y)/math.Pow(math.Abs(x), y), 1, 2e-13)
	}
	check("Pow", -2, Pow(-2, 3), -8, 0)
	check("Pow", 0, Pow(0, 0.5), 0, 0)
	check("Pow", 2, Pow(2, -2), 0.25, 0)
}

func TestConversionsSaturate(t *testing.T) {
	for _, c := range []struct {
		x        float64
		signed   int32
		unsigned uint32
	}{
		{3e9, math.MaxInt32, 3e9}, {math.Inf(1), math.MaxInt32, math.MaxUint32},
		{-3e9, math.MinInt32, 0}, {math.Inf(-1), math.MinInt32, 0}, {math.NaN(), 0, 0}, {-2.99, -2, 0},
	} {
		if s, u := ToInt32(c.x), ToUint32(c.x); s != c.signed || u != c.unsigned {
			t.Errorf("%v gave %d and %d, want %d and %d", c.x, s, u, c.signed, c.unsigned)
		}
	}
	if ToInt(1e30) != math.MaxInt || ToInt(-1e30) != math.MinInt {
		t.Error("ToInt does not saturate")
	}
}

func TestMinMaxAndClampOrderZerosAndKeepOneNaN(t *testing.T) {
	ordered := []float64{math.Inf(-1), math.Copysign(0, -1), 0, 1, math.Inf(1)}
	values := append(ordered[:5:5], math.Float64frombits(0x7FF8000000000001), math.Float64frombits(0xFFF8000000000000))
	same := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	for i, a := range values {
		for j, b := range values {
			low, high := math.NaN(), math.NaN()
			if max(i, j) < len(ordered) {
				low, high = ordered[min(i, j)], ordered[max(i, j)]
			}
			if !same(Min(a, b), low) || !same(Max(a, b), high) ||
				!same(Clamp(a, b, math.Inf(1)), high) || !same(Clamp(a, math.Inf(-1), b), low) {
				t.Errorf("(%v, %v): min %v, max %v; want %v, %v", a, b, Min(a, b), Max(a, b), low, high)
			}
		}
	}
}
