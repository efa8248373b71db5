package collide

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/bvh"
	"github.com/zeebo/xxh3"
)

const (
	// A tile is this many cells on a side.
	tileCells   = 16
	tileHeights = tileCells + 1
	// A tile's tree has a leaf for each run of this many cells along a row.
	cellsPerLeaf = 4
)

// A grid is a height field, in tiles that edited copies share. It stores no vertices: they follow from the heights.
type grid struct {
	tiles         []*tile // Row by row.
	across        int     // Tiles in a row.
	columns, rows int     // Of heights.
	stride        int     // Cells in a row, rounded up to whole leaves, by which triangles are numbered.
	cellX, cellZ  float64
	layout        xxh3.Uint128 // Of all but the heights.
}

// A tile is never changed once its shape is made. Neighbours repeat the heights of the edge between them.
type tile struct {
	heights [tileHeights][tileHeights]float64
	hash    xxh3.Uint128 // Of heights.
	bends   [tileCells][tileCells][2]bends
	nodes   []bvh.Node // Nil until it is built.
	bounds  geom.AABB
}

// NewHeightField returns a height field.
func NewHeightField(def HeightFieldDef) (Shape, error) {
	if err := checkHeightField(&def); err != nil {
		return Shape{}, err
	}
	heights, tilesFor := def.Heights, func(points int) int { return (points - 2 + tileCells) / tileCells }
	def.Heights = nil
	g := grid{
		across: tilesFor(def.Columns), columns: def.Columns, rows: len(heights) / def.Columns,
		stride: (def.Columns - 2 + cellsPerLeaf) / cellsPerLeaf * cellsPerLeaf, cellX: def.CellX, cellZ: def.CellZ,
	}
	g.layout, g.tiles = keyOf(appendCount(appendHeightField(nil, &def), g.rows)), make([]*tile, g.across*tilesFor(g.rows))
	for i := range g.tiles {
		t, row, column := new(tile), i/g.across*tileCells, i%g.across*tileCells
		for r := row; r < min(row+tileHeights, g.rows); r++ {
			copy(t.heights[r-row][:], heights[r*g.columns+column:(r+1)*g.columns])
		}
		g.tiles[i] = t
	}
	return finishGrid(mesh{grid: g, materials: slices.Clone(def.Materials), indices: slices.Clone(def.CellMaterials)}, 1)
}

// finishGrid builds the tiles that are new, and the tree over all of them.
func finishGrid(m mesh, scale float64) (Shape, error) {
	appendKey := func(b []byte, key xxh3.Uint128) []byte {
		return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(b, key.Lo), key.Hi)
	}
	keys := appendKey(append(make([]byte, 0, 17+16*len(m.tiles)), byte(HeightField)), m.layout)
	var encoded []byte
	for _, t := range m.tiles {
		if t.nodes == nil {
			encoded = encoded[:0]
			for row := range t.heights {
				encoded = appendFloats(encoded, t.heights[row][:]...)
			}
			t.hash = keyOf(encoded)
		}
		keys = appendKey(keys, t.hash)
	}
	key := keyOf(keys)
	data := lookUp(key)
	if data == nil {
		data = &Data{mesh: m, bounds: geom.EmptyAABB(), grain: m.cellX + m.cellZ}
		items := make([]bvh.Item, 0, len(m.tiles))
		for i, t := range m.tiles {
			if t.nodes == nil {
				m.buildTile(t, i/m.across*tileCells, i%m.across*tileCells)
			}
			if !t.bounds.IsEmpty() {
				data.bounds, items = data.bounds.Union(t.bounds), append(items, bvh.Item{Box: bvh.BoxOf(t.bounds), ID: int32(i)})
			}
		}
		if len(items) == 0 {
			return Shape{}, errors.New("height field cell materials: every cell is a hole")
		}
		data.nodes = bvh.Build(items, nil, 0)
		data = intern(key, data)
	}
	return Shape{Kind: HeightField, Size: vec{X: scale}, Data: data}, nil
}

