package anim

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/systems/internal/rig"
)

// A mix says what an entity's pose is made of. Every kind of animator gives one, and the rest of the pipeline knows no other.
type mix struct {
	tracks []track
	layers []layer
}

// A track is one clip's part in a layer.
type track struct {
	clip *rig.Clip // nil leaves what is below
	name string
	take int // tells one start of the clip from another
	once bool
	// newest is true for what the animator is fading to, which alone sends events and hits.
	newest bool
	// The latest step went between these seconds, which keep counting in a loop.
	from, time float64
	weight     float64 // those of a layer add up to 1
}

// A layer lays its tracks over the layers before it.
type layer struct {
	first, end int // in tracks
	weight     float64
	mask       []rig.Weight // nil for all nodes
	additive   bool
}

func (m *mix) reset() { m.tracks, m.layers = m.tracks[:0], m.layers[:0] }

// open starts a layer.
func (m *mix) open(weight float64, mask []rig.Weight, additive bool) {
	if !(weight > 0) {
		weight = 0
	}
	m.layers = append(m.layers, layer{len(m.tracks), len(m.tracks), min(weight, 1), mask, additive})
}

// fadeIn adds tracks, whose weights add up to 1, as a share of the open layer. The first fills it.
func (m *mix) fadeIn(share float64, tracks ...track) {
	l := &m.layers[len(m.layers)-1]
	if l.first == l.end || !(share < 1) {
		share = 1
	}
	for i := l.first; i < l.end; i++ {
		m.tracks[i].weight *= 1 - share
		m.tracks[i].newest = false
	}
	for _, t := range tracks {
		t.weight, t.newest = t.weight*share, true
		m.tracks = append(m.tracks, t)
	}
	l.end = len(m.tracks)
}

// fadeInClip is fadeIn for one track, whose weight is its share.
func (m *mix) fadeInClip(t track) {
	share := t.weight
	t.weight = 1
	m.fadeIn(share, t)
}

// splitTime returns how many whole loops lie before a time, and the rest.
func splitTime(clip *rig.Clip, once bool, time float64) (loops, within float64) {
	if once || clip.Duration <= 0 {
		return 0, time
	}
	loops = math.Floor(time / clip.Duration)
	return loops, time - float64(loops*clip.Duration)
}

// animates reports whether any clip moves a node.
func (m *mix) animates(node int) bool {
	for _, l := range m.layers {
		for _, t := range m.tracks[l.first:l.end] {
			if t.clip != nil && (l.mask == nil || l.mask[node].Rotation > 0) {
				if cover := t.clip.Cover[node]; cover.Position+cover.Rotation+cover.Scale > 0 {
					return true
				}
			}
		}
	}
	return false
}

// mixer is one worker's scratch memory.
type mixer struct {
	below, sampled, laid rig.Pose
	tracks               assets.Posture
}

// evaluate writes the pose of a plan's nodes: now, or at the start of the latest step.
func (x *mixer) evaluate(out *rig.Pose, r *rig.Rig, m *mix, plan *rig.Plan, before bool) {
	r.Fit(out)
	r.Fit(&x.sampled)
	below := &r.Rest
	for _, l := range m.layers {
		if l.weight == 0 {
			continue
		}
		tracks := m.tracks[l.first:l.end]
		if below == out && len(tracks) > 1 {
			x.below.Set(out)
			below = &x.below
		}
		total := 0.0
		for i := range tracks {
			t := &tracks[i]
			if !(t.weight > 0) {
				continue
			}
			if total == 0 {
				x.lay(out, below, r, &l, t, plan, before)
			} else {
				x.lay(&x.laid, below, r, &l, t, plan, before)
				r.Blend(out, &x.laid, t.weight/(total+t.weight), nil, nil, plan)
			}
			total += t.weight
		}
		if total > 0 {
			below = out
		}
	}
	if below == &r.Rest {
		out.Set(below)
	}
}

// lay gives out the pose of one track over another, which may be out itself.
func (x *mixer) lay(out, below *rig.Pose, r *rig.Rig, l *layer, t *track, plan *rig.Plan, before bool) {
	time := t.time
	if before {
		time = t.from
	}
	if t.clip != nil {
		_, time = splitTime(t.clip, t.once, time)
	}
	if t.clip != nil && below == &r.Rest && l.weight == 1 && l.mask == nil && !l.additive {
		r.Fit(out)
		t.clip.Sample(out, time, plan, &x.tracks)
		return
	}
	if out != below {
		out.Set(below)
	}
	if t.clip == nil {
		return
	}
	t.clip.Sample(&x.sampled, time, plan, &x.tracks)
	if l.additive {
		r.Add(out, &x.sampled, t.clip, l.weight, l.mask, plan)
	} else {
		r.Blend(out, &x.sampled, l.weight, t.clip.Cover, l.mask, plan)
	}
}
