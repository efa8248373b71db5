package randomgames

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

func init() {
	join(feature{
		name:  "hierarchy",
		setup: func(t turn) { ecs.Watch[systems.Transform](t.w) },
		spawns: []func(turn){
			on(pieces, func(t turn, e ecs.Entity) { t.spawn(ecs.ChildOf(e), systems.AtPoint(t.Direction()), t.collider()) }),
			on(pieces, func(t turn, e ecs.Entity) {
				t.spawn(ecs.ChildOf(e), systems.AtPoint(t.Direction()), t.collider(), t.body())
			}),
		},
		edits: []func(turn){
			reparent(systems.Attach),
			reparent(func(w *ecs.World, e, parent ecs.Entity) { ecs.Set(w, e, ecs.ChildOf(parent)) }),
			on(pieces, func(t turn, e ecs.Entity) { systems.Detach(t.w, e) }),
			on(pieces, func(t turn, e ecs.Entity) { systems.Teleport(t.w, e, t.place()) }),
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, t.place()) }),
			change(func(t turn, at *systems.Transform) { at.Position = at.Position.AddScaled(t.Direction(), 0.2) }),
			change(func(t turn, at *systems.Transform) { at.Scale = geom.V(1, 1, 1).Scale(t.Range(0.6, 1.4)) }),
			change(func(t turn, at *systems.Transform) { at.Scale.X = oneOf(t, -1, 0, 1.5) }),
			remove[ecs.Parent](), remove[systems.Transform](),
		},
		observe: func(t turn) {
			for e := range ecs.Changed[systems.Transform](t.w) {
				t.note(uint64(e))
			}
			if e := t.any(pieces); e != 0 {
				for _, child := range t.w.Children(e) {
					t.note(uint64(child))
				}
			}
		},
	})
}

// reparent makes an edit that gives a piece another for its parent, unless that would make a loop.
func reparent(attach func(w *ecs.World, e, parent ecs.Entity)) func(turn) {
	return on(pieces, func(t turn, e ecs.Entity) {
		parent := t.any(pieces)
		for above := parent; above != 0; {
			if above == e {
				return
			}
			next, _ := ecs.Try[ecs.Parent](t.w, above)
			above = next.Target()
		}
		attach(t.w, e, parent)
	})
}
