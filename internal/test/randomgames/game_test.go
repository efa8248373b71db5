package randomgames

import (
	"flag"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/takttest"
)

var (
	seeds = flag.String("seeds", "1-30", "the games to play: `FIRST-LAST`, or one seed")
	ticks = flag.Int("ticks", 160, "the length of each game")
)

// A run is one playing of a game.
type run struct {
	*takttest.Game
	t      *testing.T
	game   *game
	random geom.Rand // decides when to disturb it
}

func (r *run) start(workers int) {
	r.Game = takttest.Start(r.t, r.game.app(), "--workers", strconv.Itoa(workers))
}

func newRun(t *testing.T, seed uint64) *run {
	r := &run{t: t, game: newGame(seed), random: geom.NewRand(^seed)}
	r.start(1)
	return r
}

// A disturbance comes before each tick, and must change nothing.
var disturbances = []struct {
	name    string
	disturb func(*run)
}{
	{"rollbacks", func(r *run) {
		if r.random.IntN(12) > 0 {
			return
		}
		var before ecs.Snapshot
		r.World.Snapshot(&before)
		r.game.detour = r.random.IntN(4)
		r.Ticks(1 + r.random.IntN(8))
		r.game.detour = 0
		r.World.Restore(&before)
	}},
	{"loads and workers", func(r *run) {
		if r.random.IntN(30) > 0 {
			return
		}
		path := filepath.Join(r.t.TempDir(), "save.takt")
		if err := replay.Save(r.World, path); err != nil {
			r.t.Fatal(err)
		}
		if r.random.IntN(4) > 0 {
			r.start(1 + r.random.IntN(4))
		} else {
			r.Ticks(5)
		}
		if loaded, err := replay.Load(r.World, path); err != nil || !loaded.Exact {
			r.t.Fatalf("the load gave %+v, %v", loaded, err)
		}
	}},
	{"stamps", func(r *run) {
		r.game.stamping = true
		stampAll(r.World)
	}},
}

func TestRandomGamesAgreeHoweverTheyArePlayed(t *testing.T) {
	from, to, isRange := strings.Cut(*seeds, "-")
	if !isRange {
		to = from
	}
	var first, last uint64
	if _, err := fmt.Sscan(from+" "+to, &first, &last); err != nil || last < first {
		t.Fatalf("-seeds is %q, but must be like 1-2000, or 7", *seeds)
	}
	for seed := first; seed <= last; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			defer func() { // so that the other seeds still run
				if fault := recover(); fault != nil {
					t.Errorf("panic: %v\n%s", fault, debug.Stack())
				}
			}()
			compare(t, seed, playStraight(t, seed))
		})
	}
}

func playStraight(t *testing.T, seed uint64) (hashes []uint64) {
	r := newRun(t, seed)
	for tick := range *ticks {
		r.Ticks(1)
		hashes = append(hashes, r.World.Hash())
		for _, f := range features {
			if f.check == nil {
				continue
			}
			if err := f.check(r.World); err != nil {
				t.Fatalf("tick %d: %v", tick, err)
			}
		}
	}
	return hashes
}

func compare(t *testing.T, seed uint64, hashes []uint64) {
	for _, d := range disturbances {
		r := newRun(t, seed)
		for tick, want := range hashes {
			d.disturb(r)
			r.Ticks(1)
			if r.World.Hash() != want {
				straight := newRun(t, seed)
				straight.Ticks(tick + 1)
				t.Fatalf("with %s, tick %d differs:\n%s", d.name, tick, takttest.Diff(straight.World, r.World))
			}
		}
	}
}
