package bake

import "math"

// A run is a row of joined cells of one area, within the tile. Coordinates are the tile's from here on.
type run struct {
	first        int32 // cell
	x, z, length int16
	y            int32 // or uneven
	region       int32
	queuedFor    int32 // the last region that looked at it
}

const uneven = math.MinInt32

// A region is a set of runs that lies flat in plan: it never passes over itself, or touches itself without joining.
type region struct {
	low, high           point // of its cells
	cells               int
	floor               int32 // its height, or uneven
	area                uint8
	firstRing, lastRing int
}

// findRuns leaves each cell's run in its region field, until growRegions replaces it.
func (b *Baker) findRuns() {
	b.runs = append(b.runs[:0], run{})
	border, cells := b.Border(), b.cells
	for z := range Size {
		for x := range Size {
			column := (z+border)*b.width + x + border
			for i := b.columns[column]; i < b.columns[column+1]; i++ {
				c := &cells[i]
				if c.state&eroded != 0 {
					continue
				}
				if before := &cells[c.links[west]]; before.region != 0 && before.area == c.area {
					r := &b.runs[before.region]
					c.region = before.region
					r.length++
					if r.y != c.y {
						r.y = uneven
					}
					continue
				}
				c.region = int32(len(b.runs))
				b.runs = append(b.runs, run{first: i, x: int16(x), z: int16(z), length: 1, y: c.y})
			}
		}
	}
}

const ownersWidth = Size + 2

func (r *run) owner() int { return (int(r.z)+1)*ownersWidth + int(r.x) + 1 }

func (b *Baker) growRegions() {
	b.regions = append(b.regions[:0], region{})
	b.owners = resized(b.owners, ownersWidth*ownersWidth)
	// Level runs are the first seeds, so that storeys come out whole and stairs are what is divided.
	for _, level := range [2]bool{true, false} {
		for seed := 1; seed < len(b.runs); seed++ {
			if b.runs[seed].region == 0 && (b.runs[seed].y != uneven) == level {
				b.grow(int32(seed))
			}
		}
	}
	for _, r := range b.runs[1:] {
		for n, i := r.length, r.first; n > 0; n, i = n-1, b.cells[i].links[east] {
			b.cells[i].region = r.region
		}
	}
}

func (b *Baker) grow(seed int32) {
	id := int32(len(b.regions))
	g := region{low: point{Size, Size}, floor: b.runs[seed].y, area: b.cells[b.runs[seed].first].area}
	clear(b.owners)
	now, later := append(b.queue[:0], seed), b.later[:0]
	b.runs[seed].queuedFor = id
	for next := 0; len(now) > 0 || next < len(later); {
		var r *run
		if len(now) > 0 {
			r, now = &b.runs[now[len(now)-1]], now[:len(now)-1]
		} else {
			r, next = &b.runs[later[next]], next+1
		}
		if !b.fits(r) {
			continue
		}
		r.region = id
		g.include(r)
		for at, i := r.owner(), r.first; at < r.owner()+int(r.length); at, i = at+1, b.cells[i].links[east] {
			b.owners[at] = i
			for _, link := range [2]int32{b.cells[i].links[south], b.cells[i].links[north]} {
				n := &b.cells[link]
				other := &b.runs[n.region]
				if other.queuedFor == id || n.region == 0 || other.region != 0 || n.area != g.area {
					continue
				}
				other.queuedFor = id
				if other.y == r.y && r.y != uneven {
					now = append(now, n.region)
				} else {
					later = append(later, n.region)
				}
			}
		}
	}
	b.queue, b.later, b.regions = now, later, append(b.regions, g)
}

func (g *region) include(r *run) {
	g.low = point{min(g.low.x, int32(r.x)), min(g.low.z, int32(r.z))}
	g.high = point{max(g.high.x, int32(r.x+r.length-1)), max(g.high.z, int32(r.z))}
	g.cells += int(r.length)
	if r.y != g.floor {
		g.floor = uneven
	}
}

// fits reports whether the region being grown would still lie flat with a run.
func (b *Baker) fits(r *run) bool {
	start, end, owners := r.owner(), r.owner()+int(r.length), b.owners
	if owners[start-1] != 0 || owners[end] != 0 {
		return false
	}
	for at, i := start, r.first; at < end; at, i = at+1, b.cells[i].links[east] {
		links := &b.cells[i].links
		before, after := owners[at-ownersWidth], owners[at+ownersWidth]
		if owners[at] != 0 || before != 0 && before != links[north] || after != 0 && after != links[south] {
			return false
		}
	}
	return true
}

type spreading struct {
	x, z int16
	cell int32
}

// floorOf returns a region's heights. They go on past its edge, as its simplified outline may, and by the cells that
// really lie there, so that they meet those of the next region.
func (b *Baker) floorOf(id int32) Floor {
	g := &b.regions[id]
	if g.floor != uneven {
		return Floor{Base: g.floor}
	}
	width, depth := int(g.high.x-g.low.x)+3, int(g.high.z-g.low.z)+3
	f := Floor{X: int16(g.low.x - 1), Z: int16(g.low.z - 1), Width: uint16(width), Depth: uint16(depth), Base: math.MaxInt32}
	under, queue := b.owners[:width*depth], b.spread[:0]
	clear(under)
	for _, r := range b.runs[1:] {
		if r.region != id {
			continue
		}
		for x, z, i := r.x-f.X, r.z-f.Z, r.first; x < r.x-f.X+r.length; x, i = x+1, b.cells[i].links[east] {
			under[int(z)*width+int(x)] = i
			links := &b.cells[i].links
			if i == r.first || x+1 == r.x-f.X+r.length || b.cells[links[north]].region != id || b.cells[links[south]].region != id {
				queue = append(queue, spreading{x, z, i})
			}
		}
	}
	const margin = 3 // cells: the outline's tolerance, and one to interpolate with
	done := 0
	for range margin {
		for end := len(queue); done < end; done++ {
			s := queue[done]
			for direction, link := range b.cells[s.cell].links {
				x, z := int(s.x)+stepX[direction], int(s.z)+stepZ[direction]
				if uint(x) >= uint(width) || uint(z) >= uint(depth) || under[z*width+x] != 0 {
					continue
				}
				if link == 0 {
					link = s.cell
				}
				under[z*width+x] = link
				queue = append(queue, spreading{int16(x), int16(z), link})
			}
		}
	}
	b.spread = queue
	for _, i := range under {
		if i != 0 {
			f.Base = min(f.Base, b.cells[i].y)
		}
	}
	f.Heights = make([]uint16, len(under))
	for at, i := range under {
		if i != 0 {
			f.Heights[at] = uint16(min(b.cells[i].y-f.Base, math.MaxUint16))
		}
	}
	return f
}
