package visual

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
)

// Particles goes beside an [Emitter], and gives its particles more than a start and an end.
type Particles struct {
	ecs.Presentation
	// Sizes and Colors are curves over a particle's life. They replace the emitter's own.
	Sizes    []SizeKey
	Colors   []ColorKey
	Flipbook Flipbook
	Bursts   []Burst
	Stretch  float64 // seconds: each is laid along its velocity, and lengthened by its travel in this time
	Soft     float64 // metres over which they fade in front of a surface, to hide where they cut it
}

// SizeKey is a particle's size in metres, At a fraction of its life. Keys are joined by straight lines.
type SizeKey struct{ At, Size float64 }

// ColorKey is a particle's colour, At a fraction of its life.
type ColorKey struct {
	At    float64
	Color assets.Color
}

// Flipbook divides a texture into frames, which run along its rows from the top left.
type Flipbook struct {
	Columns, Rows int
	Frames        int     // all of them if zero
	FPS           float64 // at which it loops; 0 plays it once over each particle's life
	Random        bool    // each starts at a random frame, and keeps it if FPS is 0
}

// Burst releases particles At some seconds after the emitter appears or its Take changes.
type Burst struct {
	At    float64
	Count int
	Every float64 // seconds between repeats; 0 is once
	Times int     // in all; 0 is for ever
}

// Validate refuses keys that are out of order, and amounts outside their range.
func (p *Particles) Validate() error {
	f := &p.Flipbook
	switch {
	case !keysInOrder(p.Sizes, SizeKey.at) || !keysInOrder(p.Colors, ColorKey.at):
		return errors.New(`the "at" of sizes and colors goes from 0 to 1, in rising order`)
	case p.Stretch < 0 || p.Soft < 0 || slices.ContainsFunc(p.Sizes, func(k SizeKey) bool { return k.Size < 0 }):
		return errors.New("sizes, stretch and soft cannot be negative")
	case min(f.Columns, f.Rows, f.Frames) < 0 || max(f.Columns, f.Rows) > 256 || f.FPS < 0 || f.Frames > max(f.Columns, 1)*max(f.Rows, 1):
		return errors.New("a flipbook has up to 256 columns and rows, no more frames than they hold, and an fps that is not negative")
	case slices.ContainsFunc(p.Bursts, func(b Burst) bool { return min(b.At, b.Every) < 0 || min(b.Count, b.Times) < 0 }):
		return errors.New("a burst's at, count, every and times cannot be negative")
	}
	return nil
}

var particlesType = store.TypeOf[Particles]()

func (k SizeKey) at() float64  { return k.At }
func (k ColorKey) at() float64 { return k.At }

func keysInOrder[K any](keys []K, at func(K) float64) bool {
	last := 0.0
	for _, k := range keys {
		if at(k) < last {
			return false
		}
		last = at(k)
	}
	return last <= 1
}

// between returns the keys on each side of a moment, and how far it is from one to the other.
func between[K any](keys []K, at func(K) float64, t float64) (from, to K, fraction float64) {
	from = keys[0]
	for _, k := range keys {
		if at(k) > t {
			if at(k) > at(from) {
				fraction = (t - at(from)) / (at(k) - at(from))
			}
			return from, k, fraction
		}
		from = k
	}
	return from, from, 0
}

// copyFrom keeps its own lists, since particles outlive the component. Nil stands for none.
func (p *Particles) copyFrom(from *Particles) {
	sizes, colors, bursts := p.Sizes[:0], p.Colors[:0], p.Bursts[:0]
	*p = Particles{}
	if from != nil {
		*p = *from
	}
	p.Sizes, p.Colors, p.Bursts = append(sizes, p.Sizes...), append(colors, p.Colors...), append(bursts, p.Bursts...)
}

// frame returns the frame of a particle with a random number from 0 to 1.
func (f *Flipbook) frame(age, through float64, random float32) int {
	frames := cmp.Or(max(f.Frames, 0), max(f.Columns, 1)*max(f.Rows, 1))
	at := float64(f.FPS * age)
	if f.Random {
		at += float64(float64(random) * float64(frames))
	} else if f.FPS == 0 {
		at = through * float64(frames)
	}
	return int(at) % frames
}

// countBy returns how many times the burst has gone off, at some age of its emitter.
func (b *Burst) countBy(age float64) float64 {
	switch {
	case age < b.At:
		return 0
	case !(b.Every > 0):
		return 1
	case b.Times > 0:
		return min(math.Floor((age-b.At)/b.Every)+1, float64(b.Times))
	}
	return math.Floor((age-b.At)/b.Every) + 1
}

// releaseBursts releases, each at its own moment, the bursts since the emitter's last age. It
// reports whether more are to come.
func (p *plume) releaseBursts(rand *geom.Rand, now float64, hidden bool) (more bool) {
	age := now - p.began
	for i := range p.style.Bursts {
		b := &p.style.Bursts[i]
		// After a long gap, only the latest can still be alive.
		first := max(b.countBy(p.age), b.countBy(age-2*cmp.Or(p.emitter.Lifetime, 1)))
		for n := first; n < b.countBy(age) && b.Count > 0 && !hidden && len(p.particles) < p.limit(); n++ {
			for range min(b.Count, p.limit()) {
				p.release(rand, p.at, min(p.began+b.At+float64(n*b.Every), now))
			}
		}
		more = more || b.countBy(math.MaxFloat32) > b.countBy(age)
	}
	p.age = age
	return more && !hidden
}
