package lane

import "math"

// F is one float32 for each item.
type F struct {
	p  *Program
	id int
}

// A Mask is one truth value for each item.
type Mask struct{ f F }

func (a F) apply(o op, rest ...F) F {
	n := node{op: o, args: [4]int{a.id}}
	for i, f := range rest {
		n.args[i+1] = f.id
	}
	return a.p.value(n)
}

func (a F) is(c float32) bool {
	n := a.p.nodes[a.id]
	return n.op == opConst && n.bits == math.Float32bits(c)
}

// Const is c in every lane of a's program.
func (a F) Const(c float32) F { return a.p.Const(c) }

// Add is a + b. Like Sub and Mul it drops operations on the constants 0 and 1,
// so general code costs nothing extra on sparse inputs.
func (a F) Add(b F) F {
	switch {
	case a.is(0):
		return b
	case b.is(0):
		return a
	}
	return a.apply(opAdd, b)
}

// Sub is a - b.
func (a F) Sub(b F) F {
	switch {
	case b.is(0):
		return a
	case a.is(0):
		return b.Neg()
	}
	return a.apply(opSub, b)
}

// Mul is a * b.
func (a F) Mul(b F) F {
	switch {
	case a.is(0), b.is(1):
		return a
	case b.is(0), a.is(1):
		return b
	}
	return a.apply(opMul, b)
}

// Times is a * c.
func (a F) Times(c float32) F { return a.Mul(a.Const(c)) }

// Plus is a + c.
func (a F) Plus(c float32) F { return a.Add(a.Const(c)) }

// Div is a / b.
func (a F) Div(b F) F { return a.apply(opDiv, b) }

// Inverse is 1 / a.
func (a F) Inverse() F { return a.Const(1).Div(a) }

// InverseAbove is 1 / a where a exceeds floor, and 0 elsewhere.
func (a F) InverseAbove(floor F) F { return floor.Less(a).Select(a.Inverse(), a.Const(0)) }

// Sqrt is the square root.
func (a F) Sqrt() F { return a.apply(opSqrt) }

// Neg is -a.
func (a F) Neg() F {
	if a.is(0) {
		return a
	}
	return a.apply(opNeg)
}

// Abs is a without its sign.
func (a F) Abs() F { return a.apply(opAbs) }

// Min is a where a < b, and otherwise b, so a NaN in a gives b.
func (a F) Min(b F) F { return a.apply(opMin, b) }

// Max is a where a > b, and otherwise b, so a NaN in a gives b.
func (a F) Max(b F) F { return a.apply(opMax, b) }

// Clamp limits a to [-limit, limit].
func (a F) Clamp(limit F) F { return a.Max(limit.Neg()).Min(limit) }

// Less is a < b.
func (a F) Less(b F) Mask { return Mask{a.apply(opLess, b)} }

// Positive is a > 0.
func (a F) Positive() Mask { return a.Const(0).Less(a) }

// Select is yes where m holds and no elsewhere.
func (m Mask) Select(yes, no F) F { return m.f.apply(opSelect, yes, no) }

// Tidy replaces NaN, whose bits differ between CPUs, with zero; likewise values
// so large that they would overflow or so small that they would become subnormal.
func (a F) Tidy() F {
	if a.is(0) {
		return a
	}
	size, zero := a.Abs(), a.Const(0)
	return size.Less(a.Const(1e30)).Select(a.Const(1e-25).Less(size).Select(a, zero), zero)
}

// Atan2 is the angle of (x, y), to within a few roundings. It reduces the argument to
// [-tan(π/8), tan(π/8)], where seven terms of the Taylor series suffice.
func Atan2(y, x F) F {
	ax, ay := x.Abs(), y.Abs()
	t := ax.Min(ay).Div(ax.Max(ay).Max(x.Const(1e-30)))
	far := x.Const(math.Sqrt2 - 1).Less(t)
	t = far.Select(t.Plus(-1).Div(t.Plus(1)), t)
	series := x.Const(0)
	for k := 6; k >= 0; k-- {
		series = x.Const(1 / float32(2*k+1)).Sub(series.Mul(t.Mul(t)))
	}
	angle := series.Mul(t)
	angle = far.Select(angle.Plus(math.Pi/4), angle)
	angle = ax.Less(ay).Select(x.Const(math.Pi/2).Sub(angle), angle)
	angle = x.Less(x.Const(0)).Select(x.Const(math.Pi).Sub(angle), angle)
	return y.Less(x.Const(0)).Select(angle.Neg(), angle)
}