// buildTile fills in the tile that starts at a cell. Its bends depend on one more cell all round.
func (m *mesh) buildTile(t *tile, firstRow, firstColumn int) {
	const side = tileHeights + 2
	vertices, triangles := make([]vec, 0, side*side), make([][3]uint32, 0, 2*side*side)
	top, left := max(firstRow-1, 0), max(firstColumn-1, 0)
	bottom, right := min(firstRow+tileHeights, m.rows-1), min(firstColumn+tileHeights, m.columns-1)
	for row := top; row <= bottom; row++ {
		for column := left; column <= right; column++ {
			near := uint32(len(vertices))
			far := near + uint32(right-left+1)
			vertices = append(vertices, m.gridVertex(row, column, m.height(row, column)))
			if row < bottom && column < right && !m.isHole(row, column) {
				triangles = append(triangles, [3]uint32{near, far, near + 1}, [3]uint32{near + 1, far, far + 1})
			} else {
				triangles = append(triangles, [3]uint32{}, [3]uint32{})
			}
		}
	}
	all := findBends(vertices, triangles)
	items := make([]bvh.Item, 0, tileCells*tileCells/cellsPerLeaf)
	t.bounds = geom.EmptyAABB()
	for row := firstRow; row < min(firstRow+tileCells, bottom); row++ {
		end := min(firstColumn+tileCells, right)
		for first := firstColumn; first < end; first += cellsPerLeaf {
			box := geom.EmptyAABB()
			for column := first; column < min(first+cellsPerLeaf, end); column++ {
				at := 2 * ((row-top)*(right-left+1) + column - left)
				copy(t.bends[row-firstRow][column-firstColumn][:], all[at:])
				if a, b := triangles[at], triangles[at+1]; !m.isHole(row, column) {
					box = box.Union(triangleBounds(vertices[a[0]], vertices[a[1]], vertices[a[2]])).Include(vertices[b[2]])
				}
			}
			if !box.IsEmpty() {
				t.bounds, items = t.bounds.Union(box), append(items, bvh.Item{Box: bvh.BoxOf(box), ID: int32(2 * (row*m.stride + first))})
			}
		}
	}
	t.nodes = bvh.Build(items, nil, 0)
}

func (g *grid) height(row, column int) float64 {
	r, c := min(row, g.rows-2)/tileCells, min(column, g.columns-2)/tileCells
	return g.tiles[r*g.across+c].heights[row-r*tileCells][column-c*tileCells]
}

// allHeights returns a copy of the heights, row by row.
func (g *grid) allHeights() []float64 {
	heights := make([]float64, 0, g.rows*g.columns)
	for row := range g.rows {
		for column := range g.columns {
			heights = append(heights, g.height(row, column))
		}
	}
	return heights
}

func (g *grid) gridVertex(row, column int, height float64) vec {
	return vec{X: float64(float64(2*column-g.columns+1) * g.cellX * 0.5), Y: height, Z: float64(float64(2*row-g.rows+1) * g.cellZ * 0.5)}
}

func (g *grid) cellOf(triangle int32) (row, column int) {
	cell, stride := uint32(triangle/2), uint32(g.stride)
	return int(cell / stride), int(cell % stride)
}

func (g *grid) tileOf(row, column int) *tile { return g.tiles[row/tileCells*g.across+column/tileCells] }

// isHole is also true of the padding at the end of a row.
func (m *mesh) isHole(row, column int) bool {
	return column >= m.columns-1 || len(m.indices) > 0 && m.indices[row*(m.columns-1)+column] == Hole
}

// gridCorners returns a height field's triangle. A hole's has no area.
func (m *mesh) gridCorners(triangle int32) (a, b, c vec) {
	row, column := m.cellOf(triangle)
	if m.isHole(row, column) {
		return a, b, c
	}
	heights := &m.tileOf(row, column).heights
	at := func(r, c int) vec { return m.gridVertex(row+r, column+c, heights[row%tileCells+r][column%tileCells+c]) }
	if triangle%2 == 0 {
		return at(0, 0), at(1, 0), at(0, 1)
	}
	return at(0, 1), at(1, 0), at(1, 1)
}

// gridPartsIn replaces the tiles in out[start:] by their triangles that may meet a box.
func (m *mesh) gridPartsIn(query *bvh.Region, out []int32, start int) []int32 {
	tiles, box := len(out), query.Box.AABB()
	for _, i := range out[start:tiles] {
		out = bvh.Query(m.tiles[i].nodes, query, out)
	}
	leaves := len(out)
	for _, first := range out[tiles:leaves] {
		for i := first; i < first+2*cellsPerLeaf; i++ {
			if a, b, c := m.gridCorners(i); a != b && box.Overlaps(triangleBounds(a, b, c)) {
				out = append(out, i)
			}
		}
	}
	return append(out[:start], out[leaves:]...)
}

// gridPartsAlong is partsAlong for a height field.
func (d *Data) gridPartsAlong(ray *bvh.Ray, limit float64, visit func(part int32) float64) {
	inLeaf := func(first int32) float64 {
		for i := first; i < first+2*cellsPerLeaf; i++ {
			a, b, c := d.mesh.gridCorners(i)
			box := bvh.BoxOf(triangleBounds(a, b, c))
			if a != b && ray.Meets(&box, limit) {
				limit = min(limit, visit(i))
			}
		}
		return limit
	}
	bvh.Cast(d.nodes, ray, limit, func(tile int32) float64 { return bvh.Cast(d.mesh.tiles[tile].nodes, ray, limit, inLeaf) })
}

