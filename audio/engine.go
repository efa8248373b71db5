package audio

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/audio/internal/mixer"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// engine joins a world to a mixer.
type engine struct {
	world   *ecs.World
	mixer   mixer.Mixer
	on      bool // sounds are mixed, for a device or a file
	live    bool // a device plays them, so no frame waits for a file
	volumes map[Group]float64
	sought  map[string]bool // the files that a silent game has looked for; nil in a ghost
	voices  []playing
	ears    []ear
	ducks   []ducking
	echo    mixer.Room
	zones   []nearZone // scratch

	sources   map[ecs.Entity]*attached
	frame     uint64
	seconds   float64 // of frames so far
	music     mixer.ID
	musicPath string
}

type playing struct {
	Sound
	motion
	id             mixer.ID
	source         ecs.Entity
	loading        *assets.Handle[mixer.Clip] // until the voice has its clip
	placed, paused bool
	muffled        float64 // from 0 to 1
	faded, fading  float64 // how far it is faded out, from 0 to 1, and how fast that falls
}

// attached is the voice of a Source.
type attached struct {
	path  string
	voice mixer.ID
	seen  uint64 // the frame
	// hadVolume makes a Volume of zero silent, as at the end of a fade.
	hadVolume bool
}

func engineOf(w *ecs.World) *engine {
	if ext.InTick(w) {
		ext.Panicf(w, "a tick may run twice, so fixedUpdate cannot play sounds; ecs.Send an event, and play it in update")
	}
	e := ext.Cache[engine](w)
	if e.world == nil {
		ext.Panicf(w, "sound needs its plugin; call app.Use(audio.Plugin)")
	}
	return e
}

var clips = assets.NewKind(func(root fs.FS, path string) (*mixer.Clip, error) {
	clip, err := decode(root, path)
	if err != nil {
		return nil, fmt.Errorf("sound %s: %w", path, err)
	}
	return clip, nil
})

// extensions are those of the files that a level's preparation decodes.
var extensions = []string{".wav", ".ogg", ".oga", ".opus", ".flac", ".mp3"}

