package bake

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// A span is a solid part of a column.
type span struct {
	extent
	next int32
}

type extent struct {
	low, high int32
	// floor is the highest walkable surface within, times 256, plus its area. The greatest wins, in any order.
	floor int32
}

const (
	noFloor = math.MinInt32
	// MaxHeight bounds heights, in units, so that a floor and its area fit 32 bits.
	MaxHeight = 1<<23 - 2
)

var nothing = extent{math.MaxInt32, math.MinInt32, noFloor}

func (e extent) union(o extent) extent {
	return extent{min(e.low, o.low), max(e.high, o.high), max(e.floor, o.floor)}
}

// A hull gathers the triangles of a convex solid, so that each column gets all that is between its bottom and its top.
type hull struct {
	open    bool
	extents []extent
	touched []int32
}

func (h *hull) reset(width int) {
	if len(h.extents) != width*width {
		h.extents = resized(h.extents, width*width)
		for i := range h.extents {
			h.extents[i] = nothing
		}
	}
}

// drain closes the hull, and hands over its columns.
func (h *hull) drain(visit func(column int, e extent)) {
	h.open = false
	for _, column := range h.touched {
		visit(int(column), h.extents[column])
		h.extents[column] = nothing
	}
	h.touched = h.touched[:0]
}

// BeginHull starts the triangles of a convex shape. End them with Solid, Carve or Paint.
func (b *Baker) BeginHull() { b.hull.open = true }

// Solid adds the hull, filled.
func (b *Baker) Solid() { b.hull.drain(b.add) }

func (b *Baker) add(column int, e extent) {
	if h := &b.hull; h.open {
		if h.extents[column].low == nothing.low {
			h.touched = append(h.touched, int32(column))
		}
		h.extents[column] = h.extents[column].union(e)
		return
	}
	spans := b.spans
	before, at := int32(0), b.heads[column]
	for at != 0 && spans[at].high < e.low {
		before, at = at, spans[at].next
	}
	if at == 0 || spans[at].low > e.high {
		if before == 0 {
			b.heads[column] = int32(len(spans))
		} else {
			spans[before].next = int32(len(spans))
		}
		b.spans = append(spans, span{e, at})
		return
	}
	s := &spans[at]
	s.extent = s.union(e)
	for s.next != 0 && spans[s.next].low <= s.high {
		s.extent, s.next = s.union(spans[s.next].extent), spans[s.next].next
	}
}

// level rounds a height to units.
func level(y float64) int32 {
	const offset = MaxHeight + 1 // makes it positive, so that truncating rounds down
	return int32(y+(offset+0.5)) - offset
}

// floor is for a finite value that fits an int.
func floor(x float64) int {
	i := int(x)
	if float64(i) > x {
		i--
	}
	return i
}

// ToGrid takes a point to the world's cells and units. The height is clamped.
func (c *Config) ToGrid(p geom.Vec3) geom.Vec3 {
	y := p.Y / c.Unit
	if math.Abs(y) > MaxHeight {
		y = math.Copysign(MaxHeight, y)
	}
	return geom.V(p.X/c.CellSize, y, p.Z/c.CellSize)
}

// A crossing is a point of a triangle within one row of cells.
type crossing struct{ x, y float64 }

// A side is an edge of a triangle, as a function of Z.
type side struct {
	from   geom.Vec3
	dx, dy float64
}

func sideOf(from, to geom.Vec3) side {
	if to.Z-from.Z < 1e-12 {
		return side{from: to}
	}
	return side{from, (to.X - from.X) / (to.Z - from.Z), (to.Y - from.Y) / (to.Z - from.Z)}
}

func (s *side) at(z float64) crossing {
	z -= s.from.Z
	return crossing{s.from.X + float64(s.dx*z), s.from.Y + float64(s.dy*z)}
}

// A plane is a gentle triangle's height, as a function of X and Z.
type plane struct {
	from      geom.Vec3
	dx, dz    float64
	low, high float64 // of the whole triangle
	floor     int32   // the area, or noFloor
}

