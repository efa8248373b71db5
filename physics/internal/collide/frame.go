package collide

import (
	"math"

	"github.com/takt3d/takt/geom"
)

type vec = geom.Vec3

var (
	unitX = vec{X: 1}
	unitY = vec{Y: 1}
	unitZ = vec{Z: 1}
)

// frame is a rigid transform as three axes and an origin, which is cheaper to apply than a quaternion.
type frame struct{ x, y, z, origin vec }

var identity = frame{x: unitX, y: unitY, z: unitZ}

func (f *frame) set(q geom.Quat, origin vec) {
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x2), float64(q.Y*y2), float64(q.Z*z2)
	xy, xz, yz := float64(q.X*y2), float64(q.X*z2), float64(q.Y*z2)
	wx, wy, wz := float64(q.W*x2), float64(q.W*y2), float64(q.W*z2)
	f.x = vec{X: 1 - yy - zz, Y: xy + wz, Z: xz - wy}
	f.y = vec{X: xy - wz, Y: 1 - xx - zz, Z: yz + wx}
	f.z = vec{X: xz + wy, Y: yz - wx, Z: 1 - xx - yy}
	f.origin = origin
}

// setRelative makes f the frame b as seen from a.
func (f *frame) setRelative(a, b *frame) {
	f.x, f.y, f.z, f.origin = a.unrotate(b.x), a.unrotate(b.y), a.unrotate(b.z), a.unrotate(b.origin.Sub(a.origin))
}

// setProduct makes f the frame b, given within a, as seen from outside a.
func (f *frame) setProduct(a, b *frame) {
	f.x, f.y, f.z, f.origin = a.rotate(b.x), a.rotate(b.y), a.rotate(b.z), a.apply(b.origin)
}

func (f *frame) setInverse(a *frame) {
	f.x = vec{X: a.x.X, Y: a.y.X, Z: a.z.X}
	f.y = vec{X: a.x.Y, Y: a.y.Y, Z: a.z.Y}
	f.z = vec{X: a.x.Z, Y: a.y.Z, Z: a.z.Z}
	f.origin = a.unrotate(a.origin).Neg()
}

func (f *frame) rotate(v vec) vec {
	return vec{
		X: float64(f.x.X*v.X) + float64(f.y.X*v.Y) + float64(f.z.X*v.Z),
		Y: float64(f.x.Y*v.X) + float64(f.y.Y*v.Y) + float64(f.z.Y*v.Z),
		Z: float64(f.x.Z*v.X) + float64(f.y.Z*v.Y) + float64(f.z.Z*v.Z),
	}
}

func (f *frame) unrotate(v vec) vec {
	return vec{
		X: float64(f.x.X*v.X) + float64(f.x.Y*v.Y) + float64(f.x.Z*v.Z),
		Y: float64(f.y.X*v.X) + float64(f.y.Y*v.Y) + float64(f.y.Z*v.Z),
		Z: float64(f.z.X*v.X) + float64(f.z.Y*v.Y) + float64(f.z.Z*v.Z),
	}
}

func (f *frame) apply(p vec) vec {
	return vec{
		X: float64(f.x.X*p.X) + float64(f.y.X*p.Y) + float64(f.z.X*p.Z) + f.origin.X,
		Y: float64(f.x.Y*p.X) + float64(f.y.Y*p.Y) + float64(f.z.Y*p.Z) + f.origin.Y,
		Z: float64(f.x.Z*p.X) + float64(f.y.Z*p.Y) + float64(f.z.Z*p.Z) + f.origin.Z,
	}
}

func (f *frame) unapply(p vec) vec { return f.unrotate(p.Sub(f.origin)) }

// reach returns the half extents of a box that is turned by f.
func (f *frame) reach(half vec) vec {
	return vec{
		X: math.Abs(f.x.X*half.X) + math.Abs(f.y.X*half.Y) + math.Abs(f.z.X*half.Z),
		Y: math.Abs(f.x.Y*half.X) + math.Abs(f.y.Y*half.Y) + math.Abs(f.z.Y*half.Z),
		Z: math.Abs(f.x.Z*half.X) + math.Abs(f.y.Z*half.Y) + math.Abs(f.z.Z*half.Z),
	}
}

