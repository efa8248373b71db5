package instances

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// Plane keeps the points p for which X*p.x + Y*p.y + Z*p.z + W >= 0. Its normal has unit length.
type Plane struct{ X, Y, Z, W float32 }

// NewPlane returns the plane that lies offset metres behind origin, facing along normal.
func NewPlane(normal, origin geom.Vec3, offset float64) Plane {
	// The slack covers float32 rounding far from the world's origin.
	slack := 1e-6 * (math.Abs(origin.X) + math.Abs(origin.Y) + math.Abs(origin.Z))
	return Plane{float32(normal.X), float32(normal.Y), float32(normal.Z), float32(offset + slack - normal.Dot(origin))}
}

// Keeps reports whether any of a sphere is on the kept side.
func (p *Plane) Keeps(centre geom.Vec3, radius float64) bool {
	return float64(p.X)*centre.X+float64(p.Y)*centre.Y+float64(p.Z)*centre.Z+float64(p.W) >= -radius
}

// Query selects the instances of one pass.
type Query struct {
	Planes     [6]Plane
	PlaneCount int
	Layers     uint32
	Casters    bool // only what casts a shadow
	Outlined   bool // only what has an outline
	// Eye is where distances are measured from, for levels of detail and sorting.
	Eye geom.Vec3
	// A sphere's size on the screen, as a fraction of its height, is its radius times Zoom; in
	// perspective, over its distance.
	Zoom         float32
	Orthographic bool
	// NearFirst orders opaque instances roughly near to far, so that fewer pixels are shaded twice.
	NearFirst bool
}

// Draw is one draw call: a run of Visible.Slots.
type Draw struct {
	Batch        *Batch
	Mesh         *assets.Mesh // the batch's own, or a simpler one
	Level        int          // of Mesh in that chain
	Mirrored     bool
	First, Count int
	Distance     float32 // from the eye; set for blended draws and with Query.NearFirst
}

// Visible gathers the results of a frame's queries.
type Visible struct {
	Slots []uint32
	Draws []Draw

	mirrored, sorted []uint32
	buckets          []uint8
	distances        []float32
	blended          []blended
}

type blended struct {
	batch    *Batch
	slot     uint32
	distance float32
	mirrored bool
}

// Span is a run of Visible.Draws.
type Span struct{ First, End int }

// Reset empties v and keeps its memory.
func (v *Visible) Reset() {
	clear(v.Draws)
	v.Slots, v.Draws = v.Slots[:0], v.Draws[:0]
}

// Cull appends the draws that pass q to v: the opaque ones, then the blended ones from far to near.
func (t *Table) Cull(q *Query, v *Visible) (opaque, transparent Span) {
	opaque.First = len(v.Draws)
	eye := narrow(q.Eye)
	for _, b := range t.batches {
		blends := b.Material.Alpha >= assets.Blend
		if b.Layers&q.Layers == 0 || q.Casters && (blends || b.NoShadow || b.Mesh.Topology != assets.Triangles) {
			continue
		}
		first := len(v.Slots)
		v.mirrored = v.mirrored[:0]
		for _, index := range b.chunks {
			c, base := &t.chunks[index], uint32(index)*ChunkSize
			mask := t.cullChunk(q, c, base)
			if mask != 0 && (b.Near > 0 || b.Far > 0) {
				mask = t.cullDistance(&b.Key, &eye, base, mask)
			}
			if mask == 0 {
				continue
			}
			v.Slots = appendSlots(v.Slots, base, mask&^c.mirrored)
			v.mirrored = appendSlots(v.mirrored, base, mask&c.mirrored)
		}
		t.emit(q, v, b, first, false, blends)
		first = len(v.Slots)
		v.Slots = append(v.Slots, v.mirrored...)
		t.emit(q, v, b, first, true, blends)
	}
	opaque.End = len(v.Draws)
	if q.NearFirst {
		slices.SortStableFunc(v.Draws[opaque.First:], func(a, b Draw) int { return cmp.Compare(a.Distance, b.Distance) })
	}
	v.emitBlended()
	return opaque, Span{opaque.End, len(v.Draws)}
}

// cullChunk returns a bit for each instance that is inside every plane.
func (t *Table) cullChunk(q *Query, c *chunk, base uint32) uint32 {
	mask := c.live &^ c.hidden
	if q.Outlined {
		mask &= c.outlined
	}
	if mask == 0 {
		return 0
	}
	x, y, z := (c.low[0]+c.high[0])*0.5, (c.low[1]+c.high[1])*0.5, (c.low[2]+c.high[2])*0.5
	halfX, halfY, halfZ := c.high[0]-x, c.high[1]-y, c.high[2]-z
	var crossed uint32
	for i := range q.Planes[:q.PlaneCount] {
		p := &q.Planes[i]
		centre, reach := p.X*x+p.Y*y+p.Z*z+p.W, abs(p.X)*halfX+abs(p.Y)*halfY+abs(p.Z)*halfZ
		if centre+reach < -c.radius {
			return 0
		}
		if !(centre >= reach) { // a NaN in the chunk comes here too
			crossed |= 1 << i
		}
	}
	spheres := (*[ChunkSize]sphere)(t.spheres[base:])
	for ; crossed != 0 && mask != 0; crossed &= crossed - 1 {
		p := q.Planes[bits.TrailingZeros32(crossed)]
		var outside uint32
		for m := mask; m != 0; m &= m - 1 {
			i := uint(bits.TrailingZeros32(m)) % ChunkSize
			s := &spheres[i]
			outside |= math.Float32bits((p.X*s.x+p.Y*s.y)+(p.Z*s.z+p.W)+s.radius) >> 31 << i
		}
		mask &^= outside
	}
	return mask
}

