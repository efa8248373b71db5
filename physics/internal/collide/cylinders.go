package collide

import "math"

// Two cylinders are too curved for GJK to settle quickly, and where they overlap it cannot measure them at all. But the
// gap along any direction has a closed form, and is greatest along one of a few: an axis, a direction square to one or
// both axes, or one that lies between two rims. Each is tried in turn, until the nearest points along one line up.

// cylinderPair is a cylinder at the origin along Y, and another, with the best direction between them so far.
type cylinderPair struct {
	a, b *convex
	w    *witness
	// exact is set if the witness is the answer.
	exact bool
}

// gap returns the separation along a unit vector from a to b.
func (p *cylinderPair) gap(n vec) float64 {
	a, b, cos := p.a.shape.Size, p.b.shape.Size, n.Dot(p.b.frame.y)
	return n.Dot(p.b.frame.origin) - math.Abs(a.Y*n.Y) - math.Abs(b.Y*cos) -
		float64(a.X*level(n).Len()) - float64(b.X*along(n, p.b.frame.y, -cos).Len())
}

// offer makes a direction the witness's if it is the best so far.
func (p *cylinderPair) offer(n vec) bool {
	gap := p.gap(n)
	if !(gap > p.w.separation-1e-9) {
		return false
	}
	p.w.normal, p.w.separation = n, gap
	return true
}

// holds reports whether a point that is in a cylinder's supporting plane, or the line of its side, is on the cylinder.
func (c *convex) holds(point vec) bool {
	const rounding = 1e-6
	offset := point.Sub(c.frame.origin)
	height := offset.Dot(c.frame.y)
	return math.Abs(height) <= c.shape.Size.Y+rounding && offset.LenSq()-square(height) <= square(c.shape.Size.X+rounding)
}

// rimOn sets the witness from the leading point of one cylinder, and notes whether that is over the other.
func (p *cylinderPair) rimOn(other *convex) {
	w := p.w
	if other == p.a {
		w.onB = p.b.support(w.normal.Neg())
		w.onA = along(w.onB, w.normal, -w.separation)
		p.exact = p.a.holds(w.onA)
		return
	}
	w.onA = p.a.support(w.normal)
	w.onB = along(w.onA, w.normal, w.separation)
	p.exact = p.b.holds(w.onB)
}

// nearestCylinders sets w, or returns false if it cannot. If they are more than margin apart it may set only a lesser
// separation that is still more than margin.
func (w *witness) nearestCylinders(a, b *convex, margin float64, cache *Cache) bool {
	p, offset, axis := cylinderPair{a: a, b: b, w: w}, b.frame.origin, b.frame.y
	last := *cache
	*cache, w.separation = Cache{}, -math.MaxFloat64
	if last.Kind == cachedRims {
		start := unitOr(vec{X: float64(int8(last.A)), Y: float64(int8(last.B)), Z: float64(int8(last.Age))}, unitX)
		if p.betweenRims(start, margin, cache) {
			return true
		}
		w.separation = -math.MaxFloat64
	}
	capOf, capNormal := a, vec{Y: math.Copysign(1, offset.Y)}
	p.offer(capNormal)
	if p.offer(axis.Scale(math.Copysign(1, axis.Dot(offset)))) {
		capOf = b
	}
	if w.separation > margin {
		return true
	}
	p.rimOn(capOf)
	p.capToCap()
	if p.exact && w.separation > 0 {
		return true
	}

	axisA, axisB := axisOf(&a.shape, &a.frame), axisOf(&b.shape, &b.frame)
	s, t := closestOnSegments(axisA.start, axisA.span, axisB.start, axisB.span)
	across := unitOr(axisB.at(t).Sub(axisA.at(s)), unitX)
	if math.Abs(across.Y)+math.Abs(across.Dot(axis)) < 1e-6 {
		if p.offer(across) {
			w.onA = along(axisA.at(s), across, a.shape.Size.X)
			w.onB, p.exact = along(w.onA, across, w.separation), true
		}
	} else {
		if p.offer(sideToRim(unitY, offset, b)) {
			p.rimOn(a)
		}
		if w.separation <= margin && !(p.exact && w.separation > 0) && p.offer(sideToRim(axis, offset.Neg(), a).Neg()) {
			p.rimOn(b)
		}
	}
	if p.exact || w.separation > margin {
		return true
	}
	// One point has missed the other cylinder. Tilting towards it leads to the two rims.
	miss := w.onA.Sub(a.clampToCylinder(w.onA)).Add(b.clampToCylinder(w.onB).Sub(w.onB))
	tilt := min(0.3, float64(0.5*level(axis).Len())+1e-3)
	return p.betweenRims(unitOr(along(w.normal, unitOr(miss, vec{}), tilt), w.normal), margin, cache)
}

