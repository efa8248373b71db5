package delve

import (
	"strconv"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

var (
	falling, rising = geom.V(0, -12, 0), geom.V(0, 3, 0)
	dust            = assets.Hex(0x8a8496).WithAlpha(0.35)
	spark           = assets.RGB(7, 3.5, 1)
)

// bursts holds the particles of each cue, and how high above it they start.
var bursts = [rules.CueKinds]struct {
	height float64
	systems.Emitter
}{
	rules.Rolled:    {0.2, systems.Emitter{Burst: 8, Lifetime: 0.5, Spread: 1.5, Drag: 3, Size: 0.4, EndSize: 0.9, Color: dust}},
	rules.Missed:    {0, systems.Emitter{Burst: 10, Lifetime: 0.3, Spread: 4, Gravity: falling, Size: 0.1, EndSize: 0.02, Color: spark, Additive: true}},
	rules.Slammed:   {0.3, systems.Emitter{Burst: 36, Lifetime: 0.8, Radius: 1, Spread: 6, Drag: 4, Size: 0.6, EndSize: 1.6, Vary: 0.5, Color: dust}},
	rules.Roared:    {2.5, systems.Emitter{Burst: 120, Lifetime: 1, Spread: 10, Drag: 2, Gravity: rising, Size: 0.25, EndSize: 0.03, Color: assets.RGB(6, 1.2, 0.2), Additive: true}},
	rules.Wounded:   {1, systems.Emitter{Burst: 20, Lifetime: 0.4, Spread: 6, Gravity: falling, Size: 0.13, EndSize: 0.02, Vary: 0.5, Color: spark, Additive: true}},
	rules.Broke:     {0.5, systems.Emitter{Burst: 12, Lifetime: 0.7, Radius: 0.3, Spread: 2, Drag: 3, Size: 0.5, EndSize: 1.1, Color: dust}},
	rules.Opened:    {0.2, systems.Emitter{Burst: 24, Lifetime: 1.2, Radius: 1.2, Spread: 1, Drag: 1, Size: 0.5, EndSize: 1.3, Color: dust}},
	rules.Collected: {0.7, systems.Emitter{Burst: 16, Lifetime: 0.5, Spread: 2.5, Drag: 3, Gravity: rising, Size: 0.14, EndSize: 0.02, Color: assets.RGB(5, 3.5, 0.6), Additive: true}},
	rules.Healed:    {0.6, systems.Emitter{Burst: 40, Lifetime: 0.9, Radius: 0.6, Gravity: rising, Size: 0.16, EndSize: 0.03, Vary: 0.5, Color: assets.RGB(0.6, 4, 1.2), Additive: true}},
}

// showCues makes what happens in ticks seen.
func (g *game) showCues(w *ecs.World) {
	for cue := range ecs.Events[rules.Cue](w) {
		if burst := bursts[cue.Kind]; burst.Burst > 0 {
			w.SpawnVisual(systems.AtPoint(cue.At.Add(geom.V(0, burst.height, 0))), burst.Emitter, systems.Lifetime{Seconds: 0.2})
		}
		isHero := w.Alive(cue.Who) && ecs.Has[rules.Hero](w, cue.Who)
		switch cue.Kind {
		case rules.Warned:
			g.warn(w, cue)
		case rules.Wounded:
			if isHero {
				flash(w, cue.Who, assets.RGB(3, 0.1, 0.1), 0.3)
				number(w, cue, blood)
				g.view.shake(w, cue.At, 0.5, 1)
			} else {
				flash(w, cue.Who, assets.RGB(1.2, 1.1, 1).WithAlpha(0.6), 0.15)
				number(w, cue, parchment)
				g.view.shake(w, cue.At, 0.2, 6)
			}
		case rules.Healed:
			number(w, cue, assets.Hex(0x6cf08a))
		case rules.Fell:
			mark(w, cue.At, 2, systems.Decal{Image: g.pictures.stain, Color: assets.Hex(0x3a0c14).WithAlpha(0.85), Gloss: 0.7, Seconds: 25})
		case rules.Slammed:
			mark(w, cue.At, 4, systems.Decal{Image: g.pictures.cracks, Color: assets.Black, Seconds: 12})
			g.view.shake(w, cue.At, 0.7, 12)
		case rules.Roared:
			g.view.shake(w, cue.At, 0.7, 25)
		default:
		}
	}
}

// warn shows where a foe's attack is about to land.
func (g *game) warn(w *ecs.World, cue rules.Cue) {
	foe, _, t, alive := rules.Foes.Get(w, cue.Who)
	if !alive {
		return
	}
	move, seconds := foe.Move(), rules.Lands/rules.Breeds[foe.Kind].Tempo
	danger := systems.Decal{Image: g.pictures.ring, Color: assets.RGB(0.3, 0.01, 0), Glow: assets.RGB(1.1, 0.07, 0.01), Order: 1}
	place := *t
	switch {
	case move.Radius > 0:
		place.Position, danger.Size = t.Position.AddScaled(t.Forward(), move.Ahead), geom.V(2*move.Radius, 1, 2*move.Radius)
	case move.Shots == 1:
		place.Position, danger.Size, danger.Image = t.Position.AddScaled(t.Forward(), 5), geom.V(0.12, 5, 10), nil
	default:
		danger.Size = geom.V(1.2*move.Blade+1, 1, 1.2*move.Blade+1)
	}
	w.SpawnVisual(place, danger, systems.Lifetime{Seconds: seconds})
	flash(w, cue.Who, assets.RGB(1.2, 0.3, 0.03).WithAlpha(0.3), seconds)
}

func flash(w *ecs.World, e ecs.Entity, color assets.Color, seconds float64) {
	if w.Alive(e) {
		ecs.Set(w, e, systems.Flash{Color: color, Seconds: seconds})
	}
}

func number(w *ecs.World, cue rules.Cue, color assets.Color) {
	at := cue.At.Add(geom.V(w.Rand().Range(-0.5, 0.5), w.Rand().Range(1.7, 2.2), w.Rand().Range(-0.5, 0.5)))
	w.SpawnVisual(systems.AtPoint(at), systems.Label{Text: strconv.Itoa(cue.Amount), Color: color, Size: 22, Bold: true, Seconds: 0.8, Rise: 1}, systems.Lifetime{Seconds: 0.8})
}

// mark leaves a decal on the floor, turned at random.
func mark(w *ecs.World, at geom.Vec3, width float64, decal systems.Decal) {
	decal.Size = geom.V(width, 0.6, width)
	w.SpawnVisual(systems.AtPoint(at).Rotated(geom.V(0, 1, 0), w.Rand().Range(0, 6)), decal, systems.Lifetime{Seconds: decal.Seconds})
}