// cullDistance measures to each instance's origin, which all its levels of detail share.
func (t *Table) cullDistance(key *Key, eye *[3]float32, base, mask uint32) uint32 {
	near, far := key.Near*key.Near, key.Far*key.Far
	for m := mask; m != 0; m &= m - 1 {
		i := uint32(bits.TrailingZeros32(m))
		r := &t.records[base+i]
		x, y, z := r.HighX-eye[0], r.HighY-eye[1], r.HighZ-eye[2]
		if d := x*x + y*y + z*z; d < near || far > 0 && d >= far {
			mask &^= 1 << i
		}
	}
	return mask
}

func appendSlots(slots []uint32, base, mask uint32) []uint32 {
	first, n := len(slots), bits.OnesCount32(mask)
	slots = slices.Grow(slots, n)[:first+n]
	added := slots[first:]
	for i := range added {
		added[i] = base + uint32(bits.TrailingZeros32(mask))
		mask &= mask - 1
	}
	return slots
}

func (s *sphere) distance(eye *[3]float32) float32 {
	x, y, z := s.x-eye[0], s.y-eye[1], s.z-eye[2]
	return sqrt(x*x + y*y + z*z)
}

// emit turns v.Slots[first:] into a draw, or sets them aside if they must be sorted with other batches'.
func (t *Table) emit(q *Query, v *Visible, b *Batch, first int, mirrored, blends bool) {
	slots, eye := v.Slots[first:], narrow(q.Eye)
	if len(slots) == 0 {
		return
	}
	if blends {
		for _, slot := range slots {
			v.blended = append(v.blended, blended{b, slot, t.spheres[slot].distance(&eye), mirrored})
		}
		v.Slots = v.Slots[:first]
		return
	}
	for mesh, level := b.Mesh, 0; len(slots) > 0; mesh, level = mesh.Simpler, level+1 {
		count := len(slots)
		if s := mesh.Simpler; s != nil && level+1 < MaxLevels && !b.Deformable() && len(s.Joints)+len(s.Targets) == 0 {
			count = t.largeFirst(q, slots, &eye, mesh.SimplerBelow)
		}
		if count > 0 {
			d := Draw{Batch: b, Mesh: mesh, Level: level, Mirrored: mirrored, First: first, Count: count}
			if q.NearFirst {
				d.Distance = t.sortNearFirst(v, slots[:count], &eye)
			}
			v.Draws = append(v.Draws, d)
		}
		slots, first = slots[count:], first+count
	}
}

// MaxLevels bounds a chain of ever simpler meshes.
const MaxLevels = 8

// largeFirst moves the instances that show at least so large to the front, and counts them.
func (t *Table) largeFirst(q *Query, slots []uint32, eye *[3]float32, size float32) (count int) {
	for i, slot := range slots {
		s, distance := &t.spheres[slot], float32(1)
		if !q.Orthographic {
			distance = s.distance(eye)
		}
		if s.radius*q.Zoom >= size*distance {
			slots[i], slots[count] = slots[count], slot
			count++
		}
	}
	return count
}

// sortNearFirst is a counting sort by distance. It returns the mean distance of the far sides,
// which puts large things such as floors after what stands on them.
func (t *Table) sortNearFirst(v *Visible, slots []uint32, eye *[3]float32) float32 {
	v.distances = slices.Grow(v.distances[:0], len(slots))[:len(slots)]
	var low, high, sum float32 = math.MaxFloat32, 0, 0
	for i, slot := range slots {
		s := &t.spheres[slot]
		d := s.distance(eye)
		v.distances[i], sum = d, sum+d+s.radius
		if d < low {
			low = d
		}
		if d > high {
			high = d
		}
	}
	if len(slots) >= 8 && high > low {
		var starts [257]uint32
		// Buckets of at least 3% of the distance keep neighbours together, which the rasteriser likes.
		scale := 1 / max((high-low)/255, low/32)
		v.buckets = slices.Grow(v.buckets[:0], len(slots))[:len(slots)]
		for i, d := range v.distances {
			v.buckets[i] = uint8(int32((d - low) * scale))
			starts[int(v.buckets[i])+1]++
		}
		for i := range 256 {
			starts[i+1] += starts[i]
		}
		v.sorted = append(v.sorted[:0], slots...)
		for i, bucket := range v.buckets {
			slots[starts[bucket]] = v.sorted[i]
			starts[bucket]++
		}
	}
	return sum / float32(len(slots))
}

// emitBlended sorts far to near; neighbours of one batch still share a draw.
func (v *Visible) emitBlended() {
	slices.SortFunc(v.blended, func(a, b blended) int {
		return cmp.Or(cmp.Compare(b.distance, a.distance), cmp.Compare(a.slot, b.slot))
	})
	for i, b := range v.blended {
		if i == 0 || b.batch != v.blended[i-1].batch || b.mirrored != v.blended[i-1].mirrored {
			v.Draws = append(v.Draws, Draw{Batch: b.batch, Mesh: b.batch.Mesh, Mirrored: b.mirrored, First: len(v.Slots), Distance: b.distance})
		}
		v.Slots = append(v.Slots, b.slot)
		v.Draws[len(v.Draws)-1].Count++
	}
	clear(v.blended)
	v.blended = v.blended[:0]
}