func (e *engine) clip(path string) (*mixer.Clip, error) {
	return clips.Load(systems.Assets(e.world), path).Wait()
}

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func decode(root fs.FS, path string) (*mixer.Clip, error) {
	file, err := root.Open(cleanPath(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, mixer.MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > mixer.MaxFileSize {
		return nil, fmt.Errorf("it is over the limit of %d MiB", mixer.MaxFileSize>>20)
	}
	return mixer.Decode(data)
}

// seek warns once of a missing file, without the cost of decoding one that nobody will hear.
func (e *engine) seek(path string) {
	if e.sought == nil || e.sought[path] {
		return
	}
	e.sought[path] = true
	if _, err := fs.Stat(systems.Assets(e.world).FS(), cleanPath(path)); err != nil {
		ext.Warnf(e.world, "sound %s: %w", path, err)
	}
}

func (e *engine) play(p playing) Voice {
	if !e.on {
		e.seek(p.Path)
		return Voice{}
	}
	h := clips.Load(systems.Assets(e.world), p.Path)
	clip, err := h.Get(), error(nil)
	if e.live && clip == nil && h.Err() == nil {
		p.loading = h
	} else {
		clip, err = h.Wait()
	}
	if err != nil {
		ext.Warnf(e.world, "%w", err)
		return Voice{}
	}
	p.muffled = e.hidden(&p)
	p.id = e.mixer.Play(clip, e.controls(&p))
	if p.id != 0 {
		e.voices = append(e.voices, p)
	}
	return Voice{e, p.id}
}

// supply starts a voice whose file has been decoded since it was played.
func (e *engine) supply(p *playing) {
	switch h := p.loading; {
	case h == nil:
	case h.Get() != nil:
		e.mixer.Supply(p.id, h.Get(), e.controls(p))
		p.loading = nil
	case h.Err() != nil: // which the store has reported
		e.mixer.Stop(p.id)
		p.loading = nil
	}
}

func (e *engine) find(id mixer.ID) *playing {
	if i := slices.IndexFunc(e.voices, func(p playing) bool { return p.id == id }); i >= 0 {
		return &e.voices[i]
	}
	return nil
}

func (e *engine) volume(g Group) float64 {
	if volume, set := e.volumes[g]; set {
		return volume
	}
	return 1
}

// within clamps x, and takes NaN for the least, since one NaN would silence the whole mix.
func within(x, low, high float64) float64 {
	if x >= low {
		return min(x, high)
	}
	return low
}

func (e *engine) controls(p *playing) mixer.Controls {
	left, right, shift := 1.0, 1.0, 1.0
	if p.placed {
		left, right, shift = hear(e.ears, &p.motion, p.Near)
	}
	gain := cmp.Or(p.Volume, 1) * e.volume(p.Group) * e.volume(Master) * e.ducked(p.Group) * (1 - p.faded) * geom.Lerp(1, muffledGain, p.muffled)
	return mixer.Controls{
		Left: float32(within(left*gain, 0, 16)), Right: float32(within(right*gain, 0, 16)),
		Pitch: within(cmp.Or(p.Pitch, 1)*shift, 1.0/16, 16), Mono: p.placed, Loop: p.Loop, Paused: p.paused,
		Muffled: p.muffled, LoopStart: p.LoopStart, LoopEnd: p.LoopEnd,
	}
}

var (
	sources   = ecs.NewQuery1(ecs.Read[Source]())
	listeners = ecs.NewQuery(ecs.With[Listener]())
	cameras   = ecs.NewQuery1(ecs.Read[systems.Camera]())
)

func (e *engine) update(w *ecs.World) {
	e.seconds += w.Dt()
	e.placeEars(w)
	e.followSources(w)
	e.updateDucks(w.Dt())
	e.mixer.SetRoom(e.room(w))
	kept := e.voices[:0]
	for _, p := range e.voices {
		e.supply(&p)
		p.muffled = geom.Lerp(e.hidden(&p), p.muffled, math.Exp(-w.Dt()/muffleTime))
		p.faded = geom.Clamp(p.faded-p.fading*w.Dt(), 0, 1)
		if p.faded == 1 && p.fading < 0 {
			e.mixer.Stop(p.id)
		}
		if e.mixer.Set(p.id, e.controls(&p)) {
			kept = append(kept, p)
		}
	}
	e.voices = kept
}

func (e *engine) placeEars(w *ecs.World) {
	n := 0
	place := func(entity ecs.Entity) {
		at := systems.Drawn(w, entity)
		if look, ok := ecs.Try[systems.Look](w, entity); ok {
			at.Rotation = look.Rotation()
		}
		n++
		if n > len(e.ears) {
			e.ears = append(e.ears, ear{})
		}
		e.ears[n-1].moveTo(at.Position, w.Dt())
		e.ears[n-1].right = at.Right()
	}
	for entity := range listeners.Entities(w) {
		place(entity)
	}
	if n == 0 {
		cameras.Each(w, func(entity ecs.Entity, c *systems.Camera) {
			if !c.Off && !c.Stacked && c.Target == nil {
				place(entity)
			}
		})
	}
	e.ears = e.ears[:max(n, 1)]
}

func (e *engine) followSources(w *ecs.World) {
	e.frame++
	sources.Each(w, func(entity ecs.Entity, s *Source) {
		at, a := systems.Drawn(w, entity).Position, e.sources[entity]
		if a == nil {
			a = new(attached)
			e.sources[entity] = a
		}
		sound := s.Sound
		a.hadVolume, a.seen = s.Volume != 0 || a.hadVolume && a.path == s.Path, e.frame
		if a.hadVolume && s.Volume == 0 {
			sound.Volume = -1
		}
		// A loop that lost its voice to louder ones gets another when it can.
		if a.path != s.Path || s.Loop && s.Path != "" && e.find(a.voice) == nil {
			e.mixer.Stop(a.voice)
			a.path, a.voice = s.Path, 0
			if s.Path != "" {
				a.voice = e.play(playing{Sound: sound, source: entity, placed: true, paused: s.Paused, motion: motion{position: at}}).id
			}
		}
		if p := e.find(a.voice); p != nil {
			p.Sound, p.paused = sound, s.Paused
			p.moveTo(at, w.Dt())
		}
	})
	for entity, a := range e.sources {
		if a.seen != e.frame {
			e.mixer.Stop(a.voice)
			delete(e.sources, entity)
		}
	}
}
