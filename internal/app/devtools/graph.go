//go:build !takt_release

package devtools

import (
	"time"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/ui"
)

// graph shows the length of the last frames. The game goes on while it is paused.
type graph struct {
	frames []perf.Frame
	first  int // the number of frames[0]
	paused bool
	chosen int // of frames, while paused
}

func (g *graph) chosenFrame() *perf.Frame { return &g.frames[g.chosen] }

func (g *graph) longest() (at int) {
	for i := range g.frames {
		if g.frames[i].Took > g.frames[at].Took {
			at = i
		}
	}
	return at
}

// toggle pauses on the longest frame, or resumes.
func (g *graph) toggle() { g.paused, g.chosen = !g.paused && len(g.frames) > 0, g.longest() }

// roundUp returns the next of 0.1, 0.2, 0.5, 1 ms and so on, so that the scale seldom changes.
func roundUp(d time.Duration) time.Duration {
	for power := 100 * time.Microsecond; ; power *= 10 {
		for _, step := range [...]time.Duration{1, 2, 5} {
			if power*step >= d {
				return power * step
			}
		}
	}
}

// show reports whether a click has chosen a frame.
func (g *graph) show(u *ui.UI, m *perf.Monitor) (chose bool) {
	if !g.paused {
		if g.frames == nil {
			g.frames = make([]perf.Frame, 0, graphFrames)
		}
		g.frames, g.first = g.frames[:0], max(m.Frames-graphFrames, min(m.Warmup, m.Frames))
		for n := g.first; n < m.Frames; n++ {
			g.frames = append(g.frames, *m.Frame(n))
		}
	}
	area, budget := u.Reserve(graphHeight), m.Budgets[0].Limit
	u.Fill(area, theme.Control.WithAlpha(0.5), 4)
	if len(g.frames) == 0 {
		return false
	}
	top, width := roundUp(g.frames[g.longest()].Took), area.Width/graphFrames
	left := area.X + area.Width - float64(len(g.frames))*width
	bar := func(i int, d time.Duration, color assets.Color) {
		height := max(area.Height*float64(d)/float64(top), 1)
		u.Fill(ui.Rect{X: left + float64(i)*width, Y: area.Y + area.Height - height, Width: width, Height: height}, color, 0)
	}
	if g.paused {
		bar(g.chosen, top, assets.White.WithAlpha(0.5))
	}
	for i := range g.frames {
		if f := &g.frames[i]; f.Took > budget {
			bar(i, f.Took, red)
		} else {
			bar(i, f.Took, green)
			bar(i, f.Ticks, blue)
		}
	}
	if budget < top {
		u.Fill(ui.Rect{X: area.X, Y: area.Y + area.Height*(1-float64(budget)/float64(top)), Width: area.Width, Height: 1}, theme.Accent, 0)
	}
	u.TextIn(ui.Rect{X: area.X + 4, Y: area.Y + 9}, ui.Style{Size: 11, Color: theme.Accent, Shadow: true}, "%.1f ms; budget %.1f ms", ms(top), ms(budget))
	if !u.Clicked(area) {
		return false
	}
	g.paused, g.chosen = true, min(max(int((u.Cursor().X-left)/width), 0), len(g.frames)-1)
	return true
}
