package collide

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/bvh"
)

const (
	// MaxTriangles is the most triangles, and the most vertices, of a mesh or height field.
	MaxTriangles = 1 << 23
	// Hole is the material index of a height field's cell that is left out.
	Hole = 255
)

// MeshDef describes a triangle mesh.
type MeshDef struct {
	// Vertices are in metres. Equal ones are treated as one, so a mesh split for drawing has no seams.
	Vertices []geom.Vec3
	// Triangles index Vertices, counter-clockwise from outside. They are solid from that side only.
	Triangles [][3]uint32
	// Materials is an optional table of up to 255 surfaces, which take the place of the collider's own.
	Materials []Material
	// TriangleMaterials, if there are Materials, gives each triangle's index in them.
	TriangleMaterials []uint8
}

// HeightFieldDef describes terrain as a grid of heights, centred on the origin in X and Z.
type HeightFieldDef struct {
	// Heights holds the grid row by row, in metres. X grows along a row, and Z from row to row.
	Heights []float64
	// Columns is the number of heights in a row.
	Columns int
	// CellX and CellZ are the distances between neighbouring heights, in metres.
	CellX, CellZ float64
	// Materials is an optional table of up to 255 surfaces, which take the place of the collider's own.
	Materials []Material
	// CellMaterials optionally gives each cell's index in Materials, row by row. 255 leaves a hole.
	CellMaterials []uint8
}

// mesh is a surface of triangles. A height field has a grid in place of the first three fields.
type mesh struct {
	vertices  []vec
	triangles [][3]uint32
	bends     []bends
	materials []Material
	indices   []uint8 // Into materials, by triangle or by cell.

	grid
}

// NewMesh returns a triangle mesh. Triangles with no area are ignored.
func NewMesh(def MeshDef) (Shape, error) {
	if err := checkMesh(&def); err != nil {
		return Shape{}, err
	}
	key := keyOf(appendMesh(nil, &def))
	data := lookUp(key)
	if data == nil {
		data = &Data{mesh: mesh{
			vertices: slices.Clone(def.Vertices), triangles: slices.Clone(def.Triangles),
			materials: slices.Clone(def.Materials), indices: slices.Clone(def.TriangleMaterials),
			bends: findBends(def.Vertices, def.Triangles),
		}}
		if !data.index() {
			return Shape{}, errors.New("mesh triangles: none has any area")
		}
		data = intern(key, data)
	}
	return Shape{Kind: Mesh, Size: unitX, Data: data}, nil
}

func checkMesh(def *MeshDef) error {
	if len(def.Triangles) == 0 || len(def.Triangles) > MaxTriangles {
		return fmt.Errorf("mesh has %d triangles, but needs from 1 to %d", len(def.Triangles), MaxTriangles)
	}
	if len(def.Vertices) > MaxTriangles {
		return fmt.Errorf("mesh has %d vertices, but the limit is %d", len(def.Vertices), MaxTriangles)
	}
	for i, v := range def.Vertices {
		if !inRange(v) {
			return rangeError("mesh vertices: vertex", i, v)
		}
	}
	for i, t := range def.Triangles {
		if highest := max(t[0], t[1], t[2]); uint64(highest) >= uint64(len(def.Vertices)) {
			return fmt.Errorf("mesh triangles: triangle %d names vertex %d, but there are %d vertices", i, highest, len(def.Vertices))
		}
	}
	return checkMaterials("mesh", "triangle", def.Materials, def.TriangleMaterials, len(def.Triangles))
}

func checkMaterials(shape, part string, materials []Material, indices []uint8, parts int) error {
	if len(materials) > Hole {
		return fmt.Errorf("%s has %d materials, but the limit is %d", shape, len(materials), Hole)
	}
	for i, m := range materials {
		for j, value := range [3]float64{m.Friction, m.Restitution, m.RollingResistance} {
			if limit := [3]float64{1e6, 1, 1e6}[j]; !(value >= 0 && value <= limit) {
				field := [3]string{"friction", "restitution", "rolling resistance"}[j]
				return fmt.Errorf("%s material %d: %s is %g, but must be from 0 to %g", shape, i, field, value, limit)
			}
		}
	}
	if len(indices) != parts && len(indices)+len(materials) > 0 {
		return fmt.Errorf("%s has %d %s materials, but needs one for each of its %d %ss", shape, len(indices), part, parts, part)
	}
	for i, index := range indices {
		if int(index) >= max(1, len(materials)) && (index != Hole || part != "cell") {
			return fmt.Errorf("%s %s %d names material %d, but there are %d materials", shape, part, i, index, len(materials))
		}
	}
	return nil
}

