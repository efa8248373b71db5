package takt_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/takt3d/takt"
)

func TestAReplayIsNeverRecordedOver(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := takt.New().Run("--headless", "--ticks", "50", "--record", "game.takt"); err != nil {
		t.Fatal(err)
	}
	before, _ := os.ReadFile("game.takt")
	err := takt.New().Run("--headless", "--ticks", "5", "--replay", "game.takt", "--record", "./game.takt")
	if after, _ := os.ReadFile("game.takt"); err == nil || len(before) == 0 || !bytes.Equal(before, after) {
		t.Errorf("the error is %v, and the recording went from %d bytes to %d", err, len(before), len(after))
	}
}
