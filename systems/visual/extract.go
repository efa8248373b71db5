package visual

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/camera"
)

// DrawList returns what the next picture shows. Update and render may add debug lines, lights and
// overlay triangles to it, and set its Quality. The main loop resets it before each frame.
func DrawList(w *ecs.World) *draw.List {
	f := renderablesOf(w)
	if f.list == nil {
		f.list = draw.NewList()
	}
	return f.list
}

func setUpRendering(w *ecs.World) {
	if !ecs.HasResource[Environment](w) {
		ecs.SetResource(w, DefaultEnvironment())
	}
	renderablesOf(w).attach(w)
}

func extract(w *ecs.World) {
	f, list := renderablesOf(w), DrawList(w)
	list.Time = w.Time()
	ageFlashes(w)
	first := f.instances == nil
	f.update(w)
	rehearsePreparations(w, f, first)
	extractEnvironment(w, list)
	shadowDistance := frameScene(w, f)
	list.Views = camera.AppendViews(w, list.Views)
	extractLights(w, f, list, shadowDistance)
	emitParticles(w, list)
	extractTrails(w, list)
	extractDecals(w, list)
	extractWorldUI(w, list)
}