// plane is the set of points p with normal·p = offset.
type plane struct {
	normal vec
	offset float64
}

func (p *plane) distance(point vec) float64 { return p.normal.Dot(point) - p.offset }

// along returns p + d·t.
func along(p, d vec, t float64) vec {
	return vec{X: p.X + float64(d.X*t), Y: p.Y + float64(d.Y*t), Z: p.Z + float64(d.Z*t)}
}

// unitOr returns v at length 1, or fallback if v has no direction to speak of.
func unitOr(v, fallback vec) vec {
	if squared := v.Dot(v); squared > 1e-28 {
		return v.Scale(1 / math.Sqrt(squared))
	}
	return fallback
}

// perpendicular returns some unit vector at a right angle to v.
func perpendicular(v vec) vec {
	if math.Abs(v.X) > math.Abs(v.Y) {
		return unitOr(vec{X: -v.Z, Z: v.X}, unitY)
	}
	return unitOr(vec{Y: v.Z, Z: -v.Y}, unitY)
}

func splat(x float64) vec { return vec{X: x, Y: x, Z: x} }

func array(v vec) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

func square(x float64) float64 { return float64(x * x) }

func clamp(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

func boxAround(centre, half vec) geom.AABB {
	return geom.AABB{Min: centre.Sub(half), Max: centre.Add(half)}
}

func grown(b geom.AABB, by float64) geom.AABB {
	return geom.AABB{Min: b.Min.Sub(splat(by)), Max: b.Max.Add(splat(by))}
}

func middle(b geom.AABB) (centre, half vec) {
	return b.Min.Add(b.Max).Scale(0.5), b.Max.Sub(b.Min).Scale(0.5)
}

func boundsOf(points []vec) geom.AABB {
	b := geom.AABB{Min: points[0], Max: points[0]}
	for _, p := range points[1:] {
		b.Min, b.Max = b.Min.Min(p), b.Max.Max(p)
	}
	return b
}

// closestOnSegment returns the fraction along p + d·t, within [0, 1], that is nearest to point.
func closestOnSegment(p, d, point vec) float64 {
	t, length := point.Sub(p).Dot(d), d.Dot(d)
	if t <= 0 {
		return 0
	}
	if t >= length {
		return 1
	}
	return t / length
}

// closestOnSegments returns the fractions, within [0, 1], at which p + d·s and q + e·t are nearest.
func closestOnSegments(p, d, q, e vec) (s, t float64) {
	r := q.Sub(p)
	dd, ee, de, dr, er := d.Dot(d), e.Dot(e), d.Dot(e), d.Dot(r), e.Dot(r)
	if dd < 1e-24 || ee < 1e-24 {
		return closestOnSegment(p, d, q), closestOnSegment(q, e, p)
	}
	if det := float64(dd*ee) - float64(de*de); det > 1e-14*dd*ee {
		s = clamp((float64(dr*ee)-float64(er*de))/det, 0, 1)
	}
	t = (float64(s*de) - er) / ee
	if t < 0 {
		return clamp(dr/dd, 0, 1), 0
	}
	if t > 1 {
		return clamp((dr+de)/dd, 0, 1), 1
	}
	return s, t
}

// bothNegative tests two signs with one branch. It counts -0 as negative.
func bothNegative(a, b float64) bool { return int64(math.Float64bits(a)&math.Float64bits(b)) < 0 }

// clampTo returns the point of a box about the origin that is nearest to p.
func clampTo(p, half vec) vec {
	return vec{X: clamp(p.X, -half.X, half.X), Y: clamp(p.Y, -half.Y, half.Y), Z: clamp(p.Z, -half.Z, half.Z)}
}

func triangleBounds(a, b, c vec) geom.AABB {
	return geom.AABB{Min: a.Min(b).Min(c), Max: a.Max(b).Max(c)}
}
