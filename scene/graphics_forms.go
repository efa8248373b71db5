package scene

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

func init() {
	defineEnum[assets.LightKind]("point", "spot", "directional")
	defineEnum[draw.ToneMap]("neutral", "filmic", "none")

	defineComponent[systems.Model]("model")
	defineComponent[systems.Material]("material")
	defineComponent[systems.Tint]("tint")
	defineComponent[systems.Visibility]("visibility")
	defineComponent[systems.LOD]("lod")
	defineComponent[systems.Morph]("morph")
	defineComponent[systems.Camera]("camera")
	defineComponent[systems.Light]("light")
	defineComponent[systems.Animator]("animator")
	defineComponent[systems.TickAnimator]("tickAnimator")
	defineComponent[systems.Bone]("bone")
	defineComponent[systems.Emitter]("emitter")
	defineSetting[systems.Environment]("environment")
}
