package instances

import "github.com/takt3d/takt/geom"

// Effect is one instance's flash, glow, fade and outline as the shaders read it: three texels.
type Effect struct {
	Flash        [3]float32
	FlashShare   float32
	Glow         [3]float32
	Fade         float32 // negative if its shadow stays
	Outline      [3]float32
	OutlineWidth float32 // negative if it shows through walls
}

// shades reports whether the effect changes the instance's own pixels.
func (e *Effect) shades() bool { return e.FlashShare != 0 || e.Glow != [3]float32{} || e.Fade != 0 }

// SetEffect changes an instance's effect, which starts as zero.
func (t *Table) SetEffect(slot uint32, e Effect) {
	c, bit := t.liveChunk(slot)
	if len(t.effects) == 0 && e == (Effect{}) {
		return
	}
	old := &t.Effects()[slot]
	if *old == e {
		return
	}
	count := func(is, was bool) int {
		switch {
		case is && !was:
			return 1
		case was && !is:
			return -1
		}
		return 0
	}
	c.batch.shaded += count(e.shades(), old.shades())
	t.outlined += count(e.OutlineWidth != 0, old.OutlineWidth != 0)
	c.outlined &^= bit
	if e.OutlineWidth != 0 {
		c.outlined |= bit
	}
	t.effectRevision++
	*old, t.effectChanged[slot/ChunkSize] = e, t.effectRevision
}

// Effects returns every slot's effect.
func (t *Table) Effects() []Effect {
	if missing := len(t.records) - len(t.effects); missing > 0 {
		t.effects = append(t.effects, make([]Effect, missing)...)
		t.effectRevision++
		for len(t.effectChanged) < len(t.chunks) {
			t.effectChanged = append(t.effectChanged, t.effectRevision)
		}
	}
	return t.effects
}

// EffectRevision rises with each change to Effects. It is 0 until the first.
func (t *Table) EffectRevision() uint64 { return t.effectRevision }

// EffectsChanged reports whether a chunk's effects have changed since a revision.
func (t *Table) EffectsChanged(chunk int, since uint64) bool { return t.effectChanged[chunk] > since }

// HasOutlines reports whether any instance is outlined.
func (t *Table) HasOutlines() bool { return t.outlined > 0 }

// HasEffects reports whether any of the batch's instances flashes, glows or fades.
func (b *Batch) HasEffects() bool { return b.shaded > 0 }

// Sphere returns a sphere around an instance, as of the last Refresh.
func (t *Table) Sphere(slot uint32) (centre geom.Vec3, radius float64) {
	s := &t.spheres[slot]
	return widen([3]float32{s.x, s.y, s.z}), float64(s.radius)
}
