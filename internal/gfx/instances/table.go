// Package instances stores what is drawn, in the form that the GPU reads, and culls it.
//
// Slots come in chunks, and a chunk belongs to one batch (one mesh and material). So batching
// needs no sort, a chunk that did not change is not uploaded, and most chunks are accepted or
// rejected whole by their box.
package instances

import (
	"math/bits"
	"slices"

	"github.com/takt3d/takt/assets"
)

// ChunkSize is the number of slots in a chunk: one bit each in a uint32.
const ChunkSize = 32

// Key is what the instances of one draw call have in common.
type Key struct {
	Mesh      *assets.Mesh
	Material  *assets.Material
	Layers    uint32
	NoShadow  bool
	Near, Far float32 // drawn at distances in [Near, Far); Far 0 is no limit
}

// Batch is the instances that share a Key.
type Batch struct {
	Key
	// Binding is for the renderer, which keeps there what it has looked up.
	Binding any

	chunks       []int32
	open         []int32 // chunks with a free slot
	meshRevision uint64
	shaded       int // instances that flash, glow or fade
}

// Deformable reports whether the batch's mesh has a skin or morph targets.
func (b *Batch) Deformable() bool { return len(b.Mesh.Joints) > 0 || len(b.Mesh.Targets) > 0 }

// Record is one instance as the vertex shader reads it: four texels. The position is the sum of
// a high and a low part, so that the shader can subtract the camera's without losing precision.
type Record struct {
	X     [3]float32
	HighX float32
	Y     [3]float32
	HighY float32
	Z     [3]float32
	HighZ float32
	Low   [3]float32
	Color [4]uint8 // sRGB
}

// Deformation is the skin and morph state of one instance.
type Deformation struct {
	Joints  []Matrix
	own     []Matrix // holds Joints, unless they are borrowed
	Weights []float32
	// Frame and Offset are for the renderer: where it last packed this.
	Frame  uint64
	Offset uint32
}

type sphere struct{ x, y, z, radius float32 }

type chunk struct {
	live, hidden, mirrored uint32
	outlined               uint32
	stale                  bool // changed since the last Refresh
	remeasure              bool // its spheres must be derived from its records again
	offCentre              bool
	centre, half           [3]float32 // of the mesh's box
	low, high              [3]float32 // around the spheres' centres
	radius                 float32    // of the largest sphere
	changed                uint64     // Table.revision when it was last refreshed
	batch                  *Batch
	deformations           *[ChunkSize]Deformation
}

// Table holds instances. The zero value is empty and ready.
type Table struct {
	affines  []assets.Affine // scratch
	records  []Record
	spheres  []sphere
	chunks   []chunk
	free     []int32 // chunks of no batch
	batches  []*Batch
	byKey    map[Key]*Batch
	last     *Batch
	count    int
	revision uint64
	emptied  bool

	// Effects lie beside the records, and take no memory until one is set.
	effects        []Effect // by slot
	effectChanged  []uint64 // by chunk: effectRevision at its last change
	effectRevision uint64
	outlined       int
}

// Len returns the number of instances.
func (t *Table) Len() int { return t.count }

// Add returns the slot of a new, white instance at the origin.
func (t *Table) Add(key Key) uint32 {
	b := t.batchFor(key)
	if len(b.open) == 0 {
		t.addChunk(b)
	}
	index := b.open[len(b.open)-1]
	c := &t.chunks[index]
	bit := bits.TrailingZeros32(^c.live)
	c.live |= 1 << bit
	c.hidden &^= 1 << bit
	if c.live == 1<<ChunkSize-1 {
		b.open = b.open[:len(b.open)-1]
	}
	if c.deformations != nil {
		d := &c.deformations[bit]
		*d = Deformation{own: d.own, Weights: d.Weights[:0]}
	}
	t.count++
	slot := uint32(index)*ChunkSize + uint32(bit)
	t.records[slot].Color = [4]uint8{255, 255, 255, 255}
	t.PlaceAffine(slot, &assets.IdentityAffine)
	return slot
}

func (t *Table) batchFor(key Key) *Batch {
	if t.last != nil && t.last.Key == key {
		return t.last
	}
	b := t.byKey[key]
	if b == nil {
		if t.byKey == nil {
			t.byKey = map[Key]*Batch{}
		}
		b = &Batch{Key: key, meshRevision: key.Mesh.Revision()}
		t.byKey[key], t.batches = b, append(t.batches, b)
	}
	t.last = b
	return b
}

func (t *Table) addChunk(b *Batch) {
	index := int32(len(t.chunks))
	if n := len(t.free); n > 0 {
		index, t.free = t.free[n-1], t.free[:n-1]
	} else {
		t.chunks = append(t.chunks, chunk{})
		t.records = append(t.records, make([]Record, ChunkSize)...)
		t.spheres = append(t.spheres, make([]sphere, ChunkSize)...)
	}
	t.chunks[index] = chunk{batch: b}
	t.chunks[index].adoptMeshBounds()
	b.chunks, b.open = append(b.chunks, index), append(b.open, index)
}

