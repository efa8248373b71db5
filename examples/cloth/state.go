package cloth

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// These four methods are all that rollback, replays, saves and --check need.

// CopyFrom reuses the receiver's memory, since a match takes a snapshot on every tick.
func (s *solver) CopyFrom(from *solver) {
	s.grids = slices.Grow(s.grids[:0], len(from.grids))[:len(from.grids)]
	for i, g := range from.grids {
		g.now, g.before = append(s.grids[i].now[:0], g.now...), append(s.grids[i].before[:0], g.before...)
		s.grids[i] = g
	}
}

// Hash is that of the encoding, which holds all the state.
func (s *solver) Hash() uint64 {
	encoded, _ := s.AppendBinary(nil) // it cannot fail
	h := fnv.New64a()
	h.Write(encoded)
	return h.Sum64()
}

const version = 1

// header is a grid in a file, with fields of fixed sizes.
type header struct {
	Owner         ecs.Entity
	Width, Height float64
	Columns, Rows uint8
	Pinned        Edge
	Place         systems.Transform
}

// AppendBinary writes the version, and then each grid's header and points.
func (s *solver) AppendBinary(b []byte) (_ []byte, err error) {
	b = append(b, version)
	for _, g := range s.grids {
		h := header{g.owner, g.sheet.Width, g.sheet.Height, uint8(g.sheet.Columns), uint8(g.sheet.Rows), g.sheet.Pinned, g.place}
		for _, part := range []any{h, g.now, g.before} {
			if b, err = binary.Append(b, binary.LittleEndian, part); err != nil {
				return nil, err
			}
		}
	}
	return b, nil
}

// UnmarshalBinary trusts nothing: a save may be damaged, and a peer may send anything.
func (s *solver) UnmarshalBinary(b []byte) error {
	if len(b) == 0 || b[0] != version {
		return errors.New("it is from another version of the cloth plugin")
	}
	s.grids = nil
	for r := bytes.NewReader(b[1:]); r.Len() > 0; {
		var h header
		err := binary.Read(r, binary.LittleEndian, &h)
		g := grid{owner: h.Owner, sheet: Sheet{h.Width, h.Height, int(h.Columns), int(h.Rows), h.Pinned}, place: h.Place}
		if err = errors.Join(err, g.sheet.Validate()); err != nil {
			return err
		}
		points := g.sheet.Columns * g.sheet.Rows
		g.now, g.before = make([]geom.Vec3, points), make([]geom.Vec3, points)
		if err = errors.Join(binary.Read(r, binary.LittleEndian, g.now), binary.Read(r, binary.LittleEndian, g.before)); err != nil {
			return err
		}
		s.grids = append(s.grids, g)
	}
	return nil
}
