package systems_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/takttest"
)

func TestAHeadlessGameWarnsOnceOfEachMistypedPath(t *testing.T) {
	game := takttest.Start(t, takt.New(takt.Assets(fstest.MapFS{"models/hero.glb": {}})))
	w, warnings := game.World, ""
	store.Of(w).Warn = func(err error) { warnings += err.Error() + "\n" }
	hero := w.Spawn(ecs.Name("hero"), systems.At(0, 0, 0), systems.Model{Path: "./models/hero.glb"})
	game.Ticks(3)
	if warnings != "" {
		t.Errorf("a right path gave %s", warnings)
	}
	ecs.Mut[systems.Model](w, hero).Path = "models/hreo.glb"
	ecs.Resource[systems.Environment](w).Map = "sky.hdr"
	for range 2 {
		w.Spawn(systems.At(0, 0, 0), systems.Material{Texture: "skin.png", NormalMap: "bumps.png", Shader: "glow.glsl"},
			systems.LOD{Levels: []systems.LODLevel{{From: 9, Model: "far.glb"}}}, systems.Emitter{Texture: "smoke.png"})
		game.Ticks(3)
	}
	wanted := []string{`entity "hero": model.path: models/hreo.glb`, "sky.hdr", "skin.png", "bumps.png", "glow.glsl", "far.glb", "smoke.png"}
	for _, want := range wanted {
		if !strings.Contains(warnings, want) || strings.Count(warnings, "\n") != len(wanted) {
			t.Fatalf("want one warning with %s, and got:\n%s", want, warnings)
		}
	}
}
