// Package visual turns entities into a draw list: meshes, models, materials, lights and particles. None of it uses OpenGL.
package visual

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/systems/body"
	"github.com/takt3d/takt/systems/camera"
)

// Add adds the systems that draw. In render, "extract" runs early and fills the draw list.
func Add(s *ecs.Schedule) {
	s.Add(ecs.Setup, setUpRendering, ecs.Named("rendering"), ecs.Early())
	s.Add(ecs.Update, followModels, ecs.Named("models"), ecs.Early())
	s.Add(ecs.Update, fadeHiders, ecs.Named("hiders"), ecs.Late(), ecs.After("cameras"))
	s.Add(ecs.Update, askForRedraw, ecs.Named("redraw"), ecs.Late(), ecs.After("tweens"))
	s.Add(ecs.Update, checkAssetPaths, ecs.Named("asset paths"), ecs.Late())
	s.Add(ecs.Render, extract, ecs.Named("extract"), ecs.Early())
	s.Add(ecs.Render, finishUI, ecs.Named("ui"), ecs.Late())
}

// AddPhysicsDebug adds the system that draws [PhysicsDebug].
func AddPhysicsDebug(s *ecs.Schedule) { s.Add(ecs.Render, drawPhysics, ecs.Named("physics.debug")) }

var (
	unitScale = geom.V(1, 1, 1)
	worldUp   = geom.V(0, 1, 0)

	parentType    = store.TypeOf[ecs.Parent]()
	bodyType      = store.TypeOf[body.Body]()
	colliderType  = store.TypeOf[body.Collider]()
	characterType = store.TypeOf[body.Character]()
	cameraType    = store.TypeOf[camera.Camera]()
)

func init() {
	form.Enum[assets.LightKind]("point", "spot", "directional")
	form.Component[Model]("model")
	form.Component[Material]("material")
	form.Component[Tint]("tint")
	form.Component[Visibility]("visibility")
	form.Component[LOD]("lod")
	form.Component[Morph]("morph")
	form.Component[Light]("light")
	form.Component[Emitter]("emitter")
	form.Component[Flash]("visual.flash")
	form.Component[Glow]("visual.glow")
	form.Component[Fade]("visual.fade")
	form.Component[Outline]("visual.outline")
	form.Component[Decal]("visual.decal")
	form.Component[Trail]("visual.trail")
	form.Component[Particles]("visual.particles")
	form.Component[Bar]("visual.bar")
	form.Component[Label]("visual.label")
	form.Check(func(e form.Entity, _ *Particles) error {
		return refuseIf(form.Get[Emitter](e) == nil, `"visual.particles" styles those of an "emitter", and the entity has none`)
	})
	form.Setting[Environment]("environment")
}
