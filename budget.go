package takt

import (
	"time"

	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/profile"
)

// Budget limits the time of "frame", "tick", "gpu", a stage such as "update", or a system by
// its name. Call it before Run. An overrun is a warning that names its culprit, and with
// --budget a 99th percentile over any budget fails the run.
func (a *App) Budget(name string, limit time.Duration) {
	if limit <= 0 || a.loop.Profiling.Monitor != nil {
		panic("takt: Budget needs a limit above 0, and must be called before the game runs")
	}
	a.loop.Profiling.Budgets = append(a.loop.Profiling.Budgets, loop.NamedBudget{Name: name, Limit: limit})
}

// Limit is [App.Budget] for an amount: the "draws", "triangles" or "allocs" of a frame, the bytes of
// "memory" or "gpu-memory", or any counter by its name.
func (a *App) Limit(name string, most int64) {
	if most < 0 || name == "gpu" || a.loop.Profiling.Monitor != nil {
		panic("takt: Limit needs an amount of at least 0, and must be called before the game runs; times are for Budget")
	}
	a.loop.Profiling.Limits = append(a.loop.Profiling.Limits, loop.NamedLimit{Name: name, Most: most})
}

// OnOverrun calls a function after each frame that broke a budget, once for each budget.
// Unless the frame has been given one, its budget is the display's period.
func (a *App) OnOverrun(hear func(profile.Overrun)) {
	a.loop.Profiling.OnOverrun = append(a.loop.Profiling.OnOverrun, hear)
}
