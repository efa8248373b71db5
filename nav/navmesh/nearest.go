package navmesh

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// holds reports whether a point is in a polygon, in plan.
func holds(edges []edge, p vec) bool {
	from := edges[0].from.sub(p)
	for i := 1; i < len(edges); i++ {
		to := edges[i].from.sub(p)
		if from.cross(to) < -onEdge {
			return false
		}
		from = to
	}
	return true
}

// onEdge, in m², is the cross product below which a point counts as on a line. It covers rounding 100 km out.
const onEdge = 1e-8

// closest returns the point of a polygon that is nearest to p, in plan.
func closest(edges []edge, p vec) vec {
	best, least, outside := p, math.Inf(1), false
	for i := 1; i < len(edges); i++ {
		a, b := edges[i-1].from, edges[i].from
		side := a.sub(p).cross(b.sub(p))
		if side > onEdge {
			continue
		}
		c := p.closest(a, b)
		if d := c.sub(p).lenSq(); d < least {
			best, least = c, d
		}
		outside = outside || side < -onEdge
	}
	if !outside {
		return p
	}
	return best
}

// A restriction is to one island, or to any if it is negative, and to the areas that are not excluded.
type restriction struct {
	island  int32
	exclude uint16
}

func (o *restriction) admits(t *tile, index int, islands sets) bool {
	return o == nil || o.exclude>>t.polys[index].area&1 == 0 && (o.island < 0 || o.island == islands[t.firstPart+int32(t.facts[index].part)])
}

// under returns the floor that p stands on, if there is one within a step.
func (m *mesh) under(p geom.Vec3, only *restriction) place {
	x, z := int(math.Floor(p.X*m.perCell)), int(math.Floor(p.Z*m.perCell))
	slot := m.slotAt(keyOfCell(x, z))
	if slot < 0 || len(m.tiles[slot].polys) == 0 {
		return nowhere
	}
	t := &m.tiles[slot]
	cellX, cellZ := uint8(x&(TileCells-1)), uint8(z&(TileCells-1))
	bucket := int(cellZ/bucketCells)*bucketsWide + int(cellX/bucketCells)
	for _, i := range t.members[t.buckets[bucket]:t.buckets[bucket+1]] {
		if f := &t.facts[i]; cellX < f.minX || cellX >= f.maxX || cellZ < f.minZ || cellZ >= f.maxZ {
			continue
		}
		r := refOf(slot, int(i))
		if !holds(m.outline(r), plan(p)) || !only.admits(t, int(i), m.islands) {
			continue
		}
		if at := m.ground(r, plan(p)); math.Abs(at.Y-p.Y) <= min(m.climb*m.unit, m.settings.Height/2) {
			return place{r, at}
		}
	}
	return nowhere
}

// nearest returns the nearest place within a distance, which may be infinite. p must be within the world.
func (m *mesh) nearest(p geom.Vec3, reach float64, only *restriction) place {
	if found := m.under(p, only); found.poly != noPoly {
		return found
	}
	s := nearestSearch{m: m, p: p, cell: plan(p).scale(m.perCell), only: only, best: nowhere, leastSq: square(reach)}
	centre := keyOfCell(int(math.Floor(s.cell.x)), int(math.Floor(s.cell.z)))
	// Tiles are taken in rings, until it would be quicker to take them all.
	for ring := int32(0); ; ring++ {
		if ring > 1 && square(float64(ring-1)*TileCells*m.settings.CellSize) >= s.leastSq {
			return s.best
		}
		if ring > 1 && int(ring)*int(ring)*16 > len(m.tiles) {
			break
		}
		for z := -ring; z <= ring; z++ {
			step := 2 * ring
			if z == -ring || z == ring {
				step = 1
			}
			for x := -ring; x <= ring; x += step {
				key := tileKey{centre.x + x, centre.z + z}
				if s.isNear(vec{float64(key.x), float64(key.z)}.scale(TileCells), 0, 0, TileCells, TileCells) {
					s.tile(m.slotAt(key))
				}
			}
		}
		s.done = ring
	}
	for slot := range m.tiles {
		t := &m.tiles[slot]
		if max(t.key.x-centre.x, centre.x-t.key.x, t.key.z-centre.z, centre.z-t.key.z) > s.done && s.isNear(t.origin, 0, 0, TileCells, TileCells) {
			s.tile(slot)
		}
	}
	return s.best
}

type nearestSearch struct {
	m       *mesh
	p       geom.Vec3
	cell    vec
	only    *restriction
	best    place
	leastSq float64
	done    int32 // the last ring
}

// isNear reports whether a box of cells could hold a nearer point.
func (s *nearestSearch) isNear(origin vec, minX, minZ, maxX, maxZ uint8) bool {
	p := s.cell.sub(origin)
	off := p.sub(vec{clamp(p.x, float64(minX), float64(maxX)), clamp(p.z, float64(minZ), float64(maxZ))})
	return off.scale(s.m.settings.CellSize).lenSq() < s.leastSq
}

func (s *nearestSearch) tile(slot int) {
	if slot < 0 {
		return
	}
	t := &s.m.tiles[slot]
	for i := range t.facts {
		if f := &t.facts[i]; s.only.admits(t, i, s.m.islands) && s.isNear(t.origin, f.minX, f.minZ, f.maxX, f.maxZ) {
			s.poly(refOf(slot, i))
		}
	}
}

func (s *nearestSearch) poly(r ref) {
	c := closest(s.m.outline(r), plan(s.p))
	if c.sub(plan(s.p)).lenSq() >= s.leastSq {
		return
	}
	at := s.m.ground(r, c)
	if d := at.Sub(s.p).LenSq(); d < s.leastSq {
		s.best, s.leastSq = place{r, at}, d
	}
}
