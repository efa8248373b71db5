package audio

import (
	"math"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
)

// ducking lowers one group while another plays.
type ducking struct {
	group, under Group
	volume, now  float64
}

// The seconds in which a group makes most of its way down, and back up.
const duckTime, unduckTime = 0.05, 0.4

// Duck lowers a group to a volume, from 0 to 1, while any sound of another is playing: music under speech, say. A volume of 1 ends that.
func Duck(w *ecs.World, group, under Group, volume float64) {
	e := engineOf(w)
	if group == under || group == Master {
		ext.Panicf(w, "audio.Duck would lower the very sounds that it makes room for; give them a Group of their own")
	}
	i := slices.IndexFunc(e.ducks, func(d ducking) bool { return d.group == group && d.under == under })
	if i < 0 {
		i, e.ducks = len(e.ducks), append(e.ducks, ducking{group: group, under: under, now: 1})
	}
	e.ducks[i].volume = within(volume, 0, 1)
}

func (e *engine) updateDucks(dt float64) {
	for i := range e.ducks {
		d, wanted, time := &e.ducks[i], 1.0, unduckTime
		if slices.ContainsFunc(e.voices, func(p playing) bool { return p.Group == d.under && !p.paused && p.Volume >= 0 }) {
			wanted, time = d.volume, duckTime
		}
		d.now = geom.Lerp(d.now, wanted, 1-math.Exp(-dt/time))
	}
}

func (e *engine) ducked(g Group) float64 {
	volume := 1.0
	for _, d := range e.ducks {
		if d.group == g {
			volume = min(volume, d.now)
		}
	}
	return volume
}
