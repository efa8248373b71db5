package audio

import (
	"cmp"

	"github.com/takt3d/takt/audio/internal/mixer"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
)

// Group is a set of sounds that share a volume. Any string will do.
type Group string

// The usual groups.
const (
	// Effects is the group of a sound that names none.
	Effects Group = ""
	Music   Group = "music"
	// Master scales every other group.
	Master Group = "master"
)

// Sound says what to play, and how. Only Path is needed.
type Sound struct {
	// Path is in the asset root. A file over ten seconds long is streamed.
	Path   string  `scene:"path,short"`
	Volume float64 // 1 if zero, and silent if negative
	Pitch  float64 // 2 is an octave up and twice as fast; 1 if zero
	Loop   bool
	Group  Group
	// Near is the metres within which a sound at a place is at full volume, 5 if zero.
	// Beyond it, twice as far is half as loud, until it fades out at 40 times Near.
	Near float64
	// LoopStart and LoopEnd are the seconds that a Loop repeats between, after playing from the start.
	// An end of 0 is the file's. If both are 0, the file's own loop points count, if it has any.
	LoopStart, LoopEnd float64
	// Muffle makes a sound at a place dull and quiet while a static or kinematic collider hides it from the ears.
	Muffle bool
}

// Source is a component that plays a sound from where its entity is drawn. Change
// its fields at any time. Another Path starts that sound, and removing it stops it.
// Once it has had a Volume, zero is silent, so a fade may end there.
type Source struct {
	ecs.Presentation
	Sound
	Paused bool
}

// Listener is a component that puts the ears at its entity. Without one they are
// at the cameras. With several, as on a split screen, a sound is heard by the nearest.
type Listener struct{ ecs.Presentation }

// Voice is a sound that is playing. The zero value is one that has ended.
type Voice struct {
	engine *engine
	id     mixer.ID
}

// Play plays a sound that comes from nowhere in particular, such as a click in a menu.
// A file that has not been loaded is decoded in the background, and starts some frames late: see [Load].
// One that cannot be played is a warning, once.
func Play(w *ecs.World, s Sound) Voice { return engineOf(w).play(playing{Sound: s}) }

// PlayAt plays a sound at a place in the world.
func PlayAt(w *ecs.World, s Sound, at geom.Vec3) Voice {
	return engineOf(w).play(playing{Sound: s, placed: true, motion: motion{position: at}})
}

// Playing reports whether the sound has yet to end.
func (v Voice) Playing() bool { return v.engine != nil && v.engine.find(v.id) != nil }

// Stop ends the sound.
func (v Voice) Stop() {
	if v.engine != nil {
		v.engine.mixer.Stop(v.id)
	}
}

// PlayMusic loops a file in the [Music] group, fading from what was playing over
// some seconds. The same path again changes nothing, and "" fades to silence.
func PlayMusic(w *ecs.World, path string, fadeSeconds float64) {
	e := engineOf(w)
	if path == e.musicPath {
		return
	}
	rate := 1 / max(fadeSeconds, 1e-3)
	if old := e.find(e.music); old != nil {
		old.fading = -rate
	}
	e.musicPath, e.music = path, 0
	if path != "" {
		e.music = e.play(playing{Sound: Sound{Path: path, Loop: true, Group: Music}, faded: 1, fading: rate}).id
	}
}

// SetVolume sets a group's volume: 0 is silent, and 1 is where it starts.
func SetVolume(w *ecs.World, g Group, volume float64) { engineOf(w).volumes[g] = volume }

// Volume returns a group's volume.
func Volume(w *ecs.World, g Group) float64 { return engineOf(w).volume(g) }

// Load decodes files now, so that their first play costs nothing, and returns the
// first that cannot be played. It checks them even headless.
func Load(w *ecs.World, paths ...string) (err error) {
	for _, path := range paths {
		_, failure := engineOf(w).clip(path)
		err = cmp.Or(err, failure)
	}
	return err
}
