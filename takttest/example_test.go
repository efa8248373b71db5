package takttest_test

import (
	"fmt"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/takttest"
)

func ExampleDiff() {
	type Health struct{ Points int }
	a, b := ecs.NewWorld(), ecs.NewWorld()
	a.Spawn(ecs.Name("hero"), Health{100})
	b.Spawn(ecs.Name("hero"), Health{90})
	fmt.Print(takttest.Diff(a, b))
	// Output: entity "hero": takttest_test.Health.Points is 100, against 90
}
