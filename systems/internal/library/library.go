// Package library holds a world's asset store, and the versions of models that its simulation has read.
package library

import (
	"io/fs"
	"path"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/display"
)

// Library is the world's asset store, and the versions of models that the simulation has read.
type Library struct {
	Store    *assets.Store
	revision uint64 // of the store, at the last update
	byHash   map[uint64]*assets.Model
	offered  map[string]uint64 // the last reload sent, by path
	// Animate, if set, poses the models again once those of the first picture have arrived.
	Animate func(*ecs.World)
}

// Of returns a world's library.
func Of(w *ecs.World) *Library {
	l := store.Local[Library](store.Of(w))
	if l.Store == nil {
		*l = Library{Store: assets.NewStore(noFiles{}), byHash: map[uint64]*assets.Model{}, offered: map[string]uint64{}}
	}
	return l
}

// noFiles is the asset root of a world that was given none.
type noFiles struct{}

func (noFiles) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// modelPins is the simulation's record of which version of each model it reads.
type modelPins struct{ Pins []modelPin }

type modelPin struct {
	Path string
	Hash uint64
}

var reloadCommand = input.NewCommand[modelPin]("takt.reloadModel")

func init() {
	ecs.Register[modelPins]()
}

// Pinned returns the version of a model that the simulation reads. The first call waits for the file.
func (l *Library) Pinned(w *ecs.World, file string) (*assets.Model, error) {
	file = path.Clean(file)
	if m := l.pinned(w, file); m != nil {
		return m, nil
	}
	m, err := l.Store.Model(file).Wait()
	if err == nil {
		l.pin(w, file, m)
	}
	return m, err
}

func pinsOf(w *ecs.World) []modelPin {
	if !ecs.HasResource[modelPins](w) {
		return nil
	}
	return ecs.ReadResource[modelPins](w).Pins
}

// pinned returns the version of a model that the simulation reads, if it has one at hand.
func (l *Library) pinned(w *ecs.World, file string) *assets.Model {
	for _, p := range pinsOf(w) {
		if p.Path == file {
			return l.byHash[p.Hash]
		}
	}
	return nil
}

func (l *Library) pin(w *ecs.World, file string, m *assets.Model) {
	l.byHash[m.Hash] = m
	pins := slices.Clone(pinsOf(w))
	if i := slices.IndexFunc(pins, func(p modelPin) bool { return p.Path == file }); i >= 0 {
		pins[i].Hash = m.Hash
	} else {
		pins = append(pins, modelPin{file, m.Hash})
	}
	ecs.SetResource(w, modelPins{pins})
}

// Update notices what has loaded, and asks the simulation to take up models that were edited.
func (l *Library) Update(w *ecs.World) {
	if l.revision == l.Store.Revision() {
		return
	}
	l.revision = l.Store.Revision()
	ecs.Resource[display.Screen](w).Redraw = true
	for _, p := range pinsOf(w) {
		h := l.Store.FindModel(p.Path)
		if h == nil { // unloaded: a tick that wants it will read it again
			delete(l.byHash, p.Hash)
		}
		if h == nil || h.Version() < 2 || h.Get().Hash == p.Hash || h.Get().Hash == l.offered[p.Path] {
			continue
		}
		m := h.Get()
		if reloadCommand.Send(w, modelPin{p.Path, m.Hash}) == nil {
			l.byHash[m.Hash], l.offered[p.Path] = m, m.Hash
		}
	}
}

// ApplyReloads takes up the edited models that this tick's input names.
func (l *Library) ApplyReloads(w *ecs.World, reloaded func(w *ecs.World, file string)) {
	for _, p := range reloadCommand.Read(w) {
		if !slices.ContainsFunc(pinsOf(w), func(old modelPin) bool { return old.Path == p.Path }) {
			continue
		}
		m := l.byHash[p.Hash]
		if m == nil {
			// In a replay, or on a peer. If the file there differs, so will the hash of the state.
			m, _ = assets.LoadModel(l.Store.FS(), p.Path)
		}
		if m != nil {
			l.pin(w, p.Path, m)
			reloaded(w, p.Path)
		}
	}
}

// Image returns a picture if it has arrived, and starts loading it if need be.
func (l *Library) Image(file string) *assets.Image {
	if file == "" {
		return nil
	}
	h := l.Store.Image(file)
	if h.Get() == nil && h.Err() != nil {
		return missingImage
	}
	return h.Get()
}

var missingImage = assets.Checker(64, 8, assets.Hex(0xff00ff), assets.Hex(0x202020))

// Model returns the given model, or else the one at a path if it has arrived.
func (l *Library) Model(given *assets.Model, file string) *assets.Model {
	if given != nil || file == "" {
		return given
	}
	return l.Store.Model(file).Get()
}

// Shown returns the version of a model that the simulation reads, if it does, and otherwise the latest that has arrived.
func (l *Library) Shown(w *ecs.World, file string) *assets.Model {
	if m := l.pinned(w, path.Clean(file)); m != nil || ext.InTick(w) {
		return m
	}
	return l.Model(nil, file)
}
