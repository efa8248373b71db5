package ecs_test

import (
	"fmt"

	"github.com/takt3d/takt/ecs"
)

func Example() {
	type Hull struct{ Points int }
	type Burning struct{ Damage int }
	burning := ecs.NewQuery2(ecs.Write[Hull](), ecs.Read[Burning]())

	var schedule ecs.Schedule
	schedule.Add(ecs.FixedUpdate, func(w *ecs.World) {
		burning.Each(w, func(e ecs.Entity, hull *Hull, fire *Burning) {
			if hull.Points -= fire.Damage; hull.Points <= 0 {
				w.Defer().Despawn(e)
			}
		})
	})

	w := ecs.NewWorld()
	raft, ship := w.Spawn(Hull{10}, Burning{5}), w.Spawn(Hull{100}, Burning{5})
	schedule.RunTick(w)
	schedule.RunTick(w)
	fmt.Println(w.Alive(raft), ecs.Get[Hull](w, ship).Points)
	// Output: false 90
}

func ExampleWorld_Restore() {
	w := ecs.NewWorld()
	door := w.Spawn(ecs.Name("door"))
	var before ecs.Snapshot
	w.Snapshot(&before)
	hash := w.Hash()

	w.Despawn(door)
	w.Restore(&before)
	fmt.Println(w.Alive(door), w.Hash() == hash)
	// Output: true true
}
