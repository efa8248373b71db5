package ext

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/pool"
)

// Job is a loop that [For] can split.
type Job interface {
	// Run does the items from lo up to hi. Worker is below w.Workers(), and is for choosing scratch memory.
	Run(lo, hi, worker int)
}

// For runs items 0 to n-1 of a job on the world's workers, about grain at a time, and returns when
// all are done. Each item must write only what is its own, and leave the world alone.
func For(w *ecs.World, n, grain int, job Job) {
	pool.For(w.Workers(), n, grain, job) //takt:allow the count only splits the work
}
