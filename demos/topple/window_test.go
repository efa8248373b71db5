//go:build cgo

package topple

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/test/xvfb"
	"github.com/takt3d/takt/replay"
)

// asGame, in the environment, makes the test binary be the game.
const asGame = "TOPPLE_TEST_AS_GAME"

func TestMain(m *testing.M) {
	if os.Getenv(asGame) != "" {
		New().Main()
	}
	m.Run()
}

func TestRealKeysRebindAControlAndPlayWithIt(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv(asGame, "1")
	recording := filepath.Join(dir, "played.takt")
	window := xvfb.Start(t, "Topple", os.Args[0], "--size", "480x360", "--quality", "lowest", "--mute", "--check-gl", "--frame-times", "17", "--record", recording)
	press := func(keys string) {
		for key := range strings.FieldsSeq(keys) {
			window.Do("key", key)
			window.AwaitFrames(2)
		}
	}
	window.AwaitFrames(2)
	press("Up Up Return")                                        // Options
	press("Prior Down Down Down Down Down Down Return t Escape") // Throw is now T
	press("Return t")                                            // Play, and throw
	press("Escape Up Return Shift Up")                           // Pause, Leave
	window.Do("key", "Return")                                   // Quit
	window.Wait()

	if bindings, err := os.ReadFile(filepath.Join(dir, "topple", "bindings.json")); !strings.Contains(string(bindings), "KeyT") {
		t.Errorf("the bindings are %s: %v", bindings, err)
	}
	_, game := launch(t, "--replay", recording)
	for frames := 0; replay.Watching(game.World) && frames < 5000; frames++ {
		game.Ticks(1)
		if hero, ok := rules.HeroOf(game.World, 0); ok && ecs.Get[rules.Hero](game.World, hero).Throws == 1 {
			return
		}
	}
	t.Error("nothing was thrown")
}
