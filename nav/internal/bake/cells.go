package bake

import "math"

// A cell is a floor with room above it for the agent.
type cell struct {
	y, ceiling int32
	// links are the cells that it joins to +X, +Z, -X and -Z, or 0.
	links    [4]int32
	region   int32  // 0 if it is in none
	distance uint16 // to a wall, in fifths of a cell
	area     uint8
	state    cellState
}

type cellState uint8

const (
	painted cellState = 1 << iota
	carved
	eroded
	traced // its -X side is in an outline
)

const (
	east = iota
	south
	west
	north
)

var stepX, stepZ = [4]int{1, 0, -1, 0}, [4]int{0, 1, 0, -1}

// Floors ends the solid geometry.
func (b *Baker) Floors() {
	const sky = math.MaxInt32 / 2
	b.columns = resized(b.columns, len(b.heads)+1)
	cells, spans := append(b.cells[:0], cell{state: eroded}), b.spans
	lowest, highest := int32(b.Low.Y), int32(b.High.Y)
	for column, at := range b.heads {
		b.columns[column] = int32(len(cells))
		floor := int32(noFloor)
		for at != 0 {
			s := &spans[at]
			// Whatever is within a step above a floor is walked on too, like a kerb or a sill.
			floor, at = max(floor, s.floor), s.next
			ceiling := int32(sky)
			if at != 0 {
				ceiling = spans[at].low
			}
			if floor != noFloor && s.high-floor>>8 <= b.Step && ceiling-s.high >= b.Height && s.high >= lowest && s.high <= highest {
				cells = append(cells, cell{})
				c := &cells[len(cells)-1]
				c.y, c.ceiling, c.area, c.distance = s.high, ceiling, uint8(floor), math.MaxUint16
			}
		}
	}
	b.columns[len(b.heads)], b.cells = int32(len(cells)), cells
}

func (b *Baker) column(i int) []cell { return b.cells[b.columns[i]:b.columns[i+1]] }

// Carve takes away the floors on which an agent would touch the hull.
func (b *Baker) Carve() {
	b.hull.drain(func(column int, e extent) {
		cells := b.column(column)
		for i := range cells {
			if e.high > cells[i].y && e.low < cells[i].y+b.Height {
				cells[i].state |= carved | eroded
			}
		}
	})
}

// Paint gives an area to the floors in the hull, or within a step of it. Of two hulls, the higher number wins.
func (b *Baker) Paint(area uint8) {
	b.hull.drain(func(column int, e extent) {
		cells := b.column(column)
		for i := range cells {
			c := &cells[i]
			if c.y <= e.high && c.y >= e.low-b.Step && (c.state&painted == 0 || area > c.area) {
				c.area, c.state = area, c.state|painted
			}
		}
	})
}

func (b *Baker) linkCells() {
	cells, columns, climb, height := b.cells, b.columns, b.Climb, b.Height
	link := func(i int32, column, direction int) {
		c := &cells[i]
		for j, end := columns[column], columns[column+1]; j < end; j++ {
			n := &cells[j]
			if n.y < c.y-climb {
				continue
			}
			if n.y > c.y+climb {
				return
			}
			if min(c.ceiling, n.ceiling)-max(c.y, n.y) >= height && n.state&carved == 0 {
				c.links[direction], n.links[direction+2] = j, i
				return
			}
		}
	}
	for z := range b.width {
		for x := range b.width {
			column := z*b.width + x
			for i := columns[column]; i < columns[column+1]; i++ {
				c := &cells[i]
				if c.state&carved != 0 {
					continue
				}
				if x+1 < b.width {
					link(i, column+1, east)
				}
				if z+1 < b.width {
					link(i, column+b.width, south)
				}
				if c.links[0] == 0 || c.links[1] == 0 || c.links[2] == 0 || c.links[3] == 0 {
					b.noteEdge(i, x, z)
				}
			}
		}
	}
}

// Distances are in fifths of a cell, which makes a diagonal nearly whole.
const straight, diagonal = 5, 7

// noteEdge queues a cell that is beside a wall or a drop. A ledge counts as a cell nearer, since the floor may only just
// reach into it.
func (b *Baker) noteEdge(i int32, x, z int) {
	c := &b.cells[i]
	for direction, link := range c.links {
		nx, nz := x+stepX[direction], z+stepZ[direction]
		if link != 0 || uint(nx) >= uint(b.width) || uint(nz) >= uint(b.width) {
			continue
		}
		c.distance = straight
		at := b.heads[nz*b.width+nx]
		for at != 0 && b.spans[at].high < c.y-b.Climb {
			at = b.spans[at].next
		}
		if at == 0 || b.spans[at].low >= c.y+b.Height {
			c.distance = 0
			break
		}
	}
	if c.distance <= straight {
		b.queue = append(b.queue, i)
	}
}

// erode spreads inwards from the edges, so its cost follows their length and not the area.
func (b *Baker) erode() {
	limit, cells, queue := uint16(straight*b.Radius+1), b.cells, b.queue
	reach := func(i int32, distance uint16) {
		if distance <= limit && distance < cells[i].distance {
			cells[i].distance = distance
			queue = append(queue, i)
		}
	}
	for next := 0; next < len(queue); next++ {
		c := &cells[queue[next]]
		c.state |= eroded
		if c.distance+straight > limit {
			continue
		}
		for direction, link := range c.links {
			reach(link, c.distance+straight) // cell 0 has distance 0, so a missing link does nothing
			reach(cells[link].links[(direction+1)&3], c.distance+diagonal)
		}
	}
	b.queue = queue[:0]
}
