package randomgames

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/systems"
)

var navSurfaces = ecs.NewQuery(ecs.With[nav.Surface]())

// surface is coarse and small, since these games move their static colliders all the time.
func (t turn) surface() nav.Surface {
	s := nav.NewSurface()
	s.Radius, s.CellSize, s.Mask = oneOf(t, 0.3, 0.6), 0.4, oneOf(t, uint32(0), 0, 1)
	s.Bounds = geom.AABB{Min: geom.V(-7, -2, -7), Max: geom.V(7, 6, oneOf(t, 7.0, 60))}
	return s
}

func (t turn) target() nav.Target {
	return oneOf(t, nav.To(t.point().Mul(geom.V(1, 0, 1))), nav.To(geom.Vec3{}), nav.Chase(t.any(pieces)), nav.Target{})
}

func (t turn) agent() nav.Agent {
	a := nav.NewAgent(t.target())
	a.Priority, a.Radius, a.Manual = int16(t.IntN(2)), oneOf(t, 0, 0.3, 0.6), t.oneIn(8)
	return a
}

func init() {
	size := func(t turn) geom.Vec3 { return oneOf(t, geom.Vec3{}, geom.V(1, 2, 3)) }
	join(feature{
		name: "navigation", install: nav.Plugin,
		setup: func(t turn) {
			if t.oneIn(2) {
				t.w.Spawn(t.surface())
			}
		},
		spawns: []func(turn){
			func(t turn) { t.spawn(systems.AtPoint(t.point().Mul(geom.V(1, 0, 1))), t.agent()) },
			func(t turn) {
				for target, n := t.target(), 7; n > 0; n-- {
					t.spawn(systems.AtPoint(t.point().Mul(geom.V(1, 0, 1))), nav.NewAgent(target), systems.Lifetime{Seconds: 1})
				}
			},
			func(t turn) {
				t.spawn(systems.AtPoint(t.point().Mul(geom.V(1, 0, 1))), nav.Link{To: t.Direction().Mul(geom.V(4, 0, 4)), OneWay: t.oneIn(2), Arc: 1})
			},
			func(t turn) {
				if navSurfaces.Count(t.w) == 1 {
					t.spawn(t.surface())
				}
			},
		},
		edits: []func(turn){
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, t.agent()) }),
			on(pieces, func(t turn, e ecs.Entity) {
				switch t.IntN(4) {
				case 0:
					ecs.Set(t.w, e, nav.Door{Size: size(t)})
				case 1:
					ecs.Set(t.w, e, nav.Obstacle{Size: size(t)})
				case 2:
					ecs.Set(t.w, e, nav.Area{Kind: uint8(t.IntN(3)), Size: size(t)})
				default:
					ecs.Set(t.w, e, nav.Ignore{})
				}
			}),
			change(func(t turn, a *nav.Agent) { a.Target = t.target() }),
			change(func(t turn, a *nav.Agent) {
				a.Filter.Costs[1], a.Filter.Exclude = float32(t.IntN(5)), uint16(t.IntN(8))
			}),
			change(func(t turn, a *nav.Agent) {
				*oneOf(t, &a.Target.Point.X, &a.Speed, &a.Radius, &a.TurnRate) = t.notFinite()
			}),
			change(func(_ turn, d *nav.Door) { d.Open = !d.Open }),
			func(t turn) {
				oneOf(t, remove[nav.Agent](), remove[nav.Door](), remove[nav.Obstacle](), remove[nav.Area](), remove[nav.Link](), remove[nav.Ignore]())(t)
			},
		},
		observe: func(t turn) {
			var path navmesh.Path
			if nav.Query(t.w, 0).Path(t.point(), t.point(), &path) == nil {
				t.note(math.Float64bits(path.Length()))
			}
			for arrived := range ecs.Events[nav.Arrived](t.w) {
				t.note(uint64(arrived.Agent))
			}
			for entered := range ecs.Events[nav.LinkEntered](t.w) {
				t.note(uint64(entered.Link))
			}
		},
	})
}
