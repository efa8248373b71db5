package navmesh

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/nav/internal/bake"
)

// A mesh's encoding is the magic, a version byte, the settings, the links, the tiles, and an XXH3 of all that. Numbers are
// little-endian. What joins tiles and links is worked out again on reading.
const (
	magic   = "TAKTNAV"
	version = 1
)

var le = binary.LittleEndian

func (s *Settings) numbers() []*float64 {
	low, high := &s.Bounds.Min, &s.Bounds.Max
	return []*float64{&s.Radius, &s.Height, &s.StepHeight, &s.MaxSlope, &s.CellSize, &s.CellHeight, &low.X, &low.Y, &low.Z, &high.X, &high.Y, &high.Z}
}

func (l *Link) numbers() []*float64 {
	return []*float64{&l.From.X, &l.From.Y, &l.From.Z, &l.To.X, &l.To.Y, &l.To.Z, &l.Cost, &l.Arc}
}

func appendNumbers(b []byte, numbers []*float64) []byte {
	for _, n := range numbers {
		b = le.AppendUint64(b, math.Float64bits(*n))
	}
	return b
}

func appendSettings(b []byte, s Settings) []byte { return appendNumbers(b, s.numbers()) }

func appendLinks(b []byte, links []linkDef) []byte {
	b = le.AppendUint32(b, uint32(len(links)))
	for i := range links {
		l, oneWay := &links[i], byte(0)
		if l.OneWay {
			oneWay = 1
		}
		b = append(appendNumbers(le.AppendUint64(b, l.id), l.numbers()), l.Area, oneWay)
	}
	return b
}

func (t *baked) appendTo(b []byte) []byte {
	size := 24 + 5*len(t.Polys) + 6*len(t.Edges)
	for _, f := range t.Floors {
		size += 12 + 2*len(f.Heights)
	}
	b = le.AppendUint64(le.AppendUint64(slices.Grow(b, size), t.key.word()), t.input)
	b = le.AppendUint32(b, uint32(len(t.Floors)))
	for _, f := range t.Floors {
		b = le.AppendUint32(b, uint32(f.Base))
		for _, n := range [4]uint16{uint16(f.X), uint16(f.Z), f.Width, f.Depth} {
			b = le.AppendUint16(b, n)
		}
		for _, h := range f.Heights {
			b = le.AppendUint16(b, h)
		}
	}
	b = le.AppendUint32(b, uint32(len(t.Polys)))
	edges := t.Edges
	for _, p := range t.Polys {
		b = append(le.AppendUint16(le.AppendUint16(b, p.Edges), p.Floor), p.Area)
		for _, e := range edges[:p.Edges] {
			b = le.AppendUint32(append(b, e.X, e.Z), uint32(e.To))
		}
		edges = edges[p.Edges:]
	}
	return b
}

// MarshalBinary encodes the mesh exactly, in a form that is the same on every CPU.
func (m Mesh) MarshalBinary() ([]byte, error) {
	if m.m == nil {
		return nil, nil
	}
	b := appendLinks(appendSettings(append([]byte(magic), version), m.m.settings), m.m.links)
	b = le.AppendUint32(b, uint32(len(m.m.tiles)))
	for i := range m.m.tiles {
		b = m.m.tiles[i].appendTo(b)
	}
	return le.AppendUint64(b, xxh3.Hash(b)), nil
}

var errDamaged = errors.New("the navigation mesh is damaged: bake it again")

