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
func (b *Baker) BeginHull() {
	b.hull.reset(b.width)
	b.hull.open = true
}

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
		b.spans = append(b.spans, span{e, at})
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
func floor(x float64) int { return int(math.Floor(x)) }

// ToGrid takes a point to the world's cells and units. The height is clamped.
func (c *Config) ToGrid(p geom.Vec3) geom.Vec3 {
	y := p.Y / c.Unit
	if math.Abs(y) > MaxHeight {
		y = math.Copysign(MaxHeight, y)
	}
	return geom.V(p.X/c.CellSize, y, p.Z/c.CellSize)
}

// A crossing is a point of a triangle within one row of cells.
type crossing struct {
	x, y  float64
	cell  int
	level int32
}

func crossingAt(x, y float64) crossing { return crossing{x, y, floor(x), level(y)} }

// A side is an edge of a triangle, as a function of Z.
type side struct {
	from   geom.Vec3
	dx, dy float64
}

func sideOf(from, to geom.Vec3) side {
	if to.Z-from.Z < 1e-12 {
		return side{from: to}
	}
	perZ := 1 / (to.Z - from.Z)
	return side{from, (to.X - from.X) * perZ, (to.Y - from.Y) * perZ}
}

func (s *side) at(z float64) crossing {
	z -= s.from.Z
	return crossingAt(s.from.X+float64(s.dx*z), s.from.Y+float64(s.dy*z))
}

// A plane is a gentle triangle's height, as a function of X and Z.
type plane struct {
	from      geom.Vec3
	dx, dz    float64
	low, high int32 // of the whole triangle
	floor     int32 // the area, or noFloor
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
		flat = plane{p, -normal.X / normal.Y, -normal.Z / normal.Y, min(level(p.Y), level(q.Y), level(r.Y)), max(level(p.Y), level(q.Y), level(r.Y)), noFloor}
		if walkable {
			flat.floor = int32(area)
		}
	}

	p.X, q.X, r.X = inset(p.X, q.X, r.X, normal.X)
	p.Z, q.Z, r.Z = inset(p.Z, q.Z, r.Z, normal.Z)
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
	// The part in a row has five corners in order, some of which may be the same.
	var part [5]crossing
	fromRow, toRow := max(firstRow, b.originZ, b.Low.Z), min(lastRow, b.originZ+b.width-1, b.High.Z)
	fromX, toX := max(b.originX, b.Low.X), min(b.originX+b.width-1, b.High.X)
	switch {
	case fromRow == firstRow:
		part[0] = crossingAt(p.X, p.Y)
		part[4] = part[0]
	case fromRow <= middleRow:
		part[0], part[4] = long.at(float64(fromRow)), lower.at(float64(fromRow))
	default:
		part[0], part[4] = long.at(float64(fromRow)), upper.at(float64(fromRow))
	}
	for row := fromRow; row <= toRow; row++ {
		if row < lastRow {
			short := &upper
			if row < middleRow {
				short = &lower
			}
			part[1], part[2] = long.at(float64(row+1)), short.at(float64(row+1))
		} else {
			part[1] = crossingAt(r.X, r.Y)
			part[2] = part[1]
		}
		part[3] = part[2]
		if row == middleRow {
			part[3] = crossingAt(q.X, q.Y)
		}
		west := min(part[0].cell, part[1].cell, part[2].cell, part[3].cell, part[4].cell)
		east := max(part[0].cell, part[1].cell, part[2].cell, part[3].cell, part[4].cell)
		switch first, last := max(west, fromX), min(east, toX); {
		case first > last:
		case gentle:
			b.gentleRow(&flat, row, first, last)
		case west == east:
			b.add((row-b.originZ)*b.width+first-b.originX, extent{
				min(part[0].level, part[1].level, part[2].level, part[3].level, part[4].level),
				max(part[0].level, part[1].level, part[2].level, part[3].level, part[4].level), noFloor,
			})
		default:
			b.steepRow(&part, row, first, last)
		}
		part[0], part[4] = part[1], part[2]
	}
}

// inset draws a triangle in along one axis by a hair, or back against its normal if it has no extent there. Levels are often
// built on the lines between cells, where it would otherwise take up a whole cell that it only touches.
func inset(p, q, r, normal float64) (float64, float64, float64) {
	const hair = 1.0 / 256 // of a cell: more than a float32 is rounded by, a kilometre out
	low, high := min(p, q, r)+hair, max(p, q, r)-hair
	if low >= high {
		behind := p - math.Copysign(hair, normal)
		return behind, behind, behind
	}
	return min(max(p, low), high), min(max(q, low), high), min(max(r, low), high)
}

// gentleRow takes the height at each cell's centre for its top, so that an agent's feet are on a slope and not above it.
func (b *Baker) gentleRow(p *plane, row, first, last int) {
	start := (row-b.originZ)*b.width - b.originX
	e := extent{p.low, p.low, noFloor}
	atRow := p.from.Y + float64(p.dz*(float64(row)+0.5-p.from.Z))
	depth := float64((math.Abs(p.dx) + math.Abs(p.dz)) * 0.5)
	for x := first; x <= last; x++ {
		if p.low != p.high {
			y := atRow + float64(p.dx*(float64(x)+0.5-p.from.X))
			e.low, e.high = min(max(level(y-depth), p.low), p.high), min(max(level(y), p.low), p.high)
		}
		if p.floor != noFloor {
			e.floor = e.high<<8 | p.floor
		}
		b.add(start+x, e)
	}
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
	from := &part[4]
	for i := range part {
		to := &part[i]
		include(to.cell, to.level)
		if to.cell != from.cell {
			slope := (to.y - from.y) / (to.x - from.x)
			for x := max(min(from.cell, to.cell)+1, first); x <= min(max(from.cell, to.cell), last+1); x++ {
				y := level(from.y + float64(slope*(float64(x)-from.x)))
				include(x-1, y)
				include(x, y)
			}
		}
		from = to
	}
	start := (row-b.originZ)*b.width - b.originX + first
	for i, e := range cells {
		b.add(start+i, e)
	}
}
