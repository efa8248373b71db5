package navmesh

import (
	"math"
	"math/bits"
)

// A grid finds neighbours. It wraps round at its edges, so its size follows the number of bodies and not their spread.
type grid struct {
	bodies  []body // by cell, so that neighbours are near in memory too
	places  []vec  // of the same
	starts  []int32
	cells   []int32 // by agent
	shift   int     // the side is 1<<shift
	perCell float64
}

func (g *grid) cellOf(p vec) (x, z int) {
	return int(math.Floor(p.x * g.perCell)), int(math.Floor(p.z * g.perCell))
}

func (g *grid) fill(bodies []body) {
	sight, radius, count := 0.0, 0.0, 0
	for i := range bodies {
		if b := &bodies[i]; b.kind != absent {
			count++
			if b.sight > sight {
				sight = b.sight
			}
			if b.radius > radius {
				radius = b.radius
			}
		}
	}
	g.perCell, g.shift = 1/max(sight+radius, minRadius), max(2, (bits.Len(uint(count))+1)/2)
	g.starts, g.cells = resized(g.starts, 1<<(2*g.shift)+2), resized(g.cells, len(bodies))
	g.bodies, g.places = resized(g.bodies, count), resized(g.places, count)
	clear(g.starts)
	mask := 1<<g.shift - 1
	for i := range bodies {
		if bodies[i].kind != absent {
			x, z := g.cellOf(bodies[i].at)
			g.cells[i] = int32(z&mask<<g.shift | x&mask)
			g.starts[g.cells[i]+2]++
		}
	}
	for i := 1; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	for i := range bodies {
		if bodies[i].kind != absent {
			at := &g.starts[g.cells[i]+1]
			g.bodies[*at], g.places[*at] = bodies[i], bodies[i].at
			*at++
		}
	}
}

type neighbour struct {
	*body
	gap float64 // between the two circles
}

const (
	maxNeighbours = 10
	// maxLooks bounds the cost of a heap of agents on one spot.
	maxLooks = 192
)

// nearest returns the bodies that one can see, on its own storey, the nearest first.
func (g *grid) nearest(index int, near []neighbour) []neighbour {
	b, mask := &g.bodies[index], 1<<g.shift-1
	x, z := g.cellOf(b.at)
	reachSq, sight := square(1/g.perCell), b.sight-b.radius
	scan := func(row, from, to int) {
		lo, hi := int(g.starts[row+from]), int(g.starts[row+to+1])
		if hi-lo > maxLooks {
			lo = max(lo, min(index-maxLooks/2, hi-maxLooks))
			hi = lo + maxLooks
		}
		for i, p := range g.places[lo:hi] {
			distanceSq := p.sub(b.at).lenSq()
			if distanceSq > reachSq || lo+i == index {
				continue
			}
			o := &g.bodies[lo+i]
			gap := math.Sqrt(distanceSq) - b.radius - o.radius
			if gap >= sight || o.y-b.y >= b.height || b.y-o.y >= o.height {
				continue
			}
			if len(near) < maxNeighbours {
				near = append(near, neighbour{})
			}
			k := len(near) - 1
			for ; k > 0 && near[k-1].gap > gap; k-- {
				near[k] = near[k-1]
			}
			near[k] = neighbour{o, gap}
			if len(near) == maxNeighbours {
				sight = near[maxNeighbours-1].gap
			}
		}
	}
	for _, dz := range [3]int{0, -1, 1} {
		row, from, to := (z+dz)&mask<<g.shift, (x-1)&mask, (x+1)&mask
		if from > to {
			scan(row, from, mask)
			from = 0
		}
		scan(row, from, to)
	}
	return near
}
