package systems

import (
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/core/store"
)

// library is the world's asset store, and the versions of models that the simulation has read.
type library struct {
	store    *assets.Store
	revision uint64 // of the store, at the last update
	byHash   map[uint64]*assets.Model
	offered  map[string]uint64 // the last reload sent, by path
}

func libraryOf(w *ecs.World) *library {
	l := store.Local[library](store.Of(w))
	if l.store == nil {
		*l = library{store: assets.NewStore(noFiles{}), byHash: map[uint64]*assets.Model{}, offered: map[string]uint64{}}
	}
	return l
}

// noFiles is the asset root of a world that was given none.
type noFiles struct{}

func (noFiles) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// SetAssets gives the world the store in which paths are looked up. An App does this before setup.
func SetAssets(w *ecs.World, s *assets.Store) { libraryOf(w).store = s }

// Assets returns the world's store, to load ahead of time, show progress, or unload. It is for setup,
// update and render; a tick uses [SimulationModel].
func Assets(w *ecs.World) *assets.Store {
	if s := store.Of(w); s.Phase == store.Tick {
		s.Fail("when an asset arrives depends on the machine; in fixedUpdate use systems.SimulationModel")
	}
	return libraryOf(w).store
}

// modelPins is the simulation's record of which version of each model it reads.
type modelPins struct{ Pins []modelPin }

type modelPin struct {
	Path string
	Hash uint64
}

// ModelReloaded is sent on the tick from which [SimulationModel] gives a new version of a model.
type ModelReloaded struct{ Path string }

var reloadCommand = input.NewCommand[modelPin]("takt.reloadModel")

func init() {
	ecs.Register[modelPins]()
	ecs.Register[ModelReloaded]()
}

// SimulationModel returns a model that the simulation may depend on, and waits for it to load. Its
// hash becomes part of the state. An edit to the file takes effect only on a recorded tick, with a
// [ModelReloaded] event. It is for setup and fixedUpdate.
func SimulationModel(w *ecs.World, file string) (*assets.Model, error) {
	l, file := libraryOf(w), path.Clean(file)
	if m := l.pinned(w, file); m != nil {
		return m, nil
	}
	m, err := l.store.Model(file).Wait()
	if err == nil {
		l.pin(w, file, m)
	}
	return m, err
}

func pinsOf(w *ecs.World) []modelPin {
	if !ecs.HasResource[modelPins](w) {
		return nil
	}
	return ecs.Resource[modelPins](w).Pins
}

// pinned returns the version of a model that the simulation reads, if it has one at hand.
func (l *library) pinned(w *ecs.World, file string) *assets.Model {
	for _, p := range pinsOf(w) {
		if p.Path == file {
			return l.byHash[p.Hash]
		}
	}
	return nil
}

func (l *library) pin(w *ecs.World, file string, m *assets.Model) {
	l.byHash[m.Hash] = m
	pins := slices.Clone(pinsOf(w))
	if i := slices.IndexFunc(pins, func(p modelPin) bool { return p.Path == file }); i >= 0 {
		pins[i].Hash = m.Hash
	} else {
		pins = append(pins, modelPin{file, m.Hash})
	}
	ecs.SetResource(w, modelPins{pins})
}

// update notices what has loaded, and asks the simulation to take up models that were edited.
func (l *library) update(w *ecs.World) {
	if l.revision == l.store.Revision() {
		return
	}
	l.revision = l.store.Revision()
	ecs.Resource[Screen](w).Redraw = true
	for _, p := range pinsOf(w) {
		h := l.store.FindModel(p.Path)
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

func applyReloads(w *ecs.World) {
	l := libraryOf(w)
	for _, p := range reloadCommand.Read(w) {
		if !slices.ContainsFunc(pinsOf(w), func(old modelPin) bool { return old.Path == p.Path }) {
			continue
		}
		m := l.byHash[p.Hash]
		if m == nil {
			// In a replay, or on a peer. If the file there differs, so will the hash of the state.
			m, _ = assets.LoadModel(l.store.FS(), p.Path)
		}
		if m != nil {
			l.pin(w, p.Path, m)
			ecs.Send(w, ModelReloaded{p.Path})
		}
	}
}

// waitForFirstFrame waits for all that the first picture shows. A model that cannot be read then
// ends the game, with that error alone; later, and for a texture, the game goes on.
func (l *library) waitForFirstFrame(w *ecs.World) {
	s := store.Of(w)
	l.image(ecs.Resource[Environment](w).Map)
	emitters, _ := s.Looks(emitterType)
	for i := range emitters.Len() {
		l.image((*Emitter)(emitters.At(i)).Texture)
	}
	models, entities := s.Looks(modelType)
	for i, m := range store.Rows[Model](models) {
		if m.Asset != nil || m.Path == "" || s.Fatal != nil {
			continue
		}
		if _, err := l.store.Model(m.Path).Wait(); err != nil {
			endGame(w, ecs.Entity(entities[i]), fmt.Errorf("model: %w", err))
		}
	}
	if s.Fatal == nil {
		_ = l.store.Wait() // the store reports each failure
	}
}

// image returns a picture if it has arrived, and starts loading it if need be.
func (l *library) image(file string) *assets.Image {
	if file == "" {
		return nil
	}
	h := l.store.Image(file)
	if h.Get() == nil && h.Err() != nil {
		return missingImage
	}
	return h.Get()
}

var missingImage = assets.Checker(64, 8, assets.Hex(0xff00ff), assets.Hex(0x202020))

// model returns the given model, or else the one at a path if it has arrived.
func (l *library) model(given *assets.Model, file string) *assets.Model {
	if given != nil || file == "" {
		return given
	}
	return l.store.Model(file).Get()
}
