package topple

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

var (
	falling, rising = geom.V(0, -rules.Gravity, 0), geom.V(0, 3, 0)
	dust            = assets.Hex(0xfff4e0).WithAlpha(0.55)
)

// bursts holds the particles for each cue.
var bursts = [rules.CueKinds][]systems.Emitter{
	rules.Jumped:    {{Burst: 8, Lifetime: 0.4, Spread: 2, Drag: 4, Size: 0.3, EndSize: 0.6, Color: dust}},
	rules.Knocked:   {{Burst: 4, Lifetime: 0.5, Spread: 2, Drag: 4, Size: 0.3, EndSize: 0.9, Vary: 0.5, Color: dust}},
	rules.Shattered: {{Burst: 70, Radius: 0.9, Spread: 4, Gravity: falling, Size: 0.16, EndSize: 0.1, Vary: 0.6, Color: assets.RGB(1.2, 2, 2.4)}},
	rules.Exploded: {
		{Burst: 16, Lifetime: 1.6, Radius: 1, Spread: 7, Drag: 3, Gravity: rising, Size: 0.3, EndSize: 3.5, Vary: 0.5, Color: assets.Hex(0x504844).WithAlpha(0.5)},
		{Burst: 60, Lifetime: 0.7, Radius: 0.5, Spread: 14, Drag: 4, Size: 1.5, EndSize: 1, Vary: 0.6, Color: assets.RGB(1.5, 0.9, 0.04), EndColor: assets.RGB(1, 0.03, 0).WithAlpha(0)},
		{Burst: 70, Lifetime: 1.1, Spread: 15, Drag: 1, Gravity: falling, Size: 0.18, EndSize: 0.05, Color: assets.RGB(9, 5, 1), Additive: true},
	},
	rules.Splashed:  {{Burst: 24, Radius: 0.6, Velocity: geom.V(0, 7, 0), Spread: 2.5, Gravity: falling, Size: 0.4, EndSize: 0.7, Vary: 0.5}},
	rules.Collected: {{Burst: 24, Lifetime: 0.6, Spread: 4, Drag: 3, Gravity: rising, Size: 0.22, EndSize: 0.02, Color: assets.RGB(5, 3.5, 0.6), Additive: true}},
	rules.Toppled:   {{Burst: 140, Lifetime: 1.5, Velocity: geom.V(0, 8, 0), Spread: 8, Drag: 1.5, Gravity: falling.Scale(0.4), Size: 0.3, EndSize: 0.04, Vary: 0.5, Color: assets.RGB(0.1, 1.3, 2), Additive: true}},
}

// maxBursts bounds the emitters of one frame.
const maxBursts = 24

// effects holds the emitters of the last frame, whose particles outlive them.
type effects struct{ spent []ecs.Entity }

func (f *effects) burst(w *ecs.World) {
	for _, e := range f.spent {
		w.Despawn(e)
	}
	f.spent = f.spent[:0]
	for cue := range ecs.Events[rules.Cue](w) {
		if cue.Kind == rules.Knocked && (cue.Strength < 0.3 || len(f.spent) >= maxBursts/2) {
			continue
		}
		for _, emitter := range bursts[cue.Kind] {
			if len(f.spent) < maxBursts {
				f.spent = append(f.spent, w.SpawnVisual(systems.AtPoint(cue.At), emitter))
			}
		}
	}
}
