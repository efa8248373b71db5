package systems_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

func TestAnUnloadedModelIsCollectedThoughTheSimulationReadIt(t *testing.T) {
	s := newStudio(t, 60)
	model, err := systems.SimulationModel(s.World, "arm.glb")
	if err != nil {
		t.Fatal(err)
	}
	held, hash := weak.Make(model), s.Hash()
	systems.Assets(s.World).Unload("arm.glb")
	s.run(1, 1000, nil)
	if runtime.GC(); held.Value() != nil {
		t.Error("the model is still held")
	}
	if _, err := systems.SimulationModel(s.World, "arm.glb"); err != nil || s.Hash() != hash {
		t.Errorf("reading it again changed the state, or failed: %v", err)
	}
}

func TestAMissingTextureShowsAndAnUnusedOneStaysUnloaded(t *testing.T) {
	s := newStudio(t, 60)
	s.frame()
	crate := s.Spawn(systems.At(0, 0, 0), systems.Mesh{Asset: assets.Box(1, 1, 1)}, systems.Material{Texture: "absent.png"})
	s.run(2, 60, nil)
	if draws, _ := s.shown(geom.Vec3{}); draws[0].Batch.Material.BaseColorTexture.Image == nil {
		t.Error("there is no placeholder")
	}
	s.Despawn(crate)
	systems.Assets(s.World).Unload("absent.png")
	s.run(2, 60, nil)
	if _, requested := systems.Assets(s.World).Progress(); requested != 1 {
		t.Errorf("it was asked for %d times", requested)
	}
}
