package assets

import (
	"math"
	"sort"

	"github.com/takt3d/takt/geom"
)

// Property is what a track animates.
type Property uint8

// The properties.
const (
	Translation Property = iota
	Rotation
	Scale
	MorphWeights
)

// Interpolation says how a track moves between keys.
type Interpolation uint8

// The interpolations of glTF.
const (
	Linear Interpolation = iota // along the shortest arc, for rotations
	Step
	CubicSpline // each key holds an in-tangent, a value and an out-tangent
)

// Clip is one animation. Sampling gives the same bits on every CPU.
type Clip struct {
	Name     string
	Duration float64 // seconds
	Tracks   []Track
}

// Track animates one property of one node. It has at least one key.
type Track struct {
	Node          int
	Property      Property
	Interpolation Interpolation
	Times         []float32 // seconds, rising
	Values        []float32
}

// Sample moves p towards the clip's pose at the given time, by weight: 1 replaces what the clip
// animates, 0 changes nothing. If mask is not nil only the nodes for which it is true move.
// Before the first key and after the last, tracks hold still.
func (c *Clip) Sample(p *Posture, time, weight float64, mask []bool) {
	if !(weight > 0) {
		return
	}
	weight = min(weight, 1)
	for i := range c.Tracks {
		t := &c.Tracks[i]
		if mask != nil && !mask[t.Node] {
			continue
		}
		if t.Property != MorphWeights {
			t.apply(&p.Local[t.Node], time, weight)
			continue
		}
		at, weights := t.locate(time), p.Weights[t.Node]
		for k := range min(len(weights), at.width) {
			weights[k] = lerp32(weights[k], float32(t.component(at, k)), float32(weight))
		}
	}
}

// SampleNode returns rest with whatever the clip animates of one node at the given time.
func (c *Clip) SampleNode(node int, rest Transform, time float64) Transform {
	for i := range c.Tracks {
		if t := &c.Tracks[i]; t.Node == node && t.Property != MorphWeights {
			t.apply(&rest, time, 1)
		}
	}
	return rest
}

func (t *Track) apply(to *Transform, time, weight float64) {
	at := t.locate(time)
	if t.Property == Rotation {
		q := t.rotation(at)
		if weight < 1 {
			q = slerp(to.Rotation, q, weight)
		}
		to.Rotation = q
		return
	}
	v, field := geom.Vec3{X: t.component(at, 0), Y: t.component(at, 1), Z: t.component(at, 2)}, &to.Position
	if t.Property == Scale {
		field = &to.Scale
	}
	if weight < 1 {
		v = field.Add(v.Sub(*field).Scale(weight))
	}
	*field = v
}

// keySpan is a place between two keys, which are the same key at either end of a track.
type keySpan struct {
	from, to, width  int
	fraction, length float64
}

func (t *Track) locate(time float64) keySpan {
	n := len(t.Times)
	at := keySpan{width: len(t.Values) / n}
	if t.Interpolation == CubicSpline {
		at.width /= 3
	}
	next := sort.Search(n, func(i int) bool { return float64(t.Times[i]) > time })
	at.from = max(next-1, 0)
	at.to = at.from
	if next > 0 && next < n && t.Interpolation != Step {
		at.to, at.length = next, float64(t.Times[next])-float64(t.Times[at.from])
		at.fraction = (time - float64(t.Times[at.from])) / at.length
	}
	return at
}

func (t *Track) component(at keySpan, k int) float64 {
	s := at.fraction
	if t.Interpolation != CubicSpline {
		a, b := float64(t.Values[at.from*at.width+k]), float64(t.Values[at.to*at.width+k])
		return a + float64((b-a)*s)
	}
	value := func(key, part int) float64 { return float64(t.Values[(3*key+part)*at.width+k]) }
	a, b := value(at.from, 1), value(at.to, 1)
	out, in := float64(value(at.from, 2)*at.length), float64(value(at.to, 0)*at.length)
	// The Hermite cubic, by Horner's rule.
	rise := b - a
	cubic := out + in - rise - rise
	square := rise - out - cubic
	return a + float64(s*(out+float64(s*(square+float64(s*cubic)))))
}

func (t *Track) rotation(at keySpan) geom.Quat {
	read := func(at keySpan) geom.Quat {
		return unitQuat(geom.Quat{X: t.component(at, 0), Y: t.component(at, 1), Z: t.component(at, 2), W: t.component(at, 3)})
	}
	if t.Interpolation == CubicSpline || at.from == at.to {
		return read(at)
	}
	return slerp(read(keySpan{from: at.from, to: at.from, width: 4}), read(keySpan{from: at.to, to: at.to, width: 4}), at.fraction)
}

// slerp turns at a steady rate along the shortest arc.
func slerp(a, b geom.Quat, s float64) geom.Quat {
	cos := float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) + float64(a.W*b.W)
	ka, kb := 1-s, s
	// Keys are mostly close together, where a straight line is within 1e-6 rad.
	if math.Abs(cos) < 0.9999 {
		angle := geom.Acos(math.Abs(cos))
		ka, kb = geom.Sin(float64(ka*angle)), geom.Sin(float64(kb*angle))
	}
	if cos < 0 {
		kb = -kb
	}
	mix := func(x, y float64) float64 { return float64(x*ka) + float64(y*kb) }
	return unitQuat(geom.Quat{X: mix(a.X, b.X), Y: mix(a.Y, b.Y), Z: mix(a.Z, b.Z), W: mix(a.W, b.W)})
}