// capToCap takes two caps that lie flat on each other as exact, wherever their leading points are.
func (p *cylinderPair) capToCap() {
	w, radiusA, radiusB, apart := p.w, p.a.shape.Size.X, p.b.shape.Size.X, level(p.b.frame.origin)
	if p.exact || level(p.b.frame.y).Len()*max(radiusA, radiusB) > Slop/10 || apart.LenSq() > square(radiusA+radiusB) {
		return
	}
	w.onA = apart.Scale(radiusA / (radiusA + radiusB))
	w.onA.Y = math.Copysign(p.a.shape.Size.Y, w.normal.Y)
	w.onB, p.exact = along(w.onA, w.normal, w.separation), true
}

func (c *convex) clampToCylinder(point vec) vec {
	offset := point.Sub(c.frame.origin)
	height := offset.Dot(c.frame.y)
	radial := along(offset, c.frame.y, -height).ClampLen(c.shape.Size.X)
	return along(c.frame.origin.Add(radial), c.frame.y, clamp(height, -c.shape.Size.Y, c.shape.Size.Y))
}

// sideToRim returns the direction, square to an axis, from that axis to the nearest point of a cylinder at an offset.
// Seen along the axis, the cylinder's rim is an ellipse (Eberly, "Distance from a Point to an Ellipse", 2013).
func sideToRim(axis, offset vec, c *convex) vec {
	cos := c.frame.y.Dot(axis)
	lean := along(c.frame.y, axis, -cos)
	u := unitOr(lean, perpendicular(axis))
	v := axis.Cross(u)
	major := c.shape.Size.X
	minor := max(math.Abs(major*cos), float64(1e-6*major))
	x, y := max(math.Abs(offset.Dot(u))-float64(c.shape.Size.Y*lean.Dot(u)), 0), math.Abs(offset.Dot(v))
	ex, ey, minor2, major2 := float64(minor*x), float64(major*y), square(minor), square(major)
	// Newton's method, on the form that is nearly linear (Moré and Sorensen, 1983), from below the root.
	t := max(ex-minor2, ey-major2, float64(-0.5*minor2))
	for range 12 {
		ix, iy := 1/(t+minor2), 1/(t+major2)
		px, py := square(ex*ix), square(ey*iy)
		excess := math.Sqrt(px+py) - 1
		if excess < 1e-7 {
			break
		}
		t += excess * (px + py) / (float64(px*ix) + float64(py*iy))
	}
	return unitOr(along(u.Scale(math.Copysign(x/(t+minor2), offset.Dot(u))), v, math.Copysign(y/(t+major2), offset.Dot(v))), u)
}

// A rimPoint is the point of a rim that leads in a direction.
type rimPoint struct {
	radial, tangent vec
	// bend is how fast the point runs along its tangent as the direction turns, in metres a radian.
	bend float64
}

func (r *rimPoint) set(axis, d vec, radius float64) {
	lean := along(d, axis, -d.Dot(axis))
	inverse := 1 / math.Sqrt(lean.LenSq()+1e-18)
	r.bend = float64(radius * inverse)
	r.radial, r.tangent = lean.Scale(r.bend), axis.Cross(lean).Scale(inverse)
}