// Triangle adds to every cell that a triangle touches. Its corners are from ToGrid, counter-clockwise from outside. The
// arithmetic is in the world's cells, so that two tiles agree on the cells that both see.
func (b *Baker) Triangle(p, q, r geom.Vec3, area uint8) {
	normal := q.Sub(p).Cross(r.Sub(p))
	inMetres := geom.V(normal.X*b.Unit, normal.Y*b.CellSize, normal.Z*b.Unit)
	upright, length := math.Abs(inMetres.Y), inMetres.Len()
	walkable := normal.Y > 0 && upright >= length*b.MinNormalY
	gentle := walkable || upright > length*0.7
	var flat plane
	if gentle {
		flat = plane{p, -normal.X / normal.Y, -normal.Z / normal.Y, min(p.Y, q.Y, r.Y), max(p.Y, q.Y, r.Y), noFloor}
		if walkable {
			flat.floor = int32(area)
		}
	}

	if q.Z < p.Z {
		p, q = q, p
	}
	if r.Z < q.Z {
		q, r = r, q
	}
	if q.Z < p.Z {
		p, q = q, p
	}
	firstRow, middleRow, lastRow := floor(p.Z), floor(q.Z), floor(r.Z)
	var long, lower, upper side
	if firstRow != lastRow {
		long, lower, upper = sideOf(p, r), sideOf(p, q), sideOf(q, r)
	}
	cut := func(row int) (crossing, crossing) {
		if row <= middleRow {
			return long.at(float64(row)), lower.at(float64(row))
		}
		return long.at(float64(row)), upper.at(float64(row))
	}
	// The part in a row has five corners in order, some of which may be the same.
	part := [5]crossing{{p.X, p.Y}, 4: {p.X, p.Y}}
	fromRow, toRow := max(firstRow, b.originZ, b.Low.Z), min(lastRow, b.originZ+b.width-1, b.High.Z)
	fromX, toX := max(b.originX, b.Low.X), min(b.originX+b.width-1, b.High.X)
	if firstRow < fromRow {
		part[0], part[4] = cut(fromRow)
	}
	for row := fromRow; row <= toRow; row++ {
		part[1], part[2] = crossing{r.X, r.Y}, crossing{r.X, r.Y}
		if row < lastRow {
			part[1], part[2] = cut(row + 1)
		}
		part[3] = part[2]
		if row == middleRow {
			part[3] = crossing{q.X, q.Y}
		}
		west, east := part[0].x, part[0].x
		for _, c := range part[1:] {
			if c.x < west {
				west = c.x
			} else if c.x > east {
				east = c.x
			}
		}
		first, last := max(floor(west), fromX), min(floor(east), toX)
		if first <= last && gentle {
			b.gentleRow(&flat, row, first, last)
		} else if first <= last {
			b.steepRow(&part, row, first, last)
		}
		part[0], part[4] = part[1], part[2]
	}
}

// gentleRow takes the height at each cell's centre for its top, so that an agent's feet are on a slope and not above it.
func (b *Baker) gentleRow(p *plane, row, first, last int) {
	start := (row-b.originZ)*b.width - b.originX
	e := extent{level(p.low), level(p.low), noFloor}
	atRow := p.from.Y + float64(p.dz*(float64(row)+0.5-p.from.Z))
	depth := float64((math.Abs(p.dx) + math.Abs(p.dz)) * 0.5)
	for x := first; x <= last; x++ {
		if p.low != p.high {
			y := atRow + float64(p.dx*(float64(x)+0.5-p.from.X))
			e.low, e.high = level(within(y-depth, p.low, p.high)), level(within(y, p.low, p.high))
		}
		if p.floor != noFloor {
			e.floor = e.high<<8 | p.floor
		}
		b.add(start+x, e)
	}
}

func within(x, low, high float64) float64 {
	if x > high {
		return high
	}
	if x > low {
		return x
	}
	return low
}

// steepRow finds each cell's lowest and highest point, which is a corner of the part or on a line between cells.
func (b *Baker) steepRow(part *[5]crossing, row, first, last int) {
	cells := b.row[:last-first+1]
	for i := range cells {
		cells[i] = nothing
	}
	include := func(x int, y int32) {
		if i := x - first; uint(i) < uint(len(cells)) {
			cells[i].low, cells[i].high = min(cells[i].low, y), max(cells[i].high, y)
		}
	}
	from, fromCell := part[4], floor(part[4].x)
	for _, to := range part {
		toCell := floor(to.x)
		include(toCell, level(to.y))
		if toCell != fromCell {
			slope := (to.y - from.y) / (to.x - from.x)
			low, high := min(from.y, to.y), max(from.y, to.y)
			for x := max(min(fromCell, toCell)+1, first); x <= min(max(fromCell, toCell), last+1); x++ {
				y := level(within(from.y+float64(slope*(float64(x)-from.x)), low, high))
				include(x-1, y)
				include(x, y)
			}
		}
		from, fromCell = to, toCell
	}
	start := (row-b.originZ)*b.width - b.originX + first
	for i, e := range cells {
		b.add(start+i, e)
	}
}
