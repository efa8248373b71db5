package randomgames

import (
	"strconv"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
)

type (
	counter   struct{ N int }
	inventory struct {
		Items  []int
		Counts map[string]int
	}
	follows struct{ ecs.Relation }
	alarm   struct{ N int }
	round   int
)

var counters = ecs.NewQuery1(ecs.Write[counter]())

func init() {
	ecs.Register[inventory]()
	ecs.Register[follows]()
	ecs.Register[alarm]()
	join(feature{
		name: "entities",
		install: func(app *takt.App) {
			ecs.AddState(app.Schedule(), ecs.FixedUpdate, round(0))
			app.FixedUpdate(func(w *ecs.World) { turn{w: w}.note(1) }, ecs.Named("enter"), ecs.OnEnter(round(1)))
			app.FixedUpdate(func(w *ecs.World) { turn{w: w}.note(2) }, ecs.Named("exit"), ecs.OnExit(round(2)))
		},
		setup: func(t turn) {
			ecs.Watch[counter](t.w)
			ecs.OnRemove[inventory](t.w, func(w *ecs.World, e ecs.Entity) { turn{w: w}.note(uint64(e)) })
		},
		spawns: []func(turn){func(t turn) { t.spawn() }},
		edits: []func(turn){
			on(pieces, func(t turn, e ecs.Entity) { t.w.Despawn(e) }),
			func(t turn) {
				for e := range pieces.Entities(t.w) {
					if t.oneIn(20) {
						t.w.Defer().Despawn(e)
					}
				}
			},
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, counter{t.IntN(9)}) }),
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, inventory{Counts: map[string]int{}}) }),
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, follows{ecs.To(t.any(pieces))}) }),
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, oneOf[ecs.Name](t, "ann", "bob")) }),
			change(func(t turn, held *inventory) {
				held.Items = append(held.Items, t.IntN(99))
				held.Counts[strconv.Itoa(t.IntN(5))]++
			}),
			remove[counter](), remove[inventory](), remove[follows](),
			func(t turn) { ecs.SetState(t.w, round(t.IntN(3))) },
		},
		observe: observeEntities,
	})
}

func observeEntities(t turn) {
	for e := range ecs.Added[counter](t.w) {
		t.note(uint64(e))
	}
	for e := range ecs.Changed[counter](t.w) {
		t.note(uint64(e))
	}
	for e := range ecs.Removed[counter](t.w) {
		t.note(uint64(e))
	}
	for a := range ecs.Events[alarm](t.w) {
		t.note(uint64(a.N))
	}
	if ann, ok := t.w.Find("ann"); ok {
		for _, follower := range ecs.Related[follows](t.w, ann) {
			t.note(uint64(follower))
		}
	}
	counters.Parallel(t.w, func(commands *ecs.Commands, _ ecs.Entity, c *counter) {
		if c.N%20 != 19 { // the rest are stamped and not changed
			c.N++
			ecs.Send(commands, alarm{c.N})
		}
	})
}
