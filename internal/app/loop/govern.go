package loop

import (
	"cmp"
	"time"

	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/render/draw"
)

var notchCounter = profile.NewCounter("governor notch")

// governed is the governor, and what it needs to know of the game's own looks.
type governed struct {
	perf.Governor
	on bool
	// automatic is the renderer's choice for a game that names no quality, as last seen unlowered.
	automatic draw.Quality
	gpu       time.Duration // the latest that was reported
	lastStart time.Duration
}

// lower changes a list for one draw, and returns what it had.
func (g *governed) lower(list *draw.List) (draw.Quality, float64) {
	quality, scale := list.Quality, list.Scale
	if g.Notch > 0 {
		var factor float64
		list.Quality, factor = g.Lower(cmp.Or(quality, g.automatic))
		list.Scale = cmp.Or(scale, 1) * factor
	}
	return quality, scale
}

// govern runs after each frame. It reads times and writes nothing that a tick can see.
func (l *Loop) govern() {
	p, d := &l.Profiling, l.Display
	if !l.drawn || l.Frames < warmupFrames {
		return
	}
	g, f := &d.governor, p.Monitor.Frame(p.Monitor.Frames-1)
	if !g.on {
		g.Governor = perf.Governor{}
		return
	}
	g.Budget, g.gpu = p.Monitor.Budgets[0].Limit, cmp.Or(f.GPU, g.gpu)
	drawing, frame := max(g.gpu, f.Submit), max(g.gpu, f.Took)
	// Without timer queries, a slow GPU shows only as frames that come late.
	if interval := f.Start - g.lastStart; g.gpu == 0 && d.window != nil && interval > g.Budget*5/4 {
		drawing, frame = drawing+interval-f.Took, interval
	}
	g.lastStart = f.Start
	g.Note(frame, drawing)
	l.Recorder.Set(notchCounter, int64(g.Notch))
}
