package collide

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/zeebo/xxh3"
)

// A shape is encoded as what it was built from, in little-endian order: its kind, then its dimensions or counted
// lists. Building is deterministic, so decoding gives the same bits, and passes through the same checks.

// ContentHash returns a hash that is equal for equal shapes, on every CPU. It does not read the shape's geometry.
func (s *Shape) ContentHash() uint64 {
	var buffer [33]byte
	b := appendVec(append(buffer[:0], byte(s.Kind)), s.Size)
	if s.Data != nil {
		b = binary.LittleEndian.AppendUint64(b, s.Data.hash)
	}
	return xxh3.Hash(b)
}

// Append appends the shape's encoding to b.
func (s *Shape) Append(b []byte) []byte {
	switch s.Kind {
	case Hull:
		return appendHull(b, s.Data.hull.vertices)
	case Mesh:
		m := &s.Data.mesh
		return appendFloats(appendMesh(b, &MeshDef{m.vertices, m.triangles, m.materials, m.indices}), s.Size.X)
	case HeightField:
		m := &s.Data.mesh
		def := HeightFieldDef{m.allHeights(), m.columns, m.cellX, m.cellZ, m.materials, m.indices}
		return appendFloats(appendHeightField(b, &def), s.Size.X)
	case Compound:
		return appendCompound(b, s.Data.children)
	}
	return appendVec(append(b, byte(s.Kind)), s.Size)
}

func appendCount(b []byte, n int) []byte { return binary.LittleEndian.AppendUint32(b, uint32(n)) }

func appendFloats(b []byte, values ...float64) []byte {
	for _, x := range values {
		if x != x {
			x = math.NaN() // The bits of a computed NaN differ between CPUs.
		}
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(x))
	}
	return b
}

func appendVec(b []byte, v vec) []byte { return appendFloats(b, v.X, v.Y, v.Z) }

func appendVecs(b []byte, points []vec) []byte {
	b = appendCount(b, len(points))
	for _, p := range points {
		b = appendVec(b, p)
	}
	return b
}

func appendHull(b []byte, points []vec) []byte { return appendVecs(append(b, byte(Hull)), points) }

func appendMaterials(b []byte, materials []Material, indices []uint8) []byte {
	b = appendCount(b, len(materials))
	for _, m := range materials {
		b = binary.LittleEndian.AppendUint32(appendFloats(b, m.Friction, m.Restitution, m.RollingResistance), m.Tag)
	}
	return append(appendCount(b, len(indices)), indices...)
}

func appendMesh(b []byte, def *MeshDef) []byte {
	b = slices.Grow(b, 32+24*len(def.Vertices)+13*len(def.Triangles)+28*len(def.Materials))
	b = appendCount(appendVecs(append(b, byte(Mesh)), def.Vertices), len(def.Triangles))
	for _, t := range def.Triangles {
		for _, index := range t {
			b = binary.LittleEndian.AppendUint32(b, index)
		}
	}
	return appendMaterials(b, def.Materials, def.TriangleMaterials)
}

func appendHeightField(b []byte, def *HeightFieldDef) []byte {
	b = slices.Grow(b, 48+8*len(def.Heights)+len(def.CellMaterials)+28*len(def.Materials))
	b = appendFloats(appendCount(append(b, byte(HeightField)), len(def.Heights)), def.Heights...)
	b = appendFloats(appendCount(b, def.Columns), def.CellX, def.CellZ)
	return appendMaterials(b, def.Materials, def.CellMaterials)
}

func appendCompound(b []byte, children []child) []byte {
	b = appendCount(append(b, byte(Compound)), len(children))
	for i := range children {
		c, q := &children[i], children[i].Pose.Rotation
		b = c.Shape.Append(appendFloats(appendVec(b, c.Pose.Position), q.X, q.Y, q.Z, q.W))
	}
	return b
}

// Decode reads a whole encoded shape. The bytes need not be trusted.
func Decode(b []byte) (Shape, error) {
	d := decoder{rest: b}
	s, err := d.shape(false)
	switch {
	case d.short:
		return Shape{}, errors.New("shape data is cut short")
	case err != nil:
		return Shape{}, err
	case len(d.rest) > 0:
		return Shape{}, fmt.Errorf("shape data has %d bytes too many", len(d.rest))
	}
	return s, nil
}