// place returns where a point is in the grid, in cells.
func (g *grid) place(x, z, scale float64) (row, column float64) {
	return z/(g.cellZ*scale) + float64(0.5*float64(g.rows-1)), x/(g.cellX*scale) + float64(0.5*float64(g.columns-1))
}

// HeightAt returns the height of a height field's surface, or false if there is none there.
func (s *Shape) HeightAt(x, z float64) (float64, bool) {
	if s.Kind != HeightField {
		return 0, false
	}
	m := &s.Data.mesh
	v, u := m.place(x, z, s.Size.X)
	if !(u >= 0 && v >= 0 && u <= float64(m.columns-1) && v <= float64(m.rows-1)) {
		return 0, false
	}
	row, column := min(int(v), m.rows-2), min(int(u), m.columns-2)
	v, u = v-float64(row), u-float64(column)
	corner, alongX, alongZ := m.height(row, column), m.height(row, column+1), m.height(row+1, column)
	if u+v > 1 {
		corner, u, v = m.height(row+1, column+1), 1-v, 1-u
	}
	return float64((corner + float64((alongX-corner)*u) + float64((alongZ-corner)*v)) * s.Size.X), !m.isHole(row, column)
}

// WithHeights returns a height field with some heights replaced. It shares the tiles that those do not affect.
func (s *Shape) WithHeights(from, to geom.Vec2, edit func(x, z, height float64) float64) (Shape, error) {
	if s.Kind != HeightField {
		return Shape{}, errors.New("shape is not a height field, so it has no heights to edit")
	}
	m, old, scale := s.Data.mesh, &s.Data.mesh, s.Size.X
	top, left := m.place(min(from.X, to.X), min(from.Y, to.Y), scale)
	bottom, right := m.place(max(from.X, to.X), max(from.Y, to.Y), scale)
	if top != top || left != left {
		return Shape{}, fmt.Errorf("the corners of a height field's edit are %v and %v, but must be numbers", from, to)
	}
	const rounding = 1e-9
	first := func(at float64, count int) int { return int(math.Ceil(clamp(at-rounding, 0, float64(count)))) }
	last := func(at float64, count int) int { return int(math.Floor(clamp(at+rounding, -1, float64(count-1)))) }
	m.tiles = slices.Clone(m.tiles)
	for row := first(top, m.rows); row <= last(bottom, m.rows); row++ {
		for column := first(left, m.columns); column <= last(right, m.columns); column++ {
			was := m.gridVertex(row, column, old.height(row, column)).Scale(scale)
			height := edit(was.X, was.Z, was.Y)
			if !(math.Abs(height) <= MaxSize*min(scale, 1)) {
				return Shape{}, rangeError("height field height", row*m.columns+column, height)
			}
			if height != was.Y {
				m.setHeight(row, column, height/scale)
			}
		}
	}
	return finishGrid(m, scale)
}

// setHeight replaces, by unbuilt copies, the tiles that hold a height or have bends that depend on it.
func (g *grid) setHeight(row, column int, height float64) {
	for r := max(row-2, 0) / tileCells; r <= min(row+1, g.rows-2)/tileCells; r++ {
		for c := max(column-2, 0) / tileCells; c <= min(column+1, g.columns-2)/tileCells; c++ {
			t := g.tiles[r*g.across+c]
			if t.nodes != nil {
				t = &tile{heights: t.heights}
				g.tiles[r*g.across+c] = t
			}
			if i, j := row-r*tileCells, column-c*tileCells; uint(i) < tileHeights && uint(j) < tileHeights {
				t.heights[i][j] = height
			}
		}
	}
}

// HeightsChanged returns a box around where two height fields differ, or false unless they differ in heights alone.
func (s *Shape) HeightsChanged(other *Shape) (geom.AABB, bool) {
	if s.Kind != HeightField || other.Kind != HeightField || s.Size != other.Size || s.Data.mesh.layout != other.Data.mesh.layout {
		return geom.AABB{}, false
	}
	box := geom.EmptyAABB()
	for i, t := range s.Data.mesh.tiles {
		if u := other.Data.mesh.tiles[i]; t.hash != u.hash {
			box = box.Union(t.bounds).Union(u.bounds)
		}
	}
	return geom.AABB{Min: box.Min.Scale(s.Size.X), Max: box.Max.Scale(s.Size.X)}, !box.IsEmpty()
}