func checkHeightField(def *HeightFieldDef) error {
	if def.Columns < 2 || len(def.Heights)%def.Columns != 0 || len(def.Heights)/def.Columns < 2 {
		return fmt.Errorf("height field has %d heights in %d columns, but needs whole rows, and at least 2 by 2", len(def.Heights), def.Columns)
	}
	rows := len(def.Heights) / def.Columns
	cells := (def.Columns - 1) * (rows - 1)
	if cells > MaxTriangles/2 {
		return fmt.Errorf("height field has %d cells, but the limit is %d", cells, MaxTriangles/2)
	}
	for i, h := range def.Heights {
		if !(math.Abs(h) <= MaxSize) {
			return rangeError("height field height", i, h)
		}
	}
	for _, err := range [...]error{
		checkSize("height field cell size x", def.CellX), checkSize("height field width", def.CellX*float64(def.Columns-1)),
		checkSize("height field cell size z", def.CellZ), checkSize("height field depth", def.CellZ*float64(rows-1)),
	} {
		if err != nil {
			return err
		}
	}
	return checkMaterials("height field", "cell", def.Materials, def.CellMaterials, cells)
}

// index builds a mesh's tree, and reports whether any triangle has an area. Two triangles in a row that have much the
// same box, as a quad's do, share a leaf, which halves the tree. A leaf's id is twice its first triangle, plus 1 for a pair.
func (d *Data) index() bool {
	items := make([]bvh.Item, 0, len(d.mesh.triangles))
	d.bounds = geom.EmptyAABB()
	for i := range int32(len(d.mesh.triangles)) {
		a, b, c := d.mesh.corners(i)
		if !hasArea(a, b, c) {
			continue
		}
		bounds := triangleBounds(a, b, c)
		box := bvh.BoxOf(bounds)
		d.bounds = d.bounds.Union(bounds)
		if n := len(items); n > 0 && items[n-1].ID == 2*(i-1) {
			last, both := &items[n-1], box
			both.Grow(&last.Box)
			if both.Area() < 0.75*(box.Area()+last.Box.Area()) {
				last.Box, last.ID = both, last.ID+1
				continue
			}
		}
		items, d.grain = append(items, bvh.Item{Box: box, ID: 2 * i}), d.grain+bounds.Size().Len()
	}
	d.nodes, d.grain = bvh.Build(items, nil, 0), d.grain/float64(len(items))
	return len(items) > 0
}

func hasArea(a, b, c vec) bool {
	ab, ac := b.Sub(a), c.Sub(a)
	return ab.Cross(ac).LenSq() > max(1e-20, 1e-16*ab.LenSq()*ac.LenSq())
}

// count is how many triangles there are, with those that have no area.
func (m *mesh) count() int32 {
	if m.tiles != nil {
		return int32(2 * m.stride * (m.rows - 1))
	}
	return int32(len(m.triangles))
}

func (m *mesh) corners(triangle int32) (a, b, c vec) {
	if m.tiles != nil {
		return m.gridCorners(triangle)
	}
	t := &m.triangles[triangle]
	return m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]
}

func (m *mesh) bendsOf(triangle int32) bends {
	if m.tiles == nil {
		return m.bends[triangle]
	}
	row, column := m.cellOf(triangle)
	return m.tileOf(row, column).bends[row%tileCells][column%tileCells][triangle%2]
}

func (m *mesh) material(triangle int32) uint8 {
	switch {
	case len(m.indices) == 0:
		return 0
	case m.tiles == nil:
		return m.indices[triangle]
	}
	row, column := m.cellOf(triangle)
	return m.indices[row*(m.columns-1)+column]
}

// MeshDef returns a copy of a mesh's description, with its scale applied.
func (s *Shape) MeshDef() MeshDef {
	m := &s.Data.mesh
	def := MeshDef{slices.Clone(m.vertices), slices.Clone(m.triangles), slices.Clone(m.materials), slices.Clone(m.indices)}
	for i, v := range def.Vertices {
		def.Vertices[i] = v.Scale(s.Size.X)
	}
	return def
}

// HeightFieldDef returns a copy of a height field's description, with its scale applied.
func (s *Shape) HeightFieldDef() HeightFieldDef {
	m, scale := &s.Data.mesh, s.Size.X
	def := HeightFieldDef{m.allHeights(), m.columns, m.cellX * scale, m.cellZ * scale, slices.Clone(m.materials), slices.Clone(m.indices)}
	for i := range def.Heights {
		def.Heights[i] *= scale
	}
	return def
}
