package scene

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

const (
	// maxPrepared bounds the levels that are kept ready.
	maxPrepared = 8
	// keptFrames is how long a level stays ready after it was spawned or last asked for, which outlasts any rollback.
	keptFrames = 600
)

// preparedLevel is a level's file that is read in the background. It is only a cache: a tick that finds
// none, or one that is out of date, reads the file itself.
type preparedLevel struct {
	file string
	// These are written by the background until done is closed, which is nil until it starts.
	done    chan struct{}
	scene   *Scene // nil if there was a fault, which the tick will find and report
	parents []int
	ignored error // a warning about a model's extras
	text    []byte
	model   *assets.Model
	stamps  string // of the files that it names
	looks   []ecs.Prefab
	files   []string

	drawing  *systems.Preparation
	progress float64
	wanted   uint64 // the frame
	spawned  bool
}

// PrepareLevel gets a level ready ahead of the tick that spawns it, and returns how far it has got, from 0 to 1.
// In the background it reads the file, builds its colliders and decodes its models, images and sounds; then it
// has them uploaded and their shaders compiled, as systems.Prepare does. Call it from setup or update, once or
// on every frame of a loading screen. It changes no tick, and [RequestLevel] calls it by itself.
func PrepareLevel(w *ecs.World, path string) (progress float64) {
	s := store.Of(w)
	if s.Phase == store.Tick {
		s.Fail("how far a level has loaded differs between machines; call PrepareLevel in setup or update")
	}
	if path == "" {
		return 1
	}
	l := store.Local[levelLoader](s)
	p := l.findPrepared(path)
	if p == nil {
		p = &preparedLevel{file: path}
		if len(l.prepared) == maxPrepared {
			l.prepared = slices.Delete(l.prepared, 0, 1)
		}
		l.prepared = append(l.prepared, p)
		p.advance(w, l.root, false)
	}
	p.wanted = s.Frames
	return p.progress
}

func (l *levelLoader) findPrepared(file string) *preparedLevel {
	if i := slices.IndexFunc(l.prepared, func(p *preparedLevel) bool { return p.file == file }); i >= 0 {
		return l.prepared[i]
	}
	return nil
}

// isReady reports whether a request may go ahead. A game that draws nothing and waits for nobody has
// no frame to keep smooth, and its runs stay the same each time.
func isReady(w *ecs.World, r levelRequest) bool {
	return ecs.Resource[systems.Screen](w).PixelWidth == 0 || ecs.Resource[systems.Screen](w).Headless && !r.Answer || PrepareLevel(w, r.Path) == 1
}

func (l *levelLoader) advancePrepared(w *ecs.World) {
	frame := store.Of(w).Frames
	l.prepared = slices.DeleteFunc(l.prepared, func(p *preparedLevel) bool { return p.spawned && frame > p.wanted+keptFrames })
	for _, p := range l.prepared {
		if p.progress < 1 {
			p.advance(w, l.root, frame == 0 || !isLive(w))
		}
	}
}

// isLive is false where no loop hands over assets as they arrive.
func isLive(w *ecs.World) bool { return ecs.Resource[systems.Screen](w).Scale != 0 }

func (p *preparedLevel) advance(w *ecs.World, root fs.FS, wait bool) {
	const readShare = 0.2 // of the progress
	library := systems.Assets(w)
	if p.done == nil {
		if isModel(p.file) {
			h := library.Model(p.file)
			if wait {
				_, _ = h.Wait() // the tick reports a failure
			}
			p.model = h.Get()
			if p.model == nil && h.Err() == nil {
				return
			}
		}
		p.done = make(chan struct{})
		go p.read(root) //takt:allow a tick waits for the result, which is what it would have read itself
	}
	if wait {
		<-p.done
	}
	select {
	case <-p.done:
	default:
		return
	}
	if p.drawing == nil {
		p.drawing, p.looks = systems.Prepare(w, p.looks...), nil
	}
	p.files = slices.DeleteFunc(p.files, library.Prepare)
	p.progress = readShare + float64((1-readShare)*p.drawing.Progress())
	if p.drawing.Progress() == 1 {
		p.progress = 1
	}
	if len(p.files) > 0 {
		p.progress = min(p.progress, 0.99)
	}
}

