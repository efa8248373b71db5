package audio_test

import (
	"maps"
	"math"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// level is that of the left side between two times, against the tone's.
func (h heard) level(from, to float64) float64 {
	var power float64
	for _, f := range h[int(from*rate):int(to*rate)] {
		power += f[0] * f[0]
	}
	return math.Sqrt(power/((to-from)*rate)) / toneLevel
}

func spawnScene(t *testing.T, w *ecs.World, entities string) {
	root := maps.Clone(files)
	root["s.json"] = &fstest.MapFile{Data: []byte(`{"version": 1, "entities": [` + entities + `]}`)}
	s, err := scene.Read(root, "s.json")
	if err != nil {
		t.Fatal(err)
	}
	s.Spawn(w)
}

func TestASoundEchoesOnlyWhileTheEarsAreInAZone(t *testing.T) {
	for x, echoes := range map[string]bool{"0": true, "30": false} {
		h, _ := listen(t, "60", once(func(w *ecs.World) {
			spawnScene(t, w, `{"audio.source": "a.wav"}, {"transform": {"position": [`+x+`, 0, 0]}, "audio.reverbZone": {"size": [10, 10, 10], "seconds": 3}}`)
		}))
		if during, after := h.level(0.1, 0.4), h.level(0.6, 0.9); during < 0.3 || after > 0.02 != echoes || !echoes && after > 0 {
			t.Errorf("with the zone at %s the level is %.3f, and after the sound %.3f", x, during, after)
		}
	}
}

func TestAWallMufflesTheSoundsThatAskForIt(t *testing.T) {
	for muffle, want := range map[string]float64{"true": 0.25, "false": math.Sqrt2 / 2} {
		h, _ := listen(t, "90", func(w *ecs.World, frame uint64) {
			switch frame {
			case 0:
				spawnScene(t, w, `{"transform": {"position": [0, 0, -4]}, "collider": {"sphere": 1}, "audio.source": {"path": "long.wav", "muffle": `+muffle+`}}`)
			case 30:
				w.Spawn(systems.At(0, 0, -2), systems.Box(9, 9, 0.2))
			}
		})
		if open, hidden := h.level(0.1, 0.4), h.level(1.2, 1.5); math.Abs(open-math.Sqrt2/2) > 0.02 || math.Abs(hidden-want) > 0.08 {
			t.Errorf("muffle %s: the level goes from %.3f to %.3f", muffle, open, hidden)
		}
	}
}

func TestMusicDucksUnderSpeechAndComesBack(t *testing.T) {
	h, _ := listen(t, "210", func(w *ecs.World, frame uint64) {
		switch frame {
		case 0:
			audio.Duck(w, audio.Music, "speech", 0.25)
			audio.SetVolume(w, "speech", 0)
			audio.PlayMusic(w, "long.wav", 0)
		case 30:
			audio.Play(w, audio.Sound{Path: "a.wav", Group: "speech"})
		}
	})
	h.expect(t, "before", 0.1, 0.5, 1, 1, 880)
	h.expect(t, "under", 0.75, 1, 0.25, 0.25, 880)
	h.expect(t, "after", 3, 3.5, 1, 1, 880)
}
