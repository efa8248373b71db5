package rig

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"unsafe"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems/internal/rig/layout"
)

// Clip is an animation as rows of keys. Every node has a key in each row, so one search finds them all.
type Clip struct {
	*assets.Clip
	// Cover has 1 for each part of a node that the clip animates.
	Cover []Weight

	rig    *Rig
	first  Pose
	times  []float64 // of the rows, rising; a step has two rows at one time. Nil if the rows would be too large
	joints []Joint
	morphs []float32
}

type clipKey struct {
	source        *assets.Model
	name, renames string
}

// Clip returns the model's clip of a name, or nil. It compiles and caches.
func (r *Rig) Clip(name string) *Clip {
	c := r.own[name]
	if c == nil {
		if c = r.ClipFrom(r.Model, name, nil); c != nil {
			r.own[name] = c
		}
	}
	return c
}

// ClipFrom is Clip for another model's clip, which it retargets. Renames maps that model's bones to this one's.
func (r *Rig) ClipFrom(source *assets.Model, name string, renames map[string]string) *Clip {
	key := clipKey{source: source, name: name}
	if len(renames) > 0 {
		key.renames = fmt.Sprint(renames) // which sorts the keys
	}
	c := r.clips[key]
	if c != nil || name == "" {
		return c
	}
	i := source.FindClip(name)
	if i < 0 {
		return nil
	}
	clip := &source.Clips[i]
	if source != r.Model {
		clip = retarget(r.Model, source, clip, renames)
	}
	r.clips[key] = r.compile(clip)
	return r.clips[key]
}

const (
	// maxTurn is the most radians between two rows. Up to it a straight blend is within 0.004° of the arc.
	maxTurn = 0.25
	// curveRate is the rows in a second of a cubic spline.
	curveRate = 120
	// maxRowBytes bounds a compiled clip. A larger one, such as a long film of many nodes, is sampled from its tracks.
	maxRowBytes = 32 << 20
)

// rowTimes returns every key's time, and more where a straight blend would stray. It gives up past a limit.
func rowTimes(c *assets.Clip, limit int) (times []float64, steps map[float64]bool) {
	seen, steps := map[float64]bool{}, map[float64]bool{}
	for i := range c.Tracks {
		t := &c.Tracks[i]
		for k := 0; k < len(t.Times) && len(seen) <= limit; k++ {
			at := float64(t.Times[k])
			seen[at] = true
			if k == 0 {
				continue
			}
			if t.Interpolation == assets.Step {
				steps[at] = true
				continue
			}
			from := float64(t.Times[k-1])
			parts := min(partsOfSpan(t, k), limit)
			for part := 1; part < parts; part++ {
				seen[geom.Lerp(from, at, float64(part)/float64(parts))] = true
			}
		}
	}
	if len(seen)+len(steps) > limit {
		return nil, nil
	}
	return slices.Sorted(maps.Keys(seen)), steps
}

// partsOfSpan is a power of two, so that tracks with the same keys ask for the same rows.
func partsOfSpan(t *assets.Track, k int) int {
	wanted := 1.0
	switch {
	case t.Interpolation == assets.CubicSpline:
		wanted = max(float64(t.Times[k]-t.Times[k-1])*curveRate, 4)
	case t.Property == assets.Rotation:
		key := func(v []float32) geom.Quat {
			return geom.Quat{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2]), W: float64(v[3])}.Normalize()
		}
		wanted = 2 * geom.Acos(min(math.Abs(key(t.Values[4*k-4:]).Dot(key(t.Values[4*k:]))), 1)) / maxTurn
	}
	parts := 1
	for float64(parts) < wanted && parts < 1<<20 {
		parts *= 2
	}
	return parts
}

func (r *Rig) compile(source *assets.Clip) *Clip {
	c := &Clip{Clip: source, rig: r, Cover: make([]Weight, len(r.whole))}
	for _, t := range source.Tracks {
		cover := &c.Cover[t.Node]
		*[...]*float32{&cover.Position, &cover.Rotation, &cover.Scale, &cover.Morphs}[t.Property] = 1
	}
	var scratch assets.Posture
	r.Fit(&c.first)
	c.sampleTracks(&c.first, 0, &scratch)
	rowBytes := len(r.Rest.Joints)*int(unsafe.Sizeof(Joint{})) + 4*len(r.Rest.Morphs)
	times, steps := rowTimes(source, maxRowBytes/max(rowBytes, 1))
	var row Pose
	r.Fit(&row)
	for _, at := range times {
		if steps[at] {
			c.sampleTracks(&row, math.Nextafter(at, math.Inf(-1)), &scratch)
			c.addRow(at, &row)
		}
		c.sampleTracks(&row, at, &scratch)
		c.addRow(at, &row)
	}
	return c
}

// addRow keeps each rotation on the side of the one before, so that sampling need not look.
func (c *Clip) addRow(at float64, row *Pose) {
	if len(c.times) > 0 {
		for i, before := range c.joints[len(c.joints)-len(row.Joints):] {
			if q := &row.Joints[i].Rotation; TransformOf(&before).Rotation.Dot(TransformOf(&row.Joints[i]).Rotation) < 0 {
				*q = [4]float32{-q[0], -q[1], -q[2], -q[3]}
			}
		}
	}
	c.times, c.joints, c.morphs = append(c.times, at), append(c.joints, row.Joints...), append(c.morphs, row.Morphs...)
}

func (c *Clip) sampleTracks(p *Pose, time float64, scratch *assets.Posture) {
	c.rig.Model.Rest(scratch)
	c.Clip.Sample(scratch, time, 1, nil)
	for i := range p.Joints {
		p.Joints[i] = JointOf(scratch.Local[i])
		copy(c.rig.Morphs(p, i), scratch.Weights[i])
	}
}

// Sample writes the clip's pose at a time into one that fits the rig. What the clip does not animate is at rest.
func (c *Clip) Sample(p *Pose, time float64, plan *Plan, scratch *assets.Posture) {
	if c.times == nil {
		c.sampleTracks(p, time, scratch)
		return
	}
	to := sort.Search(len(c.times), func(i int) bool { return c.times[i] > time })
	from, fraction := max(to-1, 0), float32(0)
	if to == 0 || to == len(c.times) {
		to = from
	} else {
		fraction = float32((time - c.times[from]) / (c.times[to] - c.times[from]))
	}
	if n := len(c.Cover); plan.count > 0 {
		sample(&layout.Args{Fraction: fraction, A: c.joints[from*n:], B: c.joints[to*n:], Out: p.Joints[:n]}, plan.nodes, nil, plan.count)
	}
	for i := range p.Morphs {
		a, b := c.morphs[from*len(p.Morphs)+i], c.morphs[to*len(p.Morphs)+i]
		p.Morphs[i] = a + float32(fraction*(b-a))
	}
}
