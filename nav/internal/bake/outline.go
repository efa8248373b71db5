package bake

import "slices"

// A point is a corner of a cell.
type point struct{ x, z int32 }

func (p point) before(q point) bool { return p.x < q.x || p.x == q.x && p.z < q.z }

// turn is positive if c is on the inner side of the line from a to b.
func turn(a, b, c point) int32 { return (b.x-a.x)*(c.z-a.z) - (b.z-a.z)*(c.x-a.x) }

// A vertex starts an edge of an outline.
type vertex struct {
	point
	// beyond is what the edge borders: a region, Wall, or Outside less the direction.
	beyond     int32
	prev, next int32
	kept, gone bool
}

// A ring is a region's outer edge, or that of a hole.
type ring struct {
	region     int32
	first, end int32 // in outline
	left       int   // vertices that are not gone
}

// minIsland is the fewest cells that are worth keeping with no way off them.
const minIsland = 6

func (b *Baker) traceOutlines() {
	b.outline, b.rings = b.outline[:0], b.rings[:0]
	// Every ring passes the start of some run.
	starts := b.later[:0]
	for i := 1; i < len(b.runs); i++ {
		starts = append(starts, int32(i))
	}
	slices.SortStableFunc(starts, func(i, j int32) int { return int(b.runs[i].region - b.runs[j].region) })
	for _, i := range starts {
		if r := &b.runs[i]; b.cells[r.first].state&traced == 0 {
			b.trace(r)
		}
	}
	b.later = starts
}

func (b *Baker) trace(r *run) {
	g, first := &b.regions[r.region], len(b.outline)
	cornerX, cornerZ := [4]int{1, 1, 0, 0}, [4]int{0, 1, 1, 0}
	i, x, z, direction := r.first, int(r.x), int(r.z), west
	lastDirection, lastBeyond, joined := -1, int32(0), false
	for started := false; !started || i != r.first || direction != west; started = true {
		c := &b.cells[i]
		n := &b.cells[c.links[direction]]
		if n.region == r.region {
			i, x, z, direction = c.links[direction], x+stepX[direction], z+stepZ[direction], (direction+3)&3
			continue
		}
		beyond := n.region
		if n.state&eroded != 0 {
			beyond = Wall
		} else if beyond == 0 {
			beyond = Outside - int32(direction)
		}
		if direction != lastDirection || beyond != lastBeyond {
			b.outline = append(b.outline, vertex{point: point{int32(x + cornerX[direction]), int32(z + cornerZ[direction])}, beyond: beyond})
		}
		if direction == west {
			c.state |= traced
		}
		lastDirection, lastBeyond, joined = direction, beyond, joined || beyond != Wall
		direction = (direction + 1) & 3
	}
	if lastDirection == west && lastBeyond == b.outline[first].beyond {
		b.outline = slices.Delete(b.outline, first, first+1) // it began in the middle of an edge
	}
	if !joined && g.cells < minIsland {
		b.outline = b.outline[:first]
		return
	}
	if g.lastRing == 0 {
		g.firstRing = len(b.rings)
	}
	b.rings = append(b.rings, ring{region: r.region, first: int32(first), end: int32(len(b.outline))})
	g.lastRing = len(b.rings)
}

// simplify drops the vertices that Douglas and Peucker's method would, except where an outline would then cross itself
// or pass over a hole. Two regions must agree on the edge between them, so a vertex that either needs is pinned for both.
func (b *Baker) simplify() {
	b.pinned = b.pinned[:0]
	for pins := -1; pins != len(b.pinned); {
		pins = len(b.pinned)
		for i := range b.rings {
			b.choose(&b.rings[i])
		}
		for _, g := range b.regions {
			if g.lastRing != 0 {
				b.drop(b.rings[g.firstRing:g.lastRing])
			}
		}
	}
}

