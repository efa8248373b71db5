package scene_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

type (
	Bomb      struct{ Fuse, Unlit ecs.Timer }
	Countdown struct{ ecs.Timer }
)

func savedText(t *testing.T, w *ecs.World) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.json")
	if err := scene.Save(w, path, ""); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestASavedTimerHasTheSameTimeLeftOnWhateverTickItIsSpawned(t *testing.T) {
	game := takttest.Start(t, takt.New())
	game.Ticks(100)
	game.World.Spawn(Bomb{Fuse: ecs.NewTimer(game.World, 2)}, Countdown{ecs.NewTimer(game.World, 2)})
	game.Ticks(30)
	text := savedText(t, game.World)
	s, err := readText(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, tick := range []int{0, 500} {
		other := takttest.Start(t, takt.New())
		other.Ticks(tick)
		w := other.World
		e := s.Spawn(w)[0]
		bomb, countdown := ecs.Get[Bomb](w, e), ecs.Get[Countdown](w, e)
		if bomb.Fuse.Remaining(w) != 1.5 || countdown.Fraction(w) != 0.25 || bomb.Unlit != (ecs.Timer{}) {
			t.Errorf("on tick %d, %v s are left of %+v and %+v, from %s", tick, bomb.Fuse.Remaining(w), bomb, countdown, text)
		}
		if other.Ticks(90); !bomb.Fuse.Done(w) {
			t.Errorf("spawned on tick %d, the fuse does not run out", tick)
		}
	}
}

func TestSavingWarnsOnceOfAPrefabWhoseChildrenAreLeftOut(t *testing.T) {
	w, warnings := ecs.NewWorld(), []string(nil)
	store.Of(w).Warn = func(err error) { warnings = append(warnings, err.Error()) }
	systems.DefinePrefab(w, "ball", systems.Sphere(1))
	systems.DefinePrefab(w, "cart", systems.Box(1, 1, 1), ecs.Prefab{ecs.Child{systems.Sphere(1)}})
	if savedText(t, w); len(warnings) != 1 || !strings.Contains(warnings[0], `prefab "cart"`) {
		t.Errorf("the warnings are %q", warnings)
	}
}
