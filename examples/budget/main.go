// Budget has a spike to find: every three seconds one system does far too much. Press F3, or
// run it with --capture captures and follow docs/profiling.md.
package main

import (
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
)

type route struct{ Length int }

func main() {
	app := takt.New(takt.Title("Budget"))
	app.Budget("tick", 8*time.Millisecond)
	app.Setup(func(w *ecs.World) {
		ecs.SetResource(w, route{})
		w.Spawn(ecs.Name("floor"), systems.At(0, -0.5, 0), systems.Box(20, 1, 20))
		for i := range 125 {
			w.Spawn(systems.At(float64(i%5-2), float64(i/25+1), float64(i/5%5-2)), systems.Box(0.8, 0.8, 0.8), systems.Dynamic())
		}
	})
	app.FixedUpdate(planRoutes)
	app.Main()
}

func planRoutes(w *ecs.World) {
	if w.Tick()%180 == 100 {
		defer w.Profiler().Scope("search").End()
		ecs.Resource[route](w).Length = longestPath(100_000)
	}
}

func longestPath(starts int) (longest int) {
	for start := 1; start < starts; start++ {
		steps := 0
		for n := uint64(start); n != 1; steps++ {
			if n%2 == 0 {
				n /= 2
			} else {
				n = 3*n + 1
			}
		}
		longest = max(longest, steps)
	}
	return longest
}
