package replay_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/takttest"
)

// Atlas has a part that grows, and so moves the part after it in each encoded state.
type Atlas struct {
	Visits []uint64
	Tiles  []uint64
}

func withAtlas(tiles int) *takt.App {
	app := newGame(takt.TickRate(10))
	app.Setup(func(w *ecs.World) {
		atlas := Atlas{Tiles: make([]uint64, tiles)}
		for i := range atlas.Tiles {
			atlas.Tiles[i] = w.Rand().Uint64()
		}
		ecs.SetResource(w, atlas)
	})
	app.FixedUpdate(func(w *ecs.World) {
		if w.Tick()%50 == 49 {
			atlas := ecs.Resource[Atlas](w)
			atlas.Visits = append(atlas.Visits, w.Tick())
		}
	})
	return app
}

func TestARecordingStoresALargeValueOnce(t *testing.T) {
	const tiles = 100_000
	game, out := takttest.Start(t, withAtlas(tiles)), new(bytes.Buffer)
	recorder := replay.Record(game.World, out)
	play(game, 500)
	must(t, recorder.Close())
	if out.Len() > 8*tiles*5/4 {
		t.Errorf("six keyframes of a value of %d bytes take %d", 8*tiles, out.Len())
	}
	again := withAtlas(0)
	if _, err := replayFlag(t, again, out.Bytes(), "--seek", "450"); err != nil || again.World().Hash() != game.World.Hash() {
		t.Errorf("the replay ended elsewhere: %v", err)
	}
}

func TestALargeFileIsReadAsItIsNeeded(t *testing.T) {
	const tiles = 2_200_000
	path, game := filepath.Join(t.TempDir(), "large"), takttest.Start(t, withAtlas(tiles))
	must(t, replay.Save(game.World, path))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	file, err := recording.Open(path)
	must(t, err)
	defer file.Close()
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > tiles {
		t.Errorf("opening %d bytes allocated %d", 8*tiles, allocated)
	}
	if state, err := file.State(0); err != nil || state.Hash != game.World.Hash() {
		t.Errorf("the state is another: %v", err)
	}
	file.StateLimit = 1 << 20
	if _, err := file.State(0); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a state over the limit gave %v", err)
	}
	file.StateLimit = recording.MaxStateSize
	must(t, os.Truncate(path, 1000))
	if _, err := file.State(0); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("a file that was written over gave %v", err)
	}
}

func TestASaveIsWrittenWithNoCopyOfTheState(t *testing.T) {
	const tiles = 2_200_000
	w := takttest.Start(t, withAtlas(tiles)).World
	allocated := func(run func() error) int {
		var before, after runtime.MemStats
		must(t, run()) // the compressor is made once
		runtime.ReadMemStats(&before)
		must(t, run())
		runtime.ReadMemStats(&after)
		return int(after.TotalAlloc - before.TotalAlloc)
	}
	encoding := allocated(func() error { _, err := store.Of(w).Encode(); return err })
	saving := allocated(func() error { return replay.Save(w, filepath.Join(t.TempDir(), "save")) })
	t.Logf("a state of %d bytes: encoding allocates %d, and the file %d", 8*tiles, encoding, saving-encoding)
	if saving-encoding > 8*tiles/4 {
		t.Error("the file takes too much")
	}
}

func panicOf(run func()) (value any) {
	defer func() { value = recover() }()
	run()
	return nil
}

func TestTheReplayOfAPanicPanicsToo(t *testing.T) {
	buggy := func() *takt.App {
		app := newGame()
		app.FixedUpdate(func(w *ecs.World) {
			if hero(w).Jumps == 2 {
				panic("bug")
			}
		}, ecs.Late())
		return app
	}
	for _, flags := range [][]string{nil, {"--check"}} {
		game, out := takttest.Start(t, buggy(), flags...), new(bytes.Buffer)
		recorder := replay.Record(game.World, out)
		panicOf(func() { play(game, 100) })
		unclosed := bytes.Clone(out.Bytes())
		must(t, recorder.Close())
		for _, data := range [][]byte{unclosed, out.Bytes()} {
			if got := panicOf(func() { _, _ = replayFlag(t, buggy(), data) }); got != "bug" {
				t.Errorf("%v: the replay ends with %v", flags, got)
			}
			mended := newGame()
			if _, err := replayFlag(t, mended, data); err != nil || mended.World().Tick() != 71 {
				t.Errorf("%v: the mended game ends on tick %d: %v", flags, mended.World().Tick(), err)
			}
		}
		file, err := recording.Parse("crash", out.Bytes())
		must(t, err)
		if differ, err := recording.Diff(io.Discard, file, file, nil); differ || err != nil || file.Damage != nil {
			t.Errorf("it differs from itself: %v, %v", err, file.Damage)
		}
	}
}

func TestATitleThatIsNotUTF8Loads(t *testing.T) {
	path, game := filepath.Join(t.TempDir(), "save"), takttest.Start(t, newGame(takt.Title("caf\xe9")))
	must(t, replay.Save(game.World, path))
	_, err := replay.Load(game.World, path)
	must(t, err)
}