// liveChunk returns the chunk of a slot in use, marked as changed, and the slot's bit.
func (t *Table) liveChunk(slot uint32) (*chunk, uint32) {
	index, bit := slot/ChunkSize, uint32(1)<<(slot%ChunkSize)
	if index >= uint32(len(t.chunks)) || t.chunks[index].live&bit == 0 {
		panic("draw: no such instance: use an ID from Add, and drop it after Remove")
	}
	c := &t.chunks[index]
	c.stale = true
	return c, bit
}

// Remove frees a slot.
func (t *Table) Remove(slot uint32) {
	t.SetEffect(slot, Effect{})
	c, bit := t.liveChunk(slot)
	if c.live == 1<<ChunkSize-1 {
		c.batch.open = append(c.batch.open, int32(slot/ChunkSize))
	}
	c.live &^= bit
	t.emptied = t.emptied || c.live == 0
	t.count--
}

// SetColor sets the sRGB colour that multiplies the material's.
func (t *Table) SetColor(slot uint32, color [4]uint8) {
	t.liveChunk(slot)
	t.records[slot].Color = color
}

// SetHidden hides or shows an instance and its shadow.
func (t *Table) SetHidden(slot uint32, hidden bool) {
	c, bit := t.liveChunk(slot)
	c.hidden &^= bit
	if hidden {
		c.hidden |= bit
	}
}

// Deform copies an instance's joint matrices and morph weights.
func (t *Table) Deform(slot uint32, joints []assets.Affine, weights []float32) {
	d := t.Deformation(slot)
	d.own = d.own[:0]
	for i := range joints {
		d.own = append(d.own, MatrixOf(&joints[i]))
	}
	t.DeformBorrowing(slot, d.own, weights)
}

// DeformBorrowing is Deform with joints that several instances share. Call it again whenever they change.
func (t *Table) DeformBorrowing(slot uint32, joints []Matrix, weights []float32) {
	c, _ := t.liveChunk(slot)
	d := t.Deformation(slot)
	d.Joints, d.Weights = joints, append(d.Weights[:0], weights...)
	c.remeasure = true
}

// Deformation returns an instance's skin and morph state.
func (t *Table) Deformation(slot uint32) *Deformation {
	c := &t.chunks[slot/ChunkSize]
	if c.deformations == nil {
		c.deformations = new([ChunkSize]Deformation)
	}
	return &c.deformations[slot%ChunkSize]
}

// Batches returns the batches in use. It is valid until the next change.
func (t *Table) Batches() []*Batch { return t.batches }

// Records returns every slot's record, used or not.
func (t *Table) Records() []Record { return t.records }

// Refresh brings bounds up to date, and returns a revision that rises with every change.
// Call it before Cull and Changed.
func (t *Table) Refresh() uint64 {
	next := t.revision + 1
	if t.emptied {
		t.dropEmptyChunks()
		t.revision = next
	}
	for _, b := range t.batches {
		edited := b.meshRevision != b.Mesh.Revision()
		b.meshRevision = b.Mesh.Revision()
		for _, index := range b.chunks {
			c := &t.chunks[index]
			if edited {
				c.adoptMeshBounds()
				c.stale, c.remeasure = true, true
			}
			if c.stale {
				t.measure(c, int(index)*ChunkSize)
				c.stale, c.changed, t.revision = false, next, next
			}
		}
	}
	return t.revision
}

// dropEmptyChunks also forgets batches left with none, which lets go of their assets.
func (t *Table) dropEmptyChunks() {
	empty := func(index int32) bool { return t.chunks[index].live == 0 }
	t.batches = slices.DeleteFunc(t.batches, func(b *Batch) bool {
		for _, index := range b.open {
			if empty(index) {
				t.chunks[index], t.free = chunk{}, append(t.free, index)
			}
		}
		b.chunks, b.open = slices.DeleteFunc(b.chunks, empty), slices.DeleteFunc(b.open, empty)
		if len(b.chunks) == 0 {
			delete(t.byKey, b.Key)
		}
		return len(b.chunks) == 0
	})
	t.emptied, t.last = false, nil
}

// Changed returns the first run of slots, at or after from, that changed after the given
// revision. It returns an empty run when there are no more.
func (t *Table) Changed(since uint64, from int) (first, end int) {
	// One larger upload is cheaper than two that are this many chunks apart.
	const gap = 4
	i := from / ChunkSize
	for i < len(t.chunks) && t.chunks[i].changed <= since {
		i++
	}
	last := i - 1
	for j := i; j < len(t.chunks) && j <= last+gap; j++ {
		if t.chunks[j].changed > since {
			last = j
		}
	}
	return i * ChunkSize, (last + 1) * ChunkSize
}
