// Package bake turns triangles into the convex polygons that an agent's centre may cross, one square tile at a time.
//
// The stages are those of Mononen's Recast: triangles become solid spans in a grid, the floors between them are linked
// and eroded, and their outlines are simplified and cut into polygons. Here a region may have holes, simplifying keeps
// the topology, and heights stay a grid. A tile does not depend on the order of its input.
//
//takt:fixed
package bake

import (
	"slices"

	"github.com/takt3d/takt/geom"
)

// Size is the side of a tile, in cells.
const Size = 64

// Config gives the grid and the agent. Heights are whole numbers of Unit.
type Config struct {
	CellSize, Unit float64 // m
	Radius         int     // in cells, and at least 1
	Height, Step   int32
	// Climb is the most by which two cells that join may differ: a step, or the steepest slope.
	Climb int32
	// MinNormalY is the cosine of the steepest slope.
	MinNormalY float64
	// Low and High bound what is baked, in cells and units.
	Low, High struct{ X, Y, Z int }
}

// Border is how many cells beyond a tile affect it: the radius, a ledge, and the first cell of the next tile.
func (c *Config) Border() int { return c.Radius + 2 }

// A Tile is the result, in cells from its own lowest corner.
type Tile struct {
	Floors []Floor
	Polys  []Poly
	Edges  []Edge // of each polygon in turn
	// Overflow is set if there were too many polygons to number, so that some are missing.
	Overflow bool
}

// A Poly is convex. Its inside is where the cross product of an edge and a point, in X and Z, is positive.
type Poly struct {
	Edges, Floor uint16
	Area         uint8
}

// An Edge runs from its vertex to that of the polygon's next edge.
type Edge struct {
	X, Z uint8
	To   int32 // a polygon, Wall or Outside
}

const (
	// Wall is beyond an edge that cannot be crossed.
	Wall = -1
	// Outside is beyond an edge that leads to another tile.
	Outside = -2
)

// A Floor is the heights of the cells under some polygons. A level one has only Base.
type Floor struct {
	X, Z         int16
	Width, Depth uint16
	Base         int32
	Heights      []uint16 // above Base, row by row
}

// At returns the height at a point, in units, between those of the cells' centres.
func (f *Floor) At(x, z float64) float64 {
	if len(f.Heights) == 0 {
		return float64(f.Base)
	}
	column, u := between(x-float64(f.X), int(f.Width))
	row, v := between(z-float64(f.Z), int(f.Depth))
	near, far := f.Heights[row*int(f.Width)+column:], f.Heights[(row+1)*int(f.Width)+column:]
	return float64(f.Base) + geom.Lerp(geom.Lerp(float64(near[0]), float64(near[1]), u), geom.Lerp(float64(far[0]), float64(far[1]), u), v)
}

// between returns the cell whose centre comes before x, of n, and how far x is towards the next centre.
func between(x float64, n int) (int, float64) {
	x -= 0.5
	if !(x > 0) {
		return 0, 0
	}
	if x >= float64(n-1) {
		return n - 2, 1
	}
	i := int(x)
	return i, x - float64(i)
}

// A Baker holds the memory that baking needs. For each tile, call Begin, add the geometry, call Floors, mark the
// volumes, and call Finish.
type Baker struct {
	Config
	originX, originZ int // of the grid, in the world's cells
	width            int // of the grid: the tile and its border

	heads []int32 // each column's lowest span
	spans []span
	hull  hull
	row   []extent

	columns []int32 // each column's first cell
	cells   []cell
	queue   []int32

	runs    []run
	regions []region
	owners  []int32
	later   []int32
	spread  []spreading

	outline []vertex
	rings   []ring
	pinned  []point

	front  []int32
	halves []half
	seams  []seam
}

// Begin starts on a tile.
func (b *Baker) Begin(config *Config, tileX, tileZ int) {
	b.Config = *config
	b.width = Size + 2*b.Border()
	b.originX, b.originZ = tileX*Size-b.Border(), tileZ*Size-b.Border()
	b.heads = resized(b.heads, b.width*b.width)
	clear(b.heads)
	const usualLayers = 3 // room for these at once saves growing by steps
	b.spans = append(slices.Grow(b.spans[:0], usualLayers*len(b.heads)), span{})
	b.cells = slices.Grow(b.cells[:0], usualLayers*len(b.heads)/2)
	b.row = resized(b.row, b.width)
}

// Finish returns the tile.
func (b *Baker) Finish() Tile {
	b.linkCells()
	b.erode()
	b.findRuns()
	b.growRegions()
	b.traceOutlines()
	b.simplify()
	return b.polygons()
}

// resized returns a slice of a length, whose items may be stale.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
