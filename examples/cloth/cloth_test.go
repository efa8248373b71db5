package cloth

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func start(t *testing.T, flags ...string) *takttest.Game {
	app := takt.New(takt.Assets(os.DirFS("flags")))
	app.Use(Plugin)
	app.Setup(func(w *ecs.World) { w.Spawn(systems.At(0, 0, 0), scene.Level{Path: "flags.json"}) })
	return takttest.Start(t, app, flags...)
}

func TestTheWindHoldsTheFlagOut(t *testing.T) {
	game := start(t, "--check")
	game.Ticks(240)
	flag := state.Of(game.World).grids[0]
	if reach := flag.now[flag.sheet.Columns-1].Sub(flag.now[0]); reach.X < 1 || reach.Len() > 1.1*flag.sheet.Width {
		t.Errorf("its top edge reaches %v", reach)
	}
}

func TestARollbackAndASaveGiveTheSameTicksAgain(t *testing.T) {
	game, file := start(t, "--workers", "1"), filepath.Join(t.TempDir(), "flags.takt")
	game.Ticks(20)
	var then ecs.Snapshot
	game.World.Snapshot(&then)
	if err := replay.Save(game.World, file); err != nil {
		t.Fatal(err)
	}
	game.Ticks(20)
	want := game.World.Hash()

	game.World.Restore(&then)
	game.Ticks(20)
	loaded := start(t, "--load", file, "--workers", "3")
	loaded.Ticks(20)
	if game.World.Hash() != want || loaded.World.Hash() != want {
		t.Errorf("want %x; the rollback gave %x, and the save %x", want, game.World.Hash(), loaded.World.Hash())
	}

	state.Of(loaded.World).grids[1].now[3].Y++
	if diff := takttest.Diff(game.World, loaded.World); !strings.Contains(diff, "cloth.solver.grids[1].now[3].Y") {
		t.Errorf("the difference is given as %q", diff)
	}
}
