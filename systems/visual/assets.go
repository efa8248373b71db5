package visual

import (
	"fmt"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/internal/library"
)

// SetAssets gives the world the store in which paths are looked up. An App does this before setup.
func SetAssets(w *ecs.World, s *assets.Store) { library.Of(w).Store = s }

// Assets returns the world's store, to load ahead of time, show progress, or unload. It is for setup,
// update and render; a tick uses [SimulationModel].
func Assets(w *ecs.World) *assets.Store {
	if s := store.Of(w); s.Phase == store.Tick {
		s.Fail("when an asset arrives depends on the machine; in fixedUpdate use systems.SimulationModel")
	}
	return library.Of(w).Store
}

// ModelReloaded is sent on the tick from which [SimulationModel] gives a new version of a model.
type ModelReloaded struct{ Path string }

func init() { ecs.Register[ModelReloaded]() }

// SimulationModel returns a model that the simulation may depend on, and waits for it to load. Its
// hash becomes part of the state. An edit to the file takes effect only on a recorded tick, with a
// [ModelReloaded] event. It is for setup and fixedUpdate.
func SimulationModel(w *ecs.World, file string) (*assets.Model, error) {
	return library.Of(w).Pinned(w, file)
}

// waitForFirstFrame waits for all that the first picture shows. A model that cannot be read then
// ends the game, with that error alone; later, and for a texture, the game goes on.
func waitForFirstFrame(w *ecs.World) {
	s, l := store.Of(w), library.Of(w)
	l.Image(ecs.Resource[Environment](w).Map)
	emitters, _ := s.Presented(emitterType)
	for i := range emitters.Len() {
		l.Image((*Emitter)(emitters.At(i)).Texture)
	}
	eachWrittenValue(s, 0, func(_ store.Entity, d *Decal) { l.Image(d.Texture) })
	eachWrittenValue(s, 0, func(_ store.Entity, t *Trail) { l.Image(t.Texture) })
	models, entities := s.Presented(modelType)
	for i, m := range store.Rows[Model](models) {
		if m.Asset != nil || m.Path == "" || s.Fatal != nil {
			continue
		}
		if _, err := l.Store.Model(m.Path).Wait(); err != nil {
			ext.Fail(w, fmt.Errorf("%s: model: %w", s.Label(entities[i]), err))
		}
	}
	if s.Fatal == nil {
		_ = l.Store.Wait() // the store reports each failure
	}
}
