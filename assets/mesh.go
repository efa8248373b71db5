package assets

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/geom"
)

// Topology says what a mesh's indices join.
type Topology uint8

// The topologies.
const (
	Triangles Topology = iota // counter-clockwise from the front
	Lines
	Points
)

// Mesh is geometry for one material. Only Positions is required; each other attribute is empty or
// has one value a vertex. After changing anything, even every frame, call Touch.
type Mesh struct {
	revision
	Name      string
	Topology  Topology
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3 // without them triangles are shaded flat, and lines and points unlit
	Tangents  []mgl32.Vec4 // w is the handedness
	UV0, UV1  []mgl32.Vec2 // (0, 0) is the top left of an image
	Colors    []Color
	Joints    [][4]uint16 // indices into the skin's joints
	Weights   []mgl32.Vec4
	Indices   []uint32 // without them the vertices are used in order
	Targets   []MorphTarget

	// Simpler, if set, is drawn in place of this mesh wherever the diagonal of its box is less than
	// SimplerBelow of the view's height. It may have a Simpler of its own, to 8 levels in all. It is
	// not used for a mesh with a skin or morph targets, and must have none itself.
	Simpler      *Mesh
	SimplerBelow float32

	extent extent
}

// MorphTarget holds offsets to add to a mesh's attributes. Each is empty or one a vertex.
type MorphTarget struct {
	Name                         string
	Positions, Normals, Tangents []mgl32.Vec3
}

// IndexCount returns how many vertices are drawn, counting each use.
func (m *Mesh) IndexCount() int {
	if len(m.Indices) > 0 {
		return len(m.Indices)
	}
	return len(m.Positions)
}

// Index returns the vertex drawn i-th.
func (m *Mesh) Index(i int) uint32 {
	if len(m.Indices) > 0 {
		return m.Indices[i]
	}
	return uint32(i)
}

// TriangleCount returns the number of triangles, which is 0 for lines and points.
func (m *Mesh) TriangleCount() int {
	if m.Topology != Triangles {
		return 0
	}
	return m.IndexCount() / 3
}

// Validate reports attributes of the wrong length and indices out of range.
func (m *Mesh) Validate() error {
	n := len(m.Positions)
	for _, a := range [...]struct {
		name string
		n    int
	}{
		{"Normals", len(m.Normals)}, {"Tangents", len(m.Tangents)}, {"UV0", len(m.UV0)}, {"UV1", len(m.UV1)},
		{"Colors", len(m.Colors)}, {"Joints", len(m.Joints)}, {"Weights", len(m.Weights)},
	} {
		if a.n != 0 && a.n != n {
			return fmt.Errorf("mesh %q has %d Positions but %d %s", m.Name, n, a.n, a.name)
		}
	}
	if len(m.Joints) != len(m.Weights) {
		return fmt.Errorf("mesh %q needs both Joints and Weights, or neither", m.Name)
	}
	for i, t := range m.Targets {
		for _, count := range [...]int{len(t.Positions), len(t.Normals), len(t.Tangents)} {
			if count != 0 && count != n {
				return fmt.Errorf("mesh %q has %d Positions but morph target %d has %d", m.Name, n, i, count)
			}
		}
	}
	for i, v := range m.Indices {
		if int64(v) >= int64(n) {
			return fmt.Errorf("mesh %q: index %d is %d, but there are %d vertices", m.Name, i, v, n)
		}
	}
	return nil
}

// Vertex returns position i in double precision.
func (m *Mesh) Vertex(i uint32) geom.Vec3 { return widen(m.Positions[i]) }

func widen(v mgl32.Vec3) geom.Vec3 {
	return geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

func narrow(v geom.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v.X), float32(v.Y), float32(v.Z)} }
