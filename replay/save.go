package replay

import (
	"fmt"
	"io"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/internal/stock/patch"
)

// Save writes the whole simulation to a file. A crash on the way leaves the old file as it was.
func Save(w *ecs.World, path string) error {
	return atomicfile.Write(path, func(to io.Writer) error { return recording.Save(w, to) })
}

// Loaded says how well a save fitted this build of the game.
type Loaded struct {
	// Exact is true if the state is the saved one bit for bit, as it is with the same
	// build. Otherwise components were converted, and physics caches start afresh.
	Exact bool
	// Dropped lists what the game no longer has a place for, such as "main.Ship.Fuel".
	Dropped []string
	// Patched lists the files of levels that have changed since the save was made. The
	// world follows them for whatever play had not changed, and so is not Exact.
	Patched []string
}

// Load replaces the simulation by a saved one, or by the end of a recording.
// Fields are matched by name: new ones are zero, or as SetDefaults leaves them.
// After an error the world is untouched; for a missing file it is fs.ErrNotExist.
func Load(w *ecs.World, path string) (Loaded, error) {
	if recording.IsManual(w) {
		return Loaded{}, fmt.Errorf("%s cannot be loaded during a network match; load it before the match starts", path)
	}
	file, err := recording.Open(path)
	if err != nil {
		return Loaded{}, err
	}
	defer file.Close()
	if file.Panicked(file.Steps) {
		return Loaded{}, fmt.Errorf("%s ends in a tick that panicked, so it has no final state; play it with --replay", path)
	}
	if file.Damage != nil {
		return Loaded{}, fmt.Errorf("%s: %w", path, file.Damage)
	}
	state, err := file.State(file.Steps)
	if err != nil {
		return Loaded{}, err
	}
	loaded, err := store.Of(w).Load(state)
	if err != nil {
		return Loaded{}, fmt.Errorf("%s: %w", path, err)
	}
	patched := patch.Apply(w)
	return Loaded{Exact: loaded.Exact && len(patched) == 0, Dropped: loaded.Dropped, Patched: patched}, nil
}
