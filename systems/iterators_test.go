package systems_test

import (
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestLoopsOverWhatABodyTouchesAllocateNothing(t *testing.T) {
	var crate ecs.Entity
	app := takt.New()
	app.Setup(func(w *ecs.World) {
		sensor := systems.Sphere(2)
		sensor.Sensor = true
		w.Spawn(systems.At(0, 0, 0), sensor)
		w.Spawn(systems.At(0, -0.5, 0), systems.Box(20, 1, 20))
		crate = w.Spawn(systems.At(0, 0.5, 0), systems.Box(1, 1, 1), systems.Dynamic())
	})
	game := takttest.Start(t, app)
	game.Ticks(3)
	var sensors, patches int
	allocations := testing.AllocsPerRun(10, func() {
		sensors, patches = 0, 0
		for range systems.Sensed(game.World, crate) {
			sensors++
		}
		for range systems.Contacts(game.World, crate) {
			patches++
		}
	})
	if allocations != 0 || sensors != 1 || patches != 1 {
		t.Errorf("%v allocations, for %d sensors and %d patches", allocations, sensors, patches)
	}
}
