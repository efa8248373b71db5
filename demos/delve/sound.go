package delve

import (
	"errors"

	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/demos/delve/rules"
	"github.com/takt3d/takt/ecs"
)

// sounds holds the sound of each cue. One with no Near comes from nowhere in particular.
var sounds = [rules.CueKinds]audio.Sound{
	rules.Swung:     {Path: "swing.wav", Near: 8},
	rules.Rolled:    {Path: "roll.wav", Near: 8},
	rules.Shot:      {Path: "shot.wav", Near: 8},
	rules.Missed:    {Path: "thunk.wav", Near: 6},
	rules.Warned:    {Path: "warn.wav", Near: 6},
	rules.Slammed:   {Path: "slam.wav", Near: 14},
	rules.Roared:    {Path: "roar.wav", Near: 20},
	rules.Wounded:   {Path: "hit.wav", Near: 9},
	rules.Fell:      {Path: "fall.wav", Near: 8},
	rules.Broke:     {Path: "break.wav", Near: 9},
	rules.Sprang:    {Path: "spikes.wav", Near: 3, Muffle: true},
	rules.Opened:    {Path: "gate.wav", Near: 10},
	rules.Collected: {Path: "pickup.wav", Volume: 0.6},
	rules.Healed:    {Path: "heal.wav"},
	rules.Descended: {Path: "descend.wav"},
	rules.Triumphed: {Path: "victory.wav"},
	rules.Perished:  {Path: "defeat.wav"},
}

// maxAlike bounds the sounds of one kind that a frame starts.
const maxAlike = 2

func loadSounds(w *ecs.World) (err error) {
	for _, sound := range sounds {
		err = errors.Join(err, audio.Load(w, sound.Path))
	}
	return err
}

func playSounds(w *ecs.World) {
	if king, _ := boss(w); king != nil {
		audio.PlayMusic(w, "battle.wav", 1)
	} else {
		audio.PlayMusic(w, "dungeon.wav", 3)
	}
	var started [rules.CueKinds]int
	for cue := range ecs.Events[rules.Cue](w) {
		started[cue.Kind]++
		switch sound := sounds[cue.Kind]; {
		case started[cue.Kind] > maxAlike:
		case sound.Near == 0:
			audio.Play(w, sound)
		default:
			sound.Pitch = w.Rand().Range(0.85, 1.2)
			audio.PlayAt(w, sound, cue.At)
		}
	}
}