// refusedMark starts a primitive whose size is out of range. A component may hold one, and its save must still load.
const refusedMark = "\xffrefused"

// AppendAsMade is Append for a shape that need not be valid.
func (s *Shape) AppendAsMade(b []byte) []byte {
	if s.Kind >= Sphere && s.Kind < Hull && s.Validate() != nil {
		b = append(b, refusedMark...)
	}
	return s.Append(b)
}

// DecodeAsMade reads what AppendAsMade wrote.
func DecodeAsMade(b []byte) (Shape, error) {
	const primitiveSize = 1 + 3*8
	rest, isRefused := bytes.CutPrefix(b, []byte(refusedMark))
	if !isRefused || len(rest) != primitiveSize || Kind(rest[0]) < Sphere || Kind(rest[0]) >= Hull {
		return Decode(b)
	}
	d := decoder{rest: rest[1:]}
	s := Shape{Kind: Kind(rest[0]), Size: d.vec()}
	if s.Validate() == nil {
		return Decode(rest)
	}
	return s, nil
}

// decoder reads zeros once the data has run short.
type decoder struct {
	rest  []byte
	short bool
}

func (d *decoder) bytes(n int) []byte {
	if n > len(d.rest) {
		d.rest, d.short = nil, true
		return make([]byte, n)
	}
	b := d.rest[:n]
	d.rest = d.rest[n:]
	return b
}

func (d *decoder) uint32() uint32 { return binary.LittleEndian.Uint32(d.bytes(4)) }

func (d *decoder) float() float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(d.bytes(8)))
}

func (d *decoder) vec() vec { return vec{X: d.float(), Y: d.float(), Z: d.float()} }

// list reads a counted list, allocating no more than the remaining bytes could fill at size bytes each.
func list[T any](d *decoder, size uint64, read func() T) []T {
	count := uint64(d.uint32())
	if count*size > uint64(len(d.rest)) {
		d.rest, d.short = nil, true
		return nil
	}
	items := make([]T, count)
	for i := range items {
		items[i] = read()
	}
	return items
}

func (d *decoder) materials() ([]Material, []uint8) {
	materials := list(d, 28, func() Material { return Material{d.float(), d.float(), d.float(), d.uint32()} })
	return materials, list(d, 1, func() uint8 { return d.bytes(1)[0] })
}

func (d *decoder) shape(isChild bool) (s Shape, err error) {
	switch kind := Kind(d.bytes(1)[0]); {
	case kind > Compound || isChild && kind > Hull:
		return s, fmt.Errorf("shape data has kind %d, which is unknown or out of place", kind)
	case kind == Hull:
		return NewHull(list(d, 24, d.vec))
	case kind == Compound:
		children := list(d, 81, func() (c Child) {
			c.Pose = geom.Pose{Position: d.vec(), Rotation: geom.Quat{X: d.float(), Y: d.float(), Z: d.float(), W: d.float()}}
			if err == nil {
				c.Shape, err = d.shape(true)
			}
			return c
		})
		if err != nil {
			return s, err
		}
		return NewCompound(children)
	case kind == Mesh:
		def := MeshDef{Vertices: list(d, 24, d.vec)}
		def.Triangles = list(d, 12, func() [3]uint32 { return [3]uint32{d.uint32(), d.uint32(), d.uint32()} })
		def.Materials, def.TriangleMaterials = d.materials()
		s, err = NewMesh(def)
	case kind == HeightField:
		def := HeightFieldDef{Heights: list(d, 8, d.float), Columns: int(d.uint32()), CellX: d.float(), CellZ: d.float()}
		def.Materials, def.CellMaterials = d.materials()
		s, err = NewHeightField(def)
	default:
		return d.primitive(kind)
	}
	if err != nil {
		return s, err
	}
	s.Size.X = d.float()
	return s, s.checkScale()
}

func (d *decoder) primitive(kind Kind) (Shape, error) {
	s := Shape{Kind: kind, Size: d.vec()}
	if kind != Box && s.Size.Z != 0 || kind <= Sphere && s.Size.Y != 0 || kind == None && s.Size.X != 0 {
		return s, errors.New("shape data has a dimension that its kind lacks")
	}
	if kind == None {
		return s, nil
	}
	return s, s.Validate()
}
