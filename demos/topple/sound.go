package topple

import (
	"math"

	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/systems"
)

// sounds holds the sound of each cue. One with no Near comes from nowhere in particular.
var sounds = [rules.CueKinds]audio.Sound{
	rules.Threw:     {Path: "throw.wav", Near: 6},
	rules.Jumped:    {Path: "jump.wav", Near: 4},
	rules.Knocked:   {Path: "knock.wav", Near: 12},
	rules.Shattered: {Path: "glass.wav", Near: 12},
	rules.Exploded:  {Path: "boom.wav", Near: 20},
	rules.Splashed:  {Path: "splash.wav", Near: 10},
	rules.Collected: {Path: "pickup.wav", Near: 6},
	rules.Toppled:   {Path: "gem.wav", Near: 20},
	rules.Cleared:   {Path: "win.wav"},
	rules.TimedOut:  {Path: "lose.wav"},
}

// maxAlike bounds the sounds of one kind that a frame starts.
const maxAlike = 2

func (g *game) loadSounds(w *ecs.World) {
	for _, sound := range sounds {
		g.app.Fail(audio.Load(w, sound.Path))
	}
	g.app.Fail(audio.Load(w, "motor.wav"))
}

func (g *game) playSounds(w *ecs.World) {
	audio.PlayMusic(w, "music.wav", 1)
	var started [rules.CueKinds]int
	for cue := range ecs.Events[rules.Cue](w) {
		started[cue.Kind]++
		if started[cue.Kind] > maxAlike {
			continue
		}
		sound := sounds[cue.Kind]
		sound.Volume = cue.Strength
		if cue.Kind <= rules.Splashed { // Noises vary, and jingles stay in tune.
			sound.Pitch = w.Rand().Range(0.8, 1.25)
		}
		if sound.Near == 0 {
			audio.Play(w, sound)
		} else {
			audio.PlayAt(w, sound, cue.At)
		}
	}
	rules.Carts.Each(w, func(e ecs.Entity, cart *rules.Cart, _ *systems.Transform) {
		pitch := 0.9 + math.Abs(ecs.Get[systems.Vehicle](w, e).State.Speed)/9
		ecs.Set(w.Defer(), e, audio.Source{
			Sound:  audio.Sound{Path: "motor.wav", Loop: true, Volume: 0.5, Pitch: pitch, Near: 8},
			Paused: !w.Alive(cart.Driver) || ecs.Resource[ecs.Clock](w).Paused(),
		})
	})
}
