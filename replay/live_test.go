package replay_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/takttest"
)

func TestAGhostMadeInSetupLeavesTheLiveGameItsRewind(t *testing.T) {
	data, _ := record(t, 30)
	lap, err := replay.Parse(data)
	must(t, err)
	app, ghosts := newGame(), 0
	var rewind *replay.Rewind
	app.Setup(func(w *ecs.World) {
		rewind = replay.NewRewind(w, app.Schedule(), 10)
		if _, err := lap.Ghost(w, app.Schedule()); replay.IsGhost(w) != (err != nil) {
			t.Errorf("in a ghost: %v; error: %v", replay.IsGhost(w), err)
		} else if err == nil {
			ghosts++
		}
	})
	game := takttest.Start(t, app)
	game.Ticks(60)
	if rewind.Back(20); game.World.Tick() != 40 || ghosts != 1 {
		t.Errorf("the live game is on tick %d, with %d ghosts", game.World.Tick(), ghosts)
	}
}

func TestRewindingKeepsTheVisualsOfWhatIsStillThere(t *testing.T) {
	app := newGame()
	var rewind *replay.Rewind
	app.Setup(func(w *ecs.World) { rewind = replay.NewRewind(w, app.Schedule(), 10) })
	app.FixedUpdate(func(w *ecs.World) { w.Spawn(ecs.Name("rocket")) }, ecs.RunIf(func(w *ecs.World) bool { return w.Tick() == 2 }))
	game := takttest.Start(t, app)
	game.Ticks(14)
	rocket, _ := game.World.Find("rocket")
	trail := game.World.SpawnVisual(ecs.ChildOf(rocket))
	if rewind.Back(1); !game.World.Alive(trail) {
		t.Error("the trail went, though the rocket stayed")
	}
	if rewind.Back(12); game.World.Alive(trail) {
		t.Error("the trail outlived the rocket")
	}
}

func TestAMatchRefusesLoadAndWatch(t *testing.T) {
	data, _ := record(t, 5)
	lap, err := replay.Parse(data)
	must(t, err)
	app := newGame()
	w := takttest.Start(t, app).World
	recording.Manual(w, true)
	_, watchErr := lap.Watch(w, app.Schedule())
	_, loadErr := replay.Load(w, "testdata/save-v1.takt")
	for _, err := range []error{watchErr, loadErr} {
		if err == nil || !strings.Contains(err.Error(), "network match") {
			t.Errorf("the error is %v", err)
		}
	}
}

// A process meets a type only once, so a second run of the test has nothing to see.
var sawLatecomer bool

func TestSavingWarnsOfATypeThatANewRunWouldNotKnow(t *testing.T) {
	if sawLatecomer {
		t.Skip("the type is known by now")
	}
	sawLatecomer = true
	type latecomer struct{ N int }
	app, warnings := newGame(), new(strings.Builder)
	w := takttest.Start(t, app).World
	loop.Of(app).Stderr = warnings
	ecs.SetResource(w, latecomer{})
	for range 2 {
		must(t, replay.Save(w, filepath.Join(t.TempDir(), "save")))
	}
	if strings.Count(warnings.String(), "ecs.Register[") != 1 || !strings.Contains(warnings.String(), "[latecomer]") {
		t.Errorf("the warnings are %q", warnings)
	}
}
