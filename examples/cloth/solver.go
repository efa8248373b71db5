package cloth

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// solver moves the points by Verlet integration, and then pulls neighbours back to their
// distance (Jakobsen, "Advanced Character Physics", 2001).
type solver struct {
	grids []grid // by owner

	// What each tick sets before it reads is no state.
	wind geom.Vec3
	time, dt float64
}

type grid struct {
	owner       ecs.Entity
	sheet       Sheet
	now, before []geom.Vec3       // the points in the world, row by row, after this tick and the last
	place       systems.Transform // of the owner
}

const (
	gravity = 9.81 // m/s²
	drag    = 2.5  // the share of its speed through the air that a point loses in a second
	passes  = 12   // enough for a flag of 16 columns to stretch by under a tenth
)

func (s *solver) keep(wanted func(*grid) bool) {
	s.grids = slices.DeleteFunc(s.grids, func(g grid) bool { return !wanted(&g) })
}

// gridOf returns an entity's grid, which starts flat.
func (s *solver) gridOf(e ecs.Entity, sheet Sheet, place systems.Transform) *grid {
	i, found := slices.BinarySearchFunc(s.grids, e, func(g grid, e ecs.Entity) int { return cmp.Compare(g.owner, e) })
	if !found {
		g := grid{owner: e, sheet: sheet}
		for point := range sheet.Columns * sheet.Rows {
			g.now = append(g.now, place.Apply(sheet.rest(point)))
		}
		g.before = slices.Clone(g.now)
		s.grids = slices.Insert(s.grids, i, g)
	}
	return &s.grids[i]
}

func (s *Sheet) rest(point int) geom.Vec3 {
	column, row := float64(point%s.Columns), float64(point/s.Columns)
	return geom.V(s.Width*column/float64(s.Columns-1), -s.Height*row/float64(max(s.Rows-1, 1)), 0)
}

func (s *Sheet) holds(point int) bool {
	return s.Pinned == Left && point%s.Columns == 0 || s.Pinned == Top && point < s.Columns
}

// Run implements ext.Job. Grids share nothing, so the number of workers changes no bit.
func (s *solver) Run(lo, hi, _ int) {
	for i := lo; i < hi; i++ {
		s.grids[i].step(s.wind, s.time, s.dt)
	}
}

func (g *grid) step(wind geom.Vec3, time, dt float64) {
	for i, p := range g.now {
		velocity := p.Sub(g.before[i]).Scale(1 / dt)
		// Gusts run along the cloth, across the wind.
		air := wind.AddScaled(geom.V(-wind.Z, 0, wind.X), geom.Sin(float64(9*time)-float64(5*(p.X+p.Y))))
		velocity = velocity.AddScaled(air.Sub(velocity).Scale(drag).Sub(geom.V(0, gravity, 0)), dt)
		g.before[i], g.now[i] = p, p.AddScaled(velocity, dt)
		if g.sheet.holds(i) {
			g.now[i] = g.place.Apply(g.sheet.rest(i))
		}
	}
	for range passes {
		for i := range g.now {
			if i%g.sheet.Columns > 0 {
				g.link(i-1, i)
			}
			if i >= g.sheet.Columns {
				g.link(i-g.sheet.Columns, i)
			}
			if i >= g.sheet.Columns && i%g.sheet.Columns > 0 {
				g.link(i-g.sheet.Columns-1, i) // against shear
			}
		}
	}
}

// link moves two neighbours to their distance at rest.
func (g *grid) link(a, b int) {
	gap := g.now[b].Sub(g.now[a])
	excess := gap.AddScaled(gap.Normalize(), -g.sheet.rest(a).Dist(g.sheet.rest(b)))
	switch {
	case g.sheet.holds(b):
	case g.sheet.holds(a):
		g.now[b] = g.now[b].Sub(excess)
	default:
		g.now[a], g.now[b] = g.now[a].AddScaled(excess, 0.5), g.now[b].AddScaled(excess, -0.5)
	}
}
