package ecs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/takt3d/takt/ecs"
)

type (
	Position  struct{ X, Y, Z float32 }
	Velocity  struct{ X, Y, Z float32 }
	Health    struct{ Points int }
	Frozen    struct{}
	Inventory struct {
		Owner  string
		Items  []int
		Counts map[string]int
	}
	Follows struct{ ecs.Relation }
	Glow    struct {
		ecs.Presentation
		Level int
	}
	Score struct{ Total int }
)

var (
	movers = ecs.NewQuery2(ecs.Write[Position](), ecs.Read[Velocity]())
	placed = ecs.NewQuery1(ecs.Read[Position]())
	every  = ecs.NewQuery()
)

// tick runs some functions as the systems of one tick.
func tick(w *ecs.World, systems ...func(*ecs.World)) {
	var s ecs.Schedule
	for _, system := range systems {
		s.Add(ecs.FixedUpdate, system)
	}
	s.RunTick(w)
}

func mustPanic(t *testing.T, f func(), fragments ...string) {
	t.Helper()
	defer func() {
		t.Helper()
		message := fmt.Sprint(recover())
		for _, fragment := range fragments {
			if !strings.Contains(message, fragment) {
				t.Errorf("the panic %q does not mention %q", message, fragment)
			}
		}
	}()
	f()
}