// UnmarshalBinary decodes what MarshalBinary wrote. The data need not be trusted, and after an error the mesh is unchanged.
func (m *Mesh) UnmarshalBinary(data []byte) error {
	const header, sum = len(magic) + 1, 8
	switch {
	case len(data) == 0:
		*m = Mesh{}
		return nil
	case len(data) < header || string(data[:len(magic)]) != magic:
		return errors.New("it is not a navigation mesh")
	case data[len(magic)] != version:
		return fmt.Errorf("the navigation mesh is of version %d, and this engine reads %d", data[len(magic)], version)
	case len(data) < header+sum || xxh3.Hash(data[:len(data)-sum]) != le.Uint64(data[len(data)-sum:]):
		return errDamaged
	}
	r := reader{rest: data[header : len(data)-sum]}
	var settings Settings
	r.numbers(settings.numbers())
	links := make([]linkDef, r.count(MaxLinks, 74))
	for i := range links {
		l := &links[i]
		l.id = r.word(8)
		r.numbers(l.numbers())
		l.Area, l.OneWay = uint8(r.word(1)), r.word(1) != 0
		r.need(l.Validate() == nil)
	}
	tiles := make([]*baked, r.count(MaxTiles, 24))
	for i := 0; i < len(tiles) && !r.failed; i++ {
		tiles[i] = r.tile()
		r.need(r.failed || i == 0 || tiles[i-1].key.compare(tiles[i].key) < 0)
	}
	if r.failed || len(r.rest) > 0 || settings.Validate() != nil {
		return errDamaged
	}
	m.m = assemble(settings, tiles, links, nil)
	return nil
}

// A reader gives zeros once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) need(ok bool) { r.failed = r.failed || !ok }

func (r *reader) word(size int) uint64 {
	r.need(len(r.rest) >= size)
	if r.failed {
		return 0
	}
	var b [8]byte
	r.rest = r.rest[copy(b[:size], r.rest):]
	return le.Uint64(b[:])
}

func (r *reader) numbers(into []*float64) {
	for _, n := range into {
		*n = math.Float64frombits(r.word(8))
	}
}

// count reads the number of some items, which must fit in what is left.
func (r *reader) count(most, leastSize int) int {
	n := int(r.word(4))
	r.need(n <= most && n*leastSize <= len(r.rest))
	if r.failed {
		return 0
	}
	return n
}

func (r *reader) tile() *baked {
	key, input := r.word(8), r.word(8)
	var t bake.Tile
	t.Floors = make([]bake.Floor, r.count(math.MaxUint16, 12))
	for i := range t.Floors {
		f := bake.Floor{Base: int32(r.word(4)), X: int16(r.word(2)), Z: int16(r.word(2)), Width: uint16(r.word(2)), Depth: uint16(r.word(2))}
		cells := int(f.Width) * int(f.Depth)
		r.need(2*cells <= len(r.rest) && (cells == 0 || min(f.Width, f.Depth) >= 2))
		if r.failed {
			return nil
		}
		f.Heights = make([]uint16, cells)
		for k := range f.Heights {
			f.Heights[k] = le.Uint16(r.rest[2*k:])
		}
		t.Floors[i], r.rest = f, r.rest[2*cells:]
	}
	t.Polys = make([]bake.Poly, r.count(math.MaxUint16, 23))
	for i := range t.Polys {
		p := bake.Poly{Edges: uint16(r.word(2)), Floor: uint16(r.word(2)), Area: uint8(r.word(1))}
		r.need(p.Edges >= 3 && p.Edges <= 4*TileCells && int(p.Floor) < len(t.Floors) && p.Area < Areas)
		if r.failed {
			return nil
		}
		for range p.Edges {
			e := bake.Edge{X: uint8(r.word(1)), Z: uint8(r.word(1)), To: int32(r.word(4))}
			r.need(e.X <= TileCells && e.Z <= TileCells && e.To >= bake.Outside && int(e.To) < len(t.Polys) && int(e.To) != i)
			t.Edges = append(t.Edges, e)
		}
		r.need(isConvex(t.Edges[len(t.Edges)-int(p.Edges):]))
		t.Polys[i] = p
	}
	if r.failed {
		return nil
	}
	return newBaked(tileKey{int32(key >> 32), int32(key)}, input, t)
}

// isConvex also wants an area, and a length for each edge.
func isConvex(edges []bake.Edge) bool {
	bends := 0
	for i, a := range edges {
		b, c := edges[(i+1)%len(edges)], edges[(i+2)%len(edges)]
		turn := (int(b.X)-int(a.X))*(int(c.Z)-int(a.Z)) - (int(b.Z)-int(a.Z))*(int(c.X)-int(a.X))
		if turn < 0 || a.X == b.X && a.Z == b.Z {
			return false
		}
		bends += min(turn, 1)
	}
	return bends >= 3
}