func (p *preparedLevel) read(root fs.FS) {
	defer close(p.done)
	switch name := path.Clean(p.file); {
	case p.model != nil:
		_ = p.rewriteModel(root)
	case !isModel(name):
		p.text = readText(root, name)
		p.scene, _ = parseText(p.text, name, codec.AssetRoot{FS: root, Dir: path.Dir(name)}, nil)
	}
	if p.scene != nil {
		p.files, p.stamps, p.looks = slices.Sorted(maps.Keys(p.scene.index.Paths)), p.scene.stamps(), p.scene.distinctLooks()
		p.scene.decodeAhead()
	}
}

// readText returns nil for a file that cannot be read.
func readText(root fs.FS, name string) (text []byte) {
	if file, err := root.Open(name); err == nil {
		text, _ = readAll(file)
	}
	return text
}

// stamps describes the files that a scene names, so that an edit of any of them shows.
func (s *Scene) stamps() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.index.Paths)) {
		if info, err := fs.Stat(s.index.Assets.FS, name); err == nil {
			fmt.Fprintln(&text, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return text.String()
}

// takePrepared returns the file as it was read in the background, if reading it now would give the same.
// Model is the version that the simulation reads, if the file is one.
func (l *levelLoader) takePrepared(w *ecs.World, file string, model *assets.Model) *preparedLevel {
	p := l.findPrepared(file)
	if p == nil || p.done == nil {
		return nil
	}
	<-p.done //takt:allow it only saves reading the same again
	p.spawned, p.wanted = true, store.Of(w).Frames
	if p.scene == nil || p.model != model || p.stamps != p.scene.stamps() || !slices.Equal(p.scene.forms, codec.Components()) ||
		model == nil && !bytes.Equal(p.text, readText(l.root, path.Clean(file))) {
		l.prepared = slices.DeleteFunc(l.prepared, func(other *preparedLevel) bool { return other == p })
		return nil
	}
	return p
}

// lookKey is the same for entities that need the same assets and shaders.
type lookKey struct {
	model    string
	material systems.Material
	shape    uint64
	rest     string
}

// distinctLooks returns the components of one entity or prefab of each look, and the file's settings.
func (s *Scene) distinctLooks() (looks []ecs.Prefab) {
	r, seen := s.reader(make([]ecs.Entity, len(s.index.Items))), map[lookKey]bool{}
	var p codec.Parts
	for i := range s.index.Items {
		r.readEntity(i, &p)
		var key lookKey
		var look ecs.Prefab
		for _, c := range p.List {
			look = append(look, c.Type.At(c.Value).Interface())
			key.add(c.Type, look[len(look)-1])
		}
		if !seen[key] {
			seen[key], looks = true, append(looks, look)
		}
	}
	looks = slices.AppendSeq(looks, maps.Values(s.readPrefabs(r.Entities))) //takt:allow only what is drawn follows from it
	for _, setting := range s.looks() {
		looks = append(looks, ecs.Prefab{setting.typ.At(setting.value).Interface()})
	}
	return looks
}

func (k *lookKey) add(typ *store.Type, component any) {
	switch c := component.(type) {
	case systems.Model:
		k.model = "model " + c.Path
	case systems.Material:
		k.material = c
		k.material.Color = assets.White.WithAlpha(float32(int(c.Color.A))) // the rest of it is a tint
	case systems.Collider:
		k.shape = uint64(c.Shape.Kind())
		if c.Shape.Kind() >= physics.ShapeHull {
			k.shape = c.Shape.ContentHash()
		}
	case systems.Light:
		k.rest += fmt.Sprint("light", c.Kind, c.Shadows)
	case systems.LOD, systems.Emitter, systems.Particles, systems.Decal, systems.Trail:
		k.rest += fmt.Sprint(c)
	default:
		if typ.Visual {
			k.rest += typ.Name
		}
	}
}
