package instances

import (
	"math"
	"math/bits"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// Place sets an instance's transform.
func (t *Table) Place(slot uint32, p *geom.Vec3, q *geom.Quat, scale *geom.Vec3) {
	t.place(slot, p.X, p.Y, p.Z, float32(q.X), float32(q.Y), float32(q.Z), float32(q.W), float32(scale.X), float32(scale.Y), float32(scale.Z))
}

// place is Place with its arguments in registers, since it runs for each moving instance in
// each frame. The rotation (x, y, z, w) may have any length; zero stands for none.
func (t *Table) place(slot uint32, px, py, pz float64, x, y, z, w, sx, sy, sz float32) {
	c, bit := t.liveChunk(slot)
	r := &t.records[slot]
	k := 2 / (x*x + y*y + (z*z + w*w + 1e-30))
	r.setPosition(px, py, pz)
	x2, y2, z2 := x*k, y*k, z*k
	xx, yy, zz, xy, wz := x*x2, y*y2, z*z2, x*y2, w*z2
	r.X[0], r.Y[1], r.Z[2] = (1-yy-zz)*sx, (1-xx-zz)*sy, (1-xx-yy)*sz
	r.X[1], r.Y[0] = (xy+wz)*sx, (xy-wz)*sy
	xz, wy := x*z2, w*y2
	r.X[2], r.Z[0] = (xz-wy)*sx, (xz+wy)*sz
	yz, wx := y*z2, w*x2
	r.Y[2], r.Z[1] = (yz+wx)*sy, (yz-wx)*sz

	c.mirrored &^= bit
	if sx*sy*sz < 0 {
		c.mirrored |= bit
	}
	hx, hy, hz := sx*c.half[0], sy*c.half[1], sz*c.half[2]
	s := &t.spheres[slot]
	s.x, s.y, s.z, s.radius = r.HighX, r.HighY, r.HighZ, sqrt(hx*hx+hy*hy+hz*hz)
	if c.offCentre {
		s.x, s.y, s.z = r.point(&c.centre)
	}
}

// PlaceAffine sets an instance's matrix, which may shear.
func (t *Table) PlaceAffine(slot uint32, a *assets.Affine) {
	c, bit := t.liveChunk(slot)
	r := &t.records[slot]
	r.X, r.Y, r.Z = narrow(a.X), narrow(a.Y), narrow(a.Z)
	r.setPosition(a.Position.X, a.Position.Y, a.Position.Z)
	c.mirrored &^= bit
	if a.X.Dot(a.Y.Cross(a.Z)) < 0 {
		c.mirrored |= bit
	}
	t.spheres[slot] = r.sphere(&c.centre, &c.half)
}

// Affine returns an instance's matrix as it is drawn.
func (t *Table) Affine(slot uint32) assets.Affine {
	r := &t.records[slot]
	position := widen([3]float32{r.HighX, r.HighY, r.HighZ}).Add(widen(r.Low))
	return assets.Affine{X: widen(r.X), Y: widen(r.Y), Z: widen(r.Z), Position: position}
}

func (r *Record) setPosition(px, py, pz float64) {
	x, y, z := float32(px), float32(py), float32(pz)
	r.HighX, r.HighY, r.HighZ = x, y, z
	r.Low[0], r.Low[1], r.Low[2] = float32(px-float64(x)), float32(py-float64(y)), float32(pz-float64(z))
}

func (r *Record) point(p *[3]float32) (x, y, z float32) {
	return r.HighX + r.X[0]*p[0] + r.Y[0]*p[1] + r.Z[0]*p[2],
		r.HighY + r.X[1]*p[0] + r.Y[1]*p[1] + r.Z[1]*p[2],
		r.HighZ + r.X[2]*p[0] + r.Y[2]*p[1] + r.Z[2]*p[2]
}

// sphere bounds a local box. The cross terms, zero without shear, cover the longest diagonal.
func (r *Record) sphere(centre, half *[3]float32) (s sphere) {
	s.x, s.y, s.z = r.point(centre)
	axes := dot(&r.X, &r.X)*half[0]*half[0] + dot(&r.Y, &r.Y)*half[1]*half[1] + dot(&r.Z, &r.Z)*half[2]*half[2]
	shear := abs(dot(&r.X, &r.Y))*half[0]*half[1] + abs(dot(&r.X, &r.Z))*half[0]*half[2] + abs(dot(&r.Y, &r.Z))*half[1]*half[2]
	s.radius = sqrt(axes + 2*shear)
	return s
}

func (c *chunk) adoptMeshBounds() {
	c.centre, c.half = split(c.batch.Mesh.Bounds())
	c.offCentre = c.centre != [3]float32{}
}

// measure updates the box of the chunk whose first slot is base.
func (t *Table) measure(c *chunk, base int) {
	spheres := (*[ChunkSize]sphere)(t.spheres[base:])
	if c.remeasure || c.deformations != nil {
		for m := c.live; m != 0; m &= m - 1 {
			i := bits.TrailingZeros32(m) % ChunkSize
			centre, half := c.centre, c.half
			if c.deformations != nil {
				d := &c.deformations[i]
				centre, half = split(c.batch.Mesh.DeformedBounds(t.widened(d.Joints), d.Weights))
			}
			spheres[i] = t.records[base+i].sphere(&centre, &half)
		}
		c.remeasure = false
	}
	if c.measureWhole(spheres) {
		return
	}
	// Floats are compared as ordered integers, which takes no branches.
	const most, least = math.MaxInt32, math.MinInt32
	var lowX, lowY, lowZ, highX, highY, highZ, radius int32 = most, most, most, least, least, least, 0
	for m := c.live &^ c.hidden; m != 0; m &= m - 1 {
		s := &spheres[bits.TrailingZeros32(m)%ChunkSize]
		x, y, z := ordered(s.x), ordered(s.y), ordered(s.z)
		lowX, lowY, lowZ = min(lowX, x), min(lowY, y), min(lowZ, z)
		highX, highY, highZ = max(highX, x), max(highY, y), max(highZ, z)
		radius = max(radius, int32(math.Float32bits(s.radius)))
	}
	c.low = [3]float32{unordered(lowX), unordered(lowY), unordered(lowZ)}
	c.high = [3]float32{unordered(highX), unordered(highY), unordered(highZ)}
	c.radius = unordered(radius)
}

// ordered maps a float to an integer that compares the same way.
func ordered(v float32) int32 {
	b := int32(math.Float32bits(v))
	return b ^ int32(uint32(b>>31)>>1)
}

func unordered(b int32) float32 { return math.Float32frombits(uint32(b) ^ uint32(b>>31)>>1) }

func split(b geom.AABB) (centre, half [3]float32) {
	return narrow(b.Min.Add(b.Max).Scale(0.5)), narrow(b.Max.Sub(b.Min).Scale(0.5))
}

func narrow(v geom.Vec3) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

func widen(v [3]float32) geom.Vec3 {
	return geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

func dot(a, b *[3]float32) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func sqrt(v float32) float32       { return float32(math.Sqrt(float64(v))) }
func abs(v float32) float32        { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }
