package replay_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

// record returns a recording of so many ticks, and the hash after each.
func record(t *testing.T, ticks int) (data []byte, hashes []uint64) {
	game, out := takttest.Start(t, newGame()), new(bytes.Buffer)
	recorder := replay.Record(game.World, out)
	for range ticks + 1 {
		if hashes = append(hashes, game.World.Hash()); len(hashes) <= ticks {
			play(game, 1)
		}
	}
	must(t, recorder.Close())
	return out.Bytes(), hashes
}

// replayFlag plays data by --replay, and returns the warnings and the error.
func replayFlag(t *testing.T, app *takt.App, data []byte, flags ...string) (string, error) {
	path, warnings := filepath.Join(t.TempDir(), "game.takt"), new(strings.Builder)
	must(t, os.WriteFile(path, data, 0o644))
	loop.Of(app).Stderr = warnings
	err := app.Run(append(flags, "--headless", "--replay", path)...)
	return warnings.String(), err
}

func TestARecordingPlaysTheSameAtAnyRateAndSpeed(t *testing.T) {
	data, hashes := record(t, 600)
	for _, scale := range []float64{0.1, 1, 4} {
		app := newGame()
		app.Setup(func(w *ecs.World) { ecs.Resource[ecs.Clock](w).SetScale(scale) })
		if warnings, err := replayFlag(t, app, data, "--frame-times", "16.7,4,50"); err != nil || warnings != "" || app.World().Hash() != hashes[600] {
			t.Errorf("at scale %v: %v %s", scale, err, warnings)
		}
	}
}

func TestACutRecordingPlaysWhatItHas(t *testing.T) {
	data, hashes := record(t, 300)
	longest := uint64(0)
	for cut := 200; cut < len(data); cut += 97 {
		app := newGame()
		warnings, err := replayFlag(t, app, data[:cut])
		tick := app.World().Tick()
		if longest = max(longest, tick); err != nil || !strings.Contains(warnings, "cut short") || app.World().Hash() != hashes[tick] || tick%60 != 0 {
			t.Fatalf("cut at byte %d: tick %d, %v, %q", cut, tick, err, warnings)
		}
	}
	if longest != 300 {
		t.Errorf("the longest cut played %d ticks", longest)
	}
}

func withGravity(app *takt.App) *takt.App {
	app.FixedUpdate(func(w *ecs.World) { ecs.Resource[systems.PhysicsSettings](w).Gravity.Y = -9 },
		ecs.RunIf(func(w *ecs.World) bool { return w.Tick() == 99 }))
	return app
}

func TestAChangedGameFailsOrPlaysFromKeyframes(t *testing.T) {
	data, hashes := record(t, 700)
	if _, err := replayFlag(t, withGravity(newGame()), data); err == nil || !strings.Contains(err.Error(), "tick 100 gives the hash") {
		t.Errorf("an undeclared change gave %v", err)
	}
	app := withGravity(newGame(takt.Revision(2)))
	if warnings, err := replayFlag(t, app, data); err != nil || !strings.Contains(warnings, "no longer exact") || app.World().Hash() != hashes[700] {
		t.Errorf("a new revision gave %v, %q", err, warnings)
	}
}

func TestAGhostSeeksBesideTheLiveWorld(t *testing.T) {
	data, hashes := record(t, 1300)
	app := newGame()
	live := takttest.Start(t, app)
	rec, err := replay.Parse(data)
	must(t, err)
	ghost, err := rec.Ghost(live.World, app.Schedule())
	must(t, err)
	for i, position := range []int{1, 2, 1250, 601, 599, 0, 1300} {
		must(t, ghost.Seek(position))
		if play(live, 1); ghost.World().Hash() != hashes[position] || live.World.Hash() != hashes[i+1] {
			t.Errorf("at %d, the ghost or the live world is wrong", position)
		}
	}
}

func TestWatchingEndsWhereThePlayerLeftOff(t *testing.T) {
	data, hashes := record(t, 90)
	app := newGame()
	game := takttest.Start(t, app)
	game.Ticks(33)
	before := game.World.Hash()
	rec, err := replay.Parse(data)
	must(t, err)
	player, err := rec.Watch(game.World, app.Schedule())
	must(t, err)
	for range 200 {
		game.Tap(jump)
		game.Frame(10 * time.Millisecond)
	}
	if !player.Done() || game.World.Hash() != hashes[90] {
		t.Errorf("it stopped at %d", player.Position())
	}
	if player.Stop(); game.World.Hash() != before || replay.Watching(game.World) {
		t.Error("Stop did not bring the game back")
	}
}

func TestARewindGoesBackExactlyAndItsRecordingReplays(t *testing.T) {
	_, hashes := record(t, 400)
	app, out := newGame(), new(bytes.Buffer)
	game := takttest.Start(t, app, "--check")
	rewind, recorder := replay.NewRewind(game.World, app.Schedule(), 3), replay.Record(game.World, out)
	play(game, 400)
	for _, ticks := range []int{1, 1, 14, 16, 33, 2} {
		if rewind.Back(ticks) != ticks || game.World.Hash() != hashes[game.World.Tick()] {
			t.Fatalf("wrong after going back to tick %d", game.World.Tick())
		}
	}
	game.Tap(jump)
	game.Ticks(40)
	midway := game.World.Hash()
	if went := rewind.Back(1000); went < 150 || game.World.Hash() != hashes[game.World.Tick()] || rewind.Back(1) != 0 {
		t.Errorf("it went %d ticks back, to tick %d", went, game.World.Tick())
	}
	game.Ticks(10)
	must(t, recorder.Close())

	again := newGame()
	if _, err := replayFlag(t, again, out.Bytes()); err != nil || again.World().Hash() != game.World.Hash() {
		t.Errorf("the replay ended elsewhere: %v", err)
	}
	rec, err := replay.Parse(out.Bytes())
	must(t, err)
	ghost, err := rec.Ghost(game.World, app.Schedule())
	must(t, err)
	must(t, ghost.Seek(445))
	must(t, ghost.Seek(439))
	if rec.Len() != 450 || ghost.World().Tick() != 372 || ghost.World().Hash() == midway {
		t.Errorf("%d ticks; position 439 is tick %d", rec.Len(), ghost.World().Tick())
	}
}

func fixtures(t testing.TB) (versions [][]byte) {
	for version := 1; version <= recording.Format; version++ {
		data, err := os.ReadFile(fmt.Sprintf("testdata/recording-v%d.takt", version))
		must(t, err)
		versions = append(versions, data)
	}
	return versions
}

func TestARecordingOfEachVersionOpensWhole(t *testing.T) {
	for i, data := range fixtures(t) {
		app := newGame()
		_, err := replayFlag(t, app, data)
		if must(t, err); app.World().Tick() != 130 || hero(app.World()).Jumps != 3 {
			t.Errorf("version %d ended on tick %d with %+v", i+1, app.World().Tick(), hero(app.World()))
		}
	}
}

func FuzzRecording(f *testing.F) {
	for _, data := range fixtures(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := recording.Parse("fuzz", data)
		if err != nil {
			return
		}
		tape, in := recording.Tape{File: file}, new(inputframe.Tick)
		for step := range min(file.Steps, 1000) {
			_, _ = tape.Read(step, in) // it may fail, and must not crash
		}
		if differ, err := recording.Diff(io.Discard, file, file, nil); differ && err == nil {
			t.Error("a file differs from itself")
		}
	})
}
