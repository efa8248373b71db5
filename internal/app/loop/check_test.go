package loop_test

import (
	"strings"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
)

type Ship struct {
	Fuel  int
	Cargo []int
}

var shipsToRead = ecs.NewQuery1(ecs.Read[Ship]())

func TestCheckNamesWhatBrokeDeterminism(t *testing.T) {
	calls := 0
	var ship ecs.Entity
	hidden := func(w *ecs.World) {
		if w.Tick() == 3 {
			calls++
			ecs.Mut[Ship](w, ship).Cargo[1] = calls
		}
	}
	for name, c := range map[string]struct {
		add  func(app *takt.App)
		want []string
	}{
		"state in a closure": {func(app *takt.App) { app.FixedUpdate(hidden, ecs.Named("culprit")) },
			[]string{"tick 3", `system "culprit"`, `entity "ship"`, "loop_test.Ship.Cargo[1] is 1, against 2"}},
		"a write through Read": {func(app *takt.App) {
			app.FixedUpdate(func(w *ecs.World) { shipsToRead.Each(w, func(_ ecs.Entity, s *Ship) { s.Fuel++ }) }, ecs.Named("culprit"))
		}, []string{`system "culprit"`, "loop_test.Ship", "ecs.Write"}},
		"a fickle condition": {func(app *takt.App) {
			app.FixedUpdate(func(*ecs.World) {}, ecs.Named("culprit"), ecs.RunIf(func(*ecs.World) bool { calls++; return calls%2 == 0 }))
		}, []string{`"culprit"`, "run condition"}},
		"a frame's write": {func(app *takt.App) {
			app.Update(func(w *ecs.World) { ecs.Mut[systems.Transform](w, ship).Position.Y = 4 }, ecs.Named("culprit"))
		}, []string{`frame system "culprit"`, `entity "ship": systems.Transform.Position.Y is 4, against 0`}},
		"a frame that writes the same value": {func(app *takt.App) {
			app.Update(func(w *ecs.World) { ecs.Mut[Ship](w, ship).Fuel = 9 })
		}, nil},
	} {
		app := takt.New()
		calls = 0
		app.Setup(func(w *ecs.World) { ship = w.Spawn(ecs.Name("ship"), systems.At(0, 0, 0), Ship{9, []int{0, 0}}) })
		c.add(app)
		err := app.Run("--headless", "--check", "--ticks", "10")
		if (err != nil) != (c.want != nil) {
			t.Errorf("%s: %v", name, err)
			continue
		}
		for _, fragment := range c.want {
			if !strings.Contains(err.Error(), fragment) {
				t.Errorf("%s: %q does not mention %q", name, err, fragment)
			}
		}
	}
}

func TestCheckGivesFramesEachEventOnce(t *testing.T) {
	app, seen := takt.New(), 0
	app.FixedUpdate(func(w *ecs.World) { ecs.Send(w, Ship{}) })
	app.Update(func(w *ecs.World) {
		for range ecs.Events[Ship](w) {
			seen++
		}
	})
	if err := app.Run("--headless", "--check", "--ticks", "10"); err != nil || seen != 10 {
		t.Errorf("saw %d events in 10 ticks; %v", seen, err)
	}
}

func TestCheckPassesACollidersParentThatMovesAfterPhysics(t *testing.T) {
	app := takt.New()
	var door ecs.Entity
	app.Setup(func(w *ecs.World) {
		door = w.Spawn(systems.At(0, 0, 0), ecs.Child{systems.At(0, 0, 0), systems.Box(1, 1, 1)})
	})
	app.FixedUpdate(func(w *ecs.World) { ecs.Mut[systems.Transform](w, door).Position.X++ }, ecs.After("physics"))
	if err := app.Run("--headless", "--ticks", "9", "--check"); err != nil {
		t.Error(err)
	}
}
