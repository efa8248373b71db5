package perf

import (
	"slices"
	"time"

	"github.com/takt3d/takt/render/draw"
)

// A notch is one step down in looks, on top of those before it.
type notch struct {
	scale float64
	lower func(*draw.Quality)
}

// notches give up first what is least missed. Those that need other shaders come last, as compiling is a hitch itself.
var notches = [...]notch{
	{1, func(*draw.Quality) {}},
	{1, func(q *draw.Quality) { q.Samples, q.Anisotropy = min(q.Samples, 2), min(q.Anisotropy, 4) }},
	{0.85, func(q *draw.Quality) { q.CascadeSize, q.LightShadowSize = q.CascadeSize*3/4, q.LightShadowSize*3/4 }},
	{0.75, func(q *draw.Quality) { q.Samples, q.ShadowedLights = 1, min(q.ShadowedLights, 2) }},
	{0.67, func(q *draw.Quality) { q.Cascades, q.CascadeSize = min(q.Cascades, 2), q.CascadeSize*2/3 }},
	{0.58, func(q *draw.Quality) { q.Bloom, q.ShadowedLights = false, min(q.ShadowedLights, 1) }},
	{0.5, func(q *draw.Quality) { q.AmbientOcclusion, q.CascadeSize = false, q.CascadeSize/2 }},
	{0.5, func(q *draw.Quality) { q.Cascades, q.ShadowedLights, q.SoftShadows = 0, 0, false }},
}

const (
	// The governor judges the median of so many frames, which a spike does not move.
	governorWindow = 15
	// settleFrames are left out after a change: the GPU reports late, and targets are made anew.
	settleFrames = 6
	// It steps down above the first share of the budget, and up if it expects to stay below the second.
	overShare, roomShare = 0.95, 0.8
	// drawingShare is the least part of the budget that drawing must take for a lower notch to be of use.
	drawingShare = 0.25
	// It waits for so many windows with room before it steps up: 2 s at 60 Hz. Each step up that
	// it has to take back makes that four times as long, up to about 9 minutes.
	leastPatience, mostPatience = 8, 2048
)

// Governor chooses how far to lower the picture so that frames keep to a budget.
type Governor struct {
	Budget time.Duration
	// Notch is 0 for the game's own looks.
	Notch int

	frames, drawing [governorWindow]time.Duration
	count           int // below 0 while settling
	// gain is how many times cheaper drawing got on the step down to each notch; 0 until it is known.
	gain     [len(notches)]float64
	before   time.Duration // the cost of drawing ahead of the last step down, until the gain is known
	calm     int           // windows in a row with room
	patience int
	trial    int // windows left for which a step up is on trial
}

// Note takes in a frame: how long it needed, and how much of that was drawing.
func (g *Governor) Note(frame, drawing time.Duration) {
	if g.count >= 0 {
		g.frames[g.count], g.drawing[g.count] = frame, drawing
	}
	g.count++
	if g.count == governorWindow {
		g.count = 0
		slices.Sort(g.frames[:])
		slices.Sort(g.drawing[:])
		g.judge(g.frames[governorWindow/2], g.drawing[governorWindow/2])
	}
}

func (g *Governor) judge(frame, drawing time.Duration) {
	share := func(d time.Duration) float64 { return float64(d) / float64(g.Budget) }
	if g.before > 0 {
		// The scene may have changed meanwhile, and no notch gains more than this.
		g.gain[g.Notch], g.before = min(max(float64(g.before)/float64(max(drawing, 1)), 1), 3), 0
	}
	g.patience = max(g.patience, leastPatience)
	if g.trial == 1 {
		g.patience = max(g.patience/2, leastPatience)
	}
	g.trial = max(g.trial-1, 0)
	switch {
	case share(frame) > overShare && share(drawing) > drawingShare && g.Notch < len(notches)-1:
		if g.trial > 0 {
			g.patience = min(4*g.patience, mostPatience)
		}
		g.Notch, g.before, g.trial, g.calm, g.count = g.Notch+1, drawing, 0, 0, -settleFrames
	case g.Notch > 0 && share(frame-drawing)+g.gain[g.Notch]*share(drawing) < roomShare:
		g.calm++
		if g.calm >= g.patience {
			g.Notch, g.trial, g.calm, g.count = g.Notch-1, max(g.patience, 5*leastPatience), 0, -settleFrames
		}
	default:
		g.calm = 0
	}
}

// Lower returns the game's quality as the governor allows it, and what to multiply its render scale by.
func (g *Governor) Lower(q draw.Quality) (draw.Quality, float64) {
	for _, n := range notches[:g.Notch+1] {
		n.lower(&q)
	}
	return q, notches[g.Notch].scale
}
