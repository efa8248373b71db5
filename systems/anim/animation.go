package anim

import (
	"cmp"
	"fmt"
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
)

// Animation says which clip should play, and how. Naming another clip cross-fades to it, and naming
// the same one again changes nothing, so a system can simply state what it wants on every turn.
type Animation struct {
	Clip   string  `scene:"short"` // empty for none
	Speed  float64 // 1 if zero, so stand still with Paused; negative plays backwards
	Paused bool
	Once   bool    // stop on the last pose, rather than loop
	Fade   float64 // seconds to cross-fade into this clip: 0.2 if zero, and a cut if negative
	Take   int     // changing it starts the same clip again
}

// Marker names a moment of a clip, such as a footstep, at which an event is sent.
type Marker struct {
	Clip string
	Time float64 // seconds
	Name string
}

// Ended is the marker's name in the event for a clip, played Once, that has reached its end.
const Ended = "ended"

// ClipState is how far one clip has got.
type ClipState struct {
	Clip  string
	Take  int
	Once  bool
	Done  bool    // played Once, it has reached its end
	Speed float64 // clip seconds a second
	Time  float64 // seconds into the clip; in a loop it keeps counting
	// Share rises from 0 to 1, by Rise a second, as the clip fades in over those before it.
	Share, Rise float64
}

// start returns the state at the start of an animation, which is its end if it plays backwards.
func (a *Animation) start(m *assets.Model) ClipState {
	c := ClipState{Clip: a.Clip, Take: a.Take, Share: 1}
	if fade := cmp.Or(a.Fade, 0.2); fade > 0 {
		c.Share, c.Rise = 0, 1/fade
	}
	if clip := c.clip(m); clip != nil && a.Speed < 0 {
		c.Time = clip.Duration
	}
	return c
}

func (a *Animation) warnIfUnknown(w *ecs.World, m *assets.Model) {
	if a.Clip != "" && m.FindClip(a.Clip) < 0 {
		var names []string
		for _, c := range m.Clips {
			names = append(names, c.Name)
		}
		ext.Warnf(w, "%s has no clip %q; it has %.400s", m.Name, a.Clip, fmt.Sprintf("%q", names))
	}
}

func (c *ClipState) moving() bool { return c.Share < 1 || c.Clip != "" && c.Speed != 0 && !c.Done }

func (c *ClipState) plays(a *Animation) bool { return c.Clip == a.Clip && c.Take == a.Take }

func (c *ClipState) obey(m *assets.Model, a *Animation) {
	if a.Once && !c.Once && c.Time != 0 { // a loop plays on to its end
		if clip := c.clip(m); clip != nil && c.Time != clip.Duration {
			_, c.Time = c.split(clip, c.Time)
		}
	}
	if c.Once, c.Speed = a.Once, cmp.Or(a.Speed, 1); a.Paused {
		c.Speed = 0
	}
}

func (c *ClipState) clip(m *assets.Model) *assets.Clip {
	if i := m.FindClip(c.Clip); i >= 0 && c.Clip != "" {
		return &m.Clips[i]
	}
	return nil
}

// advance moves on by dt seconds, and returns the time that the clip was at.
func (c *ClipState) advance(m *assets.Model, dt float64) (from float64) {
	from = c.Time
	c.Share = min(1, c.Share+float64(c.Rise*dt))
	if clip := c.clip(m); clip != nil {
		if c.Time += float64(c.Speed * dt); c.Once {
			c.Time = min(max(c.Time, 0), clip.Duration)
		}
	}
	return from
}

// split returns how many whole loops lie before a time, and the rest.
func (c *ClipState) split(clip *assets.Clip, time float64) (loops, within float64) {
	if c.Once || clip.Duration <= 0 {
		return 0, time
	}
	loops = math.Floor(time / clip.Duration)
	return loops, time - float64(loops*clip.Duration)
}

func (c *ClipState) sample(m *assets.Model, p *assets.Posture, weight float64, mask []bool) {
	if clip := c.clip(m); clip != nil {
		_, within := c.split(clip, c.Time)
		clip.Sample(p, within, weight, mask)
	}
}

// eachPassed visits the markers passed since the clip was at from, once for each loop, and then Ended.
func (c *ClipState) eachPassed(m *assets.Model, markers []Marker, from float64, visit func(name string)) {
	clip := c.clip(m)
	if clip == nil || c.Speed == 0 {
		return
	}
	// Going forwards a marker counts in [from, to), so one at 0 is passed at the start; backwards, mirrored.
	sign := math.Copysign(1, c.Speed)
	ended, wasDone := c.Once && c.Time == max(0, sign*clip.Duration), c.Done
	if c.Done = ended; from == c.Time && (!ended || wasDone) {
		return
	}
	for _, marker := range markers {
		if marker.Clip != c.Clip {
			continue
		}
		start, end, count := sign*(from-marker.Time), sign*(c.Time-marker.Time), 0.0
		if !c.Once && clip.Duration > 0 {
			count = math.Ceil(end/clip.Duration) - math.Ceil(start/clip.Duration)
		} else if start <= 0 && (end > 0 || ended && end == 0) {
			count = 1
		}
		for range int(min(count, 64)) {
			visit(marker.Name)
		}
	}
	if ended {
		visit(Ended)
	}
}
