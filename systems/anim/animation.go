package anim

import (
	"cmp"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems/internal/rig"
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

// defaultFade is in seconds.
const defaultFade = 0.2

// fadeIn returns the share and the rise of something that starts with a Fade field.
func fadeIn(fade float64) (share, rise float64) {
	if seconds := cmp.Or(fade, defaultFade); seconds > 0 {
		return 0, 1 / seconds
	}
	return 1, 0
}

// start returns the state at the start of an animation, which is its end if it plays backwards.
func (a *Animation) start(clips *clipSet) ClipState {
	c := ClipState{Clip: a.Clip, Take: a.Take}
	c.Share, c.Rise = fadeIn(a.Fade)
	if clip := clips.findOrWarn(a.Clip); clip != nil && a.Speed < 0 {
		c.Time = clip.Duration
	}
	return c
}

func (c *ClipState) moving() bool { return c.Share < 1 || c.Clip != "" && c.Speed != 0 && !c.Done }

func (c *ClipState) plays(a *Animation) bool { return c.Clip == a.Clip && c.Take == a.Take }

func (c *ClipState) obey(clip *rig.Clip, a *Animation) {
	if a.Once && !c.Once && clip != nil && c.Time != clip.Duration { // a loop plays on to its end
		_, c.Time = splitTime(clip, false, c.Time)
	}
	c.Once, c.Speed = a.Once, cmp.Or(a.Speed, 1)
	if a.Paused || !geom.IsFinite(c.Speed) {
		c.Speed = 0
	}
}

// advance moves on by dt seconds, and returns the move as a track.
func (c *ClipState) advance(clip *rig.Clip, dt float64) track {
	from := c.Time
	c.Share = min(1, c.Share+float64(c.Rise*dt))
	if clip != nil {
		c.Time += float64(c.Speed * dt)
		if c.Once {
			c.Time = min(max(c.Time, 0), clip.Duration)
		}
	}
	return track{clip: clip, name: c.Clip, take: c.Take, once: c.Once, from: from, time: c.Time, weight: c.Share}
}

// earlier returns the track as it was some seconds before the latest tick.
func (c *ClipState) earlier(clip *rig.Clip, ago float64) track {
	t := track{clip: clip, once: c.Once, time: c.Time, weight: c.Share}
	if !c.Once || clip != nil && c.Time > 0 && c.Time < clip.Duration {
		t.time -= float64(c.Speed * ago)
	}
	if c.Share < 1 {
		t.weight = max(0, c.Share-float64(c.Rise*ago))
	}
	return t
}

// negligible is the weight below which a fading clip is dropped: a millimetre for each metre between two poses.
const negligible = 1e-3

// firstShown returns where a stack of fades stops showing through those above it. So the stack stays
// short however often a fade is interrupted, and dropping the rest moves nothing by a visible step.
func firstShown(n int, share func(i int) float64) int {
	through := 1.0
	for i := n - 1; i > 0; i-- {
		through *= 1 - share(i)
		if !(through >= negligible) {
			return i
		}
	}
	return 0
}

// eachPassed visits the markers passed since the clip was at from, once for each loop, and then Ended.
func (c *ClipState) eachPassed(clip *rig.Clip, markers []Marker, from float64, visit func(name string)) {
	if clip == nil || c.Speed == 0 {
		return
	}
	// Going forwards a marker counts in [from, to), so one at 0 is passed at the start; backwards, mirrored.
	sign := math.Copysign(1, c.Speed)
	ended, wasDone := c.Once && c.Time == max(0, sign*clip.Duration), c.Done
	c.Done = ended
	if from == c.Time && (!ended || wasDone) {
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