// choose marks the vertices to keep. It gives the same ones whichever way round the ring runs.
func (b *Baker) choose(r *ring) {
	vertices := b.outline[r.first:r.end]
	n, start, least, greatest := len(vertices), -1, 0, 0
	r.left = n
	for i := range vertices {
		v := &vertices[i]
		v.prev, v.next, v.gone = r.first+int32((i+n-1)%n), r.first+int32((i+1)%n), false
		v.kept = v.beyond != b.outline[v.prev].beyond
		if v.kept {
			start = i
		}
		if v.before(vertices[least].point) {
			least = i
		}
		if vertices[greatest].before(v.point) {
			greatest = i
		}
	}
	if start < 0 {
		start, vertices[least].kept, vertices[greatest].kept = least, true, true
	}
	for from, to := start, start+1; to <= start+n; to++ {
		if vertices[to%n].kept {
			keepFarthest(vertices, from, to)
			from = to
		}
	}
	for i := range vertices {
		v := &vertices[i]
		v.kept = v.kept || v.beyond > 0 && slices.Contains(b.pinned, v.point)
	}
}

// toleranceSq is the square of how far an outline may move, in hundredths of a cell squared. The steps of a straight
// wall at an angle stand up to a cell and a half apart, so less than one cell would leave them jagged.
const toleranceSq = 169

func keepFarthest(vertices []vertex, from, to int) {
	n := len(vertices)
	a, c := vertices[from%n].point, vertices[to%n].point
	lengthSq := max(1, distanceSq(a, c))
	farthest, most := -1, int64(0)
	for i := from + 1; i < to; i++ {
		p := vertices[i%n].point
		off := int64(turn(a, c, p)) * int64(turn(a, c, p)) // the squared distance, times lengthSq
		if along := int64((p.x-a.x)*(c.x-a.x) + (p.z-a.z)*(c.z-a.z)); along <= 0 || along >= lengthSq {
			off = min(distanceSq(p, a), distanceSq(p, c)) * lengthSq
		}
		if off > most || off == most && farthest >= 0 && p.before(vertices[farthest%n].point) {
			farthest, most = i, off
		}
	}
	if 100*most > toleranceSq*lengthSq {
		vertices[farthest%n].kept = true
		keepFarthest(vertices, from, farthest)
		keepFarthest(vertices, farthest, to)
	}
}

func distanceSq(a, b point) int64 { return int64((a.x-b.x)*(a.x-b.x) + (a.z-b.z)*(a.z-b.z)) }

// drop takes out a region's unwanted vertices, each only if no other vertex is in the triangle that it cuts off.
func (b *Baker) drop(rings []ring) {
	all := b.outline[rings[0].first:rings[len(rings)-1].end]
	for progress := true; progress; {
		progress = false
		for k := range rings {
			r := &rings[k]
			for i := r.first; i < r.end && r.left > 3; i++ {
				v := &b.outline[i]
				if v.kept || v.gone {
					continue
				}
				v.gone = true
				if holdsVertex(all, b.outline[v.prev].point, v.point, b.outline[v.next].point) {
					v.gone = false
					continue
				}
				b.outline[v.prev].next, b.outline[v.next].prev = v.next, v.prev
				r.left, progress = r.left-1, true
			}
		}
	}
	for _, v := range all {
		if !v.kept && !v.gone && v.beyond > 0 {
			b.pinned = append(b.pinned, v.point)
		}
	}
}

// holdsVertex reports whether a triangle, its edges included, holds a vertex that is not at a or c.
func holdsVertex(vertices []vertex, a, b, c point) bool {
	if a == c {
		return true
	}
	low := point{min(a.x, b.x, c.x), min(a.z, b.z, c.z)}
	width, depth := uint32(max(a.x, b.x, c.x)-low.x), uint32(max(a.z, b.z, c.z)-low.z)
	// Where rings touch, an edge may already join a and c.
	atA, atC := 0, 0
	for i := range vertices {
		v := &vertices[i]
		if uint32(v.x-low.x) > width || uint32(v.z-low.z) > depth || v.gone {
			continue
		}
		switch v.point {
		case a:
			atA++
		case c:
			atC++
		default:
			if ab, bc, ca := turn(a, b, v.point), turn(b, c, v.point), turn(c, a, v.point); min(ab, bc, ca) >= 0 || max(ab, bc, ca) <= 0 {
				return true
			}
		}
	}
	return atA > 1 && atC > 1
}