// betweenRims turns a direction until the points of the two rims that lead along it line up, by Newton's method with
// the damping of Levenberg and Marquardt. It returns false unless that ends on the rims that it began with.
func (p *cylinderPair) betweenRims(n vec, margin float64, cache *Cache) bool {
	const aligned = 2e-5 // metres
	a, b, axis, w := p.a.shape.Size, p.b.shape.Size, p.b.frame.y, p.w
	capA, capB := vec{Y: math.Copysign(a.Y, n.Y)}, axis.Scale(math.Copysign(b.Y, n.Dot(axis)))
	between := p.b.frame.origin.Sub(capB).Sub(capA)
	var onA, onB rimPoint
	best, normal, damping := -math.MaxFloat64, n, 1e-3
	var slide, tangentA, tangentB vec
	var bendA, bendB float64
	for range 24 {
		onA.set(unitY, n, a.X)
		onB.set(axis, n, b.X)
		line := between.Sub(onA.radial).Sub(onB.radial)
		if gap := line.Dot(n); gap > best-1e-12 {
			best, normal, slide, damping = gap, n, along(line, n, -gap), float64(damping*0.25)
			tangentA, tangentB, bendA, bendB = onA.tangent, onB.tangent, onA.bend, onB.bend
			inside := capA.Dot(n) >= 0 && capB.Dot(n) >= 0
			if done := slide.LenSq() < aligned*aligned; done || inside && gap > margin {
				// A deep overlap may have a shorter way out elsewhere.
				if !inside || gap < w.separation-aligned || gap < -0.25*min(a.X, a.Y, b.X, b.Y) && w.separation == -math.MaxFloat64 {
					return false
				}
				w.normal, w.separation, w.onA = n, gap, capA.Add(onA.radial)
				w.onB = w.onA.Add(line)
				*cache = Cache{cachedRims, uint8(int32(n.X * 127)), uint8(int32(n.Y * 127)), uint8(int32(n.Z * 127))}
				return true
			}
		} else {
			damping = max(float64(damping*8), 0.02)
		}
		// The curvature is stiff·I + bendA·tangentA² + bendB·tangentB², inverted by Woodbury's identity.
		stiff := max(best, 0) + float64(damping*(bendA+bendB)) + 1e-9
		aa, bb, ab := 1+stiff/bendA, 1+stiff/bendB, tangentA.Dot(tangentB)
		alongA, alongB, inverse := slide.Dot(tangentA), slide.Dot(tangentB), 1/(float64(aa*bb)-square(ab))
		step := along(along(slide, tangentA, (float64(ab*alongB)-float64(bb*alongA))*inverse), tangentB, (float64(ab*alongA)-float64(aa*alongB))*inverse)
		n = unitOr(normal.Add(step.Scale(1/stiff).ClampLen(0.5)), normal)
	}
	return false
}

// ridge returns the direction of the rim or side that leads a cylinder along a unit vector, and how that curves: its
// offset from the tangent over the square of the distance along it.
func (c *convex) ridge(d vec) (tangent, curve vec) {
	cos := d.Dot(c.frame.y)
	if math.Abs(cos) < 1e-3 {
		return c.frame.y, vec{}
	}
	radial := unitOr(along(d, c.frame.y, -cos), c.frame.x)
	return c.frame.y.Cross(radial), radial.Scale(-0.5 / c.shape.Size.X)
}

// flank adds a point on each side of the nearest, where two cylinders meet along ridges that run nearly the same way.
// The nearest point races along those at the least tilt, so by itself it could not hold a load still.
func (s *Scratch) flank(a, b *convex, w *witness, margin float64) {
	tangentA, curveA := a.ridge(w.normal)
	tangentB, _ := b.ridge(w.normal.Neg())
	if math.Abs(tangentA.Dot(tangentB)) < 0.7 {
		return
	}
	reach := float64(0.3 * min(a.shape.Size.X, b.shape.Size.X))
	for i, by := range [2]float64{-reach, reach} {
		onA := a.clampToCylinder(along(along(w.onA, tangentA, by), curveA, square(by)))
		// Drawn back out of the overlap, the point finds its nearest on the other's surface.
		back := along(onA, w.normal, min(w.separation, 0)-Slop/10)
		between := b.clampToCylinder(back).Sub(back)
		separation := between.Len() + min(w.separation, 0) - Slop/10
		if separation <= margin && between.Dot(w.normal) > 0.8*between.Len() {
			s.patch.add(onA, separation, edgeID|uint32(1+i))
		}
	}
}
