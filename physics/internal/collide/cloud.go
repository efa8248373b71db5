package collide

import (
	"math"
	"math/bits"
)

//go:generate go run ../cloudgen

// A cloud is a hull's vertices or planes, four to a block, for searches that test them all. Each entry gives a direction
// d the value x·d.X + y·d.Y + z·d.Z + w. The last block repeats the last entry.
type cloud []block

// The assembly, and cloudgen, rely on this layout.
type block struct {
	x, y, z, w [4]float64
	index      [4]uint64
}

// indexBits takes the place of a value's lowest bits, so that one minimum finds both the value and its index.
const indexBits = 2*MaxHullVertices - 1

func newCloud(count int, entry func(i int) (vec, float64)) cloud {
	c := make(cloud, (count+3)/4)
	for at := range 4 * len(c) {
		b, lane, i := &c[at/4], at%4, min(at, count-1)
		v, w := entry(i)
		b.x[lane], b.y[lane], b.z[lane], b.w[lane], b.index[lane] = v.X, v.Y, v.Z, w, uint64(i)
	}
	return c
}

func (b *block) value(lane int, d vec) float64 {
	return (float64(b.x[lane]*d.X) + float64(b.y[lane]*d.Y)) + (float64(b.z[lane]*d.Z) + b.w[lane])
}

// leastPortable defines least, which returns the entry with the least value.
func (c cloud) leastPortable(d vec) int {
	best := math.Inf(1)
	for i := range c {
		for lane, index := range &c[i].index {
			if key := math.Float64frombits(math.Float64bits(c[i].value(lane, d))&^indexBits | index); key < best {
				best = key
			}
		}
	}
	return int(math.Float64bits(best) & indexBits)
}

// belowPortable defines below, which has a bit for each entry of up to 16 blocks whose value is less than a limit.
func (c cloud) belowPortable(d vec, limit float64) (set uint64) {
	for i := range c {
		for lane := range 4 {
			if c[i].value(lane, d) < limit {
				set |= 1 << ((4*i + lane) & 63)
			}
		}
	}
	return set
}

// A faceSet has a bit for each face of a polytope.
type faceSet struct{ low, high uint64 }

func (s faceSet) and(t faceSet) faceSet { return faceSet{s.low & t.low, s.high & t.high} }

// pop returns the first face of a set that is not empty, and the rest.
func (s faceSet) pop() (int, faceSet) {
	if s.low != 0 {
		return bits.TrailingZeros64(s.low), faceSet{s.low & (s.low - 1), s.high}
	}
	return 64 + bits.TrailingZeros64(s.high), faceSet{0, s.high & (s.high - 1)}
}

// firstBits has the lowest n bits set, for n from 1 to 64.
func firstBits(n int) uint64 { return math.MaxUint64 >> ((64 - n) & 63) }

// facesUnder returns the faces that a point is more than a height over.
func (p *polytope) facesUnder(point vec, height float64) (s faceSet) {
	switch n := len(p.planes); {
	case p.depths == nil:
		for i := range p.planes {
			s.low |= math.Float64bits(height-p.planes[i].distance(point)) >> 63 << (i & 63)
		}
	case n <= 64:
		s.low = p.depths.below(point, -height) & firstBits(n)
	default:
		s.low, s.high = p.depths[:16].below(point, -height), p.depths[16:].below(point, -height)&firstBits(n-64)
	}
	return s
}

// verticesBelow returns the vertices that lie less than a limit along a direction.
func (p *polytope) verticesBelow(d vec, limit float64) (set uint64) {
	if p.heights != nil {
		return p.heights.below(d, limit) & firstBits(len(p.vertices))
	}
	for i := range p.vertices {
		set |= math.Float64bits(p.vertices[i].Dot(d)-limit) >> 63 << (i & 63)
	}
	return set
}

// faceUnder returns the face that a point is highest over.
func (p *polytope) faceUnder(point vec) (face int, height float64) {
	if p.depths == nil {
		return bestBoxFace(point, p.half)
	}
	face = p.depths.least(point)
	return face, p.planes[face].distance(point)
}
